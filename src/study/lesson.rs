//! Built-in studies that teach one idea each, from `assets/lessons/`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::{SceneSource, Study};
use crate::scene::Builtin;
use crate::technique::Library;

static LESSONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

/// A few steps on one scene.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// Its name in the menu.
    pub title: String,
    scene: String,
    /// The assignments that every step starts from.
    set: String,
    /// In order.
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

/// A few sentences, and the one control to move.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// What to look at and do.
    pub text: String,
    /// Its own scene, in place of the lesson's.
    scene: Option<String>,
    /// Its own assignments.
    #[serde(default)]
    set: String,
    /// The key of the control.
    pub control: String,
    /// The value that the text asks for.
    pub to: String,
    /// The measures, by their keys in tables, that the text says rise when the control gets there.
    #[serde(default)]
    pub rises: Vec<String>,
    /// And those that it says fall.
    #[serde(default)]
    pub falls: Vec<String>,
}

impl Lesson {
    /// Every lesson, in the order of their files' names.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
            let mut files: Vec<_> = LESSONS.files().collect();
            files.sort_by_key(|file| file.path());
            files.iter().map(|file| toml::from_slice(file.contents()).expect("lessons are tested")).collect()
        });
        &ALL
    }

    /// The study at the start of `step`.
    pub fn study(&self, step: &Step) -> Study {
        let scene = Builtin::from_name(step.scene.as_ref().unwrap_or(&self.scene)).expect("lessons are tested");
        let mut study = Study::new(SceneSource::Builtin(scene));
        for assignments in [&self.set, &step.set] {
            study.set_all(assignments, Library::built_in()).expect("lessons are tested");
        }
        study
    }
}
