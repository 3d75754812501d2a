//! Finds the best settings of some knobs.
//!
//! Acne is flat and total until a bias nearly suffices, so a local optimiser would see no slope
//! from most starts. Ladders along single lines find the clean region first, and COBYLA (Powell
//! 1994) then trades the amounts against each other along its border.

use std::cell::RefCell;

use super::jury::{Jury, Trial};
use super::knob::{Knob, scaled, with_settings};
use crate::measure::MeasureError;
use crate::study::{Faces, Variant};
use crate::technique::Tuning;

/// The ratio between the rungs of a ladder over an amount.
const RUNG_RATIO: f64 = 3.0;
/// The rungs across a trade-off's whole slider.
const TRADE_OFF_RUNGS: u32 = 6;
/// How often the step around the best rung is halved. Four times leaves 7% of an amount.
const HALVINGS: u32 = 4;
/// COBYLA's budget for each amount.
const TRIALS_PER_AMOUNT: usize = 10;
/// The share of the filter's penumbra that a trade-off must leave.
pub const KEPT_SOFTNESS: f64 = 0.8;
/// More of a clean bias must lower the cost by this share, as it may detach shadows that are out of view.
const GAIN_FOR_MORE: f64 = 0.02;
/// Other faces must lower the cost by this share, as they bring faults of their own out of view.
const GAIN_FOR_FACES: f64 = 0.05;

/// What a search may change.
pub struct Freedom {
    pub amounts: Vec<Knob>,
    pub trade_offs: Vec<Knob>,
    /// The caster faces to try besides the variant's own.
    pub faces: Vec<Faces>,
}

impl Freedom {
    pub fn new(knobs: Vec<Knob>, faces: Vec<Faces>) -> Self {
        let (trade_offs, amounts) = knobs.into_iter().partition(|knob| knob.tuning == Tuning::TradeOff);
        Self { amounts, trade_offs, faces }
    }

    pub fn knobs(&self) -> impl Iterator<Item = &Knob> {
        self.amounts.iter().chain(&self.trade_offs)
    }

    pub fn has_knobs(&self) -> bool {
        self.knobs().next().is_some()
    }

    /// Roughly how many variants a search draws.
    pub fn expected_trials(&self) -> usize {
        1 + 14 * self.amounts.len() * (2 + self.faces.len()) + 14 * self.trade_offs.len()
    }
}

impl Jury<'_, '_> {
    /// The best variant that `freedom` can make of `start`, with its amounts raised by the share `margin`.
    pub fn search(&mut self, start: &Variant, freedom: &Freedom, margin: f64) -> Result<Trial, MeasureError> {
        let amounts = &freedom.amounts;
        if !freedom.trade_offs.is_empty() {
            // A bad start leaks, which looks like softness, so the declared defaults are a second opinion.
            let mut declared = start.clone();
            freedom.trade_offs.iter().for_each(|knob| knob.reset(&mut declared));
            self.keep_softness(KEPT_SOFTNESS, [start, &declared])?;
        }
        let (mut best, mut scales) = self.climb_amounts(start, amounts)?;
        for &faces in &freedom.faces {
            let mut turned = start.clone();
            turned.caster.faces = faces;
            let (other, other_scales) = self.climb_amounts(&turned, amounts)?;
            // With nothing else to turn, back faces would cure a trace of acne at any price. Another bias does better.
            let is_affordable = freedom.has_knobs() || other.verdict.cost < best.verdict.cost;
            if is_affordable && other.verdict.beats(best.verdict, GAIN_FOR_FACES) {
                (best, scales) = (other, other_scales);
            }
        }
        for knob in &freedom.trade_offs {
            let at = |share| with_settings(&best.variant, std::slice::from_ref(knob), [knob.range.at(share)]);
            let found = self.best_along(TRADE_OFF_RUNGS, false, at)?;
            best.improve(found);
        }
        if !freedom.trade_offs.is_empty() && !amounts.is_empty() {
            let (again, again_scales) = self.climb_amounts(&best.variant, amounts)?;
            if best.improve(again) {
                scales = again_scales;
            }
        }
        if amounts.len() > 1 {
            best = self.balance(best, amounts, &scales)?;
        }
        self.add_margin(best, start, freedom, margin)
    }

    /// `best` with its amounts raised by the share `margin`, or `start` if that is better and as safe.
    fn add_margin(
        &mut self,
        best: Trial,
        start: &Variant,
        freedom: &Freedom,
        margin: f64,
    ) -> Result<Trial, MeasureError> {
        let amounts = &freedom.amounts;
        let mut safe = self.try_out(scaled(&best.variant, amounts, 1.0 + margin))?;
        if best.verdict.is_acceptable() && !safe.verdict.is_acceptable() {
            safe = best;
        }
        // What the user had is kept if it is better and has the same margin, as `auto` may be.
        let has_margin = self.try_out(scaled(start, amounts, 1.0 / (1.0 + margin)))?.verdict.is_acceptable();
        let own = self.try_out(start.clone())?;
        // Trade-offs are chosen without edge error, but that is no reason to raise the error of a clean start.
        let errs_less = !freedom.trade_offs.is_empty() && own.verdict.error <= safe.verdict.error;
        if has_margin && own.verdict.is_acceptable() && errs_less {
            return Ok(own);
        }
        if has_margin || !safe.verdict.is_acceptable() {
            safe.improve(own);
        }
        Ok(safe)
    }

    /// The best of each amount alone and of all together, and the size at which each one matters.
    fn climb_amounts(&mut self, base: &Variant, amounts: &[Knob]) -> Result<(Trial, Vec<f64>), MeasureError> {
        let unbiased = with_settings(base, amounts, std::iter::repeat(0.0));
        let (mut best, mut scales) = (self.try_out(unbiased.clone())?, Vec::new());
        for knob in amounts {
            let smallest = knob.range.logarithmic_from.unwrap_or(knob.range.max);
            let rungs = (knob.range.max / smallest).log(RUNG_RATIO).ceil().clamp(1.0, 24.0) as u32;
            let at = |share| with_settings(&unbiased, std::slice::from_ref(knob), [knob.range.at(share)]);
            let alone = self.best_along(rungs, true, at)?;
            scales.push(knob.get(&alone.variant).filter(|&setting| setting > 0.0).unwrap_or(knob.range.at(0.5)));
            best.improve(alone);
        }
        if amounts.len() > 1 {
            let together = with_settings(base, amounts, scales.iter().copied());
            best.improve(self.best_along(4, true, |share| scaled(&together, amounts, 16_f64.powf(share - 0.75)))?);
        }
        Ok((best, scales))
    }

    /// The best of `variant_at` from 0 to 1: on evenly spaced rungs, then in ever smaller steps around
    /// the best of them. If `is_amount`, it takes no more than pays once acne has gone.
    fn best_along(
        &mut self,
        rungs: u32,
        is_amount: bool,
        variant_at: impl Fn(f64) -> Variant,
    ) -> Result<Trial, MeasureError> {
        let mut step = 1.0 / f64::from(rungs);
        let (mut best, mut best_share) = (self.try_out(variant_at(0.0))?, 0.0);
        let is_preferred = |trial: &Trial, best: &Trial, is_higher: bool| match (is_amount, is_higher) {
            (true, true) if best.verdict.is_acceptable() => trial.verdict.beats(best.verdict, GAIN_FOR_MORE),
            (true, false) => !best.verdict.beats(trial.verdict, 0.0),
            _ => trial.verdict.beats(best.verdict, 0.0),
        };
        for share in (1..=rungs).map(|rung| f64::from(rung) * step) {
            let trial = self.try_out(variant_at(share))?;
            if is_preferred(&trial, &best, true) {
                (best, best_share) = (trial, share);
            } else if is_amount && best.verdict.is_acceptable() {
                break;
            }
        }
        for _ in 0..HALVINGS {
            step /= 2.0;
            for share in [best_share - step, best_share + step].into_iter().filter(|share| (0.0..=1.0).contains(share))
            {
                let trial = self.try_out(variant_at(share))?;
                if is_preferred(&trial, &best, share > best_share) {
                    (best, best_share) = (trial, share);
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Lowers the cost while acne stays invisible. A coordinate is the square root of an amount over its
    /// scale, which reaches 0 and yet resolves the small share of one bias that often completes another.
    fn balance(&mut self, start: Trial, amounts: &[Knob], scales: &[f64]) -> Result<Trial, MeasureError> {
        let base = start.variant.clone();
        let coordinate = |(knob, scale): (&Knob, &f64)| (knob.get(&base).unwrap_or(0.0) / scale).sqrt();
        let from: Vec<f64> = amounts.iter().zip(scales).map(coordinate).collect();
        let bounds: Vec<_> = from.iter().map(|&start| (0.0, start.max(1.0) * 1.5)).collect();
        let state = RefCell::new((&mut *self, Ok(start)));
        // COBYLA cannot be stopped, so after a failure it runs out its budget on nothing.
        let verdict_at = |point: &[f64]| {
            let (jury, outcome) = &mut *state.borrow_mut();
            let best = outcome.as_mut().ok()?;
            let settings = point.iter().zip(scales).map(|(root, scale)| root * root * scale);
            match jury.try_out(with_settings(&base, amounts, settings)) {
                Ok(trial) => {
                    let verdict = trial.verdict;
                    best.improve(trial);
                    Some(verdict)
                }
                Err(error) => {
                    *outcome = Err(error);
                    None
                }
            }
        };
        let cost = |point: &[f64], (): &mut ()| verdict_at(point).map_or(0.0, |verdict| (verdict.cost + 1e-6).ln());
        let cleanness = |point: &[f64], (): &mut ()| verdict_at(point).map_or(0.0, |verdict| -verdict.excess_acne());
        // However it ends, the best trial has been noted on the way.
        let budget = TRIALS_PER_AMOUNT * amounts.len();
        cobyla::minimize(cost, &from, &bounds, &[cleanness], (), budget, cobyla::RhoBeg::All(0.2), None).ok();

        let mut best = state.into_inner().1?;
        let found = best.variant.clone();
        best.improve(self.best_along(1, true, |share| scaled(&found, amounts, 0.6 + 0.4 * share))?);
        Ok(best)
    }
}
