//! Opening and saving.

use std::path::{Path, PathBuf};

use egui::Context;

use super::App;
use crate::scene::LoadError;
use crate::study::{Input, SceneSource, Study};
use crate::viewer::notices::Topic;
use crate::viewer::path_dialog::{Errand, OPENED_EXTENSIONS, PathDialog, working_folder};
use crate::viewer::welcome_study;
use crate::viewer::workspace::{Outcome, Purpose, SavedFile};

impl App {
    /// Opens a scene, a study or a screenshot. A scene keeps the present variants.
    pub fn open_path(&mut self, path: &Path) {
        match Input::open(path, &self.workspace.library) {
            Ok(Input::Scene(source)) => self.open_scene(source, Some(path)),
            Ok(Input::Study(study)) => self.workspace.load(*study, Purpose::Open(Some(path.to_owned()))),
            Err(error) => self.notices.fail(error),
        }
    }

    pub(super) fn open_scene(&mut self, source: SceneSource, path: Option<&Path>) {
        let mut study = self.workspace.study.moved_to(source);
        // The variants were chosen for this softness, and an angle holds at any scale.
        study.light.angle = self.workspace.study.light.angle;
        self.workspace.load(study, Purpose::Open(path.map(Path::to_owned)));
    }

    /// Takes in whatever has been dropped, chosen or loaded since the last frame.
    pub(super) fn receive_files(&mut self, context: &Context) {
        if let Some(path) = dropped_file(context) {
            let asked = self.dialog.take_if(|dialog| dialog.wants_a_file_to_open());
            self.run_errand(asked.map_or(Errand::Open, PathDialog::into_errand), path);
        }
        if let Some((errand, path)) = PathDialog::show(&mut self.dialog, context, &self.wake) {
            self.run_errand(errand, path);
        }
        let pane = self.canvas.arrangement(&self.workspace.study).pane_size.as_vec2();
        if let Some(outcome) = self.workspace.poll(&mut self.renderer, pane.x / pane.y) {
            self.load_ended(outcome);
        }
        // The window must show something, even if the first file failed or was cancelled.
        if !self.workspace.is_loaded() && self.workspace.load_progress().is_none() {
            self.workspace.load(welcome_study(), Purpose::Open(None));
        }
    }

    /// Starts in the folder of the last file that was opened.
    pub(super) fn ask_to_open(&mut self) {
        let folder = self.memory.settings.recent_files.first().and_then(|path| path.parent());
        self.ask_for(Errand::Open, &folder.map(|folder| folder.join("")).unwrap_or_default());
    }

    pub(super) fn save_or_ask(&mut self) {
        match self.workspace.document().path.clone() {
            Some(path) => self.save(path),
            None => self.ask_to_save(),
        }
    }

    pub(super) fn ask_to_save(&mut self) {
        let after_scene = || working_folder().join(format!("{}.toml", self.workspace.study.source.name()));
        self.ask_for(Errand::SaveStudy, &self.workspace.document().path.clone().unwrap_or_else(after_scene));
    }

    pub(super) fn ask_for(&mut self, errand: Errand, start: &Path) {
        self.dialog = Some(PathDialog::new(errand, start));
    }

    pub(super) fn screenshot_folder(&self) -> PathBuf {
        self.memory.settings.screenshot_folder.clone().unwrap_or_else(working_folder)
    }

    fn run_errand(&mut self, errand: Errand, path: PathBuf) {
        match errand {
            Errand::Open => self.open_path(&path),
            Errand::Locate(mut study, from) => {
                study.source = SceneSource::file(&path);
                self.workspace.load(*study, Purpose::Open(from));
            }
            Errand::SaveStudy => self.save(path),
            Errand::ScreenshotFolder => self.memory.settings.screenshot_folder = std::path::absolute(path).ok(),
            Errand::TechniqueFolder => {
                self.tools.watch_techniques(&path, &self.wake);
                self.memory.settings.technique_folder = std::path::absolute(path).ok();
            }
            Errand::ExportFolder => {
                let (tools, mut desk) = self.desk();
                tools.write_export(&mut desk, &path);
            }
            Errand::Report => {
                let (tools, desk) = self.desk();
                tools.write_report(&desk, path);
            }
        }
    }

    fn save(&mut self, path: PathBuf) {
        match self.workspace.study.save(&path) {
            Ok(()) => {
                self.notices.inform(format!("Saved {}", path.display()));
                self.memory.note_opened(&path);
                let study = self.workspace.study.clone();
                self.workspace.document_mut().belong_to(SavedFile { path, study });
                // The memory's copy must be no older than the file.
                self.kept = None;
            }
            Err(error) => self.notices.fail(error),
        }
    }

    fn load_ended(&mut self, Outcome { purpose, study, result }: Outcome) {
        self.notices.dismiss(Topic::Scene);
        match (purpose, result) {
            (Purpose::Reload, Ok(())) => self.notices.inform("The scene changed on disk, and has been reloaded"),
            (Purpose::Reload, Err(error)) => {
                self.notices.fail_about(Topic::Scene, format!("{error} The last good version is still shown."))
            }
            (purpose, Ok(())) => self.opened(if let Purpose::Open(path) = purpose { path } else { None }),
            (Purpose::Open(from), Err(error)) if is_moved_scene(&study, from.as_deref(), &error) => {
                self.ask_for(Errand::Locate(Box::new(study), from), error.path());
            }
            (_, Err(error)) => self.notices.fail(error),
        }
    }

    fn opened(&mut self, path: Option<PathBuf>) {
        self.canvas.stop_inspecting();
        self.tools.forget_results();

        if let Some(path) = path.filter(|path| path.is_file() && !self.memory.earlier_studies().contains(path)) {
            self.memory.note_opened(&path);
            // Only a study is saved over: never a scene or a screenshot.
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
                self.workspace.document_mut().path = Some(path);
            }
        }
        match &self.workspace.scene().warnings[..] {
            [] => {}
            [only] => self.notices.inform(only),
            [first, rest @ ..] => {
                self.notices.inform(format!("{first} There are {} more notes under Scene.", rest.len()))
            }
        }
    }
}

/// Whether `error` is that the scene which a saved study names is gone, as opposed to a scene that
/// the user named, or one of its buffers.
fn is_moved_scene(study: &Study, from: Option<&Path>, error: &LoadError) -> bool {
    error.is_not_found()
        && study.source == SceneSource::file(error.path())
        && from.is_none_or(|from| SceneSource::file(from) != study.source)
}

/// Of a .gltf that is dropped together with its buffers and textures, the .gltf.
fn dropped_file(context: &Context) -> Option<PathBuf> {
    let rank = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        OPENED_EXTENSIONS.iter().take_while(|known| !extension.eq_ignore_ascii_case(known)).count()
    };
    context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).min_by_key(rank))
}
