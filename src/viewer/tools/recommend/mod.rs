//! Every filter tuned, and plotted by error against cost. Clicking a candidate loads it as a variant.

mod front;
mod options;

use egui::Ui;

use super::{Desk, Running, out_of_date, paragraphs};
use crate::measure::{RecommendOptions, Recommendation, recommend};
use crate::study::Study;
use crate::technique::Section as _;
use crate::viewer::widgets::button;

#[derive(Default)]
pub struct Adviser {
    options: RecommendOptions,
    pub running: Running<Recommendation>,
    result: Option<Recommendation>,
    /// There is room for the result or the options, but not both.
    shows_result: bool,
}

impl Adviser {
    pub fn choose_filters_of(&mut self, study: &Study) {
        self.options.filters = study.variants().iter().map(|variant| variant.filter().name().to_owned()).collect();
        self.shows_result = false;
    }

    pub fn forget_result(&mut self) {
        *self = Self { options: std::mem::take(&mut self.options), ..Self::default() };
    }

    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        if let Some(result) = self.running.finished(desk.notices) {
            (self.result, self.shows_result) = (Some(result), true);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let library = desk.workspace.study.library(&desk.workspace.library);
        ui.horizontal(|ui| {
            if self.running.button(ui, "Recommend", "Tune each chosen filter on each map size. This takes a while.") {
                let (library, options) =
                    (library.clone(), RecommendOptions { times_all: true, ..self.options.clone() });
                self.running.start(desk, move |task| recommend(task, &library, &options));
            }
            if self.result.is_some() && !self.running.is_busy() {
                self.shows_result ^= if self.shows_result {
                    button(ui, "Change the limits", "Go back to the budgets and the choice of filters.")
                } else {
                    button(ui, "Last result", "Go back to the plot.")
                };
            }
        });
        match self.result.as_ref().filter(|_| self.shows_result) {
            Some(result) => show_result(ui, desk, result),
            None => {
                let contents = |ui: &mut Ui| options::show(ui, &mut self.options, desk, &library);
                ui.add_enabled_ui(!self.running.is_busy(), contents);
            }
        }
    }
}

fn show_result(ui: &mut Ui, desk: &mut Desk<'_>, result: &Recommendation) {
    let mut as_soft = desk.workspace.study.clone();
    (as_soft.light.angle, as_soft.light.radius) = (result.study.light.angle, result.study.light.radius);
    if !as_soft.has_staging_of(&result.study) {
        out_of_date(ui);
    }
    let clicked = front::plot(ui, result).or(front::table(ui, result));
    paragraphs(ui, &result.findings);
    if let Some(candidate) = clicked {
        desk.workspace.study.light = as_soft.light;
        desk.compare_with(candidate.variant.clone());
    }
}
