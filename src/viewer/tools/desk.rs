//! What a tool works on, and how it runs work on the worker.

use std::path::PathBuf;

use egui::Ui;
use glam::UVec2;

use crate::jobs::{Job, Worker};
use crate::measure::Task;
use crate::study::{Shot, Variant};
use crate::viewer::notices::Notices;
use crate::viewer::path_dialog::Errand;
use crate::viewer::widgets;
use crate::viewer::workspace::Workspace;

pub struct Desk<'a> {
    pub workspace: &'a mut Workspace,
    pub shot: Shot,
    /// The size of a pane, at which everything is measured.
    pub size: UVec2,
    pub worker: &'a Worker,
    pub notices: &'a mut Notices,
    /// A path that a tool wants the user to give, and the one that it suggests.
    pub question: Option<(Errand, PathBuf)>,
}

impl Desk<'_> {
    /// Shows `variant` beside the others, or if there is no room, in place of the active one.
    pub(super) fn compare_with(&mut self, variant: Variant) {
        if self.workspace.can_add_variant() {
            self.workspace.add_variant(variant);
        } else {
            *self.workspace.study.active_mut() = variant;
            self.notices.inform("It replaced the active variant, as there is no room for another");
        }
    }
}

/// Work on the worker that may fail.
pub(super) struct Running<T>(Option<Job<Result<T, String>>>);

impl<T> Default for Running<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Running<T> {
    /// Runs `work` on a snapshot of the study, in place of anything that was running.
    pub fn start<E: ToString>(
        &mut self,
        desk: &Desk<'_>,
        work: impl FnOnce(&mut Task<'_>) -> Result<T, E> + Send + 'static,
    ) {
        let (mut study, shot) = (desk.workspace.study.clone(), desk.shot.clone());
        (study.picture.width, study.picture.height) = desk.size.max(UVec2::splat(16)).into();
        self.0 = Some(desk.worker.run(move |bench, reporter| {
            let (tracer, checkpoint) = (bench.tracers.of(&shot), &bench.checkpoint(reporter));
            let progress = &|share, step: &str| reporter.report(share, step);
            work(&mut Task { renderer: &mut bench.renderer, study: &study, shot: &shot, tracer, checkpoint, progress })
                .map_err(|error| error.to_string())
        }));
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// The result or the failure, once.
    pub fn outcome(&mut self) -> Option<Result<T, String>> {
        Job::outcome(&mut self.0)
    }

    /// The result, once. A failure becomes a notice.
    pub fn finished(&mut self, notices: &mut Notices) -> Option<T> {
        self.outcome()?.map_err(|error| notices.fail(error)).ok()
    }

    /// A progress bar while it runs, and otherwise a button. Returns whether that was clicked.
    pub fn button(&mut self, ui: &mut Ui, text: &str, help: &str) -> bool {
        let Some(job) = &self.0 else { return widgets::button(ui, text, help) };
        if widgets::progress(ui, &job.progress()) {
            self.0 = None;
        }
        false
    }
}
