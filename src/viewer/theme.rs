//! The interface's look, and how it writes numbers.

use egui::{Color32, CornerRadius, FontFamily, Frame, Margin, Stroke, TextStyle, Theme, vec2};

use crate::render::Legend;

pub const BACKGROUND: Color32 = Color32::from_rgb(18, 19, 22);
pub const PANEL: Color32 = Color32::from_rgb(30, 32, 37);
pub const CARD: Color32 = Color32::from_rgb(38, 41, 48);
pub const RULE: Color32 = Color32::from_rgb(60, 64, 72);
pub const ACCENT: Color32 = Color32::from_rgb(240, 180, 80);
pub const TEXT: Color32 = Color32::from_rgb(222, 224, 228);
pub const FAINT: Color32 = Color32::from_rgb(150, 154, 163);
pub const GOOD: Color32 = Color32::from_rgb(70, 200, 150);
pub const BAD: Color32 = Color32::from_rgb(255, 120, 90);

/// The height of a control, in points.
pub const ROW_HEIGHT: f32 = 20.0;

pub fn install(context: &egui::Context) {
    // The monospace face has the arrows and shapes that the proportional one lacks.
    let mut fonts = egui::FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace);
    context.set_fonts(fonts);

    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        // Every frame of an animation would redraw the window, which software OpenGL cannot afford.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.tooltip_width = 340.0;
        style.spacing.combo_height = 480.0;
        style.text_styles.entry(TextStyle::Small).and_modify(|font| font.size = 11.0);
        style.text_styles.entry(TextStyle::Heading).and_modify(|font| font.size = 15.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKGROUND);
        visuals.weak_text_color = Some(FAINT);
        visuals.window_shadow = egui::Shadow::NONE;
        visuals.text_cursor.blink = false;
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(52, 96, 140);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = RULE;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(64, 68, 78);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(54, 58, 66);
    });
}

/// A dark plate that keeps text readable over the picture.
pub fn plate() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(16, 17, 20, 205))
        .corner_radius(CornerRadius::same(4))
        .inner_margin(Margin::symmetric(8, 4))
}

pub fn srgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The colour of the variant at `index`, in tabs, tables and plots.
pub fn variant_color(index: usize) -> Color32 {
    srgb(Legend::SERIES[index % Legend::SERIES.len()])
}

/// A number to three significant digits, or to the unit if it is larger.
pub fn short(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e7).contains(&size) => format!("{number:.1e}"),
        size => egui::emath::format_with_decimals_in_range(number, 0..=(2.0 - size.log10().floor()).max(0.0) as usize),
    }
}

/// A length in the handiest metric unit, since glTF's scene unit is the metre.
pub fn length(metres: f32) -> String {
    let (factor, unit) = match metres.abs() {
        size if size < 0.01 => (1e3, "mm"),
        size if size < 1.0 => (1e2, "cm"),
        _ => (1.0, "m"),
    };
    format!("{} {unit}", short(f64::from(metres) * factor))
}
