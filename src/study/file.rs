//! Studies as TOML. A table is a section, so each line reads as the key that `--set` takes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::own::own_technique;
use super::{KeyError, STACK_KEYS, SceneSource, Study, Variant};
use crate::disk::{self, WriteError};
use crate::scene::Builtin;
use crate::technique::{Library, Role, Section, TechniqueError, Value};

/// The version of the format. Raise it, and migrate, when a stored study would otherwise change meaning.
const FORMAT: u32 = 1;

/// The most variants in a file: far more than anyone compares, and few enough to refuse quickly.
const MAX_STORED_VARIANTS: usize = 256;

/// Why a study's text could not be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StudyFileError {
    /// Not TOML, or not laid out as a study.
    #[error("it is not a Shadowlab study: {0}")]
    Syntax(#[from] toml::de::Error),
    /// From a later release.
    #[error("it has format {0}, and this release reads up to format {FORMAT}; update Shadowlab")]
    Newer(u32),
    /// A key or a value that is not valid.
    #[error(transparent)]
    Key(#[from] KeyError),
    /// The same, in the variant at this place, counted from 1.
    #[error("in `[[variant]]` number {0}, {1}")]
    VariantKey(usize, KeyError),
    /// One of the user's techniques that it holds cannot be read.
    #[error(transparent)]
    Technique(#[from] TechniqueError),
    /// No scene, or two.
    #[error("it must name either a `file` or a `built-in` scene")]
    Scene,
    /// A built-in scene that does not exist.
    #[error("`{0}` is not a built-in scene; use one of {names}", names = Builtin::ALL.map(Builtin::name).join(", "))]
    UnknownScene(String),
    /// Too few or too many variants.
    #[error("it must hold from 1 to {MAX_STORED_VARIANTS} `[[variant]]` tables")]
    Variants,
    /// The active variant is not among them. It holds the last position.
    #[error("`active` counts the variants from 0, so it can be {0} at most")]
    Active(usize),
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
struct Document {
    format: u32,
    file: Option<String>,
    built_in: Option<String>,
    #[serde(default)]
    active: usize,
    #[serde(flatten)]
    sections: toml::Table,
    #[serde(default)]
    variant: Vec<toml::Table>,
    /// The source of the user's own techniques, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    techniques: BTreeMap<String, String>,
}

impl Study {
    /// The study with every value written out, for a file in `folder`.
    pub fn to_toml(&self, folder: &Path) -> String {
        let (file, built_in) = match &self.source {
            SceneSource::File(path) => (Some(portable_path(path, folder)), None),
            SceneSource::Builtin(builtin) => (None, Some(builtin.name().to_owned())),
        };
        let sections = self.sections().into_iter().map(table_of).collect();
        let variant = self.variants.iter().map(variant_table).collect();
        let sources = self.own_techniques().into_iter().map(|(name, own)| (name.to_owned(), own.text.clone()));
        let techniques = sources.collect();
        let document = Document { format: FORMAT, file, built_in, active: self.active, sections, variant, techniques };
        toml::to_string(&document).expect("a document holds only what TOML can")
    }

    /// Reads the text of a file in `folder`. The user's techniques in `library` replace the versions that it holds.
    pub fn from_toml(text: &str, folder: &Path, library: &Library) -> Result<Self, StudyFileError> {
        let Versioned { format } = toml::from_str(text)?;
        if format > FORMAT {
            return Err(StudyFileError::Newer(format));
        }
        let document: Document = toml::from_str(text)?;
        let mut study = Self::new(match (document.file, document.built_in) {
            (Some(path), None) => SceneSource::file(&folder.join(path.replace('\\', "/"))),
            (None, Some(name)) => {
                SceneSource::Builtin(Builtin::from_name(&name).ok_or(StudyFileError::UnknownScene(name))?)
            }
            _ => return Err(StudyFileError::Scene),
        });
        if !(1..=MAX_STORED_VARIANTS).contains(&document.variant.len()) {
            return Err(StudyFileError::Variants);
        }
        if document.active >= document.variant.len() {
            return Err(StudyFileError::Active(document.variant.len() - 1));
        }
        let mut as_saved = library.clone();
        for (name, source) in &document.techniques {
            as_saved.insert(own_technique(name, source)?);
        }
        let read_variant = |(table, number)| {
            let mut variant = Variant::plain();
            for_each_key(table, |key, text| variant.set(key, text, &as_saved))
                .map_err(|error| StudyFileError::VariantKey(number, error))?;
            Ok::<_, StudyFileError>(variant)
        };
        study.replace_variants(document.variant.iter().zip(1..).map(read_variant).collect::<Result<_, _>>()?);
        study.activate(document.active);
        for_each_key(&document.sections, |key, text| study.set(key, text, &as_saved))?;
        study.rebind(library);
        Ok(study)
    }

    /// Saves the study. A failure leaves any file that was there unharmed.
    pub fn save(&self, path: &Path) -> Result<(), WriteError> {
        disk::write(path, self.to_toml(&disk::real_folder_of(path)))
    }
}

/// `path` relative to `folder` where it can be, with forward slashes on every system.
fn portable_path(path: &Path, folder: &Path) -> String {
    let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn table_of(section: &dyn Section) -> (String, toml::Value) {
    let entry = |index: usize| {
        let value = toml::Value::try_from(section.value(index)).expect("every value has a form in TOML");
        (section.parameters()[index].name.clone(), value)
    };
    (section.name().to_owned(), toml::Value::Table((0..section.parameters().len()).map(entry).collect()))
}

fn variant_table(variant: &Variant) -> toml::Table {
    let stacks = STACK_KEYS.map(|(key, role)| {
        let names: Vec<_> = variant.with_role(role).map(Section::name).collect();
        (key.to_owned(), if role == Role::Filter { names[0].into() } else { names.into() })
    });
    let sections = variant.sections().chain(variant.shelved().iter().map(|shelved| shelved as &dyn Section));
    let tables = sections.filter(|section| !section.parameters().is_empty()).map(table_of);
    [("name".to_owned(), variant.name.as_str().into())].into_iter().chain(stacks).chain(tables).collect()
}

fn for_each_key(table: &toml::Table, mut set: impl FnMut(&str, &str) -> Result<(), KeyError>) -> Result<(), KeyError> {
    table.iter().try_for_each(|(name, value)| match value {
        toml::Value::Table(section) => {
            section.iter().try_for_each(|(key, value)| set(&format!("{name}.{key}"), &Value::text_of_toml(value)))
        }
        value => set(name, &Value::text_of_toml(value)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_is_named_with_what_would_be_valid() {
        let study = "format = 1\nbuilt-in = 'dunes'\nactive = 1\n[[variant]]\n[[variant]]\nmap.size = 64\n";
        let read = |text: &str| Study::from_toml(text, Path::new("."), Library::built_in());
        assert_eq!(read(study).unwrap().get("map.size"), Some(Value::Integer(64)));
        for (from, to, message) in [
            ("dunes", "Dunes", "`Dunes` is not a built-in scene; use one of courtyard, dunes"),
            ("built-in = 'dunes'", "", "either a `file` or a `built-in`"),
            ("active = 1", "active = 2", "1 at most"),
            ("map.size", "map.sise", "number 2, there is no key `map.sise`"),
        ] {
            let refusal = read(&study.replace(from, to)).unwrap_err().to_string();
            assert!(refusal.contains(message), "{refusal}");
        }
    }
}
