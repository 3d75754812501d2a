//! The tools that run on the worker: tuning, sweeps, recommendations, export and the user's techniques.

mod export;
mod own;
mod recommend;
mod sweep;
mod tune;

use std::path::{Path, PathBuf};

use egui::{Align2, Context, ScrollArea, Ui, Window, vec2};

use super::App;
use super::notices::{self, Notices};
use super::path_dialog::Errand;
use super::workspace::Workspace;
use crate::jobs::{Job, Wake, Worker};
use crate::measure::Task;
use crate::study::Shot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Tune,
    Sweep,
    Recommend,
    Export,
    Own,
}

/// Each tool's button, the title of its window, and its tooltip.
const TOOLS: [(Tool, &str, &str, &str); 5] = [
    (Tool::Tune, "Tune", "Tune", "Find the best values for this variant's bias, and apply them."),
    (
        Tool::Sweep,
        "Sweep",
        "Sweep a key",
        "Plot the error against one key, to see the valley between acne and detachment.",
    ),
    (Tool::Recommend, "Advise", "Recommend a technique", "Tune every filter, and plot error against cost."),
    (Tool::Export, "Export", "Export", "Take this variant home: values for an engine, GLSL, or a report."),
    (Tool::Own, "Your own", "Your own techniques", "Write a bias or a filter as one GLSL file, and see it live."),
];

#[derive(Default)]
pub struct Tools {
    open: Option<Tool>,
    /// Whether the open tool's button has just been clicked.
    is_fresh: bool,
    tune: tune::Tuner,
    sweep: sweep::Sweeper,
    recommend: recommend::Adviser,
    export: export::Exporter,
    own: own::OwnTechniques,
}

/// What a tool works on.
pub struct Desk<'a> {
    workspace: &'a mut Workspace,
    shot: Shot,
    /// The size of a pane, at which everything is measured.
    size: glam::UVec2,
    worker: &'a Worker,
    notices: &'a mut Notices,
    /// A path that a tool wants the user to give.
    question: Option<(Errand, PathBuf)>,
}

/// Work on the worker that may fail.
struct Running<T>(Option<Job<Result<T, String>>>);

impl<T> Default for Running<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Running<T> {
    /// Runs `work` on a snapshot of the study, in place of anything that was running.
    fn start<E: ToString>(
        &mut self,
        desk: &Desk<'_>,
        work: impl FnOnce(&mut Task<'_>) -> Result<T, E> + Send + 'static,
    ) {
        let (mut study, shot) = (desk.workspace.study.clone(), desk.shot.clone());
        (study.picture.width, study.picture.height) = desk.size.max(glam::UVec2::splat(16)).into();
        self.0 = Some(desk.worker.run(move |bench, reporter| {
            let (tracer, checkpoint) = (bench.tracers.of(&shot), &bench.checkpoint(reporter));
            let progress = &|share, step: &str| reporter.report(share, step);
            work(&mut Task { renderer: &mut bench.renderer, study: &study, shot: &shot, tracer, checkpoint, progress })
                .map_err(|error| error.to_string())
        }));
    }

    /// The result, once. A failure becomes a notice.
    fn finished(&mut self, notices: &mut Notices) -> Option<T> {
        Job::finished(&mut self.0)?.map_err(|error| notices.fail(error)).ok()
    }

    /// A progress bar while it runs, and otherwise a button. Returns whether that was clicked.
    fn button(&mut self, ui: &mut Ui, text: &str, help: &str) -> bool {
        let Some(job) = &self.0 else { return ui.button(text).on_hover_text(help).clicked() };
        if notices::progress(ui, &job.progress()) {
            self.0 = None;
        }
        false
    }
}

impl Tools {
    pub fn new(technique_folder: Option<&Path>, wake: &Wake) -> Self {
        let mut tools = Self::default();
        if let Some(folder) = technique_folder {
            tools.own.watch(folder, wake);
        }
        tools
    }

    pub fn buttons(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tool, name, _, help) in TOOLS {
                if ui
                    .add(egui::Button::new(name).selected(self.open == Some(tool)).min_size(vec2(0.0, 26.0)))
                    .on_hover_text(help)
                    .clicked()
                {
                    self.open = Some(tool).filter(|_| self.open != Some(tool) || tool == Tool::Tune);
                    self.is_fresh = true;
                }
            }
        });
    }

    /// Stops and drops whatever was measured on the last study.
    pub fn forget_results(&mut self) {
        (self.tune, self.sweep, self.recommend) = Default::default();
    }

    pub fn is_busy(&self) -> bool {
        self.tune.running.0.is_some()
            || self.sweep.running.0.is_some()
            || self.recommend.running.0.is_some()
            || self.export.is_busy()
            || self.own.is_busy()
    }
}

impl App {
    pub(super) fn show_tools(&mut self, context: &Context) {
        let canvas = self.canvas.geometry.points();
        let (tools, mut desk) = self.desk();
        tools.tune.poll(&mut desk);
        tools.sweep.poll(&mut desk);
        tools.recommend.poll(&mut desk);
        tools.export.poll(&mut desk);
        tools.own.poll(&mut desk);

        let is_fresh = std::mem::take(&mut tools.is_fresh);
        if let Some((tool, _, title, _)) = TOOLS.into_iter().find(|(tool, ..)| Some(*tool) == tools.open) {
            let mut is_open = true;
            let window = Window::new(title).open(&mut is_open).resizable(false).pivot(Align2::RIGHT_TOP);
            window.default_pos(canvas.right_top() + vec2(-10.0, 40.0)).show(context, |ui| {
                ui.set_width(430.0);
                let room = context.content_rect().height() - 130.0;
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| match tool {
                    Tool::Tune => tools.tune.show(ui, &mut desk, is_fresh),
                    Tool::Sweep => tools.sweep.show(ui, &mut desk),
                    Tool::Recommend => tools.recommend.show(ui, &mut desk),
                    Tool::Export => tools.export.show(ui, &mut desk),
                    Tool::Own => tools.own.show(ui, &mut desk),
                });
            });
            tools.open = tools.open.filter(|_| is_open);
        }
        if let Some((errand, start)) = desk.question {
            self.ask_for(errand, &start);
        }
    }

    /// Hands a path that the user has given to the tool that asked for it.
    pub(super) fn run_tool_errand(&mut self, errand: &Errand, path: PathBuf) {
        if matches!(errand, Errand::TechniqueFolder) {
            self.memory.settings.technique_folder = std::path::absolute(&path).ok();
        }
        let wake = self.wake.clone();
        let (tools, mut desk) = self.desk();
        match errand {
            Errand::TechniqueFolder => tools.own.watch(&path, &wake),
            Errand::Report => tools.export.write_report(&desk, path),
            _ => tools.export.write_files(&mut desk, &path),
        }
    }

    fn desk(&mut self) -> (&mut Tools, Desk<'_>) {
        let (shot, size) = (self.workspace.shot(), self.canvas.arrangement(&self.workspace.study).pane_size);
        (
            &mut self.tools,
            Desk {
                workspace: &mut self.workspace,
                shot,
                size,
                worker: &self.worker,
                notices: &mut self.notices,
                question: None,
            },
        )
    }
}

/// Says that what follows was measured on something else, and dims it.
fn out_of_date(ui: &mut Ui) {
    ui.colored_label(super::theme::ACCENT, "The study has changed since this was measured. Run it again.");
    ui.multiply_opacity(0.45);
}

/// Findings, one to a paragraph.
fn paragraphs(ui: &mut Ui, texts: &[String]) {
    for text in texts {
        ui.label(text);
    }
}
