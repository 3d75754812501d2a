//! Every filter tuned, and plotted by error against cost. Clicking a point loads it as a variant.

use egui::{Color32, DragValue, Grid, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot, Points};

use super::{Desk, Running, out_of_date, paragraphs};
use crate::measure::{Candidate, RecommendOptions, Recommendation, recommend};
use crate::scene::LightKind;
use crate::study::Layout;
use crate::viewer::panel::MAX_VARIANTS;
use crate::viewer::theme::{self, short};

#[derive(Default)]
pub struct Adviser {
    options: RecommendOptions,
    pub running: Running<Recommendation>,
    result: Option<Recommendation>,
}

impl Adviser {
    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        self.result = self.running.finished(desk.notices).or(self.result.take());
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.add_enabled_ui(self.running.0.is_none(), |ui| self.show_options(ui, desk));
        if self.running.button(ui, "Recommend", "Tune each filter on several map sizes. This takes a while.") {
            let (library, options) = (desk.workspace.study.library(&desk.workspace.library), self.options.clone());
            self.running.start(desk, move |task| recommend(task, &library, &options));
        }
        let Some(result) = &self.result else { return };
        let mut as_soft = desk.workspace.study.clone();
        (as_soft.light.angle, as_soft.light.radius) = (result.study.light.angle, result.study.light.radius);
        if !as_soft.has_staging_of(&result.study) {
            out_of_date(ui);
        }
        let mut chosen = plot(ui, result);
        for candidate in result.candidates.iter().filter(|candidate| candidate.is_on_front) {
            let text = format!("{}: {:.3}% at {}", candidate.reading.name, candidate.error, short(candidate.cost));
            chosen = ui.link(text).on_hover_text("Load it as a variant.").clicked().then_some(candidate).or(chosen);
        }
        paragraphs(ui, &result.findings);

        let (Some(candidate), study) = (chosen, &mut desk.workspace.study) else { return };
        study.light = as_soft.light;
        if study.variants().len() < MAX_VARIANTS {
            study.add_variant(candidate.variant.clone());
            study.display.layout =
                if study.display.layout == Layout::Single { Layout::Wipe } else { study.display.layout };
        } else {
            *study.active_mut() = candidate.variant.clone();
            desk.notices.inform("It replaced the active variant, as there are already four");
        }
    }

    fn show_options(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let options = &mut self.options;
        let (unit, typical) =
            if desk.shot.light.emitter.kind == LightKind::Sun { ("°", 0.27) } else { (" units", 0.1) };
        Grid::new("limits").show(ui, |ui| {
            optional(
                ui,
                "Softness",
                "The light's radius to aim for. Without it, the light's present radius is used.",
                &mut options.softness,
                typical,
                unit,
            );
            optional(
                ui,
                "Shimmer limit",
                "The most that shadows may change as the camera moves.",
                &mut options.max_shimmer,
                0.05,
                "%",
            );
            optional(ui, "Time budget", "The most that all shadow passes may take.", &mut options.max_ms, 2.0, " ms");
            optional(ui, "Memory budget", "The most that the maps may take.", &mut options.max_megabytes, 32.0, " MB");
            let mut has_resolution = options.resolution.is_some();
            ui.checkbox(&mut has_resolution, "Resolution")
                .on_hover_text("The picture size at which cost is counted. Without it, a pane's size is used.");
            let mut size = options.resolution.unwrap_or(glam::UVec2::new(1920, 1080)).to_array();
            ui.horizontal(|ui| {
                size.iter_mut()
                    .for_each(|side| drop(ui.add_enabled(has_resolution, DragValue::new(side).range(16..=4096))))
            });
            options.resolution = has_resolution.then_some(size.into());
        });
    }
}

/// A row with a number that can be switched off.
fn optional(ui: &mut Ui, name: &str, help: &str, value: &mut Option<f64>, typical: f64, unit: &str) {
    let (mut is_on, mut number) = (value.is_some(), value.unwrap_or(typical));
    ui.checkbox(&mut is_on, name).on_hover_text(help);
    ui.add_enabled(is_on, DragValue::new(&mut number).range(0.0..=1e4).speed(0.01 * typical).suffix(unit))
        .on_hover_text(help);
    *value = is_on.then_some(number);
    ui.end_row();
}

/// Marks at 1, 3, 10, 30 and so on, along an axis of logarithms.
fn ones_and_threes(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let values = (-3..7).flat_map(|decade| [1.0, 3.0].map(|digit: f64| f64::from(decade) + digit.log10()));
    values.filter(|value| (low..=high).contains(value)).map(|value| GridMark { value, step_size: high - low }).collect()
}

/// Both axes are logarithmic. Returns the candidate that was clicked.
fn plot<'a>(ui: &mut Ui, result: &'a Recommendation) -> Option<&'a Candidate> {
    let place = |candidate: &Candidate| [candidate.cost, candidate.error].map(|figure| figure.max(1e-3).log10());
    let axis = |mark: GridMark, _: &_| short(10_f64.powf(mark.value));
    let plot = Plot::new("front")
        .height(220.0)
        .x_axis_label(result.axis.label())
        .y_axis_label("error %")
        .x_axis_formatter(axis)
        .y_axis_formatter(axis);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false);
    let response = plot.x_grid_spacer(ones_and_threes).y_grid_spacer(ones_and_threes).show(ui, |plot| {
        let front: Vec<_> = result.candidates.iter().filter(|candidate| candidate.is_on_front).map(place).collect();
        // One line through two nearly equal points would get a long spike at its joint.
        for pair in front.windows(2) {
            plot.line(Line::new("", pair.to_vec()).color(theme::ACCENT));
        }
        // One whose cost is unknown has no place on a logarithmic axis.
        for candidate in result.candidates.iter().filter(|candidate| candidate.cost > 0.0) {
            let color = if candidate.is_on_front { theme::ACCENT } else { Color32::LIGHT_GRAY };
            plot.points(
                Points::new("", vec![place(candidate)]).color(color).radius(4.0).filled(candidate.objection.is_none()),
            );
        }
    });
    let pointer = response.response.hover_pos()?;
    let distance =
        |candidate: &Candidate| response.transform.position_from_point(&place(candidate).into()).distance(pointer);
    let nearest = result
        .candidates
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .filter(|nearest| distance(nearest) < 16.0)?;
    let help = format!(
        "{}\n{:.3}% at {}\n{}",
        nearest.reading.name,
        nearest.error,
        short(nearest.cost),
        nearest.objection.as_deref().unwrap_or("Click to load it.")
    );
    response.response.on_hover_text_at_pointer(help).clicked().then_some(nearest)
}
