//! The options that every drawing command shares, and the study that they describe.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::BadUsage;
use super::output::note;
use crate::gl::Gl;
use crate::measure::{Task, uninterrupted};
use crate::render::Renderer;
use crate::scene::{LightKind, Scene};
use crate::study::{Input, KeyError, Preset, Shot, Study, TechniqueFolder, Variant, split_assignment};
use crate::technique::Library;
use crate::truth::Tracer;

/// What the help lists these options under, apart from a command's own.
const HEADING: &str = "Changes to the study";

/// What to open, and changes to it.
#[derive(clap::Args)]
pub struct StudyOptions {
    /// A .gltf or .glb file, a built-in scene's name, a .toml study or a screenshot
    pub input: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

/// Changes to a study, which apply in this order.
#[derive(clap::Args)]
pub struct Changes {
    /// A folder of your own techniques, as .glsl files
    #[arg(long, help_heading = HEADING, value_name = "DIR")]
    pub techniques: Option<PathBuf>,
    /// The picture's size in pixels [default: the study's, or 1280x720]
    #[arg(long, help_heading = HEADING, value_name = "WxH")]
    size: Option<String>,
    /// Start the active variant from a preset, such as soft or three; `shadowlab list` shows them all
    #[arg(long, help_heading = HEADING, value_name = "NAME", value_parser = preset_names(), hide_possible_values = true)]
    preset: Option<String>,
    /// Set a key; `shadowlab list` shows them all
    #[arg(long, help_heading = HEADING, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A variant made from the active one by these changes; together they replace all others
    #[arg(long, help_heading = HEADING, value_name = "'KEY=VALUE ...'")]
    variant: Vec<String>,
}

/// A study with its scene loaded and resolved.
pub struct Opened {
    pub study: Study,
    pub shot: Shot,
    pub scene: Scene,
}

impl Opened {
    /// Runs long work on this study, with each new step noted on stderr.
    pub fn work<T>(&self, work: impl FnOnce(&mut Task<'_>) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let last_noted = RefCell::new((0, String::new()));
        let progress = |share: f32, step: &str| {
            let tenth_and_step = ((10.0 * share) as u32, step.to_owned());
            if last_noted.replace(tenth_and_step.clone()) != tenth_and_step {
                note(&format!("{:3.0}% {step}", 100.0 * share));
            }
        };
        work(&mut Task {
            renderer: &mut Renderer::new(&Gl::offscreen()?),
            study: &self.study,
            shot: &self.shot,
            tracer: Arc::new(Tracer::new(self.shot.scene.0.clone())),
            checkpoint: &uninterrupted,
            progress: &progress,
        })
    }
}

impl Changes {
    /// The built-in techniques and the user's.
    pub fn library(&self) -> anyhow::Result<Library> {
        library_with(self.techniques.as_deref())
    }

    pub fn apply(&self, study: &mut Study, library: &Library) -> anyhow::Result<()> {
        let library = &study.library(library);
        if let Some(size) = &self.size {
            let (width, height) = size
                .split_once(['x', 'X'])
                .ok_or_else(|| BadUsage(format!("--size takes WxH, such as 1280x720, not `{size}`")))?;
            study.set("picture.width", width, library)?;
            study.set("picture.height", height, library)?;
        }
        if let Some(preset) = self.preset.as_deref().and_then(Preset::find) {
            *study.active_mut() = preset.variant();
        }
        for assignment in &self.set {
            let (key, text) = split_assignment(assignment)?;
            study.set(key, text, library)?;
        }
        let variant = |assignments: &String| {
            let mut variant = study.active().clone();
            assignments.trim().clone_into(&mut variant.name);
            variant.set_all(assignments, library).map(|()| variant)
        };
        let variants = self.variant.iter().map(variant).collect::<Result<_, _>>()?;
        study.replace_variants(variants);
        Ok(())
    }

    /// Whether `variant` has one of the `--variant` options as its name.
    pub fn has_named(&self, variant: &Variant) -> bool {
        self.variant.iter().any(|assignments| assignments.trim() == variant.name)
    }

    /// Warns of each assignment that changes nothing in `study`, to which they have been applied.
    fn warn_of_idle(&self, study: &Study, kind: LightKind) -> Result<(), KeyError> {
        let warn = |study: &Study, assignment: &str| {
            if let Some(reason) = study.why_idle(split_assignment(assignment)?.0, kind) {
                note(&format!("warning: {assignment} has no effect: {reason}"));
            }
            Ok(())
        };
        // What `--set` gives to several variants may be meant for only some of them.
        if self.variant.is_empty() {
            return self.set.iter().try_for_each(|assignment| warn(study, assignment));
        }
        let mut study = study.clone();
        for (index, assignments) in self.variant.iter().enumerate() {
            study.activate(index);
            assignments.split_whitespace().try_for_each(|assignment| warn(&study, assignment))?;
        }
        Ok(())
    }
}

impl StudyOptions {
    /// The study with its scene loaded.
    pub fn open(&self) -> anyhow::Result<Opened> {
        self.load(self.study()?)
    }

    /// The study. Its scene is not read yet.
    pub fn study(&self) -> anyhow::Result<Study> {
        self.study_after(|_| {})
    }

    /// The same, with `prepare` applied before the options' own changes.
    pub fn study_after(&self, prepare: impl FnOnce(&mut Study)) -> anyhow::Result<Study> {
        let library = self.changes.library()?;
        let mut study = Input::open(&self.input, &library)?.into_study();
        prepare(&mut study);
        self.changes.apply(&mut study, &library)?;
        Ok(study)
    }

    /// Loads `study`'s scene, and warns of whatever in the file or the options has no effect.
    pub fn load(&self, mut study: Study) -> anyhow::Result<Opened> {
        let scene = load_scene(&study)?;
        study.check_against(&scene)?;
        let shot = Shot::of(&study, &scene);
        study.settle(&shot);
        // Resolving what was written in makes this picture equal that of the saved study.
        let shot = Shot::new(&study, shot.scene.0);
        for warning in &scene.warnings {
            note(&format!("warning: {warning}"));
        }
        self.changes.warn_of_idle(&study, shot.light.emitter.kind)?;
        Ok(Opened { study, shot, scene })
    }
}

/// The built-in techniques and those in `folder`. A command compiles only what it draws with.
pub fn library_with(folder: Option<&Path>) -> anyhow::Result<Library> {
    let Some(mut folder) = folder.map(TechniqueFolder::new) else { return Ok(Library::built_in().clone()) };
    let errors: Vec<_> = folder.reload(|_| Ok(())).iter().map(ToString::to_string).collect();
    anyhow::ensure!(errors.is_empty(), errors.join("\n"));
    Ok(folder.library())
}

fn preset_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Preset::all().iter().map(|preset| preset.name.as_str()))
}

/// Reads a limit or a size.
pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or("use a number, 0 or more")
}

pub fn load_scene(study: &Study) -> anyhow::Result<Scene> {
    Ok(study.source.load(study.scene.index, &|_, _| ControlFlow::Continue(()))?)
}
