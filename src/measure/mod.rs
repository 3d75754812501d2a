//! How good a shadow is, and what it costs. `docs/measures.md` defines each figure.

mod band;
mod bench;
mod coarseness;
mod error;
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

use band::EdgeBand;
pub use bench::{Bench, Drag, Interaction};
pub use coarseness::coarse_map_warning;
pub use error::MeasureError;
pub use inspection::{Inspection, Tap};
pub use judge::Judge;
pub use lineup::lineup;
pub use reading::Reading;
pub(crate) use reading::SlowMeasure;
pub use recommend::{Candidate, CostAxis, RecommendOptions, Recommendation, recommend};
pub use score::{ErrorClass, ErrorShares, Score};
pub use shimmer::shimmer;
pub use sweep::{Sweep, SweepPlan, SweepPoint};
pub use task::{Task, uninterrupted};
pub use timing::{Cost, Timing};
pub use tune::{Change, Faults, Improvement, TuneOptions, Tuned, Viewpoint, tune};
