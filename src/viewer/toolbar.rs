//! The bar along the top: files, undo, and what is shown.

use std::path::Path;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, ComboBox, PopupCloseBehavior, Ui};

use super::app::App;
use super::frame_log;
use super::help::{Command, shortcut};
use super::lessons::Progress;
use super::memory::modified;
use super::path_dialog::Errand;
use super::workspace::Purpose;
use crate::scene::Builtin;
use crate::study::{Against, Direction, Layout, Lesson, Pane, SceneSource, View};

impl App {
    /// Shows the bar, and returns the commands of the buttons that were clicked.
    pub(super) fn toolbar(&mut self, ui: &mut Ui) -> Vec<Command> {
        let mut commands = Vec::new();
        let mut button = |ui: &mut Ui, text: &str, help: &str, is_enabled: bool, command: Command| {
            let help = format!("{help} ({}).", shortcut(ui.ctx(), command));
            commands
                .extend(ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(help).clicked().then_some(command));
        };
        ui.horizontal_wrapped(|ui| {
            let open = ui.menu_button("Open", |ui| {
                button(ui, "File…", "Open a .gltf or .glb file, a study or a screenshot", true, Command::Open);
                self.open_menu(ui);
            });
            open.response
                .on_hover_text("Open a scene, a study or a screenshot. You can also drop a file on the window.");
            let save = ui.menu_button("Save", |ui| {
                button(ui, "Save study", "Save the scene's path, the view and every variant", true, Command::Save);
                button(ui, "Save study as…", "Save them in another file", true, Command::SaveAs);
            });
            save.response.on_hover_text("Save the study.");
            let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            let (capture, _) = MenuButton::new("Capture").config(stays_open).ui(ui, |ui| {
                button(ui, "Save a screenshot", "Save a PNG that carries the study", true, Command::Screenshot);
                button(ui, "Copy the picture", "Put it on the clipboard", true, Command::CopyPicture);
                ui.separator();
                let folder = self.screenshot_folder();
                if self.capture.options(ui, &mut self.workspace.study, &folder) {
                    self.ask_for(Errand::ScreenshotFolder, &folder);
                    ui.close();
                }
            });
            capture.on_hover_text("Take a screenshot.");
            for (text, help, direction) in
                [("Undo", "Undo the last change", Direction::Back), ("Redo", "Redo it", Direction::Forward)]
            {
                button(ui, text, help, self.workspace.can_step(direction), Command::Step(direction));
            }
            ui.separator();
            self.view_choices(ui);
            ui.separator();
            ui.menu_button("Lessons", |ui| self.lessons_menu(ui))
                .response
                .on_hover_text("Short guided studies. Start here if shadow bias is new to you.");
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                button(ui, "?", "List the mouse's actions and the keys", true, Command::ToggleHelp)
            });
        });
        commands
    }

    fn open_menu(&mut self, ui: &mut Ui) {
        ui.separator();
        for builtin in Builtin::ALL {
            if ui.button(builtin.name()).on_hover_text(builtin.description()).clicked() {
                self.open_scene(SceneSource::Builtin(builtin), None);
            }
        }
        ui.separator();
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for path in self.memory.settings.recent_files.clone() {
            if ui.button(name(&path)).on_hover_text(path.display().to_string()).clicked() {
                self.open_path(&path);
            }
        }
        let earlier = self.memory.earlier_studies().to_vec();
        let recover = ui.add_enabled_ui(!earlier.is_empty(), |ui| {
            ui.menu_button("Recover earlier work", |ui| {
                for path in earlier {
                    let minutes =
                        modified(&path).and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs() / 60;
                    let age = match minutes {
                        0..120 => format!("{minutes} minutes ago"),
                        120..2880 => format!("{} hours ago", minutes / 60),
                        _ => format!("{} days ago", minutes / 1440),
                    };
                    if ui.button(age).on_hover_text(path.display().to_string()).clicked() {
                        self.open_path(&path);
                    }
                }
            })
        });
        recover.inner.response.on_hover_text("Studies that earlier runs edited, as they were left.");
    }

    fn lessons_menu(&mut self, ui: &mut Ui) {
        for (index, lesson) in Lesson::all().iter().enumerate() {
            if ui
                .button(format!("{}. {}", index + 1, lesson.title))
                .on_hover_text("Your present study is one Undo away.")
                .clicked()
            {
                let progress = *self.lesson.insert(Progress { lesson: index, step: 0 });
                self.workspace.load(progress.study(), Purpose::Open(None));
            }
        }
    }

    fn view_choices(&mut self, ui: &mut Ui) {
        let study = &mut self.workspace.study;
        let count = study.variants().len();
        let display = &mut study.display;
        choice(
            ui,
            "View",
            "What each pane shows.",
            &mut display.view,
            View::ALL.iter().map(|&view| (view, view.name(), view.help())),
        );
        choice(
            ui,
            "Layout",
            "How variants share the picture.",
            &mut display.layout,
            Layout::ALL.iter().map(|&layout| (layout, layout.name(), layout.help())),
        );
        if matches!(display.layout, Layout::Wipe | Layout::Flip | Layout::Difference)
            && count + usize::from(display.truth) > 2
        {
            let offered =
                Against::ALL.iter().filter(|&&against| against == Against::Truth || (against as usize) < count);
            let options = [(None, "auto", "The truth if it is shown, or else the neighbouring variant.")].into_iter();
            choice(
                ui,
                "Against",
                "What the active variant is compared with.",
                &mut display.against,
                options.chain(offered.map(|&against| (Some(against), against.name(), against.help()))),
            );
        }
        let mut has_truth = study.panes().contains(&Pane::Truth) || study.display.truth;
        if ui
            .toggle_value(&mut has_truth, "Truth")
            .on_hover_text("Show the ray-traced truth as one more pane (T).")
            .clicked()
        {
            study.show_truth(has_truth);
        }
        ui.toggle_value(&mut self.canvas.has_loupe, "Loupe")
            .on_hover_text("Magnify the pixels under the pointer in every pane (L).");
    }
}

fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    value: &mut T,
    options: impl Iterator<Item = (T, &'static str, &'static str)>,
) {
    let options: Vec<_> = options.collect();
    ui.weak(name);
    let selected = options.iter().find(|(option, ..)| option == value).map_or("auto", |&(_, name, _)| name);
    let list = |ui: &mut Ui| {
        options
            .into_iter()
            .for_each(|(option, name, help)| drop(ui.selectable_value(value, option, name).on_hover_text(help)))
    };
    let response = ComboBox::from_id_salt(name).width(92.0).selected_text(selected).show_ui(ui, list).response;
    frame_log::name(&response, &format!("{name} list"));
    response.on_hover_text(help);
}
