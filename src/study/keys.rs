//! Keys as text: the edge at which `--set`, presets and files become typed values.

use std::sync::Arc;

use super::{Study, Variant};
use crate::scene::LightKind;
use crate::technique::{Library, Role, Section, Technique, Value};

/// The keys that choose techniques, each with the role that it chooses for.
pub const STACK_KEYS: [(&str, Role); 3] =
    [("bias", Role::Bias), ("filter", Role::Filter), ("modifiers", Role::Modifier)];

/// Why a key could not be set. Each message lists what would be valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    /// No `=`.
    #[error("`{0}` is not of the form KEY=VALUE")]
    NotAnAssignment(String),
    /// No such key.
    #[error("there is no key `{key}`; valid keys are {}", valid.join(", "))]
    Unknown {
        /// The key as it was written.
        key: String,
        /// The keys of its section, or else the sections.
        valid: Vec<String>,
    },
    /// A value that the key does not accept.
    #[error("{key}: {cause}")]
    Invalid {
        /// The key.
        key: String,
        /// What was wrong, and what it accepts.
        cause: String,
    },
}

/// Splits `KEY=VALUE`.
pub fn split_assignment(assignment: &str) -> Result<(&str, &str), KeyError> {
    let (key, value) = assignment.split_once('=').ok_or_else(|| KeyError::NotAnAssignment(assignment.to_owned()))?;
    Ok((key.trim(), value))
}

impl Study {
    /// Sets a key of the study or of its active variant.
    pub fn set(&mut self, key: &str, text: &str, library: &Library) -> Result<(), KeyError> {
        if let Some(section) = self.sections_mut().into_iter().find(|section| section.name() == section_of(key)) {
            return set_in(section, key, text);
        }
        let own_sections = self.sections().map(|section| format!("{}.*", section.name()));
        self.active_mut().set(key, text, library).map_err(|mut error| {
            if let KeyError::Unknown { valid, .. } = &mut error
                && valid.iter().any(|key| key.ends_with('*'))
            {
                valid.extend(own_sections);
            }
            error
        })
    }

    /// Applies assignments such as `filter=pcf pcf.size=5`, separated by space.
    pub fn set_all(&mut self, assignments: &str, library: &Library) -> Result<(), KeyError> {
        for_each_assignment(assignments, |key, text| self.set(key, text, library))
    }

    /// The section and position of a key that affects the study or its active variant.
    pub fn find(&self, key: &str) -> Option<(&dyn Section, usize)> {
        let mut sections = self.sections().into_iter().chain(self.active().sections());
        let section = sections.find(|section| section.name() == section_of(key))?;
        Some((section, section.index_of(key.split_once('.')?.1)?))
    }

    /// The same, to edit.
    pub fn find_mut(&mut self, key: &str) -> Option<(&mut dyn Section, usize)> {
        let (_, index) = self.find(key)?;
        let is_it = |section: &&mut dyn Section| section.name() == section_of(key);
        let is_own = self.sections_mut().iter().any(is_it);
        let section = if is_own {
            self.sections_mut().into_iter().find(is_it)
        } else {
            self.active_mut().sections_mut().find(is_it)
        };
        Some((section?, index))
    }

    /// Why the value that a key has been given does nothing under a light of `kind`, if it does not.
    /// A key at its default is never idle, so that scripts can set the same keys for every scene.
    pub fn why_idle(&self, key: &str, kind: LightKind) -> Option<String> {
        let Some((section, index)) = self.find(key) else {
            let shelved = self.active().shelved().iter().find(|shelved| shelved.name() == section_of(key));
            return shelved.map(|shelved| format!("`{}` is not in use", shelved.name()));
        };
        self.active()
            .idle_reason(section, index, kind)
            .filter(|_| section.value(index) != section.parameters()[index].default)
    }

    /// Stores a value that `key` accepts, if that key affects the study or its active variant.
    pub fn assign(&mut self, key: &str, value: Value) {
        if let Some((section, index)) = self.find_mut(key) {
            section.assign(index, value);
        }
    }

    /// The value of a key that affects the study or its active variant.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.find(key).map(|(section, index)| section.value(index))
    }
}

impl Variant {
    /// Sets one of its keys. A technique's values may be set before or after it is chosen.
    pub fn set(&mut self, key: &str, text: &str, library: &Library) -> Result<(), KeyError> {
        if key == "name" {
            text.clone_into(&mut self.name);
            return Ok(());
        }
        if let Some(&(_, role)) = STACK_KEYS.iter().find(|(name, _)| *name == key) {
            let stack =
                parse_stack(text, role, library).map_err(|cause| KeyError::Invalid { key: key.to_owned(), cause })?;
            self.choose(role, &stack);
            return Ok(());
        }
        if let Some(section) = self.sections_mut().find(|section| section.name() == section_of(key)) {
            return set_in(section, key, text);
        }
        if let Some(technique) = library.find(section_of(key)).filter(|technique| !technique.parameters.is_empty()) {
            return set_in(self.configured(technique), key, text);
        }
        let techniques =
            library.all().filter(|technique| !technique.parameters.is_empty()).map(|technique| technique.name.as_str());
        let sections = self.map_sections().map(Section::name).into_iter().chain(techniques);
        let plain = STACK_KEYS.iter().map(|(name, _)| *name).chain(["name"]).map(str::to_owned);
        Err(KeyError::Unknown {
            key: key.to_owned(),
            valid: plain.chain(sections.map(|name| format!("{name}.*"))).collect(),
        })
    }

    /// Applies assignments such as `filter=pcf pcf.size=5`, separated by space.
    pub fn set_all(&mut self, assignments: &str, library: &Library) -> Result<(), KeyError> {
        for_each_assignment(assignments, |key, text| self.set(key, text, library))
    }

    /// Those of [`Self::assignments`] that have an effect under a light of `kind`.
    pub fn assignments_in_effect(&self, kind: LightKind) -> Vec<(String, String)> {
        let places =
            self.sections().flat_map(|section| (0..section.parameters().len()).map(move |index| (section, index)));
        let idle = places.filter(|&(section, index)| self.idle_reason(section, index, kind).is_some());
        let idle: Vec<_> = idle.map(|(section, index)| section.key(index)).collect();
        self.assignments().into_iter().filter(|(key, _)| !idle.contains(key)).collect()
    }

    /// Every key that affects it, with its value as `--set` takes it.
    pub fn assignments(&self) -> Vec<(String, String)> {
        let stacks = STACK_KEYS.map(|(key, role)| {
            let names: Vec<_> = self.with_role(role).map(Section::name).collect();
            (key.to_owned(), if names.is_empty() { "none".to_owned() } else { names.join(",") })
        });
        let values = self.sections().flat_map(|section| {
            (0..section.parameters().len()).map(|index| (section.key(index), section.value(index).to_string()))
        });
        stacks.into_iter().chain(values).collect()
    }
}

fn for_each_assignment(
    assignments: &str,
    mut set: impl FnMut(&str, &str) -> Result<(), KeyError>,
) -> Result<(), KeyError> {
    assignments
        .split_whitespace()
        .try_for_each(|assignment| split_assignment(assignment).and_then(|(key, text)| set(key, text)))
}

fn section_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |(section, _)| section)
}

fn set_in(section: &mut dyn Section, key: &str, text: &str) -> Result<(), KeyError> {
    let Some(index) = key.split_once('.').and_then(|(_, name)| section.index_of(name)) else {
        let valid = (0..section.parameters().len()).map(|index| section.key(index)).collect();
        return Err(KeyError::Unknown { key: key.to_owned(), valid });
    };
    let value =
        section.parameters()[index].parse(text).map_err(|cause| KeyError::Invalid { key: key.to_owned(), cause })?;
    section.assign(index, value);
    Ok(())
}

fn parse_stack(text: &str, role: Role, library: &Library) -> Result<Vec<Arc<Technique>>, String> {
    let names: Vec<_> = if text.trim() == "none" { Vec::new() } else { text.split(',').map(str::trim).collect() };
    let find = |name: &&str| library.with_role(role).find(|technique| technique.name == *name).cloned();
    let stack = names.iter().map(find).collect::<Option<Vec<_>>>();
    let is_repeated = names.iter().enumerate().any(|(index, name)| names[..index].contains(name));
    stack
        .filter(|stack| !is_repeated && (role != Role::Filter || stack.len() == 1))
        .ok_or_else(|| format!("`{text}` is not valid; use {}", library.valid_stacks(role)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::SceneSource;

    fn study(assignments: &str) -> Result<Study, KeyError> {
        let mut study = Study::new(SceneSource::default());
        study.set_all(assignments, Library::built_in()).map(|()| study)
    }

    #[test]
    fn a_value_holds_whether_it_is_set_before_or_after_its_technique() {
        let before = study("constant.depth=0.025 bias=constant").unwrap();
        assert_eq!(before, study("bias=constant constant.depth=0.025").unwrap());
        assert_eq!(before, study("bias=constant constant.depth=0.025 bias=none bias=constant").unwrap());
        assert_eq!(before.get("constant.depth"), Some(Value::Number(0.025)));
    }

    #[test]
    fn errors_list_what_is_valid() {
        for (assignment, valid) in [
            ("map.sise=1", "map.size"),
            ("lihgt.angle=1", "light.*"),
            ("map.cascades=9", "from 1 to 8"),
            ("filter=soft", "hard, hardware, pcf"),
            ("filter=pcf,esm", "one of"),
            ("bias=constant,constant", "each once"),
            ("bias=pcf", "slope-dot"),
            ("pcf.size", "KEY=VALUE"),
        ] {
            let message = study(assignment).unwrap_err().to_string();
            assert!(message.contains(valid), "{assignment}: {message}");
        }
    }

    #[test]
    fn every_default_is_valid_and_explained() {
        let study = study("").unwrap();
        let own = study.sections().into_iter().chain(study.active().sections()).flat_map(Section::parameters);
        for parameter in own.chain(Library::built_in().all().flat_map(|technique| &technique.parameters)) {
            assert_eq!(parameter.parse(&parameter.default.to_string()).as_ref(), Ok(&parameter.default));
            assert!(parameter.help.ends_with('.'), "{}", parameter.name);
        }
    }
}
