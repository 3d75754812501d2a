//! Turns a parameter's declaration into a row of the panel.

use egui::text::LayoutJob;
use egui::{Align, ComboBox, DragValue, Label, Layout, Response, RichText, Slider, SliderClamping, TextEdit, Ui, vec2};

use super::frame_log;
use super::theme::{self, ROW_HEIGHT, length, short};
use super::widgets::Explain as _;
use crate::technique::{Kind, Parameter, Range, Section, Unit, Value};

const LABEL_WIDTH: f32 = 116.0;
const NUMBER_WIDTH: f32 = 60.0;
const RESET_WIDTH: f32 = 14.0;

/// What lengths in the map's own units come to, at the point that the camera looks at.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Scene units per unit of stored depth.
    pub depth: f32,
    /// Scene units from the near plane to the far.
    pub range: f32,
    /// Scene units per texel.
    pub texel: f32,
}

/// What a row knows beyond its parameter.
#[derive(Default)]
pub struct Row {
    /// Its label, where the declared one would say too little.
    pub label: Option<&'static str>,
    /// Why it does nothing, if it does not.
    pub idle: Option<String>,
    /// Whether other variants have another value.
    pub differs: bool,
    /// What `auto` comes to at present.
    pub resolved: Option<Value>,
    pub scale: Option<Scale>,
    /// The highest value that is of use here, if that is below the declared one.
    pub max: Option<f64>,
}

impl Row {
    /// Shows and edits the parameter at `index` of `section`.
    pub fn show(&self, ui: &mut Ui, section: &mut dyn Section, index: usize) {
        let (key, parameter, mut value) =
            (section.key(index), section.parameters()[index].clone(), section.value(index));
        let help = self.tooltip(ui, &key, &parameter);
        let contents = |ui: &mut Ui| {
            label(ui, self.label.unwrap_or(&parameter.label), self.differs).explain(help.clone());
            let width = editor_width(ui);
            let editor =
                ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
                    ui.set_width(width);
                    self.editor(ui, &parameter, &mut value, &help)
                });
            frame_log::name(&editor.inner, &key);
            editor.inner.explain(help.clone());
            let reset = egui::Button::new(RichText::new("↺").color(theme::FAINT)).frame(false);
            if value != parameter.default && ui.add(reset).explain(format!("Reset to {}.", parameter.default)).clicked()
            {
                value = parameter.default.clone();
            }
        };
        ui.push_id(&key, |ui| ui.add_enabled_ui(self.idle.is_none(), |ui| ui.horizontal(contents)));
        if let Some(meaning) = self.meaning(&parameter, &value).filter(|_| self.idle.is_none()) {
            ui.add_space(-3.0);
            let line = |ui: &mut Ui| {
                ui.add_space(LABEL_WIDTH + ui.spacing().item_spacing.x);
                ui.add(Label::new(RichText::new(meaning).small().weak()).truncate())
                    .explain("What this comes to at the point that the camera orbits.");
            };
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 12.0), Layout::left_to_right(Align::Center), line);
        }
        // Going through the declaration keeps anything that was typed within range.
        if value != section.value(index)
            && let Ok(valid) = parameter.parse(&value.to_string())
        {
            section.assign(index, valid);
        }
    }

    fn tooltip(&self, ui: &Ui, key: &str, parameter: &Parameter) -> LayoutJob {
        let lines = [
            (self.idle.as_ref().map(|reason| format!("This does nothing now: {reason}.\n")), theme::ACCENT),
            (Some(format!("{}\n", parameter.help)), theme::TEXT),
            (self.differs.then(|| "The variants differ in this.\n".to_owned()), theme::ACCENT),
            (Some(format!("{key}: {} {}", parameter.valid_values(), parameter.unit)), theme::FAINT),
        ];
        let (mut help, font) = (LayoutJob::default(), egui::TextStyle::Body.resolve(ui.style()));
        for (line, color) in lines {
            help.append(&line.unwrap_or_default(), 0.0, egui::TextFormat::simple(font.clone(), color));
        }
        help
    }

    /// What a value comes to in the scene and in texels.
    fn meaning(&self, parameter: &Parameter, value: &Value) -> Option<String> {
        let number = value.number().filter(|_| matches!(parameter.kind, Kind::Number(_)))? as f32;
        let Scale { depth, range, texel } = self.scale?;
        let both = |distance: f32| format!("{} = {} texels", length(distance), short((distance / texel).into()));
        match parameter.unit {
            Unit::Depth => Some(both(number * depth)),
            Unit::Texels => Some(format!("in texels; {} here", length(number * texel))),
            Unit::SceneUnits => Some(both(number)),
            Unit::PerDepth if number > 0.0 => Some(format!("light leaks over {}", length(range / number))),
            _ => None,
        }
    }

    fn editor(&self, ui: &mut Ui, parameter: &Parameter, value: &mut Value, help: &LayoutJob) -> Response {
        let shown = if *value == Value::Auto { self.resolved.clone().unwrap_or(Value::Auto) } else { value.clone() };
        match &parameter.kind {
            Kind::Switch => {
                let mut on = shown == Value::Switch(true);
                let response = ui.checkbox(&mut on, "");
                *value = if response.changed() { Value::Switch(on) } else { value.clone() };
                response
            }
            Kind::Choice(options) => {
                let text = if shown == *value { value.to_string() } else { format!("auto ({shown})") };
                let choices = parameter
                    .accepts_auto
                    .then_some(Value::Auto)
                    .into_iter()
                    .chain(options.iter().cloned().map(Value::Choice));
                let list = |ui: &mut Ui| {
                    for choice in choices {
                        ui.selectable_value(value, choice.clone(), choice.to_string()).explain(&parameter.help);
                    }
                };
                ComboBox::from_id_salt("choice")
                    .width(ui.available_width())
                    .selected_text(text)
                    .show_ui(ui, list)
                    .response
            }
            Kind::Integer { range, .. } | Kind::Number(range) => {
                let (slider, field) = self.slider(ui, parameter, *range, shown.number(), value);
                field.explain(help.clone()).explain("Click to type a value.");
                slider
            }
            Kind::Point => {
                let mut point = if let Value::Numbers(point) = shown { point } else { vec![0.0; 3] };
                let size = vec2((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0, ROW_HEIGHT);
                let largest = point.iter().fold(0.1_f64, |largest, x| largest.max(x.abs()));
                let field = |x: &mut f64| {
                    // A coordinate that was worked out in `f32` is seldom exactly 0.
                    let text = short(if x.abs() < 1e-6 * largest { 0.0 } else { *x });
                    ui.add_sized(size, number_field(x, text).speed(0.003 * largest))
                };
                let fields: Vec<_> = point.iter_mut().map(field).collect();
                let is_changed = fields.iter().any(Response::changed);
                *value = if is_changed { Value::Numbers(point) } else { value.clone() };
                for field in &fields[1..] {
                    field.clone().explain(help.clone());
                }
                fields[0].clone()
            }
            Kind::List(_) => {
                // While it has the focus the text is the user's own, even if it is not yet a list.
                let id = ui.scope_id().with("text");
                let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.to_string());
                let response = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY));
                *value = parameter.parse(&text).unwrap_or_else(|_| value.clone());
                ui.data_mut(|data| data.remove::<String>(id));
                if response.has_focus() {
                    ui.data_mut(|data| data.insert_temp(id, text));
                }
                response
            }
        }
    }

    /// Returns the slider, and the number beside it.
    fn slider(
        &self,
        ui: &mut Ui,
        parameter: &Parameter,
        range: Range,
        shown: Option<f64>,
        value: &mut Value,
    ) -> (Response, Response) {
        let (is_auto, is_whole) = (*value == Value::Auto, matches!(parameter.kind, Kind::Integer { .. }));
        let (mut number, max) =
            (shown.unwrap_or(range.at(0.5)), self.max.map_or(range.max, |max| max.clamp(range.min, range.max)));
        ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(24.0);
        let slider = Slider::new(&mut number, range.min..=max)
            .show_value(false)
            .clamping(SliderClamping::Never)
            .trailing_fill(!is_auto);
        let slider = ui.add(
            slider
                .logarithmic(range.logarithmic_from.is_some())
                .smallest_positive(range.logarithmic_from.unwrap_or(1e-6)),
        );
        if slider.changed() && is_whole && range.logarithmic_from.is_some() {
            number = number.log2().round().exp2();
        }

        let suffix = if parameter.unit == Unit::Degrees { "°" } else { "" };
        let speed =
            range.logarithmic_from.map_or((max - range.min) / 300.0, |smallest| 0.01 * number.abs().max(smallest));
        let text = if is_auto && shown.is_none() { "auto".to_owned() } else { short(number) + suffix };
        let field = number_field(&mut number, text).speed(speed);
        let field = ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            ui.visuals_mut().override_text_color = is_auto.then_some(theme::FAINT);
            ui.add_sized(vec2(NUMBER_WIDTH, ROW_HEIGHT), field)
        });
        if (slider.changed() || field.inner.changed()) && number.is_finite() {
            *value = parameter.nearest(number.clamp(range.min, max)).unwrap_or_else(|| value.clone());
        }
        (slider, field.inner)
    }
}

/// A number that shows as `text`. That is rounded, so leaving the field with it unchanged keeps the number.
pub fn number_field(number: &mut f64, text: String) -> DragValue<'_> {
    let shown = text.clone();
    let parse = move |typed: &str| typed.trim().trim_end_matches('°').parse().ok().filter(|_| typed != text);
    DragValue::new(number)
        .custom_formatter(move |_, _| shown.clone())
        .custom_parser(parse)
        .max_decimals(12)
        .update_while_editing(false)
}

/// The room that is left of a row for its editor.
pub fn editor_width(ui: &Ui) -> f32 {
    (ui.available_width() - RESET_WIDTH - ui.spacing().item_spacing.x).max(0.0)
}

/// The left column of a row. It is highlighted where the variants differ.
pub fn label(ui: &mut Ui, text: &str, differs: bool) -> Response {
    let text = if differs { RichText::new(text).color(theme::ACCENT) } else { RichText::new(text) };
    let contents = |ui: &mut Ui| {
        ui.set_width(LABEL_WIDTH);
        ui.add(Label::new(text).wrap())
    };
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), contents).inner
}

/// A row with a drop-down list, which `list` fills. It is as wide as a parameter's editor.
pub fn drop_down(ui: &mut Ui, name: &str, differs: bool, selected: &str, help: &str, list: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        label(ui, name, differs).explain(help);
        let width = editor_width(ui);
        let tight_list = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            list(ui);
        };
        let combo = ComboBox::from_id_salt(name).width(width).truncate().selected_text(selected);
        let response = ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| combo.show_ui(ui, tight_list).response).inner;
        frame_log::name(&response, &format!("{name} list"));
        response.explain(help);
    });
}
