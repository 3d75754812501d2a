//! How good a shadow is, and what it costs. `docs/measures.md` defines each figure.

mod band;
mod bench;
mod coarseness;
mod flip;
mod inspection;
mod judge;
mod lineup;
mod reading;
mod recommend;
mod score;
mod shimmer;
mod sweep;
mod task;
mod timing;
mod tune;

pub use band::EdgeBand;
pub use bench::{Bench, Interaction};
pub use coarseness::coarse_map_warning;
pub use flip::{FlipError, flip};
pub use inspection::{Inspection, Tap};
pub use judge::{Judge, MeasureError, uninterrupted};
pub use lineup::lineup;
pub use reading::Reading;
pub use recommend::{Candidate, CostAxis, RecommendOptions, Recommendation, recommend};
pub use score::{ErrorClass, ErrorShares, PixelError, Score, classify};
pub use shimmer::shimmer;
pub use sweep::{Sweep, SweepPlan, SweepPoint};
pub use task::Task;
pub use timing::{Cost, Timing};
pub use tune::{CLEAN_SPECKLE, Change, Faults, Improvement, TuneOptions, Tuned, Viewpoint, tune};
