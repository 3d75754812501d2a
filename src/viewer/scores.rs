//! The table of live scores.

use egui::{Align, Color32, Grid, Label, Layout, Rangef, Response, RichText, ScrollArea, Sense, Sides, Ui};

use super::frame_log;
use super::theme::{self, ROW_HEIGHT};
use super::widgets::Explain as _;
use crate::export::{COLUMNS, Column};
use crate::gl::DeviceInfo;
use crate::jobs::{Request, Scores};
use crate::study::{Pane, Step, Study};

const ROW_GAP: f32 = 2.0;
const COLUMN_GAP: f32 = 8.0;
/// Names give up their room before the table has to scroll.
const NAME_WIDTHS: Rangef = Rangef { min: 90.0, max: 170.0 };
/// The keys of the columns that always show, and of those that join them outside a lesson.
const ERRORS: [&str; 5] = ["error", "acne", "detachment", "leak", "edge"];
const COSTS: [&str; 2] = ["total_ms", "megabytes"];
/// More variants than this are scrolled to.
const MOST_ROWS: usize = 5;

/// What the table shows in one frame.
pub struct Table<'a> {
    pub request: &'a Request,
    pub scores: &'a Scores,
    pub is_scoring: bool,
    pub device: &'a DeviceInfo,
    /// The lesson's step, whose measures are highlighted.
    pub step: Option<&'a Step>,
}

impl Table<'_> {
    /// Takes the bottom of `ui`. Unless it `shows_all`, it has only the main columns.
    pub fn show(&self, ui: &mut Ui, study: &mut Study, shows_all: &mut bool) {
        // This must not depend on the scores, or their arrival would resize the picture and make them stale.
        let height = (study.variants().len().min(MOST_ROWS) + 2) as f32 * (ROW_HEIGHT + ROW_GAP) + 12.0;
        egui::Panel::bottom("scores").resizable(false).exact_size(height).show(ui, |ui| {
            let (width, room) = (ui.available_width(), ui.available_height() - ROW_HEIGHT - 4.0);
            ScrollArea::both().max_height(room).min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
                let grid = Grid::new("scores").min_col_width(0.0).min_row_height(ROW_HEIGHT).striped(true);
                grid.spacing([COLUMN_GAP, ROW_GAP]).show(ui, |ui| self.rows(ui, study, width, *shows_all))
            });
            let switch = |ui: &mut Ui| {
                ui.toggle_value(shows_all, RichText::new("All columns").small())
                    .explain("Show FLIP, shimmer and the time of each pass too.")
            };
            Sides::new().shrink_left().truncate().show(ui, |ui| self.status(ui), switch);
        });
    }

    fn rows(&self, ui: &mut Ui, study: &mut Study, width: f32, shows_all: bool) {
        let wanted = COLUMNS.iter().filter(|column| shows_all || self.is_main(column));
        let columns: Vec<_> = wanted.filter_map(|column| Some((column, column.heading?))).collect();
        // Widths come from the headings alone, so that columns stand still as figures change.
        let least_width = |heading: &str| (6.4 * heading.len() as f32).max(44.0);
        let least_total: f32 = columns.iter().map(|(_, heading)| least_width(heading) + COLUMN_GAP).sum();
        let name_width = NAME_WIDTHS.clamp(width - least_total).floor();
        let spare = ((width - name_width - least_total) / columns.len() as f32).clamp(0.0, 40.0).floor();

        ui.horizontal(|ui| {
            ui.set_width(name_width);
            ui.add(Label::new(RichText::new("Against the truth").weak()).truncate());
        });
        for &(column, heading) in &columns {
            let text = RichText::new(heading).color(self.highlight(column).unwrap_or(theme::FAINT));
            cell(ui, least_width(heading) + spare, text).explain(column.help);
        }
        ui.end_row();
        for index in 0..study.variants().len() {
            if ui.horizontal(|ui| name(ui, study, index, name_width)).inner.clicked() {
                study.activate(index);
            }
            for &(column, heading) in &columns {
                let text = self.figure(column, index);
                let name = format!("{} {}={}", Pane::letter(index), column.key, text.text());
                frame_log::name(&cell(ui, least_width(heading) + spare, text.monospace()).explain(column.help), &name);
            }
            ui.end_row();
        }
    }

    fn is_main(&self, column: &Column) -> bool {
        ERRORS.contains(&column.key)
            || self.highlight(column).is_some()
            || (self.step.is_none() && COSTS.contains(&column.key))
    }

    fn figure(&self, column: &Column, variant: usize) -> RichText {
        match self.scores.reading(self.request, variant) {
            Some((reading, is_final)) if (column.value)(reading).is_some() || !self.is_scoring => {
                let color = self.highlight(column).unwrap_or(theme::TEXT);
                RichText::new(column.text(reading)).color(color.gamma_multiply(if is_final { 1.0 } else { 0.4 }))
            }
            _ => RichText::new(if self.is_scoring { "…" } else { "n/a" }).weak(),
        }
    }

    fn highlight(&self, column: &Column) -> Option<Color32> {
        let step = self.step?;
        step.rises.iter().chain(&step.falls).any(|key| key == column.key).then_some(theme::ACCENT)
    }

    fn status(&self, ui: &mut Ui) {
        let (state, color) = match (self.scores.failure(), self.scores.convergence(self.request)) {
            (Some(failure), _) => (format!("No scores: {failure}."), theme::BAD),
            (_, 0.0) => ("Tracing the truth; dim figures are out of date.".to_owned(), theme::ACCENT),
            (_, share) if share < 1.0 => {
                (format!("Refining the soft truth ({:.0}%); dim figures are not final.", 100.0 * share), theme::ACCENT)
            }
            _ => {
                let scored = self.scores.reading(self.request, 0).and_then(|(reading, _)| reading.score.scored_share);
                (format!("{:.0}% of surface pixels are scored.", scored.unwrap_or(0.0)), theme::FAINT)
            }
        };
        ui.label(RichText::new(state).small().color(color))
            .explain("A pixel is scored where the light reaches it and its surface faces the light.");
        let caveat =
            if self.device.is_software() { ", which draws in software: they do not carry over to a GPU" } else { "" };
        let source = format!("Times are from {}{caveat}.", self.device.renderer);
        ui.add(Label::new(RichText::new(source).small().weak()).truncate());
    }
}

fn name(ui: &mut Ui, study: &Study, index: usize, width: f32) -> Response {
    ui.set_width(width);
    ui.colored_label(theme::variant_color(index), Pane::letter(index));
    let color = if index == study.active_index() { Color32::WHITE } else { theme::FAINT };
    let title = RichText::new(study.variants()[index].title()).color(color);
    ui.add(Label::new(title).truncate().sense(Sense::click())).explain("Click to edit it.")
}

fn cell(ui: &mut Ui, width: f32, text: RichText) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_width(width);
        ui.add(Label::new(text.size(12.0)).extend())
    };
    ui.allocate_ui_with_layout(egui::vec2(width, ROW_HEIGHT), Layout::right_to_left(Align::Center), contents).inner
}
