//! The window that lists the mouse's actions and the keys.

use egui::{Align2, Context, Grid, Ui, Window};

use super::command::{self, SHORTCUTS};
use super::theme;

const GESTURES: [(&str, &str); 12] = [
    ("Drag", "Orbit"),
    ("Shift+drag, middle drag", "Pan"),
    ("Scroll, pinch", "Zoom"),
    ("Ctrl+drag, right drag", "Move the light"),
    ("Ctrl+Shift+drag", "Aim a spot"),
    ("Click", "Inspect a pixel"),
    ("Double click", "Go to a point and orbit it"),
    ("W A S D, Q E", "Fly; with Shift, faster"),
    ("1 to 4", "Edit a variant"),
    ("Ctrl+Plus, Minus, 0", "Zoom the interface"),
    ("Ctrl+V", "Paste settings, as KEY=VALUE"),
    ("Drop a file", "Open it"),
];

pub fn show(context: &Context, is_open: &mut bool) {
    let window = Window::new("Mouse and keys").open(is_open).auto_sized().collapsible(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        let keys = SHORTCUTS.iter().filter(|(.., text)| !text.is_empty());
        ui.horizontal_top(|ui| {
            list(ui, "gestures", GESTURES.into_iter().map(|(gesture, text)| (gesture.to_owned(), text)));
            ui.add_space(16.0);
            list(ui, "keys", keys.map(|&(command, .., text)| (command::shortcut(context, command), text)));
        });
    });
}

fn list(ui: &mut Ui, id: &str, rows: impl Iterator<Item = (String, &'static str)>) {
    Grid::new(id).spacing([12.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        for (input, text) in rows {
            ui.colored_label(theme::ACCENT, input);
            ui.label(text);
            ui.end_row();
        }
    });
}
