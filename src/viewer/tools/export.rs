//! The active variant as files to take away, and the study as a report.

use std::path::{Path, PathBuf};

use egui::{ScrollArea, TextEdit, Ui};

use super::{Desk, Running, paragraphs};
use crate::disk::{self, folder_of};
use crate::export::{Export, Report};
use crate::study::{Shot, Variant};
use crate::viewer::files::working_folder;
use crate::viewer::path_dialog::Errand;
use crate::viewer::theme;

#[derive(Default)]
pub struct Exporter {
    /// What the export that is shown, or being made, is of.
    subject: Option<(Variant, Shot)>,
    making: Running<Export>,
    export: Option<Export>,
    shown_file: usize,
    reporting: Running<PathBuf>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.making.0.is_some() || self.reporting.0.is_some()
    }

    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        let was_making = self.making.0.is_some();
        let made = self.making.finished(desk.notices);
        if was_making && self.making.0.is_none() {
            self.export = made;
        }
        if let Some(path) = self.reporting.finished(desk.notices) {
            desk.notices.inform(format!("Saved {}", path.display()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let subject = Some((desk.workspace.study.active().clone(), desk.shot.clone()));
        if subject != self.subject {
            self.subject = subject;
            self.making.start(desk, |task| Export::new(task.renderer, task.study, task.shot));
        }
        let name = desk.workspace.study.source.name();
        if let Some(export) = &self.export {
            // What is shown is out of date while a newer one is being made, so it cannot be taken.
            ui.add_enabled_ui(self.making.0.is_none(), |ui| {
                if show_files(ui, export, &mut self.shown_file) {
                    desk.question = Some((Errand::ExportFolder, working_folder().join(format!("{name}-shadows"))));
                }
            });
            if !export.files.iter().any(|file| file.name.ends_with(".js")) {
                ui.colored_label(
                    theme::ACCENT,
                    "For values to paste into three.js or Babylon.js, choose that engine under Preset, then Tune.",
                );
            }
        }
        ui.separator();
        if self.reporting.button(
            ui,
            "Save a report…",
            "One HTML page with pictures, scores and plots of every variant.",
        ) {
            desk.question = Some((Errand::Report, working_folder().join(format!("{name}.html"))));
        }
    }

    pub fn write_files(&self, desk: &mut Desk<'_>, folder: &Path) {
        match self.export.as_ref().map(|export| export.save(folder).map(|()| export.files.len())) {
            Some(Ok(count)) => desk.notices.inform(format!("Saved {count} files in {}", folder.display())),
            Some(Err(error)) => desk.notices.fail(error),
            None => {}
        }
    }

    pub fn write_report(&mut self, desk: &Desk<'_>, path: PathBuf) {
        self.reporting.start(desk, move |task| {
            let page = Report::of_study(task, &folder_of(&path)).map_err(|error| error.to_string())?;
            disk::write(&path, page).map_err(|error| error.to_string()).map(|()| path)
        });
    }
}

/// Returns whether the user asked to save them.
fn show_files(ui: &mut Ui, export: &Export, shown: &mut usize) -> bool {
    paragraphs(ui, &export.notes);
    ui.horizontal_wrapped(|ui| {
        for (index, file) in export.files.iter().enumerate() {
            ui.selectable_value(shown, index, &file.name).on_hover_text("Show this file.");
        }
    });
    let Some(file) = export.files.get(*shown).or(export.files.first()) else { return false };
    let code =
        |ui: &mut Ui| ui.add(TextEdit::multiline(&mut file.text.as_str()).code_editor().desired_width(f32::INFINITY));
    ScrollArea::both().id_salt(&file.name).max_height(220.0).min_scrolled_height(220.0).show(ui, code);
    let buttons = |ui: &mut Ui| {
        if ui.button(format!("Copy {}", file.name)).on_hover_text("Put it on the clipboard.").clicked() {
            ui.ctx().copy_text(file.text.clone());
        }
        ui.button("Save all…")
            .on_hover_text("Write every file into a folder, in place of any with the same name.")
            .clicked()
    };
    ui.horizontal(buttons).inner
}
