//! The card that steps through a lesson.

use std::cmp::Ordering;

use egui::{Button, RichText, Ui};
use glam::UVec2;

use crate::export::COLUMNS;
use crate::measure::Reading;
use crate::study::{Step, Study};
use crate::viewer::panel::Panel;
use crate::viewer::place::Place;
use crate::viewer::theme;
use crate::viewer::widgets::{self, Explain as _, button, main_button};
use crate::viewer::workspace::Workspace;

/// The active variant's final reading, and the size of pane that it was taken at.
pub type Measured<'a> = (&'a Reading, UVec2);

/// The last reading with a step's control where it began, which shows what moving that alone has done.
#[derive(Default)]
pub struct Baseline(Option<(Study, UVec2, Reading)>);

impl Baseline {
    /// Takes note of a reading of `study`, and returns the baseline if nothing but the control has changed since.
    fn follow(&mut self, study: &Study, place: Place, (reading, size): Measured<'_>) -> Option<&Reading> {
        let (control, mut unmoved) = (&place.step().control, study.clone());
        unmoved.assign(control, place.study().get(control)?);
        if unmoved == *study {
            self.0 = Some((unmoved.clone(), size, reading.clone()));
        }
        let (own_study, own_size, baseline) = self.0.as_ref()?;
        (*own_study == unmoved && *own_size == size).then_some(baseline)
    }
}

/// Shows the step that the open study belongs to, if any. Returns whether the user has finished the last.
pub fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    panel: &Panel,
    baseline: &mut Baseline,
    measured: Option<Measured<'_>>,
) -> bool {
    let Some(place) = workspace.document().lesson else { return false };
    let (lesson, step) = (place.lesson(), place.step());
    let readings =
        measured.and_then(|measured| Some([baseline.follow(&workspace.study, place, measured)?, measured.0]));
    let (mut wanted, mut is_finished) = (None, false);
    // These are in the heading, so that they stay under the pointer whatever the length of the text.
    let buttons = |ui: &mut Ui| {
        match place.next() {
            Some(next) => wanted = main_button(ui, "Next", &describe(next)).then_some(next),
            None => is_finished = main_button(ui, "Done", "That was the last lesson. Now try your own scene."),
        }
        let previous = place.previous();
        let back = ui.add_enabled(previous.is_some(), Button::new("Back"));
        if back.explain(previous.map_or("This is the first step.".to_owned(), describe)).clicked() {
            wanted = previous;
        }
    };
    let card = |ui: &mut Ui| {
        let is_closed = widgets::closable_heading(ui, &lesson.title, "Leave the lesson, and keep its study.", buttons);
        // A step's last paragraph says what to do.
        let (explanation, task) = step.text.rsplit_once("\n\n").unwrap_or(("", &step.text));
        for paragraph in explanation.split_terminator("\n\n") {
            ui.label(RichText::new(unwrapped(paragraph)).line_height(Some(17.0)));
        }
        ui.separator();
        ui.label(RichText::new(unwrapped(task)).line_height(Some(17.0)).color(theme::ACCENT));
        if let Some((section, index)) = workspace.study.find_mut(&step.control) {
            panel.row(section, index).show(ui, section, index);
        }
        outcome(ui, step, readings);
        ui.horizontal(|ui| {
            if button(ui, "Show me", &format!("Set {} to {}.", step.control, step.to)) {
                workspace.study.set(&step.control, &step.to, &workspace.library).ok();
            }
            ui.weak(place.to_string());
        });
        is_closed
    };
    let is_closed = ui.push_id("lesson", |ui| widgets::card().show(ui, card).inner).inner;
    if is_closed || is_finished {
        workspace.document_mut().lesson = None;
    }
    if let Some(wanted) = wanted {
        workspace.teach(wanted);
    }
    is_finished
}

/// A line for each measure that `step` is about, which turns green once it has moved as the text says.
fn outcome(ui: &mut Ui, step: &Step, readings: Option<[&Reading; 2]>) {
    for (keys, verb, wanted) in [(&step.falls, "fall", Ordering::Less), (&step.rises, "rise", Ordering::Greater)] {
        for column in COLUMNS.iter().filter(|column| keys.iter().any(|key| key == column.key)) {
            let name = column.key;
            match readings.filter(|both| both.iter().all(|reading| (column.value)(reading).is_some())) {
                Some([start, now]) if column.text(start) != column.text(now) => {
                    let is_wanted = (column.value)(now).partial_cmp(&(column.value)(start)) == Some(wanted);
                    let text = format!("{name}: from {} to {}", column.text(start), column.text(now));
                    ui.colored_label(if is_wanted { theme::GOOD } else { theme::TEXT }, text)
                }
                _ => ui.weak(format!("{name}: watch it {verb}")),
            }
            .explain(column.help);
        }
    }
}

fn describe(place: Place) -> String {
    format!("{place}: {}.", place.lesson().title)
}

fn unwrapped(paragraph: &str) -> String {
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}
