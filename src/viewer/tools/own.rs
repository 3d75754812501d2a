//! The user's folder of techniques, which reloads on save.

use std::path::Path;

use egui::{TextEdit, Ui};

use super::{Desk, Running};
use crate::jobs::{Wake, Watcher};
use crate::study::TechniqueFolder;
use crate::technique::{Library, Technique, TechniqueError};

use crate::viewer::notices::Topic;
use crate::viewer::path_dialog::{Errand, working_folder};
use crate::viewer::theme;
use crate::viewer::widgets::{Explain as _, button, code};

#[derive(Default)]
pub struct OwnTechniques {
    folder: Option<TechniqueFolder>,
    watcher: Option<Watcher>,
    is_stale: bool,
    /// Compiles what has changed, so that a broken file never replaces a working shader.
    reloading: Running<(TechniqueFolder, Vec<TechniqueError>)>,
    errors: Vec<TechniqueError>,
    new_name: String,
    /// A copy that has just been made, and that becomes a variant once it is read.
    to_use: Option<String>,
}

impl OwnTechniques {
    pub fn is_busy(&self) -> bool {
        self.is_stale || self.reloading.is_busy()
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
            let mut variant = workspace.study.active().unnamed();
            variant.choose(technique.role, std::slice::from_ref(technique));
            desk.compare_with(variant);
        }
        desk.notices.dismiss(Topic::Techniques);
        errors.iter().for_each(|error| desk.notices.fail_about(Topic::Techniques, format!("In {error}")));
        (self.folder, self.errors) = (Some(folder), errors);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.label(
            "A technique is one GLSL file. Each one in your folder gets its sliders, and reloads when you save it.",
        );
        let path = self.folder.as_ref().map(|folder| folder.path().to_owned());
        ui.horizontal(|ui| {
            if button(ui, "Choose folder…", "The folder that holds your .glsl files. It is made if need be.") {
                let start = path.clone().unwrap_or_else(|| working_folder().join("techniques"));
                desk.question = Some((Errand::TechniqueFolder, start));
            }
            ui.add(egui::Label::new(path.clone().unwrap_or_default().to_string_lossy()).truncate());
        });
        for error in &self.errors {
            ui.colored_label(theme::BAD, error.to_string());
        }
        let Some(path) = path else { return };
        let used: Vec<_> =
            desk.workspace.study.active().techniques().iter().map(|used| used.technique().clone()).collect();
        ui.separator();
        ui.add(
            TextEdit::singleline(&mut self.new_name)
                .hint_text("A name, such as my-filter")
                .desired_width(f32::INFINITY),
        )
        .explain("The new technique's name: lower-case letters, digits and hyphens.");
        ui.horizontal_wrapped(|ui| {
            for original in &used {
                let help = "Copy its file into your folder, and show the copy as a variant beside this one.";
                if button(ui, &format!("Start from {}", original.name), help) {
                    self.start_from(original, desk);
                }
            }
        });
        for name in used.iter().map(|used| &used.name).filter(|name| Library::built_in().find(name).is_none()) {
            ui.separator();
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("Edit {name}.glsl and save."));
                code::copy_button(ui, "Copy its path", &path.join(format!("{name}.glsl")).to_string_lossy());
            });
        }
    }

    fn start_from(&mut self, original: &Technique, desk: &mut Desk<'_>) {
        let Some(folder) = &self.folder else { return };
        let typed = self.new_name.trim();
        let name = if typed.is_empty() { format!("my-{}", original.name) } else { typed.to_owned() };
        match folder.start_from(original, &name) {
            Ok(path) => {
                desk.notices.inform(format!("Made {}", path.display()));
                (self.is_stale, self.to_use) = (true, Some(name));
            }
            Err(error) => desk.notices.fail(error),
        }
    }
}
