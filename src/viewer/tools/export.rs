//! The active variant as files to take away, and the study as a report. Code needs a wide window.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Frame, Margin, RichText, Ui, Window, vec2};

use super::{Desk, Running};
use crate::disk::{self, folder_of};
use crate::export::{Export, Report};
use crate::study::{Shot, Variant};
use crate::viewer::path_dialog::{Errand, working_folder};
use crate::viewer::theme;
use crate::viewer::widgets::{Explain as _, button, code};

#[derive(Default)]
pub struct Exporter {
    pub is_open: bool,
    /// What the export that is shown, or being made, is of.
    subject: Option<(Variant, Shot)>,
    making: Running<Export>,
    /// Or why there can be none.
    export: Option<Result<Export, String>>,
    shown_file: usize,
    reporting: Running<PathBuf>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.making.is_busy() || self.reporting.is_busy()
    }

    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        self.export = self.making.outcome().or(self.export.take());
        if let Some(path) = self.reporting.finished(desk.notices) {
            desk.notices.inform(format!("Saved {}", path.display()));
        }
    }

    pub fn show(&mut self, context: &Context, desk: &mut Desk<'_>) {
        let (screen, mut is_open) = (context.content_rect(), self.is_open);
        let size = (screen.size() - vec2(40.0, 100.0)).clamp(vec2(200.0, 120.0), vec2(860.0, 590.0));
        let window = Window::new("Export").id(egui::Id::unique("export")).open(&mut is_open).collapsible(false);
        let window =
            window.fixed_size(size).pivot(Align2::RIGHT_TOP).default_pos(screen.right_top() + vec2(-16.0, 44.0));
        window.show(context, |ui| {
            let subject = Some((desk.workspace.study.active().clone(), desk.shot.clone()));
            if subject != self.subject {
                self.subject = subject;
                self.making.start(desk, |task| Export::new(task.renderer, task.study, task.shot));
            }
            ui.set_min_size(ui.available_size());
            self.contents(ui, desk);
        });
        self.is_open = is_open;
    }

    fn contents(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let name = desk.workspace.study.source.name();
        let export = self.export.as_ref().and_then(|export| export.as_ref().ok());
        let file = export.and_then(|export| export.files.get(self.shown_file).or(export.files.first()));
        let bar = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        egui::Panel::bottom("actions").frame(bar).show_separator_line(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                if let Some(file) = file {
                    // What is shown is out of date while a newer one is being made, so it cannot be taken.
                    ui.add_enabled_ui(!self.making.is_busy(), |ui| {
                        code::copy_button(ui, &format!("Copy {}", file.name), &file.text);
                        if button(
                            ui,
                            "Save all…",
                            "Write every file into a folder, in place of any with the same name.",
                        ) {
                            desk.question =
                                Some((Errand::ExportFolder, working_folder().join(format!("{name}-shadows"))));
                        }
                    });
                }
                let help = "One HTML page with pictures, scores and plots of every variant.";
                if self.reporting.button(ui, "Save a report…", help) {
                    desk.question = Some((Errand::Report, working_folder().join(format!("{name}.html"))));
                }
            })
        });
        match &self.export {
            Some(Ok(export)) => ui.label(RichText::new(export.notes.join(" ")).line_height(Some(17.0))),
            Some(Err(error)) => ui.colored_label(theme::BAD, format!("{error}.")),
            None => ui.weak("Writing the code…"),
        };
        let Some((export, shown)) = export.zip(file) else { return };
        if !desk.workspace.study.active().filter().technique().is_biased() {
            let advice = "For values to paste into three.js or Babylon.js, choose that engine under Preset, then Tune.";
            ui.colored_label(theme::ACCENT, advice);
        }
        ui.horizontal_wrapped(|ui| {
            for (index, file) in export.files.iter().enumerate() {
                if ui.selectable_label(file.name == shown.name, &file.name).explain("Show this file.").clicked() {
                    self.shown_file = index;
                }
            }
        });
        code::show(ui, &shown.name, &shown.text);
    }

    pub fn write_files(&self, desk: &mut Desk<'_>, folder: &Path) {
        let Some(Ok(export)) = &self.export else { return };
        match export.save(folder) {
            Ok(()) => desk.notices.inform(format!("Saved {} files in {}", export.files.len(), folder.display())),
            Err(error) => return desk.notices.fail(error),
        }
        if let Some(warning) = export.leftovers(folder) {
            desk.notices.fail(warning);
        }
    }

    pub fn write_report(&mut self, desk: &Desk<'_>, path: PathBuf) {
        self.reporting.start(desk, move |task| {
            let page = Report::of_study(task, &folder_of(&path)).map_err(|error| error.to_string())?;
            disk::write(&path, page).map_err(|error| error.to_string()).map(|()| path)
        });
    }
}
