//! The pixel inspector: a cross-section through one lookup, as the real shader ran it.

use egui::{Align2, Color32, Context, Grid, RichText, ScrollArea, Ui, Window, vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, MarkerShape, Plot, PlotBounds, PlotUi, Points};
use glam::{UVec2, Vec2};

use super::theme::{self, length, short};
use crate::measure::Inspection;
use crate::render::{Frame, ReferencePixel, RenderError, Renderer};
use crate::study::Pane;
use crate::truth::Tracer;

const PLOT_SIZE: egui::Vec2 = vec2(400.0, 210.0);

#[derive(Default)]
pub struct Inspector {
    overlays_other: bool,
    /// Whether the plot reaches up to occluders, however far.
    shows_occluder: bool,
    shows_glsl: bool,
}

/// One variant's part of the inspector.
struct Subject {
    index: usize,
    inspection: Inspection,
    truth: Option<ReferencePixel>,
}

/// The pixel under inspection, and what it is part of.
pub struct Focus<'a> {
    pub frame: Frame<'a>,
    pub pane_size: UVec2,
    pub pixel: UVec2,
    pub tracer: Option<&'a Tracer>,
    /// The canvas, in points.
    pub canvas: egui::Rect,
}

impl Inspector {
    /// Shows the window, and returns whether it is still open.
    pub fn show(&mut self, context: &Context, renderer: &mut Renderer, focus: &Focus<'_>) -> Result<bool, RenderError> {
        let Frame { study, shot, references } = focus.frame;
        let active = study.active_index();
        let other = study.pair().into_iter().find_map(|pane| {
            if let Pane::Variant(index) = pane { Some(index).filter(|&index| index != active) } else { None }
        });
        let other = other.or_else(|| (0..study.variants().len()).find(|&index| index != active));
        let mut subjects = Vec::new();
        for index in [active].into_iter().chain(other.filter(|_| self.overlays_other)) {
            let shadow = renderer.shadow(shot, &study.variants()[index], focus.pane_size)?;
            let truth = references.by_variant.get(index).and_then(|reference| reference.as_ref()?.pixel(focus.pixel));
            let inspection = Inspection::new(renderer, shot, &shadow, focus.pane_size, focus.pixel, focus.tracer)?;
            subjects.extend(inspection.map(|inspection| Subject { index, inspection, truth }));
        }

        // It opens on the side away from the pixel.
        let corner = if focus.pixel.x > focus.pane_size.x / 2 { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
        let place = corner.pos_in_rect(&focus.canvas.shrink2(vec2(10.0, 40.0)));
        let mut is_open = true;
        let window = Window::new(format!("Pixel {}, {}", focus.pixel.x, focus.pixel.y))
            .id(egui::Id::unique(("inspector", corner)));
        window.open(&mut is_open).pivot(corner).default_pos(place).resizable(false).collapsible(false).show(
            context,
            |ui| {
                ui.set_width(PLOT_SIZE.x);
                if subjects.is_empty() {
                    ui.label("This pixel shows the background. Click a surface.");
                } else {
                    self.contents(ui, &subjects, other);
                }
            },
        );

        if self.shows_glsl {
            let shadow = renderer.shadow(shot, study.active(), focus.pane_size)?;
            show_code(context, "The shader that ran", &renderer.lookup_glsl(shot, &shadow)?, &mut self.shows_glsl);
        }
        Ok(is_open)
    }

    fn contents(&mut self, ui: &mut Ui, subjects: &[Subject], other: Option<usize>) {
        let Subject { inspection, truth, .. } = &subjects[0];
        match *truth {
            Some(truth) => ui.colored_label(
                if inspection.error_class(truth).is_some() { theme::BAD } else { theme::GOOD },
                inspection.cause(truth),
            ),
            None => ui.weak("Tracing the truth…"),
        };
        let bounds = self.bounds(subjects);
        let axis = |mark: GridMark, _: &_| length(mark.value as f32);
        let plot = Plot::new("section")
            .width(PLOT_SIZE.x)
            .height(PLOT_SIZE.y)
            .x_axis_formatter(axis)
            .y_axis_formatter(axis)
            .y_axis_min_width(48.0);
        let plot = plot
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .show_x(false)
            .show_y(false)
            .show_grid(false);
        let plot = plot.x_grid_spacer(round_marks).y_grid_spacer(round_marks);
        let response = plot.show(ui, |plot| {
            plot.set_plot_bounds(bounds);
            draw_surface(plot, inspection, bounds);
            subjects.iter().rev().for_each(|subject| draw_lookup(plot, subject, bounds));
        });
        let corner = response.transform.frame().right_top() + vec2(-6.0, 4.0);
        ui.painter().text(corner, Align2::RIGHT_TOP, "↓ light", egui::FontId::proportional(13.0), theme::TEXT);
        key(ui, subjects[0].index);
        numbers(ui, subjects);
        ui.horizontal(|ui| {
            if let Some(other) = other {
                ui.checkbox(&mut self.overlays_other, format!("Overlay {}", Pane::letter(other)))
                    .on_hover_text("Draw the other variant's lookup too.");
            }
            ui.checkbox(&mut self.shows_occluder, "Zoom out")
                .on_hover_text("Fit occluders into the plot, however far they are. Otherwise they lie along its top.");
            ui.toggle_value(&mut self.shows_glsl, "Show GLSL").on_hover_text("The code that gave these values.");
        });
    }

    /// Wide enough for every cut, and tall enough for the slope and the bias. The height goes in
    /// steps, so that the axes stand still while a slider is dragged.
    fn bounds(&self, subjects: &[Subject]) -> PlotBounds {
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
            .filter(|_| self.shows_occluder)
            .flat_map(|inspection| inspection.staircase.iter().flatten())
            .map(|point| point.y);
        let top = rise * (1.15 * compared.chain(stored).fold(0.0, f32::max) / rise).max(1.0).log2().ceil().exp2();
        PlotBounds::from_min_max([-half_width, -rise.max(0.15 * top)].map(f64::from), [half_width, top].map(f64::from))
    }
}

/// A few marks at 1, 2 or 5 times a power of ten.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let power = 10_f64.powf(((high - low) / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|step| (high - low) / step <= 5.5)
        .unwrap_or(10.0 * power);
    let values = (-8..=8).map(|index| f64::from(index) * step).filter(|value| (low..=high).contains(value));
    values.map(|value| GridMark { value, step_size: high - low }).collect()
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
    ui.horizontal_wrapped(|ui| {
        entries.map(|(color, text, help)| ui.label(RichText::new(text).small().color(color)).on_hover_text(help))
    });
}

fn numbers(ui: &mut Ui, subjects: &[Subject]) {
    Grid::new("numbers").spacing([14.0, 2.0]).min_row_height(15.0).show(ui, |ui| {
        let mut row = |name: &str, text: &dyn Fn(&Subject) -> String| {
            ui.weak(name);
            for subject in subjects {
                ui.colored_label(
                    if subjects.len() > 1 { theme::variant_color(subject.index) } else { theme::TEXT },
                    RichText::new(text(subject)).size(12.0),
                );
            }
            ui.end_row();
        };
        row("Visibility", &|Subject { inspection, truth, .. }| {
            format!(
                "{:.2}, truth {}",
                inspection.visibility,
                truth.map_or("…".to_owned(), |truth| format!("{:.2}", truth.visibility))
            )
        });
        row("Bias", &|Subject { inspection, .. }| {
            let texels = inspection.bias_distance / inspection.texel_extent.max_element();
            format!("{} = {texels:.2} texels", length(inspection.bias_distance))
        });
        row("In depth", &|Subject { inspection, .. }| short(inspection.bias_depth.into()));
        row("Slope", &|Subject { inspection, .. }| format!("{:.1}° to the light", inspection.slope_degrees));
        row("Texel", &|Subject { inspection, .. }| {
            format!("{} × {}", length(inspection.texel_extent.x), length(inspection.texel_extent.y))
        });
    });
}

/// A window of code that can be selected and copied.
pub fn show_code(context: &Context, title: &str, mut code: &str, is_open: &mut bool) {
    Window::new(title)
        .open(is_open)
        .default_size([680.0, 460.0])
        .default_pos(context.content_rect().center() - vec2(340.0, 260.0))
        .show(context, |ui| {
            if ui.button("Copy").on_hover_text("Copy all of it to the clipboard.").clicked() {
                ui.ctx().copy_text(code.to_owned());
            }
            ScrollArea::both()
                .show(ui, |ui| ui.add(egui::TextEdit::multiline(&mut code).code_editor().desired_width(f32::INFINITY)));
        });
}
