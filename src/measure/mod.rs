//! How good a shadow is, and what it costs. `docs/measures.md` defines each figure.

mod band;
mod bench;
mod flip;
mod judge;
mod lineup;
mod reading;
mod score;
mod shimmer;
mod timing;

pub use band::EdgeBand;
pub use bench::{Bench, Interaction};
pub use flip::{FlipError, flip};
pub use judge::{Judge, MeasureError, uninterrupted};
pub use lineup::lineup;
pub use reading::Reading;
pub use score::{ErrorClass, ErrorShares, PixelError, Score, classify};
pub use shimmer::shimmer;
pub use timing::{Cost, Timing};
