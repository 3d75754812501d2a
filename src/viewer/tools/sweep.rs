//! The error against one key. Clicking the plot applies that value.

use egui::{Color32, ComboBox, Ui};
use egui_plot::{GridMark, Line, Plot, Points, VLine};

use super::{Desk, Running, out_of_date};
use crate::measure::{ErrorClass, ErrorShares, Sweep, SweepPlan, SweepPoint};
use crate::render::Legend;
use crate::study::Study;
use crate::viewer::controls::number_field;
use crate::viewer::theme::{self, short};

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
        let is_in_effect = |key: &String| {
            study.find(key).is_some_and(|(section, index)| {
                study.active().idle_reason(section, index, desk.shot.light.emitter.kind).is_none()
            })
        };
        let is_choice = |key: &String| {
            key.ends_with(".index") || key == "scene.clip" || key.starts_with("picture.") || key.starts_with("display.")
        };
        let keys: Vec<_> =
            SweepPlan::keys(study).into_iter().filter(|key| is_in_effect(key) && !is_choice(key)).collect();
        let before = self.key.clone();
        if !keys.contains(&self.key) {
            self.key = keys.first().cloned().unwrap_or_default();
        }
        let Some(range) = study.find(&self.key).and_then(|(section, index)| section.parameters()[index].bounds())
        else {
            return;
        };
        ui.horizontal(|ui| {
            let list =
                |ui: &mut Ui| keys.iter().for_each(|key| drop(ui.selectable_value(&mut self.key, key.clone(), key)));
            ComboBox::from_id_salt("key")
                .width(200.0)
                .selected_text(&before)
                .show_ui(ui, list)
                .response
                .on_hover_text("The key to sweep.");
            let mut ends = self.ends.unwrap_or([range.min, range.max]);
            for (word, end) in ["from", "to"].into_iter().zip(&mut ends) {
                ui.label(word);
                let speed = 0.01 * end.abs().max(range.at(0.02).abs());
                let text = short(*end);
                ui.add(number_field(end, text).range(range.min..=range.max).speed(speed))
                    .on_hover_text("One end of the sweep.");
            }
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
        if let Some(point) = plot(ui, sweep, study.get(&sweep.key).and_then(|value| value.number())) {
            study.assign(&sweep.key, point.value.clone());
        }
        let best = sweep.best().map(|best| format!("The least error is at {}. ", best.value)).unwrap_or_default();
        ui.weak(format!("{best}Click the plot to apply a value."));
    }
}

/// Points are evenly spaced, as on the key's slider. The error's axis is a square root, which keeps
/// the valley's floor readable beside its walls. Returns the point that was clicked.
fn plot<'a>(ui: &mut Ui, sweep: &'a Sweep, current: Option<f64>) -> Option<&'a SweepPoint> {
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
    let plot = Plot::new("sweep")
        .height(240.0)
        .legend(egui_plot::Legend::default().position(egui_plot::Corner::RightTop).follow_insertion_order(true));
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .include_y(0.0)
        .x_axis_label(&sweep.key)
        .y_axis_label("error %");
    let plot = plot.x_axis_formatter(|mark, _| {
        values
            .get(mark.value as usize)
            .filter(|_| mark.value.fract() == 0.0 && mark.value >= 0.0)
            .map(|&value| short(value))
            .unwrap_or_default()
    });
    let plot = plot.y_axis_formatter(|mark, _| short(mark.value * mark.value)).label_formatter(|hover| {
        let (egui_plot::HoverPosition::NearDataPoint { position, .. }
        | egui_plot::HoverPosition::Elsewhere { position }) = hover;
        at(position.x)
            .and_then(|point| Some(format!("{}\nerror {:.3}%", point.reading.name, point.reading.score.error?.total())))
    });
    let every_fourth = |_| (0..values.len()).step_by(4).map(|x| GridMark { value: x as f64, step_size: 4.0 }).collect();
    let response = plot.x_grid_spacer(every_fourth).show(ui, |plot| {
        plot.line(Line::new("error", series(&ErrorShares::total)).color(theme::GOOD).width(2.5));
        plot.points(Points::new("error", series(&ErrorShares::total)).color(theme::GOOD).radius(2.5));
        for (class, swatch) in ErrorClass::ALL.into_iter().zip(Legend::error().swatches) {
            plot.line(Line::new(class.name(), series(&|shares| shares.of(class))).color(theme::srgb(swatch.color)));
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
    at(response.inner.filter(|_| response.response.clicked())?.x)
}
