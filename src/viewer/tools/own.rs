//! The user's folder of techniques, which reloads on save.

use std::path::Path;

use egui::{TextEdit, Ui};

use super::{Desk, Running};
use crate::jobs::{Wake, Watcher};
use crate::study::TechniqueFolder;
use crate::technique::{Role, TechniqueError};
use crate::viewer::files::working_folder;
use crate::viewer::notices::Topic;
use crate::viewer::path_dialog::Errand;
use crate::viewer::theme;

#[derive(Default)]
pub struct OwnTechniques {
    folder: Option<TechniqueFolder>,
    watcher: Option<Watcher>,
    is_stale: bool,
    /// Compiles what has changed, so that a broken file never replaces a working shader.
    reloading: Running<(TechniqueFolder, Vec<TechniqueError>)>,
    errors: Vec<TechniqueError>,
    new_name: String,
    /// A copy that has just been made, and that the active variant takes up once it is read.
    to_use: Option<String>,
}

impl OwnTechniques {
    pub fn is_busy(&self) -> bool {
        self.is_stale || self.reloading.0.is_some()
    }

    pub fn watch(&mut self, path: &Path, wake: &Wake) {
        // A folder that cannot be made is reported when it is read.
        std::fs::create_dir_all(path).ok();
        *self = Self {
            folder: Some(TechniqueFolder::new(path)),
            watcher: Watcher::new(&[path.to_owned()], wake),
            is_stale: true,
            ..Self::default()
        };
    }

    pub fn poll(&mut self, desk: &mut Desk<'_>) {
        self.is_stale |= self.watcher.as_ref().is_some_and(Watcher::take_change);
        if let Some(mut folder) = self.folder.clone().filter(|_| self.is_stale && desk.workspace.is_loaded()) {
            self.is_stale = false;
            self.reloading.start(desk, move |task| {
                let errors = folder.reload(|technique| {
                    task.renderer.vet(task.study, task.shot, technique).map_err(|error| error.to_string())
                });
                Ok::<_, String>((folder, errors))
            });
        }
        let Some((folder, errors)) = self.reloading.finished(desk.notices) else { return };
        let workspace = &mut *desk.workspace;
        workspace.library = folder.library();
        workspace.study.rebind(&workspace.library);
        if let Some(technique) = self.to_use.take().and_then(|name| workspace.library.find(&name)) {
            workspace.study.active_mut().choose(technique.role, std::slice::from_ref(technique));
        }
        desk.notices.dismiss(Topic::Techniques);
        errors.iter().for_each(|error| desk.notices.fail_about(Topic::Techniques, format!("In {error}")));
        (self.folder, self.errors) = (Some(folder), errors);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.label("A technique is one GLSL file. Each file in your folder joins the panel's lists with its sliders, and reloads when you save it.");
        ui.horizontal(|ui| {
            let path = self.folder.as_ref().map(|folder| folder.path().to_owned());
            if ui
                .button("Choose folder…")
                .on_hover_text("The folder that holds your .glsl files. It is made if need be.")
                .clicked()
            {
                desk.question = Some((
                    Errand::TechniqueFolder,
                    path.clone().unwrap_or_else(|| working_folder().join("techniques")),
                ));
            }
            ui.add(egui::Label::new(path.map(|path| path.display().to_string()).unwrap_or_default()).truncate());
        });
        for error in &self.errors {
            ui.colored_label(theme::BAD, error.to_string());
        }
        let Some(folder) = &self.folder else { return };
        ui.separator();
        ui.add(TextEdit::singleline(&mut self.new_name).hint_text("A name, such as my-filter"))
            .on_hover_text("Lower-case letters, digits and hyphens.");
        ui.horizontal_wrapped(|ui| {
            for original in desk.workspace.study.active().techniques().iter().map(|used| used.technique()) {
                let role = if original.role == Role::Filter { "filter" } else { "technique" };
                let help = format!("Start a {role} of your own from this one, and use it in the active variant.");
                if ui.button(format!("Copy {}", original.name)).on_hover_text(help).clicked() {
                    let name = Some(self.new_name.trim().to_owned())
                        .filter(|name| !name.is_empty())
                        .unwrap_or_else(|| format!("my-{}", original.name));
                    match folder.start_from(original, &name) {
                        Ok(path) => desk.notices.inform(format!("Made {}. Edit it and save.", path.display())),
                        Err(error) => return desk.notices.fail(error),
                    }
                    (self.is_stale, self.to_use) = (true, Some(name));
                }
            }
        });
    }
}
