//! Opening and saving.

use std::path::{Path, PathBuf};

use egui::Context;

use super::App;
use super::help::Command;
use super::path_dialog::{Errand, PathDialog};
use super::workspace::{Failure, Outcome, Purpose};
use crate::study::{Input, SceneSource};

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
        self.lesson = None;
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
        match self.workspace.poll(pane.x / pane.y) {
            Some(Outcome::Opened(path)) => self.opened(path),
            Some(Outcome::Reloaded) => {
                self.notices.dismiss_errors();
                self.notices.inform("The scene changed on disk, and has been reloaded");
            }
            Some(Outcome::Failed(failure)) => self.failed(*failure),
            None => {}
        }
        // The window must show something, even if the first file failed or was cancelled.
        if !self.workspace.is_loaded() && self.workspace.load_progress().is_none() {
            self.workspace.load(super::welcome_study(), Purpose::Open(None));
        }
    }

    pub(super) fn obey_file_command(&mut self, command: Command) {
        let suggested = self
            .workspace
            .path
            .clone()
            .unwrap_or_else(|| working_folder().join(format!("{}.toml", self.workspace.study.source.name())));
        match command {
            Command::Save if self.workspace.path.is_some() => self.save(suggested),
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
            self.memory.keep(&self.kept);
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
                (self.workspace.saved, self.workspace.path) = (self.workspace.study.clone(), Some(path));
            }
            Err(error) => self.notices.fail(format!("cannot save {}: {error}", path.display())),
        }
    }

    fn opened(&mut self, path: Option<PathBuf>) {
        self.canvas.stop_inspecting();
        if let Some(path) = path.as_deref().filter(|path| path.is_file()) {
            self.memory.note_opened(path);
        }
        // Only a study that the user saved is saved over: not a scene, a screenshot or a recovery copy.
        let is_study =
            |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        self.workspace.path = path.filter(|path| is_study(path) && !self.memory.earlier_studies().contains(path));
        self.workspace.saved = self.workspace.study.clone();
        match &self.workspace.scene().warnings[..] {
            [] => {}
            [only] => self.notices.inform(format!("Note: {only}")),
            [first, rest @ ..] => self.notices.inform(format!("Note: {first} (and {} more under Scene)", rest.len())),
        }
    }

    fn failed(&mut self, Failure { error, wanted }: Failure) {
        match wanted {
            Some((study, Some(from)))
                if error.is_not_found()
                    && SceneSource::file(&from) != study.source
                    && study.source == SceneSource::file(error.path()) =>
            {
                self.ask_for(Errand::Locate(Box::new(study), Some(from)), error.path());
            }
            Some(_) => self.notices.fail(error),
            None => self.notices.fail(format!("{error} The last good version is still shown.")),
        }
    }
}

pub fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}
