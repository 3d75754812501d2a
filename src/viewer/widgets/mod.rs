//! Small pieces that several parts of the interface share.

pub mod code;
pub mod plot;

use egui::{Button, Frame, Response, RichText, Sides, Ui, WidgetText};

use super::theme;

/// Gives a control its tooltip.
pub trait Explain {
    /// Shows `help` on hover, even while the control is greyed out, which is when it is most wanted.
    fn explain(self, help: impl Into<WidgetText>) -> Self;
}

impl Explain for Response {
    fn explain(self, help: impl Into<WidgetText>) -> Self {
        let help = help.into();
        self.on_hover_text(help.clone()).on_disabled_hover_text(help)
    }
}

/// A button with its tooltip. Returns whether it was clicked.
pub fn button(ui: &mut Ui, text: &str, help: &str) -> bool {
    ui.button(text).explain(help).clicked()
}

/// The button that most users want next. Returns whether it was clicked.
pub fn main_button(ui: &mut Ui, text: &str, help: &str) -> bool {
    ui.add(Button::new(text).fill(ui.visuals().selection.bg_fill)).explain(help).clicked()
}

/// A heading, with a button that closes what it heads, and `beside` next to that. Returns whether to close.
pub fn closable_heading(ui: &mut Ui, title: &str, closing_help: &str, beside: impl FnOnce(&mut Ui)) -> bool {
    let heading = |ui: &mut Ui| ui.heading(RichText::new(title).color(theme::ACCENT));
    let buttons = |ui: &mut Ui| {
        let is_closed = ui
            .add(Button::new(RichText::new("×").size(18.0).color(theme::FAINT)).small().frame_when_inactive(false))
            .explain(closing_help)
            .clicked();
        beside(ui);
        is_closed
    };
    Sides::new().shrink_left().truncate().show(ui, heading, buttons).1
}

/// The frame of something that stands out from the side panel.
pub fn card() -> Frame {
    Frame::new().fill(theme::CARD).corner_radius(5).inner_margin(8).outer_margin(egui::Margin::symmetric(0, 4))
}

/// A progress bar, and whether its cancel button was clicked.
pub fn progress(ui: &mut Ui, (share, activity): &(f32, String)) -> bool {
    let row = |ui: &mut Ui| {
        let text = if activity.is_empty() { "waiting" } else { activity };
        ui.add(egui::ProgressBar::new(*share).desired_width(200.0).corner_radius(4).text(text));
        button(ui, "Cancel", "Stop, and change nothing.")
    };
    ui.horizontal(row).inner
}
