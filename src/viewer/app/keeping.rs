//! The end of a frame: what becomes a step of undo, and what outlasts this run.

use std::path::{Path, PathBuf};

use egui::{Context, Key, ViewportCommand};

use super::App;
use crate::export::printable;
use crate::study::Study;
use crate::viewer::workspace::Document;

/// The keys that change the study for as long as they are held. Others are not waited for, since
/// egui can miss the release of a key whose meaning depends on Shift.
const HELD_KEYS: [Key; 8] = [Key::W, Key::A, Key::S, Key::D, Key::Q, Key::E, Key::ArrowLeft, Key::ArrowRight];

/// What the memory was last handed.
#[derive(PartialEq)]
pub(super) struct Kept {
    study: Study,
    path: Option<PathBuf>,
    /// Whether it has edits that are in no file of the user's.
    is_at_risk: bool,
}

impl App {
    pub(super) fn settle(&mut self, context: &Context) {
        let is_mid_gesture = context.input(|input| {
            input.pointer.any_down() || HELD_KEYS.iter().any(|&key| input.key_down(key)) || input.is_scrolling()
        });
        if self.workspace.is_playing {
            context.request_repaint();
            // The passing of time alone is not worth a write to the disk.
            if let Some(kept) = &mut self.kept {
                kept.study.scene.time = self.workspace.study.scene.time;
            }
        } else if !is_mid_gesture && !context.text_edit_focused() && self.workspace.end_gesture() {
            // The undo buttons were drawn before this.
            (self.wake)();
        }
        if !is_mid_gesture {
            self.keep_study();
            let (settings, size) = (&mut self.memory.settings, context.content_rect().size() * context.zoom_factor());
            settings.window_size = [size.x, size.y].map(|side| side.round() as u32);
            settings.zoom = context.zoom_factor();
        }
        if let Some(failure) = self.memory.sync() {
            self.notices.fail(failure);
        }
        self.retitle(context);
    }

    /// Hands the study to the memory, if it has changed.
    fn keep_study(&mut self) {
        if !self.workspace.is_loaded() {
            return;
        }
        let document = self.workspace.document();
        self.memory.settings.lesson = document.lesson;
        // Moving a lesson's slider is not work, until the user saves the study or leaves the lesson with it.
        let is_own = document.lesson.is_none() || document.path.is_some();
        let study = self.workspace.study.clone();
        let latest = Kept { is_at_risk: is_own && study != document.saved, study, path: document.path.clone() };
        if self.kept.as_ref() != Some(&latest) {
            let Kept { study, path, is_at_risk } = self.kept.insert(latest);
            self.memory.keep(study, path.as_deref(), is_at_risk.then_some(self.workspace.document_number()));
        }
    }

    fn retitle(&mut self, context: &Context) {
        let (study, Document { path, saved, .. }) = (&self.workspace.study, self.workspace.document());
        let title = match path.as_deref().and_then(Path::file_name) {
            Some(name) => format!("{}{} - Shadowlab", name.display(), if study == saved { "" } else { " *" }),
            None => format!("{} - Shadowlab", study.source.name()),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(printable(&title)));
            self.title = title;
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.keep_study();
    }
}
