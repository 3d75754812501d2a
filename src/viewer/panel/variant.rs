//! The variant tabs, and the settings of the active one.

use std::sync::Arc;

use egui::{Align, Button, Color32, Layout, RichText, TextEdit, Ui};

use super::{MAX_VARIANTS, Panel, group};
use crate::measure::coarse_map_warning;
use crate::study::{self, Pane, Preset, Study, Variant};
use crate::technique::{Circumstance, GlslVersion, Library, Role, Section, Technique};
use crate::viewer::controls::{drop_down, label};
use crate::viewer::theme;

impl Panel {
    pub(super) fn variants(&self, ui: &mut Ui, study: &mut Study, library: &Library) {
        tabs(ui, study);
        let variant = study.active_mut();
        ui.horizontal(|ui| {
            label(ui, "Name", false);
            let title = variant.title();
            ui.add(
                TextEdit::singleline(&mut variant.name).hint_text(title).char_limit(80).desired_width(f32::INFINITY),
            )
            .on_hover_text("A name for labels and tables. Left empty, it lists the techniques.");
        });
        presets(ui, variant);

        self.stack(ui, variant, library, Role::Bias, "Bias");
        ui.separator();
        self.filter(ui, variant, library);
        if library.with_role(Role::Modifier).next().is_some() {
            self.stack(ui, variant, library, Role::Modifier, "Modifiers");
        }

        ui.separator();
        let others = self.before.variants();
        let (map_differs, casters_differ) = (
            others.iter().any(|other| other.map != variant.map),
            others.iter().any(|other| other.caster != variant.caster),
        );
        if let Some(warning) = self.fit.as_ref().and_then(|fit| coarse_map_warning(&self.shot.scene, fit)) {
            ui.colored_label(theme::ACCENT, warning);
        }
        group(ui, "Map", "Shadow map", map_differs, false, |ui| self.rows(ui, &mut variant.map));
        group(ui, "Casters", "Casters", casters_differ, false, |ui| self.rows(ui, &mut variant.caster));
    }

    fn filter(&self, ui: &mut Ui, variant: &mut Variant, library: &Library) {
        let current = variant.filter().technique().clone();
        drop_down(ui, "Filter", self.stack_differs(Role::Filter), &current.title, &current.summary, |ui| {
            for technique in library.with_role(Role::Filter) {
                if self.offer(ui, technique, *technique == current) {
                    variant.choose(Role::Filter, std::slice::from_ref(technique));
                }
            }
        });
        let stand_in = variant.drawn_with(GlslVersion::V330).filter().technique().clone();
        if !self.has_glsl_450 && stand_in != *variant.filter().technique() {
            ui.colored_label(theme::ACCENT, format!("Without OpenGL 4.5, this is drawn as {}.", stand_in.title));
        }
        for filter in variant.techniques_mut().iter_mut().filter(|used| used.technique().role == Role::Filter) {
            self.rows(ui, filter);
        }
        if variant.meets(Circumstance::Encoded, self.shot.light.emitter.kind) {
            self.rows(ui, &mut variant.prefilter);
        }
    }

    /// The techniques of a role that stack, each with its parameters.
    fn stack(&self, ui: &mut Ui, variant: &mut Variant, library: &Library, role: Role, title: &str) {
        let before: Vec<_> = variant.with_role(role).map(|used| used.technique().clone()).collect();
        let mut stack = before.clone();
        ui.separator();
        let names = if stack.is_empty() {
            "None".to_owned()
        } else {
            stack.iter().map(|technique| technique.title.as_str()).collect::<Vec<_>>().join(" + ")
        };
        drop_down(
            ui,
            title,
            self.stack_differs(role),
            &names,
            "Click a name to use it alone, or its + to stack it on the others.",
            |ui| {
                if ui.selectable_label(stack.is_empty(), "None").clicked() {
                    stack.clear();
                }
                for technique in library.with_role(role) {
                    ui.horizontal(|ui| {
                        let is_used = before.contains(technique);
                        let can_stack = !is_used && self.unavailable(technique).is_none();
                        if ui
                            .add_enabled(can_stack, Button::new("+").small())
                            .on_hover_text("Add it to the stack.")
                            .clicked()
                        {
                            stack.push(technique.clone());
                        }
                        if self.offer(ui, technique, is_used) {
                            stack = vec![technique.clone()];
                        }
                    });
                }
            },
        );
        for (index, used) in
            variant.techniques_mut().iter_mut().filter(|used| used.technique().role == role).enumerate()
        {
            if before.len() > 1 {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(&used.technique().title).color(Color32::WHITE))
                        .on_hover_text(&used.technique().summary);
                    if ui.small_button("×").on_hover_text("Take it off the stack.").clicked() {
                        stack.retain(|technique| technique != used.technique());
                    }
                    if index > 0 && ui.small_button("↑").on_hover_text("Apply it earlier.").clicked() && stack == before
                    {
                        stack.swap(index - 1, index);
                    }
                });
            }
            self.rows(ui, used);
        }
        if stack != before {
            variant.choose(role, &stack);
        }
    }

    /// One line of a list of techniques. Returns whether it was clicked.
    fn offer(&self, ui: &mut Ui, technique: &Arc<Technique>, is_selected: bool) -> bool {
        let reason = self.unavailable(technique);
        let response = ui.add_enabled(reason.is_none(), Button::selectable(is_selected, &technique.title));
        let help = |ui: &mut Ui| {
            ui.label(&technique.summary);
            ui.weak(format!("{}   {}", technique.name, technique.credit));
        };
        response
            .on_hover_ui(help)
            .on_disabled_hover_text(format!("Not available: {}.", reason.unwrap_or_default()))
            .clicked()
    }

    fn unavailable(&self, technique: &Technique) -> Option<&'static str> {
        let too_new = (technique.min_glsl == GlslVersion::V450 && !self.has_glsl_450).then_some("it needs OpenGL 4.5");
        too_new.or_else(|| self.before.active().ruled_out(&technique.only, self.shot.light.emitter.kind))
    }

    fn stack_differs(&self, role: Role) -> bool {
        let own = || self.before.active().with_role(role).map(Section::name);
        self.before.variants().iter().any(|other| other.with_role(role).map(Section::name).ne(own()))
    }
}

fn tabs(ui: &mut Ui, study: &mut Study) {
    ui.horizontal(|ui| {
        for index in 0..study.variants().len().min(2 * MAX_VARIANTS) {
            let (is_active, color) = (index == study.active_index(), theme::variant_color(index));
            let text =
                RichText::new(Pane::letter(index)).size(15.0).color(if is_active { Color32::BLACK } else { color });
            let tab = Button::new(text).min_size(egui::vec2(28.0, 24.0));
            let help = format!("Edit {} ({}).", study.variants()[index].title(), index + 1);
            if ui.add(if is_active { tab.fill(color) } else { tab }).on_hover_text(help).clicked() {
                study.activate(index);
            }
        }
        let count = study.variants().len();
        if ui
            .add_enabled(count < MAX_VARIANTS, Button::new("+ Compare"))
            .on_hover_text("Add a copy of this variant to change and compare.")
            .clicked()
        {
            study.add_variant(Variant::unnamed(study.active()));
            study.display.layout = match (count, study.display.layout) {
                (1, study::Layout::Single) => study::Layout::Wipe,
                (2, study::Layout::Wipe) => study::Layout::Grid,
                (_, layout) => layout,
            };
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if count > 1 && ui.button("Remove").on_hover_text("Remove this variant.").clicked() {
                study.remove_active();
                if count == 2 && !study.display.truth {
                    study.display.layout = study::Layout::Single;
                }
            }
        });
    });
}

fn presets(ui: &mut Ui, variant: &mut Variant) {
    static ASSIGNMENTS: std::sync::LazyLock<Vec<Vec<(String, String)>>> =
        std::sync::LazyLock::new(|| Preset::all().iter().map(|preset| preset.variant().assignments()).collect());
    let own = variant.assignments();
    let current = Preset::all()
        .iter()
        .zip(&*ASSIGNMENTS)
        .find(|(_, assignments)| **assignments == own)
        .map_or("custom", |(preset, _)| &preset.name);
    drop_down(ui, "Preset", false, current, "Replace this variant's settings. The camera and the light stay.", |ui| {
        for preset in Preset::all() {
            if ui.selectable_label(preset.name == current, &preset.name).on_hover_text(&preset.summary).clicked() {
                *variant = preset.variant();
            }
        }
    });
}
