//! The failures of exporting.

use crate::measure::MeasureError;
use crate::render::RenderError;

/// Why something could not be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// Drawing or measuring failed, or was cancelled.
    #[error(transparent)]
    Measure(#[from] MeasureError),
    /// The technique has no place in a plain forward renderer.
    #[error("`{0}` cannot be exported: it needs more than GLSL 330 and one plain depth map")]
    NotPortable(String),
    /// A recommendation has no front to store.
    #[error("no candidate is within the limits, so nothing was written")]
    NoCandidate,
    /// A template could not be filled.
    #[error(transparent)]
    Template(#[from] minijinja::Error),
    /// A picture could not be encoded.
    #[error(transparent)]
    Picture(#[from] image::ImageError),
    /// A plot could not be drawn.
    #[error("cannot draw a plot: {0}")]
    Plot(String),
}

impl From<RenderError> for ExportError {
    fn from(error: RenderError) -> Self {
        Self::Measure(error.into())
    }
}
