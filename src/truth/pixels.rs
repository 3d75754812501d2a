//! Work over a picture's pixels, on all cores.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::tracer::Tracer;
use super::walker::Walker;

/// Pixels between two calls of a [`Checkpoint`]: well under a millisecond of ordinary work.
const PIXELS_PER_CHECK: usize = 64;

/// Called often by each worker thread. Breaking cancels the work, and blocking pauses it.
///
/// A paused worker holds its thread of the current rayon pool, so work that may pause belongs in a
/// pool of its own.
pub type Checkpoint<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

impl Tracer {
    /// Calls `update` with each pixel's index and value. If cancelled, only some are updated.
    pub(crate) fn update_pixels<T: Send>(
        &self,
        pixels: &mut [T],
        checkpoint: Checkpoint,
        update: impl Fn(&mut Walker, usize, &mut T) + Sync,
    ) -> ControlFlow<()> {
        // Shadows gather in parts of a picture, so small tasks are what keeps every core busy.
        pixels.par_chunks_mut(PIXELS_PER_CHECK).enumerate().with_max_len(32).try_for_each_init(
            || Walker::new(self),
            |walker, (chunk, pixels)| {
                checkpoint()?;
                for (offset, pixel) in pixels.iter_mut().enumerate() {
                    update(walker, chunk * PIXELS_PER_CHECK + offset, pixel);
                }
                ControlFlow::Continue(())
            },
        )
    }
}
