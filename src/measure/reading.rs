//! Every measure of one variant.

use super::{Cost, Judge, MeasureError, Score, Task, shimmer};
use crate::render::{Renderer, Shadow};
use crate::study::Variant;
use crate::truth::Checkpoint;

/// A variant's measures. The slower ones are none until they have been taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The variant's title.
    pub name: String,
    /// Its error, by class.
    pub score: Score,
    /// The mean FLIP of its shaded picture, from 0 to 1.
    pub flip: Option<f32>,
    /// The mean change of its visibility from frame to frame under a small camera motion, in percent.
    pub shimmer: Option<f64>,
    /// The time of each pass.
    pub cost: Option<Cost>,
    /// The count of positions in its maps.
    pub texels: u64,
    /// Everything stored for them.
    pub bytes: usize,
}

/// A measure that takes many frames' time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SlowMeasure {
    Cost,
    Flip,
    Shimmer,
}

impl SlowMeasure {
    /// The most wanted first.
    pub const ALL: [Self; 3] = [Self::Cost, Self::Flip, Self::Shimmer];
}

impl Reading {
    /// The measures that take no longer than a few frames.
    pub fn quick(
        judge: &mut Judge,
        renderer: &mut Renderer,
        variant: &Variant,
        checkpoint: Checkpoint,
    ) -> Result<(Self, Shadow), MeasureError> {
        let shadow = renderer.shadow(judge.shot(), variant, judge.size())?;
        let reading = Self {
            name: variant.drawn_with(renderer.glsl(judge.shot())?).title(),
            score: judge.score(renderer, &shadow, checkpoint)?,
            flip: None,
            shimmer: None,
            cost: None,
            texels: shadow.texels(),
            bytes: shadow.bytes(),
        };
        Ok((reading, shadow))
    }

    /// Every measure.
    pub fn complete(
        judge: &mut Judge,
        renderer: &mut Renderer,
        variant: &Variant,
        checkpoint: Checkpoint,
    ) -> Result<Self, MeasureError> {
        let (mut reading, _) = Self::quick(judge, renderer, variant, checkpoint)?;
        for measure in SlowMeasure::ALL {
            reading.take(measure, judge, renderer, variant, checkpoint)?;
        }
        Ok(reading)
    }

    /// Every measure of each variant of the task's study, and the judge that it traced for them.
    pub fn of_variants(task: &mut Task<'_>) -> Result<(Vec<Self>, Judge), MeasureError> {
        task.announce(0.0, "tracing the truth")?;
        let mut judge = task.judge(task.shot, task.study.picture.size())?;
        let (variants, mut readings) = (task.study.variants(), Vec::new());
        for variant in variants {
            let share = 0.1 + 0.7 * readings.len() as f32 / variants.len() as f32;
            task.announce(share, &format!("measuring {}", variant.title()))?;
            readings.push(Self::complete(&mut judge, task.renderer, variant, task.checkpoint)?);
        }
        Ok((readings, judge))
    }

    /// The whole error in percent, unless nothing is scored.
    pub fn error(&self) -> Option<f64> {
        Some(self.score.error?.total())
    }

    /// Its memory in millions of bytes.
    pub fn megabytes(&self) -> f64 {
        self.bytes as f64 / 1e6
    }

    /// Adds `measure` of `variant`, which is the one that this reading is of.
    pub(crate) fn take(
        &mut self,
        measure: SlowMeasure,
        judge: &mut Judge,
        renderer: &mut Renderer,
        variant: &Variant,
        checkpoint: Checkpoint,
    ) -> Result<(), MeasureError> {
        MeasureError::unless_cancelled(checkpoint())?;
        let shadow = renderer.shadow(judge.shot(), variant, judge.size())?;
        match measure {
            SlowMeasure::Cost => {
                self.cost = Some(Cost::measure(renderer, judge.shot(), &shadow, judge.size(), checkpoint)?);
            }
            SlowMeasure::Flip => self.flip = Some(judge.flip(renderer, &shadow, checkpoint)?),
            SlowMeasure::Shimmer => self.shimmer = shimmer(judge, renderer, variant, checkpoint)?,
        }
        Ok(())
    }
}
