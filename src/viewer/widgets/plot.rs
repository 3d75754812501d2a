//! What the interface's plots have in common.

use egui::{Color32, RichText, Ui};
use egui_plot::{GridInput, GridMark, Plot};

use super::Explain as _;
use crate::viewer::theme;

/// A plot as wide as its place, which frames its own data and lets the wheel scroll past it.
pub fn fixed<'a>(id: &str, height: f32) -> Plot<'a> {
    Plot::new(id)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_color(theme::RULE)
}

/// Labelled marks at those of `values` that the axis reaches.
pub fn marks(GridInput { bounds: (low, high), .. }: GridInput, values: impl Iterator<Item = f64>) -> Vec<GridMark> {
    // Labels fade out where marks say that they are close together.
    values.filter(|value| (low..=high).contains(value)).map(|value| GridMark { value, step_size: high - low }).collect()
}

/// The least of 1, 2 and 5 times a power of ten that is `least` or more.
pub fn round_up(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&round| round >= least).unwrap_or(10.0 * power)
}

/// What a plot's colours mean, to go beneath it where it hides nothing. Each has its text and its tooltip.
pub fn key<'a>(ui: &mut Ui, entries: impl IntoIterator<Item = (Color32, String, &'a str)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        for (color, text, help) in entries {
            ui.add(egui::Label::new(RichText::new(text).small().color(color)).extend()).explain(help);
        }
    });
}
