//! The pixel inspector: a cross-section through one lookup, as the real shader ran it.

mod section;

use egui::{Align2, Context, Grid, RichText, Ui, Window, vec2};
use glam::UVec2;

use super::theme::{self, length, short};
use super::widgets::{Explain as _, code};
use crate::measure::Inspection;
use crate::render::{Frame, ReferencePixel, RenderError, Renderer};
use crate::study::Pane;
use crate::truth::Tracer;

const WIDTH: f32 = 380.0;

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
                ui.set_width(WIDTH);
                if subjects.is_empty() {
                    ui.label("This pixel shows the background. Click a surface.");
                } else {
                    self.contents(ui, &subjects, other);
                }
            },
        );

        if self.shows_glsl {
            let shadow = renderer.shadow(shot, study.active(), focus.pane_size)?;
            show_shader(context, &renderer.lookup_glsl(shot, &shadow)?, &mut self.shows_glsl);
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
        section::show(ui, subjects, self.shows_occluder);
        numbers(ui, subjects);
        ui.horizontal(|ui| {
            if let Some(other) = other {
                ui.checkbox(&mut self.overlays_other, format!("Overlay {}", Pane::letter(other)))
                    .explain("Draw the other variant's lookup too.");
            }
            ui.checkbox(&mut self.shows_occluder, "Zoom out")
                .explain("Fit occluders into the plot, however far they are. Otherwise they lie along its top.");
            ui.toggle_value(&mut self.shows_glsl, "Show GLSL").explain("The code that gave these values.");
        });
    }
}

fn numbers(ui: &mut Ui, subjects: &[Subject]) {
    Grid::new("numbers").spacing([14.0, 2.0]).min_row_height(15.0).show(ui, |ui| {
        let mut row = |name: &str, help: &str, text: &dyn Fn(&Subject) -> String| {
            ui.weak(name).explain(help);
            for subject in subjects {
                ui.colored_label(
                    if subjects.len() > 1 { theme::variant_color(subject.index) } else { theme::TEXT },
                    RichText::new(text(subject)).size(12.0),
                );
            }
            ui.end_row();
        };
        row(
            "Visibility",
            "The share of the light that arrives: 0 in full shadow, and 1 when lit.",
            &|Subject { inspection, truth, .. }| {
                format!(
                    "{:.2}, truth {}",
                    inspection.visibility,
                    truth.map_or("…".to_owned(), |truth| format!("{:.2}", truth.visibility))
                )
            },
        );
        row(
            "Bias",
            "How far the biases have lifted the point off its surface, toward the light.",
            &|Subject { inspection, .. }| {
                let texels = inspection.bias_distance / inspection.texel_extent.max_element();
                format!("{} = {texels:.2} texels", length(inspection.bias_distance))
            },
        );
        row(
            "Bias as depth",
            "The same in the map's own depths, which run from 0 at its near plane to 1 at its far.",
            &|Subject { inspection, .. }| short(inspection.bias_depth.into()),
        );
        row(
            "Slope",
            "At 0° the surface faces the light. Toward 90° its steps in the map grow without limit.",
            &|Subject { inspection, .. }| format!("{:.1}° to the light", inspection.slope_degrees),
        );
        row(
            "Texel",
            "What one pixel of the shadow map covers here, on a surface that faces the light.",
            &|Subject { inspection, .. }| {
                format!("{} × {}", length(inspection.texel_extent.x), length(inspection.texel_extent.y))
            },
        );
    });
}

fn show_shader(context: &Context, glsl: &str, is_open: &mut bool) {
    let window = Window::new("The shader that ran").open(is_open).collapsible(false).default_size([760.0, 460.0]);
    window.pivot(Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        ui.horizontal(|ui| code::copy_button(ui, "Copy", glsl));
        code::show(ui, "shader", glsl);
    });
}
