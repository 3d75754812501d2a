//! Telling the caller how a load is going, and hearing when to stop.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::error::{Fault, Result};

/// What a load is busy with. The stages come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadStage {
    /// Reading the scene's own file.
    Reading,
    /// Decoding meshes and images, and reading the files that hold them.
    Decoding,
    /// Putting nodes, skins and animation together.
    Assembling,
}

impl fmt::Display for LoadStage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Reading => "Reading the file",
            Self::Decoding => "Decoding meshes and textures",
            Self::Assembling => "Assembling the scene",
        })
    }
}

/// Hears the stage and how much of it is done, from 0 to 1, on any thread. Breaking cancels the load.
pub type Progress<'a> = &'a (dyn Fn(LoadStage, f32) -> ControlFlow<()> + Sync);

pub fn report(progress: Progress<'_>, stage: LoadStage, fraction: f32) -> Result<()> {
    if progress(stage, fraction).is_break() { Err(Fault::Cancelled) } else { Ok(()) }
}

/// Counts the items of [`LoadStage::Decoding`] as threads finish them.
pub struct Tally<'a> {
    progress: Progress<'a>,
    total: usize,
    /// A lock, not an atomic, so that reports arrive in order.
    done: Mutex<usize>,
}

impl<'a> Tally<'a> {
    pub fn start(progress: Progress<'a>, total: usize) -> Result<Self> {
        report(progress, LoadStage::Decoding, 0.0)?;
        Ok(Self { progress, total, done: Mutex::new(0) })
    }

    pub fn finish_one(&self) -> Result<()> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        report(self.progress, LoadStage::Decoding, *done as f32 / self.total as f32)
    }
}
