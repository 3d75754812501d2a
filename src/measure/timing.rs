//! What a variant costs in time.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::MeasureError;
use crate::render::{PassTimes, Renderer, Shadow};
use crate::study::Shot;
use crate::truth::Checkpoint;

/// Runs go on until there are this many and the budget is spent, or until there are the most.
const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;
const BUDGET: Duration = Duration::from_millis(150);

/// Repeated measurements of one thing, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// The middle run.
    pub median: f64,
    /// The distance between the first and third quartiles.
    pub spread: f64,
}

impl Timing {
    /// Summarises `runs`.
    pub fn of(runs: impl IntoIterator<Item = Duration>) -> Self {
        let mut runs: Vec<f64> = runs.into_iter().map(|run| run.as_secs_f64() * 1e3).collect();
        runs.sort_by(f64::total_cmp);
        let quartile = |quarters: usize| runs.get(runs.len() * quarters / 4).copied().unwrap_or(0.0);
        Self { median: quartile(2), spread: quartile(3) - quartile(1) }
    }
}

/// The time of each pass on the GPU, with nothing cached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Drawing the casters.
    pub depth: Timing,
    /// Encoding, blurring and making mipmaps.
    pub prefilter: Timing,
    /// Finding every pixel's visibility.
    pub lookup: Timing,
    /// All three by the CPU's clock, as a check on the GPU's.
    pub wall: Timing,
}

impl Cost {
    /// Times `shadow` for a picture of `size`.
    pub fn measure(
        renderer: &mut Renderer,
        shot: &Shot,
        shadow: &Shadow,
        size: UVec2,
        checkpoint: Checkpoint,
    ) -> Result<Self, MeasureError> {
        // The first run compiles shaders and fills the cache.
        renderer.time_passes(shot, shadow, size)?;
        let mut runs: Vec<(PassTimes, Duration)> = Vec::new();
        while runs.len() < LEAST_RUNS
            || (runs.len() < MOST_RUNS && runs.iter().map(|(_, wall)| wall).sum::<Duration>() < BUDGET)
        {
            MeasureError::unless_cancelled(checkpoint())?;
            let start = Instant::now();
            runs.push((renderer.time_passes(shot, shadow, size)?, start.elapsed()));
        }
        // A checkpoint also breaks for whatever disturbed the run before it.
        MeasureError::unless_cancelled(checkpoint())?;
        let of = |pass: fn(&PassTimes) -> Duration| Timing::of(runs.iter().map(|(times, _)| pass(times)));
        let wall = Timing::of(runs.iter().map(|&(_, wall)| wall));
        Ok(Self {
            depth: of(|times| times.depth),
            prefilter: of(|times| times.prefilter),
            lookup: of(|times| times.lookup),
            wall,
        })
    }

    /// The sum of the passes' medians.
    pub fn total(&self) -> f64 {
        self.depth.median + self.prefilter.median + self.lookup.median
    }
}
