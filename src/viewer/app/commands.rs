//! What each command does.

use super::App;
use crate::study::{CameraSettings, Layout, SceneSource, View};
use crate::viewer::command::Command;
use crate::viewer::guide::start::{self, Choice};
use crate::viewer::notices::Topic;
use crate::viewer::place::Place;

impl App {
    pub(super) fn obey(&mut self, command: Command) {
        let shot = self.workspace.shot();
        let study = &mut self.workspace.study;
        match command {
            Command::Open => self.ask_to_open(),
            Command::Save => self.save_or_ask(),
            Command::SaveAs => self.ask_to_save(),
            Command::Step(direction) => self.workspace.step(direction),
            Command::Screenshot | Command::CopyPicture => {
                let folder = (command == Command::Screenshot).then(|| self.screenshot_folder());
                self.capture.start(
                    &self.worker,
                    &self.workspace.study,
                    &shot,
                    self.canvas.geometry.pixels.size,
                    folder,
                );
            }
            Command::FrameAll => {
                let size = self.canvas.arrangement(study).pane_size.as_vec2();
                study.frame_all(&shot, size.x / size.y);
            }
            Command::ResetCamera => {
                study.camera = CameraSettings { index: study.camera.index, ..CameraSettings::default() }
            }
            Command::Flip => {
                (study.display.flipped, study.display.layout) =
                    (study.display.layout == Layout::Flip && !study.display.flipped, Layout::Flip)
            }
            Command::NextView => {
                study.display.view = match study.display.view {
                    View::Shaded => View::Mask,
                    View::Mask => View::Error,
                    _ => View::Shaded,
                };
            }
            Command::ToggleTruth => study.show_truth(!study.display.truth),
            Command::ToggleLoupe => self.canvas.has_loupe ^= true,
            Command::ToggleOutliner => self.outliner.is_open ^= true,
            Command::TogglePlay => self.workspace.is_playing ^= !self.workspace.scene().clips.is_empty(),
            Command::ToggleHelp => self.shows_help ^= true,
            Command::Dismiss => {
                self.canvas.stop_inspecting();
                self.notices.dismiss_errors();
                self.tools.close_export();
                (self.shows_help, self.outliner.is_open) = (false, false);
            }
            Command::Activate(index) => study.activate(index),
        }
    }

    /// Applies pasted assignments: all of them, or if any is wrong, none.
    pub(super) fn paste(&mut self, text: &str) {
        // A browser's console shows a string in quotes.
        let assignments = text.trim().trim_matches(['"', '\'']);
        let mut study = self.workspace.study.clone();
        self.notices.dismiss(Topic::Paste);
        let result = study.set_all(assignments, &study.library(&self.workspace.library));
        match result.and_then(|()| study.check_against(self.workspace.scene())) {
            _ if self.workspace.is_being_replaced() => {
                self.notices.fail_about(Topic::Paste, "Nothing was pasted: wait until the scene has loaded")
            }
            Ok(()) if study == self.workspace.study => self.notices.inform("The pasted settings change nothing"),
            Ok(()) => {
                self.workspace.study = study;
                self.notices.inform("Applied the pasted settings");
            }
            Err(error) => self.notices.fail_about(Topic::Paste, format!("Nothing was pasted: {error}")),
        }
    }

    /// Sets out on what the user chose to start with. Undo leads back to the study as it was.
    pub(super) fn begin(&mut self, choice: Choice) {
        self.memory.settings.shows_start = false;
        let study = &mut self.workspace.study;
        match choice {
            Choice::Lessons => Place::all().take(1).for_each(|first| self.workspace.teach(first)),
            Choice::Engine(engine) => {
                start::model_engine(study, engine);
                self.workspace.document_mut().lesson = None;
                if matches!(self.workspace.study.source, SceneSource::Builtin(_)) {
                    self.ask_to_open();
                }
            }
            Choice::Filters => {
                start::compare_filters(study);
                self.tools.advise_on(study);
                self.workspace.document_mut().lesson = None;
            }
            Choice::Nothing => {}
        }
    }
}
