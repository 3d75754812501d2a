//! What every long measurement works with.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::UVec2;

use super::{Judge, MeasureError};
use crate::render::Renderer;
use crate::study::{Shot, Study};
use crate::truth::{Checkpoint, Tracer};

/// The checkpoint of work that nothing cancels.
pub fn uninterrupted() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A snapshot to work on, the means to draw and trace it, and a line to whoever is waiting.
pub struct Task<'a> {
    /// Draws on the calling thread.
    pub renderer: &'a mut Renderer,
    /// What is measured. Work on one variant takes the active one.
    pub study: &'a Study,
    /// That study, resolved.
    pub shot: &'a Shot,
    /// The tracer of the shot's scene.
    pub tracer: Arc<Tracer>,
    /// Polled before each picture is drawn, and throughout tracing.
    pub checkpoint: Checkpoint<'a>,
    /// Told the share that is done, from 0 to 1, and a few words on the present step.
    pub progress: &'a dyn Fn(f32, &str),
}

impl Task<'_> {
    /// The whole truth of `shot`, which shows this task's scene.
    pub fn judge(&mut self, shot: &Shot, size: UVec2) -> Result<Judge, MeasureError> {
        let mut judge = Judge::start(self.renderer, shot, size, self.tracer.clone(), self.checkpoint)?;
        judge.converge(self.checkpoint)?;
        Ok(judge)
    }

    /// Reports progress, and stops there if the work is cancelled.
    pub fn announce(&self, share: f32, step: &str) -> Result<(), MeasureError> {
        (self.progress)(share, step);
        MeasureError::unless_cancelled((self.checkpoint)())
    }
}
