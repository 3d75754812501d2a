//! The error against one key. Clicking the plot applies that value.

use egui::{Color32, ComboBox, Ui};
use egui_plot::{GridInput, Line, Points, VLine};

use super::{Desk, Running, out_of_date};
use crate::export::COLUMNS;
use crate::measure::{ErrorClass, ErrorShares, Sweep, SweepPlan, SweepPoint};
use crate::render::Legend;
use crate::study::Study;
use crate::technique::Range;
use crate::viewer::controls::number_field;
use crate::viewer::theme::{self, short};
use crate::viewer::widgets::{Explain as _, plot};

#[derive(Default)]
pub struct Sweeper {
    key: String,
    /// The ends, if the user has narrowed them.
    ends: Option<[f64; 2]>,
    pub running: Running<(Study, Sweep)>,
    /// With the study that was swept.
    result: Option<(Study, Sweep)>,
}

impl Sweeper {
    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        self.result = self.running.finished(desk.notices).or(self.result.take());
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let study = &desk.workspace.study;
        let keys = sweepable_keys(desk);
        let before = self.key.clone();
        if !keys.contains(&self.key) {
            self.key = keys.first().cloned().unwrap_or_default();
        }
        let Some(range) = study.find(&self.key).and_then(|(section, index)| section.parameters()[index].bounds())
        else {
            return;
        };
        ui.horizontal(|ui| {
            let list = |ui: &mut Ui| {
                for key in &keys {
                    ui.selectable_value(&mut self.key, key.clone(), key).explain("Sweep this key.");
                }
            };
            ComboBox::from_id_salt("key")
                .width(140.0)
                .truncate()
                .selected_text(&before)
                .show_ui(ui, list)
                .response
                .explain("The key to sweep.");
            let mut ends = self.ends.unwrap_or([range.min, range.max]);
            end_field(ui, &mut ends[0], range);
            ui.label("to");
            end_field(ui, &mut ends[1], range);
            self.ends = Some(ends).filter(|ends| self.key == before && *ends != [range.min, range.max]);
        });
        if self.running.button(ui, "Run the sweep", "Score the active variant across this range.") {
            let scene = desk.workspace.scene().clone();
            match SweepPlan::new(study, &self.key, self.ends, SweepPlan::STEPS) {
                Ok(plan) => self
                    .running
                    .start(desk, move |task| plan.run(task, &scene).map(|sweep| (task.study.clone(), sweep))),
                Err(error) => desk.notices.fail(error),
            }
        }
        let Some((swept, sweep)) = self.result.as_ref().filter(|(_, sweep)| !sweep.points.is_empty()) else { return };
        let study = &mut desk.workspace.study;
        let mut unswept = study.clone();
        swept.get(&sweep.key).into_iter().for_each(|value| unswept.assign(&sweep.key, value));
        if unswept.active() != swept.active() || !unswept.has_staging_of(swept) {
            out_of_date(ui);
        }
        if let Some(point) = show_plot(ui, sweep, study.get(&sweep.key).and_then(|value| value.number())) {
            study.assign(&sweep.key, point.value.clone());
        }
        let best = sweep.best().map(|best| format!("The least error is at {}. ", best.value)).unwrap_or_default();
        ui.weak(format!("{best}Click the plot to apply a value."));
    }
}

fn end_field(ui: &mut Ui, end: &mut f64, range: Range) {
    let (speed, text) = (0.01 * end.abs().max(range.at(0.02).abs()), short(*end));
    ui.add(number_field(end, text).range(range.min..=range.max).speed(speed)).explain("One end of the sweep.");
}

/// The keys with a range that do something to the shadows now.
fn sweepable_keys(desk: &Desk<'_>) -> Vec<String> {
    let study = &desk.workspace.study;
    let is_in_effect = |key: &String| {
        study.find(key).is_some_and(|(section, index)| {
            study.active().idle_reason(section, index, desk.shot.light.emitter.kind).is_none()
        })
    };
    let is_choice = |key: &String| {
        key.ends_with(".index") || key == "scene.clip" || key.starts_with("picture.") || key.starts_with("display.")
    };

    SweepPlan::keys(study).into_iter().filter(|key| is_in_effect(key) && !is_choice(key)).collect()
}

/// Points are evenly spaced, as on the key's slider. The error's axis is a square root, which keeps
/// the valley's floor readable beside its walls. Returns the point that was clicked.
fn show_plot<'a>(ui: &mut Ui, sweep: &'a Sweep, current: Option<f64>) -> Option<&'a SweepPoint> {
    let values: Vec<f64> = sweep.points.iter().filter_map(|point| point.value.number()).collect();
    let series = |part: &dyn Fn(&ErrorShares) -> f64| -> Vec<[f64; 2]> {
        sweep
            .points
            .iter()
            .zip(0..)
            .filter_map(|(point, x)| Some([f64::from(x), part(&point.reading.score.error?).sqrt()]))
            .collect()
    };
    let at = |x: f64| sweep.points.get(x.round().max(0.0) as usize);
    let classes = || {
        ErrorClass::ALL
            .into_iter()
            .zip(Legend::error().swatches)
            .map(|(class, swatch)| (class, theme::srgb(swatch.color)))
    };
    let along = |axis| plot::marks(axis, (0..values.len()).step_by(values.len().div_ceil(5).max(1)).map(|x| x as f64));
    let up = |axis: GridInput| {
        let rounds = [0.01, 0.08, 0.4].map(|share| plot::round_up(share * axis.bounds.1.powi(2)).sqrt());
        plot::marks(axis, [0.0].into_iter().chain(rounds))
    };
    let plot = plot::fixed("sweep", 200.0).include_y(0.0).x_axis_label(&sweep.key).y_axis_label("error %");
    let plot =
        plot.x_axis_formatter(|mark, _| values.get(mark.value as usize).map(|&value| short(value)).unwrap_or_default());
    let plot = plot.y_axis_formatter(|mark, _| short(mark.value * mark.value));
    let response = plot.x_grid_spacer(along).y_grid_spacer(up).show(ui, |plot| {
        plot.line(Line::new("error", series(&ErrorShares::total)).color(theme::GOOD).width(2.5));
        plot.points(Points::new("error", series(&ErrorShares::total)).color(theme::GOOD).radius(2.5));
        for (class, color) in classes() {
            plot.line(Line::new(class.name(), series(&|shares| shares.of(class))).color(color));
        }
        if let Some(current) = current {
            let between = values.windows(2).zip(0..).find(|(pair, _)| (pair[0]..=pair[1]).contains(&current));
            if let Some((pair, x)) = between {
                plot.vline(
                    VLine::new("", f64::from(x) + (current - pair[0]) / (pair[1] - pair[0])).color(Color32::GRAY),
                );
            }
        }
        plot.pointer_coordinate()
    });
    let lines = [("error", theme::GOOD)].into_iter().chain(classes().map(|(class, color)| (class.name(), color)));
    let help = |name| COLUMNS.iter().find(|column| column.key == name).map_or("", |column| column.help);
    plot::key(ui, lines.map(|(name, color)| (color, format!("━ {name}"), help(name))));

    let point = at(response.inner.filter(|_| response.response.hovered())?.x)?;
    let help = format!("{}\nerror {:.3}%", point.reading.name, point.reading.score.error?.total());
    response.response.on_hover_text_at_pointer(help).clicked().then_some(point)
}
