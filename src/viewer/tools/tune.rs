//! One click tunes the active variant. The result is applied, and is one Undo away.

use egui::{DragValue, Grid, RichText, Ui};

use super::{Desk, Running, out_of_date, paragraphs};
use crate::measure::{ErrorClass, Faults, TuneOptions, Tuned, Viewpoint, tune};
use crate::study::Variant;
use crate::technique::Section as _;
use crate::viewer::theme;
use crate::viewer::widgets::{Explain as _, button, main_button};

#[derive(Default)]
pub struct Tuner {
    options: TuneOptions,
    /// Gives the variant that it started from, and the result.
    pub running: Running<(Variant, Tuned)>,
    /// With the old values, named so that they can be told from the new.
    result: Option<(Variant, Tuned)>,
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
        let mut before = start;
        before.name = format!("{}, before tuning", before.title());
        self.result = Some((before, tuned));
    }

    /// Tunes the active variant, unless a search is already running.
    pub fn start(&mut self, desk: &Desk<'_>) {
        if !self.running.is_busy() {
            let options = self.options.clone();
            self.result = None;
            self.running
                .start(desk, move |task| tune(task, &options).map(|tuned| (task.study.active().clone(), tuned)));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, shows_export: &mut bool) {
        let tuned_index = self.result.as_ref().and_then(|(_, tuned)| {
            desk.workspace.study.variants().iter().position(|variant| *variant == tuned.variant)
        });
        ui.horizontal(|ui| {
            if let Some(((before, _), index)) = self.result.as_ref().zip(tuned_index) {
                if main_button(ui, "Export these", "Get these values as code to paste.") {
                    desk.workspace.study.activate(index);
                    *shows_export = true;
                }
                let can_compare = desk.workspace.can_add_variant() && !desk.workspace.study.variants().contains(before);
                if can_compare && button(ui, "Show before", "Add the old values as a variant to compare.") {
                    desk.workspace.add_variant(before.clone());
                    desk.workspace.study.activate_in_place(index);
                }
            }
            if self.running.button(
                ui,
                "Tune again",
                "Search the active variant's bias amounts, with the options below.",
            ) {
                self.start(desk);
            }
        });
        if let Some((_, tuned)) = &self.result {
            ui.scope(|ui| {
                if tuned_index.is_none() {
                    out_of_date(ui);
                }
                show_changes(ui, tuned);
                paragraphs(ui, &tuned.findings);
                show_faults(ui, tuned);
            });
        }
        let options = ui.collapsing("Options", |ui| self.show_options(ui, desk)).header_response;
        options.explain("What may change, and which views the result must hold for.");
    }

    fn show_options(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let (options, study) = (&mut self.options, &desk.workspace.study);
        ui.horizontal_wrapped(|ui| {
            ui.label("Lock");
            for key in TuneOptions::lockable_keys(study.active(), desk.shot.light.emitter.kind) {
                let mut is_locked = options.locked.contains(&key);
                if ui.checkbox(&mut is_locked, &key).explain("Keep this at its present value.").changed()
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
                .explain("How far the amounts are raised above the best clean ones.");
            options.margin = percent / 100.0;
        });
        ui.checkbox(&mut options.nearby, "Nearby views and lights")
            .explain("The result must also hold for two views close to this one.");
        ui.horizontal(|ui| {
            if button(
                ui,
                "Add this view",
                "The result must also hold for the present camera and light, wherever you go next.",
            ) {
                options.views.push(Viewpoint::of(study));
            }
            if !options.views.is_empty()
                && ui.button(format!("Forget {} added", options.views.len())).explain("Drop the added views.").clicked()
            {
                options.views.clear();
            }
        });
    }
}

fn show_changes(ui: &mut Ui, tuned: &Tuned) {
    let filter = tuned.variant.filter();
    // An engine's user knows its settings by the engine's names, which are their labels.
    let engine_name = |key: &str| {
        let index = (0..filter.parameters().len()).find(|&index| filter.key(index) == key)?;
        filter.technique().is_biased().then(|| &filter.parameters()[index].label)
    };
    Grid::new("changes").spacing([8.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        for change in &tuned.changes {
            ui.label(engine_name(&change.key).unwrap_or(&change.key));
            ui.label(RichText::new(&change.after).monospace().color(theme::ACCENT));
            ui.weak(format!("was {}", change.before));
            ui.end_row();
        }
    });
}

fn show_faults(ui: &mut Ui, tuned: &Tuned) {
    Grid::new("faults").striped(true).spacing([7.0, 0.0]).min_col_width(0.0).min_row_height(17.0).show(ui, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        for heading in ["Percent", "error"].into_iter().chain(ErrorClass::ALL.map(ErrorClass::name)) {
            ui.weak(heading);
        }
        ui.end_row();
        let mut row = |name: String, Faults { error, .. }| {
            ui.label(name);
            for figure in [error.total()].into_iter().chain(ErrorClass::ALL.map(|class| error.of(class))) {
                ui.label(format!("{figure:.3}"));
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
}
