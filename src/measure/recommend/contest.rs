//! What both rounds of a recommendation work with, and how they price a variant.

use glam::UVec2;

use super::{Candidate, CostAxis, RecommendOptions};
use crate::measure::{Cost, Judge, MeasureError, Reading, Task, shimmer};
use crate::study::Variant;
use crate::technique::{Need, Role};

/// Tuning changes the biases, and so the time a little. Past this many times the limit, it cannot help.
const HOPELESS_TIME: f64 = 1.25;

pub struct Contest<'a, 'task> {
    pub task: &'a mut Task<'task>,
    /// Holds the truth at the softness that was asked for.
    pub judge: Judge,
    pub options: &'a RecommendOptions,
    pub axis: CostAxis,
    /// The picture size at which time and fetches are counted.
    pub resolution: UVec2,
}

impl Contest<'_, '_> {
    /// `variant` with its error and its cost. It is timed only if the axis or the options ask for that.
    pub fn enter(&mut self, variant: Variant) -> Result<Candidate, MeasureError> {
        let (mut reading, shadow) =
            Reading::quick(&mut self.judge, self.task.renderer, &variant, self.task.checkpoint)?;
        // Sample lists grow with the picture, and the judge's is small.
        if variant.filter().technique().needs.contains(&Need::SampleLists) {
            reading.bytes = self.task.renderer.shadow(self.judge.shot(), &variant, self.resolution)?.bytes();
        }
        let error = reading.error().ok_or(MeasureError::NothingScored)?;
        let cost = match self.axis {
            CostAxis::Time => self.time(&variant, &mut reading)?,
            CostAxis::Memory => reading.megabytes(),
            CostAxis::Fetches => {
                let census = self.task.renderer.census(self.judge.shot(), &shadow, self.judge.size())?;
                let pixels = self.resolution.as_dvec2().element_product();
                census.map_or(0.0, |census| census.lookup_fetches + census.prefilter_fetches as f64 / pixels)
            }
        };
        if self.options.times_all || self.options.max_ms.is_some() {
            self.time(&variant, &mut reading)?;
        }
        Ok(Candidate { variant, reading, error, cost, objection: None, is_on_front: false })
    }

    /// Whether `candidate` takes more than the time limit.
    pub fn is_too_slow(&self, candidate: &Candidate) -> bool {
        self.share_of_time_limit(candidate.reading.cost) > 1.0
    }

    /// Whether it is past tuning's help, even with the user's biases, which may make fewer fetches.
    pub fn is_hopelessly_slow(&mut self, candidate: &Candidate) -> Result<bool, MeasureError> {
        if self.share_of_time_limit(candidate.reading.cost) <= HOPELESS_TIME {
            return Ok(false);
        }
        let own = self.with_own_biases(&candidate.variant);
        if own == candidate.variant {
            return Ok(true);
        }
        let cost = self.cost_of(&own)?;
        Ok(self.share_of_time_limit(Some(cost)) > HOPELESS_TIME)
    }

    /// `screened` with the biases of the user's variant.
    pub fn with_own_biases(&self, screened: &Variant) -> Variant {
        let biases = self.task.study.active().with_role(Role::Bias);
        let mut variant = screened.clone();
        variant.choose(Role::Bias, &biases.map(|bias| bias.technique().clone()).collect::<Vec<_>>());
        variant
    }

    /// The milliseconds of all passes, which are measured unless `reading` has them.
    pub fn time(&mut self, variant: &Variant, reading: &mut Reading) -> Result<f64, MeasureError> {
        if let Some(cost) = reading.cost {
            return Ok(cost.total());
        }
        Ok(reading.cost.insert(self.cost_of(variant)?).total())
    }

    /// The shimmer in percent, which is measured unless `reading` has it.
    pub fn shimmer(&mut self, variant: &Variant, reading: &mut Reading) -> Result<f64, MeasureError> {
        if reading.shimmer.is_none() {
            reading.shimmer = shimmer(&self.judge, self.task.renderer, variant, self.task.checkpoint)?;
        }
        Ok(reading.shimmer.unwrap_or(0.0))
    }

    fn cost_of(&mut self, variant: &Variant) -> Result<Cost, MeasureError> {
        let (renderer, shot) = (&mut *self.task.renderer, self.judge.shot());
        let shadow = renderer.shadow(shot, variant, self.resolution)?;
        Cost::measure(renderer, shot, &shadow, self.resolution, self.task.checkpoint)
    }

    fn share_of_time_limit(&self, cost: Option<Cost>) -> f64 {
        cost.zip(self.options.max_ms).map_or(0.0, |(cost, limit)| cost.total() / limit)
    }
}
