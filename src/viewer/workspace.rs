//! The open study with its scene: loading, reloading, posing and undo.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::loading::{Loaded, Loading};
use super::place::Place;
use crate::jobs::{Wake, Watcher};
use crate::render::Renderer;
use crate::scene::{LoadError, Scene};
use crate::study::{Direction, History, Layout, SceneSource, Shot, Study, Variant};
use crate::technique::Library;

/// The most variants that the window adds.
pub const MAX_VARIANTS: usize = 4;

/// Why a scene is being loaded.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// To open a study, which came from this file, if from any.
    Open(Option<PathBuf>),
    /// To open the study of this step of a lesson.
    Teach(Place),
    /// Because the open study was edited to show another of its file's scenes.
    Edit,
    /// To undo or redo into another scene.
    Step(Direction),
    /// Because the file changed. The study stays as the user has it.
    Reload,
}

/// A load that has ended. If it failed, the open study is as it was.
pub struct Outcome {
    pub purpose: Purpose,
    /// The study that was asked for.
    pub study: Study,
    pub result: Result<(), LoadError>,
}

/// One thing that was opened. Undo can lead back into an earlier one, and then saving must follow.
pub struct Document {
    /// Its file, once it has one.
    pub path: Option<PathBuf>,
    /// The study as it was opened or last saved.
    pub saved: Study,
    /// The step that it was opened for, until the user leaves the lesson.
    pub lesson: Option<Place>,
}

impl Document {
    /// Makes `file` the one that saving writes to, and that edits are told from.
    pub fn belong_to(&mut self, file: SavedFile) {
        (self.path, self.saved) = (Some(file.path), file.study);
    }
}

/// A study on disk.
pub struct SavedFile {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds, which lacks any edits that were not saved.
    pub study: Study,
}

/// A study that is waiting for its scene.
struct Pending {
    study: Study,
    purpose: Purpose,
    file: Option<SavedFile>,
    loading: Loading,
}

pub struct Workspace {
    pub study: Study,
    /// The built-in techniques and those of the user's folder. A study's own are never added, or
    /// they would stand in for their namesakes in the next study.
    pub library: Library,
    /// Whether the animation is running.
    pub is_playing: bool,
    documents: Vec<Document>,
    document: usize,
    history: History<(Study, usize)>,
    scene: Arc<Scene>,
    /// The last study that was shown, which is always one of `scene`.
    shown: Study,
    /// `shown`, resolved.
    shot: Shot,
    pending: Option<Pending>,
    watcher: Option<Watcher>,
    /// Whether the scene's files have changed since their last load began.
    is_stale: bool,
    wake: Wake,
}

impl Workspace {
    /// A workspace that shows nothing until something is opened.
    pub fn new(library: Library, wake: &Wake) -> Self {
        let (study, scene) = (Study::new(SceneSource::default()), Scene::default());
        Self {
            documents: vec![Document { path: None, saved: study.clone(), lesson: None }],
            document: 0,
            history: History::new((study.clone(), 0)),
            shown: study.clone(),
            shot: Shot::of(&study, &scene),
            study,
            library,
            is_playing: false,
            scene: Arc::new(scene),
            pending: None,
            watcher: None,
            is_stale: false,
            wake: wake.clone(),
        }
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// Whether anything has been opened yet.
    pub fn is_loaded(&self) -> bool {
        self.document > 0
    }

    pub fn document(&self) -> &Document {
        &self.documents[self.document]
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.documents[self.document]
    }

    /// A number that is the open document's alone.
    pub fn document_number(&self) -> usize {
        self.document
    }

    pub fn can_add_variant(&self) -> bool {
        self.study.variants().len() < MAX_VARIANTS
    }

    /// Adds a variant, and changes to a layout that has room for it.
    pub fn add_variant(&mut self, variant: Variant) {
        self.study.add_variant(variant);
        self.study.display.layout = match (self.study.variants().len(), self.study.display.layout) {
            (2, Layout::Single) => Layout::Wipe,
            (3, Layout::Wipe) => Layout::Grid,
            (_, layout) => layout,
        };
    }

    /// Opens a step of a lesson.
    pub fn teach(&mut self, place: Place) {
        self.load(place.study(), Purpose::Teach(place));
    }

    /// Starts loading `study`'s scene. The open study stays until that succeeds.
    pub fn load(&mut self, study: Study, purpose: Purpose) {
        self.resume(study, purpose, None);
    }

    /// Like [`Self::load`], for a study that may be the working copy of a `file`.
    pub fn resume(&mut self, study: Study, purpose: Purpose, file: Option<SavedFile>) {
        self.pending = Some(Pending { loading: Loading::start(&study, &self.wake), study, purpose, file });
    }

    pub fn cancel_load(&mut self) {
        self.pending = None;
    }

    pub fn load_progress(&self) -> Option<(f32, String)> {
        self.pending.as_ref()?.loading.progress()
    }

    /// Whether another study is about to take the open one's place.
    pub fn is_being_replaced(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.purpose != Purpose::Reload)
    }

    /// Adopts a scene that has finished loading, framed for a view of this `aspect` if it has no camera.
    pub fn poll(&mut self, renderer: &mut Renderer, aspect: f32) -> Option<Outcome> {
        self.is_stale |= self.watcher.as_ref().is_some_and(Watcher::take_change);
        if self.pending.is_none() && std::mem::take(&mut self.is_stale) {
            self.load(self.study.clone(), Purpose::Reload);
        }
        let result = self.pending.as_mut()?.loading.advance(renderer);
        let Pending { study, purpose, file, .. } =
            self.pending.take_if(|pending| pending.loading.progress().is_none())?;
        let result = result?.map(|Loaded { scene, posed }| {
            // A reload keeps its watcher, which may be about to report the next write.
            if purpose != Purpose::Reload || scene.files != self.scene.files {
                self.watcher = Watcher::new(&scene.files, &self.wake);
            }
            (self.shot, self.shown) = (Shot::new(&study, posed.0), study.clone());
            let old_scene = std::mem::replace(&mut self.scene, Arc::new(scene));
            match &purpose {
                Purpose::Reload => self.renumber_nodes(&old_scene),
                purpose => self.adopt(study.clone(), purpose, aspect),
            }
            if let Some(file) = file {
                self.document_mut().belong_to(file);
            }
        });
        // The next frame starts any reload that is still owed.
        (self.wake)();
        Some(Outcome { purpose, study, result })
    }

    /// The study resolved against its scene, which is worked out once for each change. If an edit has
    /// asked for another scene, that starts loading, and the study waits as it was.
    pub fn shot(&mut self) -> Shot {
        if !self.has_scene_of(&self.study) {
            let wanted = std::mem::replace(&mut self.study, self.shown.clone());
            self.load(wanted, Purpose::Edit);
        } else if self.shown != self.study {
            // Even finding the pose visits every node, so a drag of anything else must not.
            let new_pose = (self.shown.scene != self.study.scene)
                .then(|| self.study.scene.pose(&self.scene))
                .filter(|pose| *pose != self.shown.scene.pose(&self.scene));
            let posed = new_pose.map_or_else(|| self.shot.scene.0.clone(), |pose| Arc::new(self.scene.pose(&pose)));
            self.shot = Shot::new(&self.study, posed);
            self.shown.clone_from(&self.study);
        }
        self.shot.clone()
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
        !self.is_being_replaced() && self.history.record((self.study.clone(), self.document))
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        !self.is_being_replaced() && self.history.peek(direction).is_some()
    }

    /// Undoes or redoes. A step into another scene is taken only once that has loaded.
    pub fn step(&mut self, direction: Direction) {
        self.is_playing = false;
        self.end_gesture();
        let Some((study, _)) = self.history.peek(direction).filter(|_| !self.is_being_replaced()) else { return };
        if self.has_scene_of(study) {
            self.take_step(direction);
        } else {
            self.load(study.clone(), Purpose::Step(direction));
        }
    }

    fn take_step(&mut self, direction: Direction) {
        if let Some(state) = self.history.step(direction) {
            (self.study, self.document) = state.clone();
        }
    }

    fn has_scene_of(&self, study: &Study) -> bool {
        (&study.source, study.scene.index) == (&self.shown.source, self.shown.scene.index)
    }

    fn adopt(&mut self, mut study: Study, purpose: &Purpose, aspect: f32) {
        if let &Purpose::Step(direction) = purpose {
            self.take_step(direction);
        } else {
            if self.shot.scene.cameras.is_empty() && study.camera.position.is_none() {
                study.frame_all(&self.shot, aspect);
            }
            study.settle(&self.shot);
            let was_loaded = self.is_loaded();
            self.end_gesture();
            if *purpose != Purpose::Edit {
                self.document = self.documents.len();
                let lesson = if let &Purpose::Teach(place) = purpose { Some(place) } else { None };
                self.documents.push(Document { path: None, saved: study.clone(), lesson });
            }
            if !was_loaded {
                self.history = History::new((study.clone(), self.document));
            }
            self.study = study;
        }
        (self.is_playing, self.is_stale) = (false, false);
    }

    /// An export renumbers nodes, so the study and its past are made to follow them.
    fn renumber_nodes(&mut self, old_scene: &Scene) {
        let source = self.study.source.clone();
        let past = self.history.states_mut().iter_mut().map(|(study, _)| study);
        for study in past.chain([&mut self.study]).filter(|study| study.source == source) {
            for nodes in [&mut study.scene.hidden, &mut study.scene.non_casting] {
                *nodes = same_nodes(nodes, old_scene, &self.scene);
            }
        }
    }
}

/// The nodes of `new` that stand for `nodes` of `old`: by name, and by their order among namesakes.
fn same_nodes(nodes: &BTreeSet<usize>, old: &Scene, new: &Scene) -> BTreeSet<usize> {
    let counterpart = |&index: &usize| {
        let name = &old.nodes.get(index)?.name;
        let rank = old.nodes[..index].iter().filter(|node| node.name == *name).count();
        new.nodes.iter().enumerate().filter(|(_, node)| node.name == *name).nth(rank).map(|(index, _)| index)
    };
    nodes.iter().filter_map(counterpart).collect()
}
