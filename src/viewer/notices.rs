//! Messages over the picture. News fades by itself, and errors stay until they are dismissed.

use egui::{Align2, Area, Color32, Context, Id, Order, Rect, RichText, Ui, vec2};

use super::theme;
use super::widgets::button;

const NEWS_SECONDS: f64 = 6.0;
const MOST_SHOWN: usize = 4;
/// In characters. A driver's log could otherwise cover the picture.
const LONGEST: usize = 1200;

/// What an error is about, so that it can be withdrawn when that is put right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Scene,
    Techniques,
    Paste,
    Other,
}

struct Notice {
    text: String,
    /// News has none.
    error: Option<Topic>,
    /// When it was first shown.
    since: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn inform(&mut self, text: impl ToString) {
        self.add(text.to_string(), None);
    }

    pub fn fail(&mut self, error: impl ToString) {
        self.fail_about(Topic::Other, error);
    }

    pub fn fail_about(&mut self, topic: Topic, error: impl ToString) {
        let text = error.to_string();
        let mut characters = text.chars();
        self.add(characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect(), Some(topic));
    }

    pub fn dismiss_errors(&mut self) {
        self.0.retain(|notice| notice.error.is_none());
    }

    pub fn dismiss(&mut self, topic: Topic) {
        self.0.retain(|notice| notice.error != Some(topic));
    }

    /// Shows the notices at the top of `canvas`, after any that `standing` adds for this frame alone.
    pub fn show(&mut self, context: &Context, canvas: Rect, standing: impl FnOnce(&mut Ui)) {
        let now = context.input(|input| input.time);
        let area = Area::new(Id::unique("notices"))
            .order(Order::Foreground)
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(canvas.center_top() + vec2(0.0, 44.0));
        area.show(context, |ui| {
            ui.set_max_width((canvas.width() - 40.0).clamp(120.0, 560.0));
            standing(ui);
            self.0.retain_mut(|notice| {
                let left = *notice.since.get_or_insert(now) + NEWS_SECONDS - now;
                if notice.error.is_some() {
                    return !banner_with(ui, theme::BAD, &notice.text, |ui| {
                        button(ui, "Dismiss", "Hide this message (Esc).")
                    });
                }
                banner(ui, theme::TEXT, &notice.text);
                context.request_repaint_after_secs(left.max(0.0) as f32);
                left > 0.0
            });
        });
    }

    fn add(&mut self, text: String, error: Option<Topic>) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, error, since: None });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }
}

/// Text on a plate.
pub fn banner(ui: &mut Ui, color: Color32, text: &str) {
    plate(color).show(ui, |ui| message(ui, color, text));
}

/// Text on a plate, with a row of buttons beneath.
pub fn banner_with<R>(ui: &mut Ui, color: Color32, text: &str, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    let contents = |ui: &mut Ui| {
        message(ui, color, text);
        ui.horizontal(buttons).inner
    };
    plate(color).show(ui, contents).inner
}

fn plate(color: Color32) -> egui::Frame {
    theme::plate().fill(theme::PANEL).stroke((1.0, color.gamma_multiply(0.6))).inner_margin(8)
}

fn message(ui: &mut Ui, color: Color32, text: &str) {
    let text = RichText::new(text.chars().take(LONGEST).collect::<String>()).color(color);
    ui.add(egui::Label::new(text).wrap());
}
