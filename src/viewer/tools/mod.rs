//! The tools that run on the worker: tuning, sweeps, recommendations, export and the user's techniques.
//!
//! They open in a drawer of the side panel, so that they never cover or resize the picture that they measure.

mod desk;
mod export;
mod own;
mod recommend;
mod sweep;
mod tune;

use std::path::{Path, PathBuf};

use egui::{Button, Frame, Margin, ScrollArea, Ui, vec2};

pub use self::desk::Desk;
use self::desk::Running;
use super::theme;
use super::widgets::{self, Explain as _};
use crate::jobs::Wake;
use crate::study::Study;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Tune,
    Sweep,
    Recommend,
    Own,
}

/// A tool's place in the side panel.
struct Drawer {
    tool: Tool,
    button: &'static str,
    title: &'static str,
    help: &'static str,
    /// In points, until the user drags its edge.
    height: f32,
}

const DRAWERS: [Drawer; 4] = [
    Drawer {
        tool: Tool::Tune,
        button: "Tune",
        title: "Tune the bias",
        help: "Find the best values for this variant's bias, and apply them.",
        height: 310.0,
    },
    Drawer {
        tool: Tool::Sweep,
        button: "Sweep",
        title: "Sweep a key",
        help: "Plot the error against one key, to see the valley between acne and detachment.",
        height: 370.0,
    },
    Drawer {
        tool: Tool::Recommend,
        button: "Advise",
        title: "Find a filter for a budget",
        help: "Tune each filter, and plot error against cost.",
        height: 560.0,
    },
    Drawer {
        tool: Tool::Own,
        button: "Your own",
        title: "Your own techniques",
        help: "Write a bias or a filter as one GLSL file, and see it live.",
        height: 250.0,
    },
];

#[derive(Default)]
pub struct Tools {
    open: Option<Tool>,
    tune: tune::Tuner,
    sweep: sweep::Sweeper,
    recommend: recommend::Adviser,
    own: own::OwnTechniques,
    export: export::Exporter,
}

impl Tools {
    pub fn new(technique_folder: Option<&Path>, wake: &Wake) -> Self {
        let mut tools = Self::default();
        if let Some(folder) = technique_folder {
            tools.watch_techniques(folder, wake);
        }
        tools
    }

    /// Takes in finished work, then takes the bottom of `ui` for the buttons and any open drawer.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        self.tune.poll(desk);
        self.sweep.poll(desk);
        self.recommend.poll(desk);
        self.own.poll(desk);
        self.export.poll(desk);

        let bar = Frame::new().inner_margin(Margin::symmetric(0, 7));
        egui::Panel::bottom("tools").frame(bar).show(ui, |ui| ui.horizontal_wrapped(|ui| self.buttons(ui, desk)));
        if let Some(drawer) = DRAWERS.iter().find(|drawer| self.open == Some(drawer.tool)) {
            let most = (ui.available_height() - 36.0).max(0.0);
            let panel = egui::Panel::bottom(drawer.button).resizable(true).default_size(drawer.height);

            panel.size_range(most.min(90.0)..=most).frame(widgets::card()).show(ui, |ui| self.drawer(ui, desk, drawer));
        }
        self.export.show(ui.ctx(), desk);
    }

    fn buttons(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut button = |text: &str, help: &str, is_open: bool| {
            ui.add(Button::new(text).selected(is_open).min_size(vec2(56.0, 26.0))).explain(help).clicked()
        };
        for &Drawer { tool, button: text, help, .. } in &DRAWERS {
            if button(text, help, self.open == Some(tool)) {
                self.open = Some(tool).filter(|_| self.open != Some(tool) || tool == Tool::Tune);
                if tool == Tool::Tune {
                    self.tune.start(desk);
                }
            }
        }
        let help = "Take this variant home: values for an engine, GLSL, or a report.";
        self.export.is_open ^= button("Export", help, self.export.is_open);
    }

    fn drawer(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, drawer: &Drawer) {
        if widgets::closable_heading(ui, drawer.title, "Close this. Anything that is running goes on.", |_| ()) {
            self.open = None;
        }
        ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| match drawer.tool {
            Tool::Tune => self.tune.show(ui, desk, &mut self.export.is_open),
            Tool::Sweep => self.sweep.show(ui, desk),
            Tool::Recommend => self.recommend.show(ui, desk),
            Tool::Own => self.own.show(ui, desk),
        });
    }

    pub fn has_drawer_open(&self) -> bool {
        self.open.is_some()
    }

    /// Opens the adviser on the filters that `study` compares.
    pub fn advise_on(&mut self, study: &Study) {
        self.recommend.choose_filters_of(study);
        self.open = Some(Tool::Recommend);
    }

    pub fn close_export(&mut self) {
        self.export.is_open = false;
    }

    pub fn watch_techniques(&mut self, folder: &Path, wake: &Wake) {
        self.own.watch(folder, wake);
    }

    pub fn write_export(&self, desk: &mut Desk<'_>, folder: &Path) {
        self.export.write_files(desk, folder);
    }

    pub fn write_report(&mut self, desk: &Desk<'_>, path: PathBuf) {
        self.export.write_report(desk, path);
    }

    /// Stops and drops whatever was measured on the last study. The adviser's budgets hold for any scene.
    pub fn forget_results(&mut self) {
        (self.tune, self.sweep) = Default::default();
        self.recommend.forget_result();
    }

    pub fn is_busy(&self) -> bool {
        self.tune.running.is_busy()
            || self.sweep.running.is_busy()
            || self.recommend.running.is_busy()
            || self.export.is_busy()
            || self.own.is_busy()
    }
}

/// Says that what follows was measured on something else, and dims it.
fn out_of_date(ui: &mut Ui) {
    ui.colored_label(theme::ACCENT, "The study has changed since. Run this again.");
    ui.multiply_opacity(0.45);
}

/// Findings, one to a paragraph.
fn paragraphs(ui: &mut Ui, texts: &[String]) {
    for text in texts {
        ui.label(text);
    }
}
