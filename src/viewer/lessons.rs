//! The card at the top of the side panel that steps through a lesson.

use egui::{Align, Button, Frame, Layout, RichText, Ui};

use super::panel::Panel;
use super::theme;
use super::workspace::{Purpose, Workspace};
use crate::study::{Lesson, Study};

/// A place in a lesson.
#[derive(Clone, Copy)]
pub struct Progress {
    pub lesson: usize,
    pub step: usize,
}

impl Progress {
    /// The study at the start of this step.
    pub fn study(self) -> Study {
        let lesson = &Lesson::all()[self.lesson];
        lesson.study(&lesson.steps[self.step])
    }

    /// The next step, which may be the first of the next lesson.
    fn next(self) -> Option<Self> {
        let lessons = Lesson::all();
        let within = (self.step + 1 < lessons[self.lesson].steps.len()).then_some(Self { step: self.step + 1, ..self });
        within.or((self.lesson + 1 < lessons.len()).then_some(Self { lesson: self.lesson + 1, step: 0 }))
    }
}

/// Shows the lesson in `slot`, if there is one.
pub fn show(ui: &mut Ui, slot: &mut Option<Progress>, workspace: &mut Workspace, panel: &Panel) {
    let Some(progress) = *slot else { return };
    let lesson = &Lesson::all()[progress.lesson];
    let (step, mut wanted) = (&lesson.steps[progress.step], None);
    let card = Frame::new()
        .stroke((1.0, theme::ACCENT))
        .corner_radius(4)
        .inner_margin(6)
        .outer_margin(egui::Margin::symmetric(0, 4));
    let contents = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.heading(RichText::new(&lesson.title).color(theme::ACCENT));
            ui.weak(format!("{} of {}", progress.step + 1, lesson.steps.len()));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("×").on_hover_text("Leave the lesson, and keep its study.").clicked() {
                    *slot = None;
                }
            });
        });
        ui.label(step.text.split_whitespace().collect::<Vec<_>>().join(" "));
        if let Some((section, index)) = workspace.study.find_mut(&step.control) {
            panel.row(section, index).show(ui, section, index);
        }
        ui.horizontal(|ui| {
            if ui.add_enabled(progress.step > 0, Button::new("Back")).on_hover_text("The step before.").clicked() {
                wanted = Some(Progress { step: progress.step - 1, ..progress });
            }
            if ui.button("Show me").on_hover_text(format!("Set {} to {}.", step.control, step.to)).clicked() {
                workspace.study.set(&step.control, &step.to, &workspace.library).ok();
            }
            if let Some(next) = progress.next() {
                let (text, title) =
                    (if next.step > 0 { "Next" } else { "Next lesson" }, &Lesson::all()[next.lesson].title);
                wanted = ui
                    .button(text)
                    .on_hover_text(format!("{title}, step {}.", next.step + 1))
                    .clicked()
                    .then_some(next)
                    .or(wanted);
            }
        });
    };
    ui.push_id("lesson", |ui| card.show(ui, contents));
    if let Some(wanted) = wanted {
        workspace.load(slot.insert(wanted).study(), Purpose::Open(None));
    }
}
