//! The first round: a few pictures of each filter on each map, to find its width and roughly its error.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::contest::Contest;
use super::{Candidate, with_biases};
use crate::measure::MeasureError;
use crate::measure::tune::{Knob, with_settings};
use crate::render::RenderError;
use crate::scene::LightKind;
use crate::study::Variant;
use crate::technique::{Configured, Parameter, Role, Section, Technique, Tuning, Value, significant};

/// The bias under which filters are screened, since it follows their width by itself.
const FOLLOWING_BIAS: &str = "auto";
/// The widths that are tried for a filter, spread over its slider.
const WIDTHS: u32 = 6;
/// The places on a trade-off's slider that are tried, besides its default.
const TRADE_OFF_SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The variant with the least error so far. That is infinite while none is within the memory budget.
struct Best {
    variant: Variant,
    error: f64,
}

impl Contest<'_, '_> {
    /// `filter` on each of `sizes`, from the smallest until a map is over budget.
    pub fn screen(&mut self, filter: &Arc<Technique>, sizes: &BTreeSet<u32>) -> Result<Vec<Candidate>, MeasureError> {
        let kind = self.task.shot.light.emitter.kind;
        let mut start = with_biases(self.task.study.active(), FOLLOWING_BIAS);
        start.choose(Role::Filter, std::slice::from_ref(filter));
        *start.configured(filter) = Configured::new(filter.clone());
        let mut trade_offs = Knob::all(&start, kind, &BTreeSet::new());
        trade_offs.retain(|knob| knob.tuning == Tuning::TradeOff);

        let mut candidates: Vec<Candidate> = Vec::new();
        for &size in sizes {
            (start.name, start.map.size) = (format!("{} at {size}", filter.name), Some(size));
            let mut best = self.match_softness(&start, kind)?;
            if best.error.is_infinite() {
                break;
            }
            // Each trade-off that is tried blurs the map again, so only the smallest map tries many.
            match candidates.first() {
                None => self.try_trade_offs(&mut best, &trade_offs)?,
                Some(smallest) => {
                    let mut alike = best.variant.clone();
                    trade_offs.iter().for_each(|knob| knob.copy(&smallest.variant, &mut alike));
                    self.offer(&mut best, alike)?;
                }
            }
            let mut candidate = self.enter(best.variant)?;
            let is_hopeless = self.is_hopelessly_slow(&candidate)?;
            candidate.objection = is_hopeless.then(|| super::TOO_SLOW.to_owned());
            candidates.push(candidate);
            if is_hopeless {
                break;
            }
        }
        Ok(candidates)
    }

    /// `start` with its filter and its blur at the widths that come closest to the truth's penumbra.
    fn match_softness(&mut self, start: &Variant, kind: LightKind) -> Result<Best, MeasureError> {
        let filter = start.filter();
        let of_filter = filter.technique().widths().map(|index| (filter as &dyn Section, index));
        let blur = start.prefilter.index_of("blur").map(|index| (&start.prefilter as &dyn Section, index));
        let mut sliders: Vec<_> = of_filter.chain(blur).collect();
        sliders.retain(|&(section, index)| start.idle_reason(section, index, kind).is_none());

        let mut best = Best { variant: start.clone(), error: f64::INFINITY };
        if sliders.is_empty() {
            self.offer(&mut best, start.clone())?;
        }
        for (section, index) in sliders {
            let mut last = f64::INFINITY;
            for width in widths(&section.parameters()[index]) {
                let mut variant = best.variant.clone();
                if let Some(own) = variant.sections_mut().find(|own| own.name() == section.name()) {
                    own.assign(index, width);
                }
                let error = self.offer(&mut best, variant)?;
                // Error has one valley, and the widest filters are by far the slowest to try.
                if error > last {
                    break;
                }
                last = error;
            }
        }
        Ok(best)
    }

    fn try_trade_offs(&mut self, best: &mut Best, trade_offs: &[Knob]) -> Result<(), MeasureError> {
        for knob in trade_offs {
            for share in TRADE_OFF_SHARES {
                let variant = with_settings(&best.variant, std::slice::from_ref(knob), [knob.range.at(share)]);
                self.offer(best, variant)?;
            }
        }
        Ok(())
    }

    /// Returns the error of `variant`, and makes that the `best` if it is.
    fn offer(&mut self, best: &mut Best, variant: Variant) -> Result<f64, MeasureError> {
        if best.error.is_finite() && variant == best.variant {
            return Ok(best.error);
        }
        MeasureError::unless_cancelled((self.task.checkpoint)())?;
        let most_bytes = self.options.max_megabytes.map_or(f64::INFINITY, |megabytes| 1e6 * megabytes);
        let shadow = match self.task.renderer.shadow(self.judge.shot(), &variant, self.judge.size()) {
            Ok(shadow) if shadow.bytes() as f64 <= most_bytes => shadow,
            Ok(_) | Err(RenderError::MapTooLarge { .. }) => return Ok(f64::INFINITY),
            Err(error) => return Err(error.into()),
        };
        let error = self.judge.error(self.task.renderer, &shadow)?.ok_or(MeasureError::NothingScored)?;
        if error < best.error {
            *best = Best { variant, error };
        }
        Ok(error)
    }
}

/// The values to try for a width, from the narrowest.
fn widths(parameter: &Parameter) -> Vec<Value> {
    let Some(range) = parameter.bounds() else { return vec![parameter.default.clone()] };
    // Squaring gives narrow widths, where a step matters most, more of the tries.
    let at = |step| significant(range.at((f64::from(step) / f64::from(WIDTHS - 1)).powi(2)), 2);
    let mut widths: Vec<Value> = (0..WIDTHS).filter_map(|step| parameter.nearest(at(step))).collect();
    widths.dedup();
    widths
}
