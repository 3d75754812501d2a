//! The left of the window: any card, the settings, and beneath them the tools.

use egui::{ScrollArea, Ui};

use super::App;
use crate::viewer::guide::{lesson, start};
use crate::viewer::panel::Panel;
use crate::viewer::tools::{Desk, Tools};

impl App {
    pub(super) fn side(&mut self, ui: &mut Ui) {
        egui::Panel::left("settings").default_size(352.0).size_range(330.0..=640.0).show(ui, |ui| {
            let (tools, mut desk) = self.desk();
            let had_drawer = tools.has_drawer_open();
            tools.show(ui, &mut desk);
            let (opens_drawer, question) = (tools.has_drawer_open() && !had_drawer, desk.question);
            // Whoever opens a tool has started, and needs the card's room for the settings that it changes.
            self.memory.settings.shows_start &= !opens_drawer;
            if let Some((errand, start)) = question {
                self.ask_for(errand, &start);
            }
            if self.workspace.is_being_replaced() {
                ui.disable();
            }
            // A card that appears is scrolled into view.
            let cards = (self.workspace.document().lesson, self.memory.settings.shows_start);
            let scroll = ScrollArea::vertical().id_salt(cards).min_scrolled_height(0.0).auto_shrink(false);
            scroll.show(ui, |ui| self.settings(ui));
        });
    }

    /// The tools, and what they work on.
    pub(super) fn desk(&mut self) -> (&mut Tools, Desk<'_>) {
        let desk = Desk {
            shot: self.workspace.shot(),
            size: self.canvas.arrangement(&self.workspace.study).pane_size,
            workspace: &mut self.workspace,
            worker: &self.worker,
            notices: &mut self.notices,
            question: None,
        };
        (&mut self.tools, desk)
    }

    fn settings(&mut self, ui: &mut Ui) {
        let shot = self.workspace.shot();
        let panel = Panel::new(&self.workspace.study, shot, self.fit.take(), &self.renderer);

        ui.add_space(3.0);
        let choice = self.memory.settings.shows_start.then(|| start::show(ui)).flatten();
        let (request, scores) = (self.request(), self.worker.scores());
        let reading = scores.reading(&request, self.workspace.study.active_index());
        let measured = reading.and_then(|(reading, is_final)| is_final.then_some((reading, request.size)));
        self.memory.settings.shows_start |= lesson::show(ui, &mut self.workspace, &panel, &mut self.baseline, measured);
        for command in panel.show(ui, &mut self.workspace, self.outliner.is_open) {
            self.obey(command);
        }
        if let Some(choice) = choice {
            self.begin(choice);
        }
    }
}
