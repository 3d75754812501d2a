//! The failures of measuring.

use std::ops::ControlFlow;

use flip_rs::FlipError;

use crate::render::RenderError;

/// Why a measure was not taken.
#[derive(Debug, thiserror::Error)]
pub enum MeasureError {
    /// A checkpoint asked for it.
    #[error("cancelled")]
    Cancelled,
    /// Drawing failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// FLIP refused the pictures.
    #[error(transparent)]
    Flip(#[from] FlipError),
    /// The picture is past the limit.
    #[error("the truth is traced for at most 4096x4096 pixels in all; use a smaller size")]
    TooLarge,
    /// There is nothing to go by.
    #[error("nothing in this view is lit, so there is nothing to tune on; move the camera or the light")]
    NothingScored,
}

impl MeasureError {
    /// The result of work that a checkpoint may have cancelled.
    pub(super) fn unless_cancelled<T>(flow: ControlFlow<(), T>) -> Result<T, Self> {
        flow.continue_value().ok_or(Self::Cancelled)
    }
}
