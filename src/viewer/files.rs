//! Opening and saving.

use std::path::{Path, PathBuf};

use egui::Context;

use super::App;
use super::help::Command;
use super::notices::Topic;
use super::path_dialog::{Errand, PathDialog};
use super::workspace::{Document, Outcome, Purpose};
use crate::scene::LoadError;
use crate::study::{Input, SceneSource, Study};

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
        self.workspace.load(self.workspace.study.moved_to(source), Purpose::Open(path.map(Path::to_owned)));
    }

    /// Takes in whatever has been dropped, chosen or loaded since the last frame.
    pub(super) fn receive_files(&mut self, context: &Context) {
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open_path(&path);
        }
        if let Some((errand, path)) = PathDialog::show(&mut self.dialog, context, &self.wake) {
            self.run_errand(errand, path);
        }
        let pane = self.canvas.arrangement(&self.workspace.study).pane_size.as_vec2();
        if let Some(outcome) = self.workspace.poll(pane.x / pane.y) {
            self.load_ended(outcome);
        }
        // The window must show something, even if the first file failed or was cancelled.
        if !self.workspace.is_loaded() && self.workspace.load_progress().is_none() {
            self.workspace.load(super::welcome_study(), Purpose::Open(None));
        }
    }

    pub(super) fn obey_file_command(&mut self, command: Command) {
        let (name, path) = (self.workspace.study.source.name(), self.workspace.document().0.path.clone());
        let suggested = path.clone().unwrap_or_else(|| working_folder().join(format!("{name}.toml")));
        match command {
            Command::Save if path.is_some() => self.save(suggested),
            Command::Save | Command::SaveAs => self.ask_for(Errand::SaveStudy, &suggested),
            _ => self.ask_for(Errand::Open, Path::new("")),
        }
    }

    pub(super) fn ask_for(&mut self, errand: Errand, start: &Path) {
        self.dialog = Some(PathDialog::new(errand, start));
    }

    pub(super) fn screenshot_folder(&self) -> PathBuf {
        self.memory.settings.screenshot_folder.clone().unwrap_or_else(working_folder)
    }

    /// Hands the study to the memory, if it has changed.
    pub(super) fn keep_study(&mut self) {
        if self.workspace.is_loaded() && self.kept != self.workspace.study {
            self.kept = self.workspace.study.clone();
            let (document, number) = self.workspace.document();
            let is_at_risk = self.kept != document.saved && self.lesson.is_none();
            self.memory.keep(&self.kept, is_at_risk.then_some(number));
        }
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
            Errand::ExportFolder | Errand::Report | Errand::TechniqueFolder => self.run_tool_errand(&errand, path),
        }
    }

    fn save(&mut self, path: PathBuf) {
        match self.workspace.study.save(&path) {
            Ok(()) => {
                self.notices.inform(format!("Saved {}", path.display()));
                self.memory.note_opened(&path);
                *self.workspace.document().0 = Document { path: Some(path), saved: self.workspace.study.clone() };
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
        self.lesson.take_if(|progress| progress.study() != self.workspace.study);
        if let Some(path) = path.filter(|path| path.is_file() && !self.memory.earlier_studies().contains(path)) {
            self.memory.note_opened(&path);
            // Only a study is saved over: never a scene or a screenshot.
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
                self.workspace.document().0.path = Some(path);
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

pub fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}
