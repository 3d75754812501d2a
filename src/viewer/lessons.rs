//! The window that steps through a lesson.

use egui::{Align2, Button, Context, Window, vec2};

use super::panel::Panel;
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
pub fn show(
    context: &Context,
    slot: &mut Option<Progress>,
    workspace: &mut Workspace,
    panel: &Panel,
    canvas: egui::Rect,
) {
    let Some(progress) = *slot else { return };
    let lesson = &Lesson::all()[progress.lesson];
    let (step, mut is_open, mut wanted) = (&lesson.steps[progress.step], true, None);
    let window = Window::new(format!("{} ({} of {})", lesson.title, progress.step + 1, lesson.steps.len()))
        .id(egui::Id::unique("lesson"));
    window
        .open(&mut is_open)
        .resizable(false)
        .pivot(Align2::LEFT_TOP)
        .default_pos(canvas.left_top() + vec2(10.0, 40.0))
        .show(context, |ui| {
            ui.set_width(330.0);
            ui.label(step.text.split_whitespace().collect::<Vec<_>>().join(" "));
            ui.separator();
            let study = &mut workspace.study;
            if let Some((section, index)) = study.find_mut(&step.control) {
                panel.row(section, index).show(ui, section, index);
            }
            ui.horizontal(|ui| {
                if ui.add_enabled(progress.step > 0, Button::new("Back")).on_hover_text("The step before.").clicked() {
                    wanted = Some(Progress { step: progress.step - 1, ..progress });
                }
                if ui.button("Show me").on_hover_text(format!("Set {} to {}.", step.control, step.to)).clicked() {
                    study.set(&step.control, &step.to, &workspace.library).ok();
                }
                if let Some(next) = progress.next() {
                    let text = if next.step > 0 {
                        "Next".to_owned()
                    } else {
                        format!("Next: {}", Lesson::all()[next.lesson].title)
                    };
                    wanted = ui.button(text).on_hover_text("Go on.").clicked().then_some(next).or(wanted);
                }
            });
        });
    if let Some(wanted) = wanted {
        workspace.load(wanted.study(), Purpose::Open(None));
    }
    *slot = wanted.or(Some(progress)).filter(|_| is_open);
}
