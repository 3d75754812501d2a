//! Timing work on the GPU.

use std::time::Duration;

use glow::HasContext as _;

use super::{Gl, GlError};

/// Runs `work` and returns how long the GPU took over the commands that it issued.
///
/// Timestamps are used because a tiling or software renderer charges `TIME_ELAPSED` to the wrong
/// pass. Software renderers stamp a command when it is queued, so there the queue is drained first.
pub fn time_on_gpu<E: From<GlError>>(gl: &Gl, work: impl FnOnce() -> Result<(), E>) -> Result<Duration, E> {
    let start = Timestamp::new(gl)?;
    work()?;
    let end = Timestamp::new(gl)?;
    Ok(Duration::from_nanos(end.nanoseconds().saturating_sub(start.nanoseconds())))
}

struct Timestamp<'a> {
    gl: &'a Gl,
    query: glow::Query,
}

impl<'a> Timestamp<'a> {
    fn new(gl: &'a Gl) -> Result<Self, GlError> {
        // SAFETY: see the module's docs.
        unsafe {
            let query = gl.api().create_query().map_err(GlError::Driver)?;
            let drain = || gl.info().is_software().then(|| gl.finish());
            drain();
            gl.api().query_counter(query, glow::TIMESTAMP);
            drain();
            Ok(Self { gl, query })
        }
    }

    fn nanoseconds(&self) -> u64 {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().get_query_parameter_u64(self.query, glow::QUERY_RESULT) }
    }
}

impl Drop for Timestamp<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_query(self.query) }
    }
}
