//! The value of a parameter.

use std::fmt;

/// What a [`Parameter`](super::Parameter) can hold. It prints as `--set` reads it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Left to the program.
    Auto,
    /// On or off.
    Switch(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Number(f64),
    /// The name of one option.
    Choice(String),
    /// A vector or a list.
    Numbers(Vec<f64>),
}

impl Value {
    /// The value as a number, if it is one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text that [`Parameter::parse`](super::Parameter::parse) takes for a value in a TOML file.
    pub fn text_of_toml(value: &toml::Value) -> String {
        match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Array(items) if items.is_empty() => "none".to_owned(),
            toml::Value::Array(items) => items.iter().map(Self::text_of_toml).collect::<Vec<_>>().join(","),
            other => other.to_string(),
        }
    }
}

/// `number` rounded to some significant digits, so that it prints as briefly.
pub fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits.saturating_sub(1)).parse().unwrap_or(number)
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => out.write_str("auto"),
            Self::Switch(on) => on.fmt(out),
            Self::Integer(integer) => integer.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Choice(name) => out.write_str(name),
            Self::Numbers(numbers) if numbers.is_empty() => out.write_str("none"),
            Self::Numbers(numbers) => out.write_str(&numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Auto => serializer.serialize_str("auto"),
            Self::Switch(on) => on.serialize(serializer),
            Self::Integer(integer) => integer.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Choice(name) => name.serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
        }
    }
}
