//! The open study with its scene: loading, reloading, posing and undo.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::jobs::{Job, Wake, Watcher};
use crate::scene::{LoadError, LoadStage, Pose, PosedScene, Scene};
use crate::study::{History, SceneSource, Shot, Study};
use crate::technique::Library;

/// Why a scene is being loaded.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// To open a study, which came from this file, if from any.
    Open(Option<PathBuf>),
    /// Because the file changed. The study stays as the user has it.
    Reload,
}

/// A load that failed, leaving the open study as it was.
pub struct Failure {
    pub error: LoadError,
    /// The study that could not be opened, and the file that it came from.
    pub wanted: Option<(Study, Option<PathBuf>)>,
}

/// What became of a load.
pub enum Outcome {
    Opened(Option<PathBuf>),
    Reloaded,
    Failed(Box<Failure>),
}

struct Loading {
    study: Study,
    purpose: Purpose,
    job: Option<Job<Result<(Scene, PosedScene), LoadError>>>,
}

pub struct Workspace {
    pub study: Study,
    pub library: Library,
    pub history: History,
    /// The study's file, once it has one.
    pub path: Option<PathBuf>,
    /// Whether the animation is running.
    pub is_playing: bool,
    /// The study as it was last opened or saved.
    pub saved: Study,
    scene: Arc<Scene>,
    /// The last study that was shown, which is always one of `scene`.
    shown: Study,
    posed: (Pose, Arc<PosedScene>),
    loading: Option<Loading>,
    watcher: Option<Watcher>,
    /// Whether `scene` is more than the empty stand-in for the first.
    is_loaded: bool,
    wake: Wake,
}

impl Workspace {
    /// A workspace that shows nothing until something is opened.
    pub fn new(library: Library, wake: &Wake) -> Self {
        let (study, scene) = (Study::new(SceneSource::default()), Scene::default());
        Self {
            history: History::new(&study),
            saved: study.clone(),
            shown: study.clone(),
            study,
            library,
            path: None,
            is_playing: false,
            posed: (Pose::default(), Arc::new(scene.pose(&Pose::default()))),
            scene: Arc::new(scene),
            loading: None,
            watcher: None,
            is_loaded: false,
            wake: wake.clone(),
        }
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Starts loading `study`'s scene. The open study stays until that succeeds.
    pub fn load(&mut self, study: Study, purpose: Purpose) {
        let (source, settings) = (study.source.clone(), study.scene.clone());
        let job = Job::spawn(&self.wake, move |reporter| {
            let scene = source.load(settings.index, &|stage, share| {
                let (start, span) = match stage {
                    LoadStage::Reading => (0.0, 0.15),
                    LoadStage::Decoding => (0.15, 0.75),
                    LoadStage::Assembling => (0.9, 0.1),
                };
                reporter.report(start + span * share, &format!("{}: {stage}", source.name()));
                reporter.checkpoint()
            })?;
            let posed = scene.pose(&settings.pose(&scene));
            Ok((scene, posed))
        });
        self.loading = Some(Loading { study, purpose, job: Some(job) });
    }

    pub fn cancel_load(&mut self) {
        self.loading = None;
    }

    pub fn load_progress(&self) -> Option<(f32, String)> {
        Some(self.loading.as_ref()?.job.as_ref()?.progress())
    }

    /// Adopts a scene that has finished loading, framed for a view of this `aspect` if it has no camera.
    pub fn poll(&mut self, aspect: f32) -> Option<Outcome> {
        if self.loading.is_none() && self.watcher.as_ref().is_some_and(Watcher::take_change) {
            self.load(self.study.clone(), Purpose::Reload);
        }
        let result = Job::finished(&mut self.loading.as_mut()?.job);
        let Loading { study, purpose, .. } = self.loading.take_if(|loading| loading.job.is_none())?;
        let (scene, posed) = match (result?, &purpose) {
            (Ok(loaded), _) => loaded,
            (Err(error), Purpose::Open(path)) => {
                return Some(Outcome::Failed(Box::new(Failure { error, wanted: Some((study, path.clone())) })));
            }
            (Err(error), Purpose::Reload) => return Some(Outcome::Failed(Box::new(Failure { error, wanted: None }))),
        };
        self.watcher = Watcher::new(&scene.files, &self.wake);
        self.posed = (study.scene.pose(&scene), Arc::new(posed));
        let old_scene = std::mem::replace(&mut self.scene, Arc::new(scene));
        let Purpose::Open(path) = purpose else {
            for nodes in [&mut self.study.scene.hidden, &mut self.study.scene.non_casting] {
                *nodes = same_nodes(nodes, &old_scene, &self.scene);
            }
            return Some(Outcome::Reloaded);
        };

        (self.study, self.is_playing) = (study, false);
        let needs_framing = self.posed.1.cameras.is_empty() && self.study.camera.position.is_none();
        let shot = Shot::new(&self.study, self.posed.1.clone());
        if needs_framing {
            self.study.frame_all(&shot, aspect);
        }
        self.study.settle(&shot);
        self.shown = self.study.clone();
        if !std::mem::replace(&mut self.is_loaded, true) {
            self.history = History::new(&self.study);
        }
        Some(Outcome::Opened(path))
    }

    /// The study resolved against its scene. If an edit or an undo has asked for another scene,
    /// that starts loading, and the study waits as it was.
    pub fn shot(&mut self) -> Shot {
        if (&self.study.source, self.study.scene.index) != (&self.shown.source, self.shown.scene.index) {
            let wanted = std::mem::replace(&mut self.study, self.shown.clone());
            self.load(wanted, Purpose::Open(None));
        }
        self.shown.clone_from(&self.study);
        let pose = self.study.scene.pose(&self.scene);
        if self.is_loaded && pose != self.posed.0 {
            self.posed = (pose.clone(), Arc::new(self.scene.pose(&pose)));
        }
        Shot::new(&self.study, self.posed.1.clone())
    }

    /// Moves the animation on, looping at the end of its clip.
    pub fn advance(&mut self, seconds: f32) {
        let settings = &mut self.study.scene;
        if self.is_playing
            && let Some(clip) = self.scene.clips.get(*settings.clip.get_or_insert(0) as usize)
        {
            settings.time = (settings.time + f64::from(seconds)) % clip.duration.max(1e-3);
        }
    }

    /// Ends a gesture, and says whether it made a step that can be undone.
    pub fn end_gesture(&mut self) -> bool {
        self.loading.is_none() && self.history.record(&self.study)
    }
}

/// The nodes of `new` that stand for `nodes` of `old`. An export renumbers nodes, so they are matched
/// by name, and by their order among namesakes.
fn same_nodes(nodes: &BTreeSet<usize>, old: &Scene, new: &Scene) -> BTreeSet<usize> {
    let counterpart = |&index: &usize| {
        let name = &old.nodes.get(index)?.name;
        let rank = old.nodes[..index].iter().filter(|node| node.name == *name).count();
        new.nodes.iter().enumerate().filter(|(_, node)| node.name == *name).nth(rank).map(|(index, _)| index)
    };
    nodes.iter().filter_map(counterpart).collect()
}
