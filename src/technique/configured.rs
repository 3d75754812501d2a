//! A technique together with the values of its parameters.

use std::sync::Arc;

use super::declaration::{Reach, prefixed};
use super::{Constant, Encoding, Hook, Kind, Parameter, Section, Technique, Value};

/// A technique and a value for each of its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Configured {
    technique: Arc<Technique>,
    values: Vec<Value>,
}

impl Configured {
    /// `technique` at its defaults.
    pub fn new(technique: Arc<Technique>) -> Self {
        let values = technique.parameters.iter().map(|parameter| parameter.default.clone()).collect();
        Self { technique, values }
    }

    /// A newer version of its technique, with each value that differs from its old default and is still valid.
    #[must_use]
    pub fn rebound(&self, technique: Arc<Technique>) -> Self {
        let mut newer = Self::new(technique);
        for (old, value) in self.parameters().iter().zip(&self.values).filter(|(old, value)| old.default != **value) {
            if let Some(index) = newer.index_of(&old.name)
                && let Ok(value) = newer.parameters()[index].parse(&value.to_string())
            {
                newer.values[index] = value;
            }
        }
        newer
    }

    /// The declaration.
    pub fn technique(&self) -> &Arc<Technique> {
        &self.technique
    }

    /// How far from the receiver, in texels along an axis, lies the centre of the farthest texel read.
    pub fn reach(&self) -> f32 {
        let Reach { texels, terms } = &self.technique.reach;
        let in_effect = terms.iter().filter(|(index, _)| self.unmet(&self.parameters()[*index].when).is_none());
        let total =
            texels + in_effect.filter_map(|(index, weight)| Some(self.values[*index].number()? * weight)).sum::<f64>();
        total.max(0.0) as f32
    }

    /// How its encoded map is stored, if it has one.
    pub fn encoding(&self) -> Option<&Encoding> {
        self.technique.encodings.iter().find(|encoding| self.unmet(&encoding.when).is_none())
    }

    /// This as a pass that calls only `hooks` sees it: nothing if it defines none of them, and
    /// otherwise with every value that they cannot read at its default. Passes that are keyed by
    /// this are not redrawn for a slider that cannot change them.
    pub fn as_seen_by(&self, hooks: &[Hook]) -> Option<Self> {
        if !hooks.iter().any(|&hook| self.technique.has(hook)) {
            return None;
        }
        let used = self.technique.symbols_used_by(hooks);
        let mut seen = Self::new(self.technique.clone());
        for (index, parameter) in self.parameters().iter().enumerate() {
            let symbol = self.technique.symbol(&parameter.name);
            if used.iter().any(|name| name.starts_with(&symbol)) {
                seen.values[index] = self.values[index].clone();
            }
        }
        Some(seen)
    }

    /// Its sliders, by their names in the shader.
    pub fn uniforms(&self) -> impl Iterator<Item = (String, f32)> {
        let sliders = self
            .parameters()
            .iter()
            .zip(&self.values)
            .filter(|(parameter, _)| matches!(parameter.kind, Kind::Number(_)));
        sliders.map(|(parameter, value)| (self.technique.symbol(&parameter.name), value.number().unwrap_or(0.0) as f32))
    }

    /// Its modes, by their names in the shader.
    pub fn constants(&self) -> Vec<(String, Constant)> {
        let mut constants = Vec::new();
        for (parameter, value) in self.parameters().iter().zip(&self.values) {
            let symbol = self.technique.symbol(&parameter.name);
            let suffixed = |suffix: &str| prefixed(&symbol, suffix);
            match (&parameter.kind, value) {
                (Kind::Choice(options), Value::Choice(chosen)) => {
                    constants.extend(options.iter().map(|option| (suffixed(option), Constant::Bool(option == chosen))));
                }
                (_, &Value::Switch(on)) => constants.push((symbol, Constant::Bool(on))),
                (_, &Value::Integer(integer)) => constants.push((symbol, Constant::Int(integer as i32))),
                _ if parameter.accepts_auto => {
                    constants.push((suffixed("is-auto"), Constant::Bool(*value == Value::Auto)))
                }
                _ => {}
            }
        }
        constants
    }

    /// What tells apart the programs that this is compiled into.
    pub fn compile_time_identity(&self) -> (u64, Vec<Constant>) {
        (self.technique.fingerprint, self.constants().into_iter().map(|(_, constant)| constant).collect())
    }
}

impl Section for Configured {
    fn name(&self) -> &str {
        &self.technique.name
    }

    fn parameters(&self) -> &[Parameter] {
        &self.technique.parameters
    }

    fn value(&self, index: usize) -> Value {
        self.values[index].clone()
    }

    fn assign(&mut self, index: usize, value: Value) {
        self.values[index] = value;
    }
}
