//! The options that every drawing command shares, and the study that they describe.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::{BadUsage, note};
use crate::gl::Gl;
use crate::measure::{Task, uninterrupted};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::study::{Input, Preset, Shot, Study, TechniqueFolder, Variant, split_assignment};
use crate::technique::Library;
use crate::truth::Tracer;

/// What to open, and changes to it.
#[derive(clap::Args)]
pub struct StudyOptions {
    /// A .gltf or .glb file, a built-in scene's name, a .toml study or a screenshot
    pub input: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

/// Changes to a study, which apply in this order.
#[derive(clap::Args, Default)]
pub struct Changes {
    /// A folder of your own techniques, as .glsl files
    #[arg(long, value_name = "DIR")]
    pub techniques: Option<PathBuf>,
    /// The picture's size in pixels [default: the study's, or 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Start the active variant from a preset
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Preset::all().iter().map(|preset| preset.name.as_str())))]
    preset: Option<String>,
    /// Set a key; `shadowlab list` shows them all
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A variant made from the active one by these changes; together they replace all others
    #[arg(long, value_name = "'KEY=VALUE ...'")]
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
            let now = ((10.0 * share) as u32, step.to_owned());
            if last_noted.replace(now.clone()) != now {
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

    /// Whether the active variant's own settings are those that get drawn.
    fn has_no_variants(&self) -> bool {
        self.variant.is_empty()
    }
}

impl StudyOptions {
    /// The study, with `prepare` applied before the options' own changes. Its scene is not read yet.
    pub fn study(&self, prepare: impl FnOnce(&mut Study)) -> anyhow::Result<Study> {
        let library = self.changes.library()?;
        let mut study = Input::open(&self.input, &library)?.into_study();
        prepare(&mut study);
        self.changes.apply(&mut study, &library).map(|()| study)
    }

    /// Loads `study`'s scene, and warns of whatever in the file or the options has no effect.
    pub fn open(&self, mut study: Study) -> anyhow::Result<Opened> {
        let scene = load_scene(&study)?;
        study.check_against(&scene)?;
        let shot = Shot::of(&study, &scene);
        study.settle(&shot);
        // Resolving what was written in makes this picture equal that of the saved study.
        let shot = Shot::new(&study, shot.scene.0);
        for warning in &scene.warnings {
            note(&format!("warning: {warning}"));
        }
        for assignment in self.changes.set.iter().filter(|_| self.changes.has_no_variants()) {
            if let Some(reason) = study.why_idle(split_assignment(assignment)?.0, shot.light.emitter.kind) {
                note(&format!("warning: {assignment} has no effect: {reason}"));
            }
        }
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

/// Reads a limit or a size.
pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or("use a number, 0 or more")
}

pub fn load_scene(study: &Study) -> anyhow::Result<Scene> {
    Ok(study.source.load(study.scene.index, &|_, _| ControlFlow::Continue(()))?)
}

/// The lower-case extension of an output, which must be one of `allowed` so that a slip of the hand
/// cannot write over a scene.
pub fn output_extension(path: &Path, allowed: &[&'static str]) -> Result<&'static str, BadUsage> {
    let extension = allowed
        .iter()
        .find(|allowed| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(allowed)));
    extension.copied().ok_or_else(|| BadUsage(format!("the output's name must end in .{}", allowed.join(" or ."))))
}
