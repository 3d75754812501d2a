//! Code to read, select and copy.

use egui::text::LayoutJob;
use egui::{FontId, Frame, Label, ScrollArea, TextFormat, Ui};

use super::main_button;
use crate::viewer::theme;

/// Fills the room that is left with `code`. Lines are never wrapped, and comments are dimmed.
pub fn show(ui: &mut Ui, name: &str, code: &str) {
    let mut text = LayoutJob::default();
    for line in code.split_inclusive('\n') {
        let is_comment = ["//", "/*"].iter().any(|mark| line.trim_start().starts_with(mark));
        let color = if is_comment { theme::FAINT } else { theme::TEXT };
        text.append(line, 0.0, TextFormat::simple(FontId::monospace(11.5), color));
    }
    Frame::new().fill(theme::BACKGROUND).corner_radius(4).inner_margin(6).show(ui, |ui| {
        let label = Label::new(text).selectable(true).extend();
        ScrollArea::both().id_salt(name).auto_shrink(false).show(ui, |ui| ui.add(label))
    });
}

/// A button that puts `text` on the clipboard, and says so for as long as that is what it would copy.
/// Returns whether it says so.
pub fn copy_button(ui: &mut Ui, label: &str, text: &str) -> bool {
    let (id, copied) = (egui::Id::unique("copied"), egui::util::hash(text));
    if main_button(ui, label, "Put it on the clipboard.") {
        ui.ctx().copy_text(text.to_owned());
        ui.data_mut(|data| data.insert_temp(id, copied));
    }
    let is_copied = ui.data(|data| data.get_temp(id)) == Some(copied);
    if is_copied {
        ui.colored_label(theme::GOOD, "Copied");
    }
    is_copied
}
