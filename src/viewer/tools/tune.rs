//! One click tunes the active variant. The result is applied, and is one Undo away.

use egui::{DragValue, Grid, RichText, Ui};

use super::{Desk, Running, out_of_date, paragraphs};
use crate::measure::{ErrorClass, Faults, TuneOptions, Tuned, Viewpoint, tune};
use crate::study::Variant;
use crate::viewer::theme;

#[derive(Default)]
pub struct Tuner {
    options: TuneOptions,
    /// Gives the variant that it started from, and the result.
    pub running: Running<(Variant, Tuned)>,
    result: Option<Tuned>,
}

impl Tuner {
    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        let Some((start, tuned)) = self.running.finished(desk.notices) else { return };
        let study = &mut desk.workspace.study;
        // What the user has changed meanwhile is never written over.
        match [study.active_index()]
            .into_iter()
            .chain(0..study.variants().len())
            .find(|&index| study.variants()[index] == start)
        {
            Some(index) => study.variants_mut()[index] = tuned.variant.clone(),
            None => desk.notices.inform("The variant changed while it was being tuned, so the result was not applied"),
        }
        self.result = Some(tuned);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, is_fresh: bool) {
        let is_asked =
            self.running.button(ui, "Tune again", "Search the active variant's bias amounts, with the options below.");
        if is_asked || (is_fresh && self.running.0.is_none()) {
            let options = self.options.clone();
            self.result = None;
            self.running
                .start(desk, move |task| tune(task, &options).map(|tuned| (task.study.active().clone(), tuned)));
        }
        if let Some(tuned) = &self.result {
            ui.scope(|ui| {
                if !desk.workspace.study.variants().contains(&tuned.variant) {
                    out_of_date(ui);
                }
                show_result(ui, tuned);
            });
        }
        ui.collapsing("Options", |ui| self.show_options(ui, desk));
    }

    fn show_options(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let (options, study) = (&mut self.options, &desk.workspace.study);
        ui.horizontal_wrapped(|ui| {
            ui.label("Lock");
            for key in TuneOptions::lockable_keys(study.active(), desk.shot.light.emitter.kind) {
                let mut is_locked = options.locked.contains(&key);
                if ui.checkbox(&mut is_locked, &key).on_hover_text("Keep this at its present value.").changed()
                    && !options.locked.remove(&key)
                {
                    options.locked.insert(key);
                }
            }
        });
        ui.horizontal(|ui| {
            let mut percent = 100.0 * options.margin;
            ui.label("Safety margin");
            ui.add(DragValue::new(&mut percent).range(0.0..=200.0).suffix("%"))
                .on_hover_text("How far the amounts are raised above the best clean ones.");
            options.margin = percent / 100.0;
        });
        ui.checkbox(&mut options.nearby, "Nearby views and lights")
            .on_hover_text("The result must also hold for two views close to this one.");
        ui.horizontal(|ui| {
            if ui
                .button("Add this view")
                .on_hover_text("The result must also hold for the present camera and light, wherever you go next.")
                .clicked()
            {
                options.views.push(Viewpoint::of(study));
            }
            if !options.views.is_empty()
                && ui
                    .button(format!("Forget {} added", options.views.len()))
                    .on_hover_text("Drop the added views.")
                    .clicked()
            {
                options.views.clear();
            }
        });
    }
}

fn show_result(ui: &mut Ui, tuned: &Tuned) {
    for change in &tuned.changes {
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{}={}", change.key, change.after)).monospace().color(theme::ACCENT));
            ui.weak(format!("was {}", change.before));
        });
    }
    Grid::new("faults").striped(true).spacing([12.0, 2.0]).show(ui, |ui| {
        for heading in ["Percent", "error"].into_iter().chain(ErrorClass::ALL.map(ErrorClass::name)) {
            ui.weak(heading);
        }
        ui.end_row();
        let mut row = |name: String, Faults { error, .. }| {
            ui.label(name);
            for figure in [error.total()].into_iter().chain(ErrorClass::ALL.map(|class| error.of(class))) {
                ui.monospace(format!("{figure:.3}"));
            }
            ui.end_row();
        };
        for (name, view) in [("This view", Some(tuned.own_view)), ("Unseen view", tuned.unseen_view)]
            .into_iter()
            .filter_map(|(name, view)| Some((name, view?)))
        {
            row(format!("{name}, before"), view.before);
            row(format!("{name}, after"), view.after);
        }
    });
    paragraphs(ui, &tuned.findings);
}
