//! The one declaration of a parameter, from which sliders, tooltips, parsing and docs all derive.

use std::fmt;

use serde::Deserialize;

use super::{Circumstance, Condition, Range, Value};

/// A setting that the user can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The last part of its key, in kebab case.
    pub name: String,
    /// Its name in the panel.
    pub label: String,
    /// What it does, and what too little and too much look like.
    pub help: String,
    /// Its type and range.
    pub kind: Kind,
    /// What its numbers count.
    pub unit: Unit,
    /// Its value until changed.
    pub default: Value,
    /// Whether it also accepts [`Value::Auto`].
    pub accepts_auto: bool,
    /// It does nothing unless all of these hold within its section.
    pub when: Vec<Condition>,
    /// It does nothing unless all of these hold outside its section.
    pub only: Vec<Circumstance>,
    /// What tuning does with it.
    pub tuning: Tuning,
}

/// What tuning does with a slider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tuning {
    /// It leaves it alone.
    Never,
    /// It finds how much is needed: 0 is no bias, and more removes acne.
    Amount,
    /// The same, for an amount that grows below 0.
    NegativeAmount,
    /// It finds the best balance between the faults at either end, and keeps the filter's softness.
    TradeOff,
}

/// A parameter's type and range.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// On or off. A shader sees a constant.
    Switch,
    /// One of these names. A shader sees a constant.
    Choice(Vec<String>),
    /// A whole number, `step` apart from the lowest. A shader sees a constant.
    Integer {
        /// Its bounds.
        range: Range,
        /// The distance between neighbours.
        step: i64,
    },
    /// A slider. A shader sees a uniform.
    Number(Range),
    /// A point in the file's coordinates.
    Point,
    /// Any count of numbers.
    List(Range),
}

/// What a parameter's numbers count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// Nothing in particular.
    #[default]
    None,
    /// The map's stored depth, 0 at the near plane and 1 at the far.
    Depth,
    /// A rate per whole depth range, such as an exponent.
    PerDepth,
    /// Texels of the shadow map.
    Texels,
    /// The file's unit of length, which glTF says is the metre.
    SceneUnits,
    /// An angle.
    Degrees,
    /// Anything else.
    #[serde(untagged)]
    Other(String),
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::None => "",
            Self::Depth => "depth",
            Self::PerDepth => "per depth range",
            Self::Texels => "texels",
            Self::SceneUnits => "scene units",
            Self::Degrees => "degrees",
            Self::Other(name) => name,
        })
    }
}

impl Parameter {
    /// Reads a value as the user writes it, or says what would be valid.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let text = text.trim();
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let numbers = || text.split(',').map(number).collect::<Option<Vec<_>>>();
        let value = match &self.kind {
            _ if self.accepts_auto && text == "auto" => Some(Value::Auto),
            Kind::Switch => match text {
                "true" | "on" | "1" => Some(Value::Switch(true)),
                "false" | "off" | "0" => Some(Value::Switch(false)),
                _ => None,
            },
            Kind::Choice(options) => options.iter().find(|option| *option == text).cloned().map(Value::Choice),
            Kind::Integer { range, step } => number(text)
                .filter(|&value| range.contains(value) && (value - range.min) % *step as f64 == 0.0)
                .map(|value| Value::Integer(value as i64)),
            Kind::Number(range) => number(text).filter(|&value| range.contains(value)).map(Value::Number),
            Kind::Point => numbers()
                .filter(|point| point.len() == 3 && point.iter().all(|x| x.abs() <= FARTHEST))
                .map(Value::Numbers),
            Kind::List(_) if text == "none" => Some(Value::Numbers(Vec::new())),
            Kind::List(range) => {
                numbers().filter(|list| list.iter().all(|&value| range.contains(value))).map(Value::Numbers)
            }
        };
        value.ok_or_else(|| format!("`{text}` is not valid; use {}", self.valid_values()))
    }

    /// What it accepts, in words.
    pub fn valid_values(&self) -> String {
        let values = match &self.kind {
            Kind::Switch => "true or false".to_owned(),
            Kind::Choice(options) => format!("one of {}", options.join(", ")),
            Kind::Integer { range, step: 1 } => format!("a whole number from {} to {}", range.min, range.max),
            Kind::Integer { range, step } => format!("{} to {} in steps of {step}", range.min, range.max),
            Kind::Number(range) => format!("a number from {} to {}", range.min, range.max),
            Kind::Point => "x,y,z".to_owned(),
            Kind::List(range) => format!("none, or numbers from {} to {} with commas between", range.min, range.max),
        };
        if self.accepts_auto { format!("auto, or {values}") } else { values }
    }

    /// The valid value nearest to `number`, if this is a numeric parameter.
    pub fn nearest(&self, number: f64) -> Option<Value> {
        match self.kind {
            Kind::Number(range) => Some(Value::Number(number.clamp(range.min, range.max))),
            Kind::Integer { range, step } => {
                let last_step = (range.max - range.min) as i64 / step;
                let steps = (((number - range.min) / step as f64).round() as i64).clamp(0, last_step);
                Some(Value::Integer(range.min as i64 + steps * step))
            }
            _ => None,
        }
    }

    /// Its bounds, if this is a numeric parameter.
    pub fn bounds(&self) -> Option<Range> {
        match self.kind {
            Kind::Number(range) | Kind::Integer { range, .. } => Some(range),
            _ => None,
        }
    }
}

/// The largest coordinate whose square still fits an `f32`, with room to spare.
const FARTHEST: f64 = 1e15;

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(kind: Kind) -> Parameter {
        let text = String::new;
        let (when, only) = (Vec::new(), Vec::new());
        Parameter {
            name: text(),
            label: text(),
            help: text(),
            kind,
            unit: Unit::None,
            default: Value::Auto,
            accepts_auto: false,
            when,
            only,
            tuning: Tuning::Never,
        }
    }

    #[test]
    fn values_outside_the_declaration_are_refused_with_what_is_valid() {
        let odd = parameter(Kind::Integer { range: Range::linear(3.0, 9.0), step: 2 });
        assert_eq!(odd.parse("5"), Ok(Value::Integer(5)));
        for text in ["4", "11", "1", "5.5", "five", "", "auto"] {
            assert!(odd.parse(text).unwrap_err().contains("3 to 9 in steps of 2"), "{text}");
        }
        let share = parameter(Kind::Number(Range::linear(0.0, 1.0)));
        assert_eq!(share.parse(" 1e-3 "), Ok(Value::Number(0.001)));
        for text in ["nan", "inf", "-0.1", "0,5"] {
            assert!(share.parse(text).is_err(), "{text}");
        }
    }
}
