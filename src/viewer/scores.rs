//! The table of live scores.

use egui::{Align, Color32, Grid, Layout, RichText, ScrollArea, Ui};

use super::frame_log;
use super::theme;
use crate::export::COLUMNS;
use crate::gl::DeviceInfo;
use crate::jobs::{Request, Scores};
use crate::study::{Pane, Study};

const ROW_HEIGHT: f32 = 20.0;
const COLUMN_GAP: f32 = 8.0;
const NAME_WIDTH: f32 = 170.0;

/// The table's height for a study. It must not depend on the scores, or their arrival would resize
/// the picture and make them stale.
pub fn height(study: &Study) -> f32 {
    (study.variants().len().min(5) + 2) as f32 * (ROW_HEIGHT + 2.0) + 12.0
}

pub fn show(ui: &mut Ui, study: &mut Study, request: &Request, scores: &Scores, is_scoring: bool, device: &DeviceInfo) {
    let columns: Vec<_> = COLUMNS.iter().filter_map(|column| Some((column, column.heading?))).collect();
    let readings: Vec<_> = (0..study.variants().len()).map(|index| scores.reading(request, index)).collect();
    // Widths come from the headings alone, so that columns stand still as figures change.
    let least_width = |heading: &str| (6.4 * heading.len() as f32).max(44.0);
    let least_total: f32 = columns.iter().map(|(_, heading)| least_width(heading) + COLUMN_GAP).sum();
    let spare = ((ui.available_width() - NAME_WIDTH - least_total) / columns.len() as f32).clamp(0.0, 40.0).floor();
    let cell = |ui: &mut Ui, heading: &str, text: RichText| {
        let width = least_width(heading) + spare;
        let contents = |ui: &mut Ui| {
            ui.set_width(width);
            ui.add(egui::Label::new(text.size(12.0)).extend())
        };
        ui.allocate_ui_with_layout(egui::vec2(width, ROW_HEIGHT), Layout::right_to_left(Align::Center), contents).inner
    };

    let table = |ui: &mut Ui| {
        ui.weak("Against the ray-traced truth");
        for (column, heading) in &columns {
            cell(ui, heading, RichText::new(*heading).weak()).on_hover_text(column.help);
        }
        ui.end_row();
        for (index, reading) in readings.iter().enumerate() {
            let name =
                |ui: &mut Ui| {
                    ui.set_width(NAME_WIDTH);
                    ui.colored_label(theme::variant_color(index), Pane::letter(index));
                    let title = RichText::new(study.variants()[index].title())
                        .color(if index == study.active_index() { Color32::WHITE } else { theme::FAINT });
                    ui.add(egui::Label::new(title).truncate().sense(egui::Sense::click()))
                        .on_hover_text("Click to edit it.")
                        .clicked()
                };
            if ui.horizontal(name).inner {
                study.activate(index);
            }
            for (column, heading) in &columns {
                let text = match *reading {
                    Some((reading, is_final)) if (column.value)(reading).is_some() || !is_scoring => {
                        RichText::new(column.text(reading)).color(if is_final {
                            theme::TEXT
                        } else {
                            theme::FAINT.gamma_multiply(0.6)
                        })
                    }
                    _ => RichText::new(if is_scoring { "…" } else { "n/a" }).weak(),
                };
                let name = format!("{} {}={}", Pane::letter(index), column.key, text.text());
                frame_log::name(&cell(ui, heading, text.monospace()), &name);
            }
            ui.end_row();
        }
    };
    let scroll = ScrollArea::both()
        .max_height(ui.available_height() - ROW_HEIGHT - 4.0)
        .min_scrolled_height(0.0)
        .auto_shrink(false);
    scroll.show(ui, |ui| {
        Grid::new("scores")
            .min_col_width(0.0)
            .spacing([COLUMN_GAP, 2.0])
            .min_row_height(ROW_HEIGHT)
            .striped(true)
            .show(ui, table)
    });

    let scored = readings.iter().flatten().find_map(|(reading, _)| reading.score.scored_share);
    let (state, color) = match (scores.failure(), scores.convergence(request)) {
        (Some(failure), _) => (format!("No scores: {failure}."), theme::BAD),
        (_, 0.0) => ("Tracing the truth; dim figures are out of date.".to_owned(), theme::ACCENT),
        (_, share) if share < 1.0 => {
            (format!("Refining the soft truth ({:.0}%); dim figures are not final.", 100.0 * share), theme::ACCENT)
        }
        _ => (format!("{:.0}% of surface pixels are scored.", scored.unwrap_or(0.0)), theme::FAINT),
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new(state).small().color(color))
            .on_hover_text("A pixel is scored where the light reaches it and its surface faces the light.");
        let caveat =
            if device.is_software() { ", which draws in software: they do not carry over to a GPU" } else { "" };
        ui.add(
            egui::Label::new(RichText::new(format!("Times are from {}{caveat}.", device.renderer)).small().weak())
                .truncate(),
        );
    });
}
