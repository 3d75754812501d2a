//! Reads a technique's file: a TOML header between `/*---` and `---*/`, then GLSL.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use serde::Deserialize;

use super::declaration::{Reach, prefixed};
use super::glsl::Module;
use super::{
    Circumstance, Condition, Encoding, GlslVersion, Hook, Kind, Need, Parameter, Range, Role, Technique, TexelFormat,
    Tuning, Unit, Value,
};

/// Why a technique's file cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct TechniqueError {
    /// The file at fault.
    pub file: String,
    /// What is wrong with it.
    pub cause: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Header {
    role: Role,
    title: String,
    summary: String,
    #[serde(default)]
    credit: String,
    order: Option<i32>,
    #[serde(default)]
    glsl: GlslVersion,
    fallback: Option<String>,
    #[serde(default)]
    only: Vec<Circumstance>,
    #[serde(default)]
    needs: Vec<Need>,
    #[serde(default)]
    reach: BTreeMap<String, f64>,
    #[serde(default)]
    encoding: Vec<EncodingEntry>,
    #[serde(default)]
    parameter: Vec<ParameterEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EncodingEntry {
    #[serde(default)]
    when: toml::Table,
    format: TexelFormat,
    filterable: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ParameterEntry {
    name: String,
    label: Option<String>,
    help: String,
    r#type: Type,
    default: toml::Value,
    range: Option<[f64; 2]>,
    logarithmic_from: Option<f64>,
    step: Option<u16>,
    #[serde(default)]
    options: Vec<String>,
    #[serde(default)]
    unit: Unit,
    #[serde(default)]
    when: toml::Table,
    #[serde(default)]
    only: Vec<Circumstance>,
    tune: Option<Tuning>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    Switch,
    Choice,
    Integer,
    Number,
}

impl Technique {
    /// Reads the technique called `name` from the text of its file.
    pub fn parse(name: &str, text: &str) -> Result<Self, TechniqueError> {
        let file = format!("{name}.glsl");
        parse(name, &file, text).map_err(|cause| TechniqueError { file, cause })
    }
}

fn parse(name: &str, file: &str, text: &str) -> Result<Technique, String> {
    check_name(name)?;
    let header = read_header(text)?;
    let read = |entry: &ParameterEntry| {
        read_parameter(entry, &header).map_err(|cause| format!("parameter `{}`: {cause}", entry.name))
    };
    let mut parameters = header.parameter.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    for (index, entry) in header.parameter.iter().enumerate() {
        if index_of(&entry.name, &parameters)? != index {
            return Err(format!("two parameters are called `{}`", entry.name));
        }
        parameters[index].when = read_conditions(&entry.when, &parameters)?;
    }
    let read_encoding = |EncodingEntry { when, format, filterable }: &EncodingEntry| {
        read_conditions(when, &parameters).map(|when| Encoding { when, format: *format, filterable: *filterable })
    };
    let encodings = header.encoding.iter().map(read_encoding).collect::<Result<_, _>>()?;
    let mut weights = header.reach;
    let texels = weights.remove("texels").unwrap_or(0.0);
    let term = |(name, &weight): (&String, &f64)| index_of(name, &parameters).map(|index| (index, weight));
    let reach = Reach { texels, terms: weights.iter().map(term).collect::<Result<_, _>>()? };

    let own_symbols: BTreeSet<String> = parameters.iter().flat_map(symbols_of).collect();
    let mut hasher = DefaultHasher::new();
    (name, text).hash(&mut hasher);
    let technique = Technique {
        name: name.to_owned(),
        role: header.role,
        title: header.title,
        summary: one_line(&header.summary),
        credit: header.credit,
        order: header.order.unwrap_or(i32::MAX),
        parameters,
        min_glsl: if header.needs.contains(&Need::SampleLists) { GlslVersion::V450 } else { header.glsl },
        fallback: header.fallback,
        only: header.only,
        needs: header.needs,
        encodings,
        text: text.to_owned(),
        reach,
        module: Module::parse_prefixed(file, text, &own_symbols, |symbol| prefixed(name, symbol))?,
        fingerprint: hasher.finish(),
    };
    check_hooks(&technique).map(|()| technique)
}

fn read_header(text: &str) -> Result<Header, String> {
    let missing = "it must begin with a header between `/*---` and `---*/`";
    let (before, rest) = text.split_once("/*---").ok_or(missing)?;
    let (header, _) = rest.split_once("---*/").ok_or(missing)?;
    // Leading newlines keep the line numbers in TOML's errors true to the file.
    toml::from_str(&("\n".repeat(before.matches('\n').count()) + header)).map_err(|error| error.to_string())
}

/// Leaves out its conditions, which need the other parameters.
fn read_parameter(entry: &ParameterEntry, header: &Header) -> Result<Parameter, String> {
    check_name(&entry.name)?;
    let range = || match entry.range {
        Some([min, max])
            if min < max
                && (max - min) < 1e30
                && entry.logarithmic_from.is_none_or(|from| 0.0 < from && from < max) =>
        {
            Ok(Range { min, max, logarithmic_from: entry.logarithmic_from })
        }
        _ => Err("it needs `range = [lowest, highest]`, with any `logarithmic-from` between 0 and the highest"),
    };
    let kind = match entry.r#type {
        Type::Switch => Kind::Switch,
        Type::Choice => {
            entry.options.iter().try_for_each(|option| check_word(option))?;
            Kind::Choice(entry.options.clone())
        }
        Type::Integer => Kind::Integer { range: range()?, step: entry.step.unwrap_or(1).max(1).into() },
        Type::Number => Kind::Number(range()?),
    };
    let default = Value::text_of_toml(&entry.default);
    let mut parameter = Parameter {
        name: entry.name.clone(),
        label: entry
            .label
            .clone()
            .unwrap_or_else(|| entry.name[..1].to_uppercase() + &entry.name[1..].replace('-', " ")),
        help: one_line(&entry.help),
        accepts_auto: default == "auto" && matches!(kind, Kind::Number(_)),
        tuning: read_tuning(entry, &kind, header)?,
        kind,
        unit: entry.unit.clone(),
        default: Value::Auto,
        when: Vec::new(),
        only: entry.only.clone(),
    };
    parameter.default = parameter.parse(&default)?;
    Ok(parameter)
}

/// Unless the header says otherwise, a bias's lengths and angles are amounts, and an encoded
/// filter's sliders are trade-offs. What sets a filter's width is the user's to choose.
fn read_tuning(entry: &ParameterEntry, kind: &Kind, header: &Header) -> Result<Tuning, String> {
    let is_measured = matches!(entry.unit, Unit::Depth | Unit::Texels | Unit::SceneUnits | Unit::Degrees);
    let is_width = header.reach.contains_key(&entry.name);
    match (entry.tune, kind) {
        (None, Kind::Number(range)) if header.role == Role::Bias && is_measured && range.max > 0.0 => {
            Ok(Tuning::Amount)
        }
        (None, Kind::Number(_)) if header.needs.contains(&Need::Encoded) && !is_width => Ok(Tuning::TradeOff),
        (None | Some(Tuning::Never), _) => Ok(Tuning::Never),
        (Some(tuning @ Tuning::Amount), Kind::Number(range)) if range.max > 0.0 => Ok(tuning),
        (Some(tuning @ Tuning::NegativeAmount), Kind::Number(range)) if range.min < 0.0 => Ok(tuning),
        (Some(tuning @ Tuning::TradeOff), Kind::Number(_)) => Ok(tuning),
        (Some(_), _) => Err("only a `number` can be tuned, and an amount's range must reach past 0".to_owned()),
    }
}

/// Reads a `when` table. Each value is stored as it prints, however it was spelled.
fn read_conditions(table: &toml::Table, parameters: &[Parameter]) -> Result<Vec<Condition>, String> {
    let read = |(name, values): (&String, &toml::Value)| {
        let parameter = &parameters[index_of(name, parameters)?];
        let printed = |text| parameter.parse(text).map(|value| value.to_string());
        let any_of = Value::text_of_toml(values).split(',').map(printed).collect::<Result<_, _>>();
        Ok(Condition {
            parameter: name.clone(),
            any_of: any_of.map_err(|cause| format!("`when` for `{name}`: {cause}"))?,
        })
    };
    table.iter().map(read).collect()
}

fn index_of(name: &str, parameters: &[Parameter]) -> Result<usize, String> {
    let index = parameters.iter().position(|parameter| parameter.name == name);
    index.ok_or_else(|| format!("the header mentions `{name}`, which is not one of its parameters"))
}

/// The identifiers by which a technique's code refers to `parameter`.
fn symbols_of(parameter: &Parameter) -> Vec<String> {
    let suffixes = match &parameter.kind {
        Kind::Choice(options) => options.clone(),
        _ => vec!["is-auto".to_owned()],
    };
    let names = suffixes.iter().map(|suffix| prefixed(&parameter.name, suffix));
    names.chain([parameter.name.replace('-', "_")]).collect()
}

fn check_hooks(technique: &Technique) -> Result<(), String> {
    let encoded = technique.needs.contains(&Need::Encoded);
    let missing = match technique.role {
        Role::Bias if !technique.is_biased() => "`void bias(inout Receiver receiver)`",
        Role::Filter if !technique.has(Hook::Lookup) => "`float lookup(Receiver receiver)`",
        Role::Modifier if !technique.has(Hook::Modify) => "`float modify(Receiver receiver, float lit)`",
        _ if technique.needs.contains(&Need::SecondDepth) && !technique.has(Hook::Store) => {
            "`float store(float first, float second, Layer layer)`"
        }
        _ if encoded && !technique.has(Hook::Encode) => "`vec4 encode(float depth, Layer layer)`",
        _ if encoded && technique.encodings.last().is_none_or(|last| !last.when.is_empty()) => {
            "a last `[[encoding]]` with no `when`"
        }
        _ => return Ok(()),
    };
    Err(format!("it must define {missing}"))
}

/// Names become keys and GLSL identifiers, so they keep to what both allow.
fn check_name(name: &str) -> Result<(), String> {
    check_word(name)?;
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || name == "none" {
        return Err(format!("`{name}` cannot be a name: it must start with a letter, and not be `none`"));
    }
    Ok(())
}

fn check_word(word: &str) -> Result<(), String> {
    let is_part =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if !word.split('-').all(is_part) {
        return Err(format!("`{word}` must be lower-case letters and digits, joined by hyphens"));
    }
    Ok(())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::technique::{Configured, Section as _};

    const FILE: &str = r#"/*---
role = "bias"
title = "Mine"
summary = "Moves the receiver."
[[parameter]]
name = "amount"
type = "number"
range = [0, 1]
default = 0.5
help = "How far."
---*/
void bias(inout Receiver receiver) { receiver.depth_offset += amount; }
"#;

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let clean = Technique::parse("mine", FILE).unwrap();
        let windows = Technique::parse("mine", &format!("\u{feff}{}", FILE.replace('\n', "\r\n"))).unwrap();
        assert_eq!(clean.parameters, windows.parameters);
        assert!(windows.has(Hook::Bias));
    }

    #[test]
    fn each_mistake_is_named() {
        for (from, to, message) in [
            ("/*---", "/*", "must begin with a header"),
            ("default = 0.5", "default = 2", "a number from 0 to 1"),
            ("range = [0, 1]", "range = [1, 0]", "range = [lowest, highest]"),
            ("title", "titel", "line 3"),
            ("void bias", "void offset", "must define `void bias"),
            ("name = \"amount\"", "name = \"Amount\"", "lower-case"),
            ("help =", "when = { mode = 1 }\nhelp =", "`mode`, which is not one of its parameters"),
            ("amount; }", "amount;", "line 12"),
        ] {
            let error = Technique::parse("mine", &FILE.replace(from, to)).unwrap_err().to_string();
            assert!(error.starts_with("mine.glsl: ") && error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_condition_holds_however_its_value_is_spelled() {
        let switch = "[[parameter]]\nname = 'wide'\ntype = 'switch'\ndefault = true\nhelp = ''\n---*/";
        for value in ["true", "'on'", "1"] {
            let text = FILE.replace("---*/", &format!("when = {{ wide = {value} }}\n{switch}"));
            let configured = Configured::new(Technique::parse("mine", &text).unwrap().into());
            assert_eq!(configured.unmet(&configured.parameters()[0].when), None, "{value}");
        }
    }

    #[test]
    fn mutated_files_never_panic() {
        let mut random = fastrand::Rng::with_seed(1);
        let accepted = (0..3000).filter(|_| {
            let mut characters: Vec<char> = FILE.chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..characters.len());
                characters[at] = random.choice(Vec::from_iter("{}()[];#/*\"\n=-.e9é ".chars())).unwrap();
            }
            Technique::parse("mine", &String::from_iter(characters)).is_ok()
        });
        assert!((1..3000).contains(&accepted.count()));
    }
}
