//! Screenshots from the window, to a file or to the clipboard.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, DragValue, Ui};
use glam::UVec2;

use super::notices::Notices;
use super::theme;
use super::widgets::{self, Explain as _};
use crate::export::Screenshot;
use crate::jobs::{Job, Worker};
use crate::study::{Shot, Study};

enum Captured {
    Saved(PathBuf),
    Copied(ColorImage),
}

#[derive(Default)]
pub struct Capture {
    /// Whether pictures have the study's size instead of the window's.
    has_own_size: bool,
    jobs: Vec<Option<Job<Result<Captured, String>>>>,
}

impl Capture {
    /// Takes a screenshot into `folder`, or with none, onto the clipboard.
    pub fn start(&mut self, worker: &Worker, study: &Study, shot: &Shot, canvas_size: UVec2, folder: Option<PathBuf>) {
        let (mut study, shot) = (study.clone(), shot.clone());
        if !self.has_own_size {
            (study.picture.width, study.picture.height) = canvas_size.max(UVec2::splat(16)).into();
        }
        self.jobs.push(Some(worker.run(move |bench, reporter| {
            reporter.report(0.0, "taking a screenshot");
            let checkpoint = bench.checkpoint(reporter);
            let tracer = || bench.tracers.of(&shot);
            let screenshot = Screenshot::take(&mut bench.renderer, &study, &shot, tracer, &checkpoint)
                .map_err(|error| error.to_string())?;
            let Screenshot { image, .. } = &screenshot;
            match folder {
                Some(folder) => screenshot.save_new(&folder).map(Captured::Saved).map_err(|error| error.to_string()),
                None => Ok(Captured::Copied(ColorImage::from_rgba_unmultiplied(
                    [image.width() as usize, image.height() as usize],
                    image,
                ))),
            }
        })));
    }

    /// Says where each finished screenshot went.
    pub fn poll(&mut self, context: &Context, notices: &mut Notices) {
        for result in self.jobs.iter_mut().filter_map(Job::outcome) {
            match result {
                Ok(Captured::Saved(path)) => notices.inform(format!("Saved {}", path.display())),
                Ok(Captured::Copied(image)) => {
                    context.copy_image(image);
                    notices.inform("Copied the picture to the clipboard");
                }
                Err(error) => notices.fail(error),
            }
        }
        self.jobs.retain(Option::is_some);
    }

    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Shows any screenshot that is under way.
    pub fn show_progress(&mut self, ui: &mut Ui) {
        let progress = self.jobs.iter().flatten().next().map(Job::progress);
        if progress.is_some_and(|progress| theme::plate().show(ui, |ui| widgets::progress(ui, &progress)).inner) {
            self.jobs.clear();
        }
    }

    /// The choices in the capture menu. Returns whether the user asked for another folder.
    pub fn options(&mut self, ui: &mut Ui, study: &mut Study, folder: &Path) -> bool {
        let picture = &mut study.picture;
        ui.radio_value(&mut self.has_own_size, false, "The window's size").explain("Exactly the pixels that you see.");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.has_own_size, true, "This size")
                .explain("Any size, drawn in tiles if it is large.");
            for side in [&mut picture.width, &mut picture.height] {
                self.has_own_size |= ui.add(DragValue::new(side).range(16..=16384)).explain("In pixels.").changed();
            }
        });
        ui.horizontal(|ui| {
            ui.label("Labels");
            for (labels, name, help) in [
                (None, "auto", "Only with several panes or a legend."),
                (Some(true), "on", "Always."),
                (Some(false), "off", "Never."),
            ] {
                ui.selectable_value(&mut picture.labels, labels, name).explain(help);
            }
        });
        ui.button("Change folder…").explain(format!("Screenshots go to {}.", folder.display())).clicked()
    }
}
