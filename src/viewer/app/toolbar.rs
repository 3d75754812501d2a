//! The bar along the top: files, undo, and what is shown.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, ComboBox, Frame, Margin, PopupCloseBehavior, Ui};

use super::App;
use crate::scene::Builtin;
use crate::study::{Against, Direction, Layout, Pane, SceneSource, View};
use crate::viewer::command::{Command, shortcut};
use crate::viewer::frame_log;
use crate::viewer::path_dialog::Errand;
use crate::viewer::place::Place;
use crate::viewer::widgets::{Explain as _, button};

/// The commands of the buttons that were clicked in one frame.
#[derive(Default)]
struct Clicks(Vec<Command>);

impl Clicks {
    /// A line of a menu, with its shortcut beside it.
    fn item(&mut self, ui: &mut Ui, text: &str, help: &str, command: Command) {
        let item = ui.add(Button::new(text).shortcut_text(shortcut(ui.ctx(), command)));
        self.0.extend(item.explain(help).clicked().then_some(command));
    }

    /// A button of the bar, with its shortcut in its tooltip.
    fn button(&mut self, ui: &mut Ui, text: &str, help: &str, is_enabled: bool, command: Command) {
        let help = format!("{help} ({}).", shortcut(ui.ctx(), command));
        self.0.extend(ui.add_enabled(is_enabled, Button::new(text)).explain(help).clicked().then_some(command));
    }
}

impl App {
    /// Takes the top of `ui`, and returns the commands of the buttons that were clicked.
    pub(super) fn toolbar(&mut self, ui: &mut Ui) -> Vec<Command> {
        let mut clicks = Clicks::default();
        let bar = |ui: &mut Ui| {
            self.file_menus(ui, &mut clicks);
            for (text, help, direction) in
                [("Undo", "Undo the last change", Direction::Back), ("Redo", "Redo it", Direction::Forward)]
            {
                clicks.button(ui, text, help, self.workspace.can_step(direction), Command::Step(direction));
            }
            ui.separator();
            self.view_choices(ui);
            ui.separator();
            let lessons = ui.menu_button("Lessons", |ui| self.lessons_menu(ui)).response;
            lessons.explain("Short guided studies. Start here if shadow bias is new to you.");
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                clicks.button(ui, "?", "List the mouse's actions and the keys", true, Command::ToggleHelp)
            });
        };
        let frame = Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(8, 5));
        egui::Panel::top("toolbar").frame(frame).show(ui, |ui| ui.horizontal_wrapped(bar));
        clicks.0
    }

    fn file_menus(&mut self, ui: &mut Ui, clicks: &mut Clicks) {
        let open = ui.menu_button("Open", |ui| {
            clicks.item(ui, "File…", "Open a .gltf or .glb file, a study or a screenshot.", Command::Open);
            self.open_menu(ui);
        });
        open.response.explain("Open a scene, a study or a screenshot. You can also drop a file on the window.");
        let save = ui.menu_button("Save", |ui| {
            clicks.item(ui, "Save study", "Save the scene's path, the view and every variant.", Command::Save);
            clicks.item(ui, "Save study as…", "Save them in another file.", Command::SaveAs);
        });
        save.response.explain("Save the study.");
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (capture, _) = MenuButton::new("Capture").config(stays_open).ui(ui, |ui| {
            clicks.item(ui, "Save a screenshot", "Save a PNG that carries the study.", Command::Screenshot);
            clicks.item(ui, "Copy the picture", "Put it on the clipboard.", Command::CopyPicture);
            ui.separator();
            let folder = self.screenshot_folder();
            if self.capture.options(ui, &mut self.workspace.study, &folder) {
                self.ask_for(Errand::ScreenshotFolder, &folder);
                ui.close();
            }
        });
        capture.explain("Take a screenshot.");
    }

    fn open_menu(&mut self, ui: &mut Ui) {
        ui.separator();
        for builtin in Builtin::ALL {
            if button(ui, builtin.name(), builtin.description()) {
                self.open_scene(SceneSource::Builtin(builtin), None);
            }
        }
        ui.separator();
        for path in self.memory.settings.recent_files.clone() {
            if button(ui, &path.file_name().unwrap_or_default().to_string_lossy(), &path.to_string_lossy()) {
                self.open_path(&path);
            }
        }
        let recover = ui.add_enabled_ui(!self.memory.earlier_studies().is_empty(), |ui| {
            ui.menu_button("Recover earlier work", |ui| {
                for (path, description) in self.memory.describe_earlier_studies(&self.workspace.library) {
                    if button(ui, &description, &path.to_string_lossy()) {
                        self.open_path(&path);
                    }
                }
            })
        });
        recover.inner.response.explain("Studies that earlier runs edited, as they were left.");
    }

    fn lessons_menu(&mut self, ui: &mut Ui) {
        self.memory.settings.shows_start |= button(ui, "Start here", "Three ways into the program.");
        ui.separator();
        for (number, place) in (1..).zip(Place::starts()) {
            if button(ui, &format!("{number}. {}", place.lesson().title), "Undo leads back to your present study.") {
                self.memory.settings.shows_start = false;
                self.workspace.teach(place);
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
        if ui.toggle_value(&mut has_truth, "Truth").explain("Show the ray-traced truth as one more pane (T).").clicked()
        {
            study.show_truth(has_truth);
        }
        ui.toggle_value(&mut self.canvas.has_loupe, "Loupe")
            .explain("Magnify the pixels under the pointer in every pane (L).");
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
            .for_each(|(option, name, help)| drop(ui.selectable_value(value, option, name).explain(help)))
    };
    let response = ComboBox::from_id_salt(name).width(92.0).selected_text(selected).show_ui(ui, list).response;
    frame_log::name(&response, &format!("{name} list"));
    response.explain(help);
}
