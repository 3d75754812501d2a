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
    /// The variant, until its shimmer has been taken: that refits its maps, which a shadow cannot do.
    pub awaiting_shimmer: Option<Box<Variant>>,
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
        let score = judge.score(renderer, &shadow, checkpoint)?;
        Ok((
            Self {
                name: variant.drawn_with(renderer.glsl(judge.shot())?).title(),
                score,
                flip: None,
                shimmer: None,
                awaiting_shimmer: Some(Box::new(variant.clone())),
                cost: None,
                texels: shadow.texels(),
                bytes: shadow.bytes(),
            },
            shadow,
        ))
    }

    /// Takes the first measure that is still missing, and says whether there was one.
    pub fn extend(
        &mut self,
        judge: &mut Judge,
        renderer: &mut Renderer,
        shadow: &Shadow,
        checkpoint: Checkpoint,
    ) -> Result<bool, MeasureError> {
        MeasureError::unless_cancelled(checkpoint())?;
        if self.cost.is_none() {
            self.cost = Some(Cost::measure(renderer, judge.shot(), shadow, judge.size(), checkpoint)?);
        } else if self.flip.is_none() {
            self.flip = Some(judge.flip(renderer, shadow)?);
        } else if let Some(variant) = &self.awaiting_shimmer {
            (self.shimmer, self.awaiting_shimmer) = (shimmer(judge, renderer, variant, checkpoint)?, None);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Every measure of each variant of the task's study.
    pub fn of_variants(task: &mut Task<'_>, judge: &mut Judge) -> Result<Vec<Self>, MeasureError> {
        let (variants, mut readings) = (task.study.variants(), Vec::new());
        for variant in variants {
            let share = 0.8 * readings.len() as f32 / variants.len() as f32;
            task.announce(share, &format!("measuring {}", variant.title()))?;
            readings.push(Self::complete(judge, task.renderer, variant, task.checkpoint)?);
        }
        Ok(readings)
    }

    /// Every measure.
    pub fn complete(
        judge: &mut Judge,
        renderer: &mut Renderer,
        variant: &Variant,
        checkpoint: Checkpoint,
    ) -> Result<Self, MeasureError> {
        let (mut reading, shadow) = Self::quick(judge, renderer, variant, checkpoint)?;
        while reading.extend(judge, renderer, &shadow, checkpoint)? {}
        Ok(reading)
    }
}
