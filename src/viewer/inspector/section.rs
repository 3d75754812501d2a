//! The inspector's plot: a cut through the map, with the light above.

use egui::{Align2, Color32, FontId, Ui, vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, MarkerShape, PlotBounds, PlotUi, Points};
use glam::Vec2;

use super::Subject;
use crate::measure::Inspection;
use crate::viewer::theme::{self, length};
use crate::viewer::widgets::plot;

/// Draws the first subject's surface, and every subject's lookup.
pub fn show(ui: &mut Ui, subjects: &[Subject], shows_occluder: bool) {
    let bounds = bounds(subjects, shows_occluder);
    let distance = |mark: GridMark, _: &_| length(mark.value as f32);
    let height = (0.28 * ui.ctx().content_rect().height()).clamp(110.0, 260.0);
    let plot = plot::fixed("section", height).show_grid(false).y_axis_min_width(48.0);
    let plot = plot.x_axis_formatter(distance).y_axis_formatter(distance);
    let response = plot.x_grid_spacer(round_marks).y_grid_spacer(round_marks).show(ui, |plot| {
        plot.set_plot_bounds(bounds);
        draw_surface(plot, &subjects[0].inspection, bounds);
        subjects.iter().rev().for_each(|subject| draw_lookup(plot, subject, bounds));
    });
    let corner = response.transform.frame().right_top() + vec2(-6.0, 4.0);
    ui.painter().text(corner, Align2::RIGHT_TOP, "↓ light", FontId::proportional(13.0), theme::TEXT);
    key(ui, subjects[0].index);
}

/// Wide enough for every cut, and tall enough for the slope and the bias. The height goes in
/// steps, so that the axes stand still while a slider is dragged.
fn bounds(subjects: &[Subject], shows_occluder: bool) -> PlotBounds {
    let inspections = || subjects.iter().map(|subject| &subject.inspection);
    let half_width = inspections().map(|inspection| inspection.plane[1].x).fold(1e-9, f32::max);
    let rise = inspections()
        .flat_map(|inspection| inspection.plane)
        .map(|end| end.y.abs())
        .fold(0.2 * half_width, f32::max)
        .min(20.0 * half_width)
        * 1.2;
    let compared = inspections().flat_map(|inspection| &inspection.taps).map(|tap| tap.compared.y);
    let stored = inspections()
        .filter(|_| shows_occluder)
        .flat_map(|inspection| inspection.staircase.iter().flatten())
        .map(|point| point.y);
    let top = rise * (1.15 * compared.chain(stored).fold(0.0, f32::max) / rise).max(1.0).log2().ceil().exp2();
    PlotBounds::from_min_max([-half_width, -rise.max(0.15 * top)].map(f64::from), [half_width, top].map(f64::from))
}

fn round_marks(axis: GridInput) -> Vec<GridMark> {
    let step = plot::round_up((axis.bounds.1 - axis.bounds.0) / 5.5);
    plot::marks(axis, (-8..=8).map(|index| f64::from(index) * step))
}

/// A point kept just inside the plot, so that a far occluder shows as a ceiling.
fn inside(point: Vec2, bounds: PlotBounds) -> [f64; 2] {
    let slack = 0.02 * bounds.height();
    [point.x.into(), f64::from(point.y).min(bounds.max()[1] - slack).max(bounds.min()[1] - 10.0 * slack)]
}

fn line<'a>(points: &[Vec2], bounds: PlotBounds) -> Line<'a> {
    Line::new("", points.iter().map(|&point| inside(point, bounds)).collect::<Vec<_>>()).allow_hover(false)
}

fn draw_surface(plot: &mut PlotUi<'_>, inspection: &Inspection, bounds: PlotBounds) {
    let ends = inspection.plane.map(|end| end.as_dvec2().to_array());
    plot.line(Line::new("", ends.to_vec()).color(theme::FAINT).style(LineStyle::dashed_dense()).allow_hover(false));
    for run in &inspection.true_surface {
        plot.line(line(run, bounds).color(Color32::WHITE).width(2.0).fill(bounds.min()[1] as f32).fill_alpha(0.07));
    }
}

fn draw_lookup(plot: &mut PlotUi<'_>, Subject { index, inspection, .. }: &Subject, bounds: PlotBounds) {
    let color = theme::variant_color(*index);
    for run in &inspection.staircase {
        plot.line(line(run, bounds).color(color).width(2.0));
    }
    plot.line(line(&[Vec2::ZERO, inspection.biased], bounds).color(Color32::WHITE).style(LineStyle::dotted_dense()));
    let marker = |point: Vec2| Points::new("", vec![inside(point, bounds)]).allow_hover(false);
    plot.points(marker(Vec2::ZERO).color(Color32::WHITE).radius(4.0));
    let radius = if inspection.taps.len() > 20 { 3.0 } else { 5.0 };
    for tap in &inspection.taps {
        let (outcome, shape) =
            if tap.is_lit { (theme::GOOD, MarkerShape::Up) } else { (theme::BAD, MarkerShape::Down) };
        if let Some(stored) = tap.stored {
            plot.line(line(&[tap.compared, tap.compared.with_y(stored)], bounds).color(outcome.gamma_multiply(0.5)));
        }
        plot.points(marker(tap.compared).color(outcome).shape(shape).radius(radius));
    }
}

fn key(ui: &mut Ui, index: usize) {
    let entries = [
        (
            Color32::WHITE,
            "━ true surface",
            "The first surface that the light meets, ray traced. The dashes continue this pixel's own triangle.",
        ),
        (
            theme::variant_color(index),
            "━ stored depths",
            "What the map holds: one depth for each texel, so a slope becomes a staircase.",
        ),
        (Color32::WHITE, "● pixel", "The surface point, before any bias."),
        (theme::GOOD, "▲ lit tap", "A comparison in which the biased point is at or above the stored depth."),
        (theme::BAD, "▼ blocked tap", "A comparison in which the biased point is below the stored depth."),
    ];
    plot::key(ui, entries.map(|(color, text, help)| (color, text.to_owned(), help)));
}
