//! `shadowlab list`

use std::path::PathBuf;

use serde::Serialize;

use super::options::library_with;
use super::output::{print, print_json};
use crate::scene::Builtin;
use crate::study::{Preset, STACK_KEYS, SceneSource, Study, Variant};
use crate::technique::{Configured, Library, Parameter, Role, Section};

const EXAMPLES: &str = "\
Examples:
  shadowlab list             # every scene, technique, preset and key
  shadowlab list --markdown  # what each key means";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Print the keys as the reference page in Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also show your own techniques in this folder
    #[arg(long, value_name = "DIR")]
    techniques: Option<PathBuf>,
}

#[derive(Serialize)]
struct Catalogue {
    scenes: Vec<Entry>,
    techniques: Vec<Entry>,
    presets: Vec<Entry>,
    keys: Vec<Key>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    summary: String,
}

#[derive(Serialize)]
struct Key {
    key: String,
    /// `study` or `variant`.
    scope: &'static str,
    values: String,
    /// Under the default preset, as `--set` takes it.
    default: String,
    unit: String,
    help: String,
}

impl List {
    pub fn run(self) -> anyhow::Result<()> {
        let catalogue = Catalogue::new(&library_with(self.techniques.as_deref())?);
        match self {
            Self { json: true, .. } => print_json(&catalogue),
            Self { markdown: true, .. } => print(&catalogue.markdown()),
            _ => print(&catalogue.text()),
        }
    }
}

impl Catalogue {
    fn new(library: &Library) -> Self {
        let entry =
            |name: &str, role, summary: &str| Entry { name: name.to_owned(), role, summary: summary.to_owned() };
        let study = Study::new(SceneSource::default());
        let Variant { map, caster, prefilter, .. } = study.active();
        let in_use = |name: &str| study.active().techniques().iter().find(|used| used.name() == name).cloned();
        let techniques: Vec<_> = library
            .all()
            .map(|technique| in_use(&technique.name).unwrap_or_else(|| Configured::new(technique.clone())))
            .collect();
        let of_variant = [map as &dyn Section, caster, prefilter]
            .into_iter()
            .chain(techniques.iter().map(|used| used as &dyn Section));
        let mut keys = stack_keys(study.active(), library);
        keys.extend(of_variant.flat_map(|section| keys_of(section, "variant")));
        keys.extend(study.sections().into_iter().flat_map(|section| keys_of(section, "study")));
        Self {
            scenes: Builtin::ALL.iter().map(|scene| entry(scene.name(), None, scene.description())).collect(),
            techniques: library
                .all()
                .map(|technique| entry(&technique.name, Some(technique.role), &technique.summary))
                .collect(),
            presets: Preset::all().iter().map(|preset| entry(&preset.name, None, &preset.summary)).collect(),
            keys,
        }
    }

    fn text(&self) -> String {
        let with_role = |role| self.techniques.iter().filter(move |technique| technique.role == Some(role)).collect();
        let groups: [(_, Vec<&Entry>); 5] = [
            ("Scenes", self.scenes.iter().collect()),
            ("Biases", with_role(Role::Bias)),
            ("Filters", with_role(Role::Filter)),
            ("Modifiers", with_role(Role::Modifier)),
            ("Presets", self.presets.iter().collect()),
        ];
        let mut text = String::new();
        for (heading, entries) in groups.iter().filter(|(_, entries)| !entries.is_empty()) {
            let first_sentence =
                |summary: &'_ str| summary.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned();
            text.extend([heading, "\n"]);
            text.extend(
                entries.iter().map(|entry| format!("  {:<28}{}\n", entry.name, first_sentence(&entry.summary))),
            );
            text.push('\n');
        }
        text += "Keys, with their defaults (--markdown or --json explains each)\n";
        text.extend(
            self.keys
                .iter()
                .map(|key| format!("  {:<44}{}\n", format!("{}={}", key.key, key.default), key.values_with_unit())),
        );
        text
    }

    fn markdown(&self) -> String {
        let mut text = "# Keys\n\nSet a key with `--set KEY=VALUE`, in the panel, or in a [study file](studies.md). \
                        `shadowlab list --markdown` writes this page.\n"
            .to_owned();
        for (scope, heading) in [("variant", "Keys of a variant"), ("study", "Keys of the study")] {
            text += &format!("\n## {heading}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n");
            let row = |key: &Key| {
                format!(
                    "| `{}` | `{}` | {} | {} |\n",
                    key.key,
                    key.default,
                    key.values_with_unit(),
                    key.help.replace('|', "\\|")
                )
            };
            text.extend(self.keys.iter().filter(|key| key.scope == scope).map(row));
        }
        text
    }
}

impl Key {
    fn values_with_unit(&self) -> String {
        if self.unit.is_empty() { self.values.clone() } else { format!("{} ({})", self.values, self.unit) }
    }
}

fn stack_keys(variant: &Variant, library: &Library) -> Vec<Key> {
    let key = |((key, default), (_, role)): ((String, String), (&str, Role))| {
        let help = match role {
            Role::Bias => "The biases, which apply in this order.",
            Role::Filter => "How the map becomes visibility.",
            Role::Modifier => "What is applied to the filter's result.",
        };
        Key {
            key,
            scope: "variant",
            values: library.valid_stacks(role),
            default,
            unit: String::new(),
            help: help.to_owned(),
        }
    };
    variant.assignments().into_iter().zip(STACK_KEYS).map(key).collect()
}

fn keys_of(section: &dyn Section, scope: &'static str) -> Vec<Key> {
    let key = |(index, parameter): (usize, &Parameter)| Key {
        key: section.key(index),
        scope,
        values: parameter.valid_values(),
        default: section.value(index).to_string(),
        unit: parameter.unit.to_string(),
        help: parameter.help.clone(),
    };
    section.parameters().iter().enumerate().map(key).collect()
}
