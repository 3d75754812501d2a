//! The second round: tunes the candidates that could reach the front, and holds them to the limits.

use std::collections::BTreeSet;

use super::contest::Contest;
use super::{Candidate, TOO_SLOW, with_biases};
use crate::measure::tune::{Freedom, Jury, Knob, SECOND_BIASES, Trial};
use crate::measure::{MeasureError, TuneOptions};
use crate::study::Variant;

/// A candidate is tuned if its screened error is within this many times that of the best cheaper one.
const HOPE: f64 = 1.1;

impl Contest<'_, '_> {
    /// Tunes each of `candidates`, which come cheapest first, or gives it an objection.
    pub fn hold_finals(&mut self, candidates: &mut [Candidate], progress_from: f32) -> Result<(), MeasureError> {
        let progress_step = (1.0 - progress_from) / candidates.len() as f32;
        let mut to_beat = f64::INFINITY;
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let screened_error = candidate.error;
            if screened_error > HOPE * to_beat {
                candidate.objection.get_or_insert_with(|| "outclassed, so not tuned".to_owned());
            }
            if candidate.objection.is_some() {
                continue;
            }
            let share = progress_from + progress_step * index as f32;
            self.task.announce(share, &format!("tuning {}", candidate.variant.name))?;
            let tuned = self.tune(&candidate.variant)?;
            if tuned.variant != candidate.variant {
                *candidate = self.enter(tuned.variant)?;
            }
            candidate.objection = self.objection(candidate, tuned.verdict.is_acceptable())?.map(str::to_owned);
            if candidate.objection.is_none() {
                // What tuning gained for this one it may gain for the next, so that does not raise the bar.
                to_beat = to_beat.min(screened_error.max(candidate.error));
            }
        }
        Ok(())
    }

    /// `screened` with the user's own biases, and with those and its filter's trade-offs tuned.
    fn tune(&mut self, screened: &Variant) -> Result<Trial, MeasureError> {
        let start = self.with_own_biases(screened);
        let kind = self.task.shot.light.emitter.kind;
        let mut jury = Jury::new(self.task, std::slice::from_mut(&mut self.judge), &|_| {});
        let mut search = |variant: &Variant| {
            let freedom = Freedom::new(Knob::all(variant, kind, &BTreeSet::new()), Vec::new());
            jury.search(variant, &freedom, TuneOptions::default().margin)
        };
        let mut best = search(&start)?;
        let second = with_biases(&start, SECOND_BIASES);
        if !best.verdict.is_acceptable() && second != start {
            best.improve(search(&second)?);
        }
        Ok(best)
    }

    fn objection(&mut self, candidate: &mut Candidate, is_clean: bool) -> Result<Option<&'static str>, MeasureError> {
        let Candidate { variant, reading, .. } = candidate;
        // The user's biases may store more than the one that it was screened with.
        if self.options.max_megabytes.is_some_and(|limit| reading.megabytes() > limit) {
            return Ok(Some("too large"));
        }
        if let Some(limit) = self.options.max_shimmer
            && self.shimmer(variant, reading)? > limit
        {
            return Ok(Some("shimmers"));
        }
        Ok(if self.is_too_slow(candidate) { Some(TOO_SLOW) } else { (!is_clean).then_some("shows acne") })
    }
}
