//! Ranks settings over several views.

use super::faults::{CLEAN_SPECKLE, Faults};
use crate::measure::{Judge, MeasureError, Task};
use crate::study::Variant;

/// Any bias is clean once it has erased every shadow, so past this share it does not count as a cure.
const MOST_ERASED: f64 = 0.5;
/// Among compromises, losing every shadow weighs as much as this logarithm of excess acne, which is a hundredfold.
const ERASURE_WEIGHT: f64 = 4.0;

/// How a variant does over all views.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// What is minimised: the mean of error and drift, in percent.
    pub cost: f64,
    /// The mean error, as a table shows it.
    pub error: f64,
    /// The speckle of the worst view.
    pub speckle: f64,
    /// The share of the first view's shadow that is missing.
    erased: f64,
    /// Whether it has lost the softness that the user chose.
    is_hardened: bool,
    /// Whether it already fails on the first view, in which case the figures are that view's alone.
    fails_first: bool,
}

impl Verdict {
    /// Whether it is clean, and still the shadow that the user asked for.
    pub fn is_acceptable(self) -> bool {
        !self.is_hardened && self.erased <= MOST_ERASED && self.speckle <= CLEAN_SPECKLE
    }

    /// The logarithm of how many times too much acne it has, which is 0 at the limit and negative below.
    pub fn excess_acne(self) -> f64 {
        (0.5 + 0.5 * self.speckle / CLEAN_SPECKLE).ln()
    }

    /// Its cost, raised by its acne or its lost shadows. This orders settings of which none is acceptable.
    pub fn compromise(self) -> f64 {
        let erasure = if self.erased > MOST_ERASED { ERASURE_WEIGHT * self.erased } else { 0.0 };
        self.cost * (1.0 + self.excess_acne().max(0.0) + erasure)
    }

    /// Whether it is better than `other`, and by more than the share `by` if both are of a kind.
    pub fn beats(self, other: Self, by: f64) -> bool {
        let kind = |verdict: Self| (verdict.is_hardened, verdict.fails_first, !verdict.is_acceptable());
        (kind(self), self.compromise() * (1.0 + by)) < (kind(other), other.compromise())
    }
}

/// A variant and how it does.
#[derive(Clone, Debug)]
pub struct Trial {
    pub variant: Variant,
    pub verdict: Verdict,
}

impl Trial {
    /// Becomes `other` if that is better, and says whether it was.
    pub fn improve(&mut self, other: Self) -> bool {
        let is_better = other.verdict.beats(self.verdict, 0.0);
        if is_better {
            *self = other;
        }
        is_better
    }
}

/// The views that a search is judged on, the user's own first, and what has been tried on them.
pub struct Jury<'a, 'task> {
    pub task: &'a mut Task<'task>,
    judges: &'a mut [Judge],
    /// Told how many variants have been drawn.
    on_trial: &'a dyn Fn(usize),
    /// The least penumbra that the first view may have, if the filter is tuned too.
    least_penumbra: Option<f64>,
    tried: Vec<Trial>,
}

impl<'a, 'task> Jury<'a, 'task> {
    /// `judges` holds at least one view, and each has scored pixels.
    pub fn new(task: &'a mut Task<'task>, judges: &'a mut [Judge], on_trial: &'a dyn Fn(usize)) -> Self {
        Self { task, judges, on_trial, least_penumbra: None, tried: Vec::new() }
    }

    /// From now on, keeps `share` of the softness of the crispest of `variants`. Edge error then stops
    /// counting, since against a hard light it rewards nothing but a narrower filter.
    pub fn keep_softness(&mut self, share: f64, variants: [&Variant; 2]) -> Result<(), MeasureError> {
        let mut least = f64::INFINITY;
        for variant in variants {
            least = least.min(Faults::of(self.task, &mut self.judges[0], variant)?.penumbra);
        }
        self.least_penumbra = Some(share * least);
        self.tried.clear();
        Ok(())
    }

    /// How many variants it has drawn.
    pub fn trials(&self) -> usize {
        self.tried.len()
    }

    /// Judges `variant`. One that already fails on the first view is not drawn for the others.
    pub fn try_out(&mut self, variant: Variant) -> Result<Trial, MeasureError> {
        if let Some(known) = self.tried.iter().find(|known| known.variant == variant) {
            return Ok(known.clone());
        }
        (self.on_trial)(self.tried.len());
        let mut verdict =
            Verdict { cost: 0.0, error: 0.0, speckle: 0.0, erased: 0.0, is_hardened: false, fails_first: false };
        for (seen, judge) in self.judges.iter_mut().enumerate() {
            let faults = Faults::of(self.task, judge, &variant)?;
            let uncounted = if self.least_penumbra.is_some() { faults.error.edge } else { 0.0 };
            verdict.cost += (faults.error.total() - uncounted + faults.drift - verdict.cost) / (seen + 1) as f64;
            verdict.error += (faults.error.total() - verdict.error) / (seen + 1) as f64;
            verdict.speckle = verdict.speckle.max(faults.speckle);
            if seen == 0 {
                verdict.erased = faults.erased;
                verdict.is_hardened = faults.penumbra < self.least_penumbra.unwrap_or(0.0);
                verdict.fails_first = !verdict.is_acceptable();
                if verdict.fails_first {
                    break;
                }
            }
        }
        self.tried.push(Trial { variant: variant.clone(), verdict });
        Ok(Trial { variant, verdict })
    }
}
