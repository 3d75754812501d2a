//! The parameters of a variant that tuning may change, as their declarations describe them.

use std::collections::BTreeSet;

use crate::scene::LightKind;
use crate::study::Variant;
use crate::technique::{Kind, Parameter, Range, Section, Tuning, Value, significant};

/// An amount on a linear slider is searched down to this share of its largest value.
const SMALLEST_SHARE: f64 = 1e-3;

/// One slider of a variant. Its settings are magnitudes, so more of an amount is always more bias.
#[derive(Clone, Debug)]
pub struct Knob {
    pub key: String,
    pub tuning: Tuning,
    /// The settings that it accepts.
    pub range: Range,
    /// Its place among the variant's sections, and within that section.
    place: (usize, usize),
    parameter: Parameter,
}

impl Knob {
    /// Every slider that is declared as tuned, has an effect under a light of `kind` and is not locked.
    pub fn all(variant: &Variant, kind: LightKind, locked: &BTreeSet<String>) -> Vec<Self> {
        let mut knobs = Vec::new();
        for (position, section) in variant.sections().enumerate() {
            for (index, parameter) in section.parameters().iter().enumerate() {
                let Kind::Number(declared) = parameter.kind else { continue };
                // Polygon offset is a bias that the user chooses by raising it from 0.
                let is_offset = section.name() == variant.caster.name() && section.value(index) != Value::Number(0.0);
                let tuning = if is_offset { Tuning::Amount } else { parameter.tuning };
                let magnitudes = |max: f64| {
                    let smallest = declared.logarithmic_from.unwrap_or(SMALLEST_SHARE * max);
                    Range::logarithmic(declared.min.max(0.0), smallest, max)
                };
                let range = match tuning {
                    Tuning::Never => continue,
                    Tuning::Amount => magnitudes(declared.max),
                    Tuning::NegativeAmount => magnitudes(-declared.min),
                    Tuning::TradeOff => declared,
                };
                let key = section.key(index);
                if !locked.contains(&key) && variant.idle_reason(section, index, kind).is_none() {
                    knobs.push(Self { key, tuning, range, place: (position, index), parameter: parameter.clone() });
                }
            }
        }
        knobs
    }

    /// Its setting in `variant`, unless that is `auto`.
    pub fn get(&self, variant: &Variant) -> Option<f64> {
        Some(self.sign() * variant.sections().nth(self.place.0)?.value(self.place.1).number()?)
    }

    /// Gives it the valid setting nearest to `setting`, with no more digits than a person would type.
    pub fn set(&self, variant: &mut Variant, setting: f64) {
        let is_negligible = self.tuning != Tuning::TradeOff && Some(setting) < self.range.logarithmic_from;
        let setting = if is_negligible { 0.0 } else { setting };
        // Adding zero turns -0 into 0.
        if let Some(value) = self.parameter.nearest(significant(self.sign() * setting, 3) + 0.0) {
            self.assign(variant, value);
        }
    }

    /// Gives it its declared default.
    pub fn reset(&self, variant: &mut Variant) {
        self.assign(variant, self.parameter.default.clone());
    }

    /// Gives it, in `to`, the setting that it has in `from`. Both have the same techniques.
    pub fn copy(&self, from: &Variant, to: &mut Variant) {
        if let Some(section) = from.sections().nth(self.place.0) {
            self.assign(to, section.value(self.place.1));
        }
    }

    /// Whether a better setting than `variant`'s could lie past the end of its range.
    pub fn is_at_bound(&self, variant: &Variant) -> bool {
        let is_floor = |setting| setting <= self.range.min && setting != 0.0;
        self.get(variant).is_some_and(|setting| setting >= self.range.max || is_floor(setting))
    }

    fn assign(&self, variant: &mut Variant, value: Value) {
        if let Some(section) = variant.sections_mut().nth(self.place.0) {
            Section::assign(section, self.place.1, value);
        }
    }

    fn sign(&self) -> f64 {
        if self.tuning == Tuning::NegativeAmount { -1.0 } else { 1.0 }
    }
}

/// `variant` with each of `knobs` at its setting.
pub fn with_settings(variant: &Variant, knobs: &[Knob], settings: impl IntoIterator<Item = f64>) -> Variant {
    let mut variant = variant.clone();
    knobs.iter().zip(settings).for_each(|(knob, setting)| knob.set(&mut variant, setting));
    variant
}

/// `variant` with each of `amounts` multiplied by `factor`. Those at `auto` stay so.
pub fn scaled(variant: &Variant, amounts: &[Knob], factor: f64) -> Variant {
    let mut scaled = variant.clone();
    for knob in amounts {
        if let Some(setting) = knob.get(variant) {
            knob.set(&mut scaled, setting * factor);
        }
    }
    scaled
}
