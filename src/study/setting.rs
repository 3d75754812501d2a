//! How the typed fields of a section become parameters and values.

use glam::DVec3;

use crate::technique::{Circumstance, Condition, Kind, Parameter, Range, Tuning, Unit, Value};

const UNBOUNDED: Range = Range::linear(0.0, u32::MAX as f64);

/// A type that a field of a section can have.
pub trait Setting {
    /// Its kind, before the declaration narrows the range.
    fn kind() -> Kind
    where
        Self: Sized;

    fn value(&self) -> Value;

    fn from_value(value: Value) -> Option<Self>
    where
        Self: Sized;
}

/// Stores a value in a field whose type is not known.
pub trait Assign: Setting {
    fn assign(&mut self, value: Value);
}

impl<T: Setting> Assign for T {
    fn assign(&mut self, value: Value) {
        if let Some(setting) = T::from_value(value) {
            *self = setting;
        }
    }
}

macro_rules! settings {
    ($($type:ty: $kind:expr, |$own:ident| $value:expr, $pattern:pat => $from_value:expr;)*) => {$(
        impl Setting for $type {
            fn kind() -> Kind {
                $kind
            }

            fn value(&self) -> Value {
                let $own = self;
                $value
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { $from_value } else { None }
            }
        }
    )*};
}

settings! {
    bool: Kind::Switch, |on| Value::Switch(*on), Value::Switch(on) => Some(on);
    u32: Kind::Integer { range: UNBOUNDED, step: 1 }, |count| Value::Integer((*count).into()), Value::Integer(count) => count.try_into().ok();
    f64: Kind::Number(UNBOUNDED), |number| Value::Number(*number), Value::Number(number) => Some(number);
    DVec3: Kind::Point, |point| Value::Numbers(point.to_array().into()), Value::Numbers(point) => point.try_into().ok().map(DVec3::from_array);
    Vec<f64>: Kind::List(UNBOUNDED), |list| Value::Numbers(list.clone()), Value::Numbers(list) => Some(list);
    std::collections::BTreeSet<usize>: Kind::List(UNBOUNDED),
        |set| Value::Numbers(set.iter().map(|&index| index as f64).collect()),
        Value::Numbers(list) => Some(list.iter().map(|&index| index as usize).collect());
}

/// `None` is written `auto`.
impl<T: Setting> Setting for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn value(&self) -> Value {
        self.as_ref().map_or(Value::Auto, T::value)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Auto { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// The parameter for a field.
pub fn declare<T: Setting>(field: &str, label: &str, help: &str, default: &T) -> Parameter {
    Parameter {
        name: field.replace('_', "-"),
        label: label.to_owned(),
        help: help.trim().to_owned(),
        kind: T::kind(),
        unit: Unit::None,
        default: default.value(),
        accepts_auto: T::from_value(Value::Auto).is_some(),
        when: Vec::new(),
        only: Vec::new(),
        tuning: Tuning::Never,
    }
}

/// The calls that refine a field's declaration.
pub trait Declare: Sized {
    fn range(self, range: Range) -> Self;
    fn unit(self, unit: Unit) -> Self;
    fn when(self, parameter: &str, any_of: &[&str]) -> Self;
    fn only(self, circumstance: Circumstance) -> Self;

    fn between(self, min: f64, max: f64) -> Self {
        self.range(Range::linear(min, max))
    }
}

impl Declare for Parameter {
    fn range(mut self, range: Range) -> Self {
        if let Kind::Integer { range: own, .. } | Kind::Number(own) | Kind::List(own) = &mut self.kind {
            *own = range;
        }
        self
    }

    fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    fn when(mut self, parameter: &str, any_of: &[&str]) -> Self {
        self.when.push(Condition {
            parameter: parameter.to_owned(),
            any_of: any_of.iter().map(|&name| name.to_owned()).collect(),
        });
        self
    }

    fn only(mut self, circumstance: Circumstance) -> Self {
        self.only.push(circumstance);
        self
    }
}
