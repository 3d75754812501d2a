//! How good a shadow is, and what it costs. `docs/measures.md` defines each figure.

mod band;
mod flip;
mod score;

pub use band::EdgeBand;
pub use flip::{FlipError, flip};
pub use score::{ErrorClass, ErrorShares, PixelError, Score, classify};
