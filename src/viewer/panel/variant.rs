//! The variant tabs, and the settings of the active one.

use std::sync::Arc;

use egui::{Align, Button, Color32, Layout, RichText, TextEdit, Ui};

use super::{Group, Panel};
use crate::export::settings_reader;
use crate::measure::coarse_map_warning;
use crate::study::{self, Pane, Preset, Variant};
use crate::technique::{Circumstance, GlslVersion, Library, Role, Section, Technique};
use crate::viewer::controls::{drop_down, editor_width, label};
use crate::viewer::theme;
use crate::viewer::widgets::{Explain as _, button, code};
use crate::viewer::workspace::{MAX_VARIANTS, Workspace};

/// The keys of the map that an engine calls its shadow camera.
const SHADOW_CAMERA: [&str; 7] = ["left", "right", "bottom", "top", "near", "far", "focus"];

impl Panel {
    pub(super) fn variants(&self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| tabs(ui, workspace));
        let library = &workspace.study.library(&workspace.library);
        let variant = workspace.study.active_mut();
        ui.horizontal(|ui| {
            let help = "A name for labels and tables. Left empty, it lists the techniques.";
            label(ui, "Name", false).explain(help);
            let title = variant.title();
            let field = TextEdit::singleline(&mut variant.name).hint_text(title).char_limit(80);
            ui.add(field.desired_width(editor_width(ui))).explain(help);
        });
        presets(ui, variant);

        // An engine's model brings its own bias, and can be exported only while nothing is stacked on it.
        let is_engine = variant.filter().technique().is_biased() && variant.techniques().len() == 1;
        if is_engine {
            engine_advice(ui, variant);
        } else {
            self.stack(ui, variant, library, Role::Bias, "Bias");
        }
        ui.separator();
        self.filter(ui, variant, library);
        if !is_engine {
            self.stack(ui, variant, library, Role::Modifier, "Modifiers");
        }
        ui.separator();
        self.map(ui, variant);
    }

    fn map(&self, ui: &mut Ui, variant: &mut Variant) {
        self.rows_in_effect(ui, &mut variant.map, &["size"]);
        if let Some(warning) = self.fit.as_ref().and_then(|fit| coarse_map_warning(&self.shot.scene, fit)) {
            ui.colored_label(theme::ACCENT, warning);
        }
        if variant.map.fit == study::Fit::Manual {
            let help = "The box or cone that the map covers, as an engine sets it. Auto holds the scene.";
            let camera = Group { id: "Shadow camera", help, is_marked: false, starts_open: true };
            camera.show(ui, "Shadow camera", |ui| self.rows_in_effect(ui, &mut variant.map, &SHADOW_CAMERA));
        }
        let others = self.before.variants();
        let but_for_size = |other: &Variant| study::MapSettings { size: variant.map.size, ..other.map.clone() };
        let is_marked = others.iter().any(|other| but_for_size(other) != variant.map);
        let map =
            Group { id: "Map", help: "What the map covers, and in how many cascades.", is_marked, starts_open: false };
        map.show(ui, "Fit and cascades", |ui| {
            self.rows_apart_from(ui, &mut variant.map, &[&["size"][..], &SHADOW_CAMERA].concat())
        });
        let is_marked = others.iter().any(|other| other.caster != variant.caster);
        let casters = Group { id: "Casters", help: "Which faces are drawn into the map, and how.", is_marked, ..map };
        casters.show(ui, "Casters", |ui| self.rows(ui, &mut variant.caster));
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
        let help = "Click a name to use it alone, or its + to stack it on the others.";
        drop_down(ui, title, self.stack_differs(role), &names, help, |ui| {
            if ui.selectable_label(stack.is_empty(), "None").explain("Use none of these.").clicked() {
                stack.clear();
            }
            for technique in library.with_role(role) {
                ui.horizontal(|ui| {
                    let is_used = before.contains(technique);
                    let add = ui.add_enabled(!is_used && self.unavailable(technique).is_none(), Button::new("+"));
                    if add.explain("Add it to the stack.").clicked() {
                        stack.push(technique.clone());
                    }
                    if self.offer(ui, technique, is_used) {
                        stack = vec![technique.clone()];
                    }
                });
            }
        });
        for (index, used) in
            variant.techniques_mut().iter_mut().filter(|used| used.technique().role == role).enumerate()
        {
            if before.len() > 1 {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(&used.technique().title).color(Color32::WHITE))
                        .explain(&used.technique().summary);
                    if ui.small_button("×").explain("Take it off the stack.").clicked() {
                        stack.retain(|technique| technique != used.technique());
                    }
                    if index > 0 && ui.small_button("↑").explain("Apply it earlier.").clicked() && stack == before {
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
        // Labels and tables go by its name, so the list shows that too.
        let line = Button::selectable(is_selected, &technique.title).shortcut_text(&technique.name);
        let line = ui.add_enabled(reason.is_none(), line.min_size(egui::vec2(260.0, 0.0)));
        let help = match reason {
            Some(reason) => format!("Not available: {reason}."),
            None => format!("{}\n{}", technique.summary, technique.credit).trim_end().to_owned(),
        };
        line.explain(help).clicked()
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

fn tabs(ui: &mut Ui, workspace: &mut Workspace) {
    let study = &mut workspace.study;
    for index in 0..study.variants().len().min(2 * MAX_VARIANTS) {
        let (is_active, color) = (index == study.active_index(), theme::variant_color(index));
        let text = RichText::new(Pane::letter(index)).size(15.0).color(if is_active { Color32::BLACK } else { color });
        let tab = Button::new(text).min_size(egui::vec2(28.0, 24.0));
        let help = format!("Edit {} ({}).", study.variants()[index].title(), index + 1);
        if ui.add(if is_active { tab.fill(color) } else { tab }).explain(help).clicked() {
            study.activate(index);
        }
    }
    let add = ui.add_enabled(workspace.can_add_variant(), Button::new("+ Compare"));
    if add.explain(format!("Add a copy of this variant to change and compare. There can be {MAX_VARIANTS}.")).clicked()
    {
        workspace.add_variant(workspace.study.active().unnamed());
    }
    let study = &mut workspace.study;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if study.variants().len() > 1 && button(ui, "Remove", "Remove this variant.") {
            study.remove_active();
            if study.variants().len() == 1 && !study.display.truth {
                study.display.layout = study::Layout::Single;
            }
        }
    });
}

fn engine_advice(ui: &mut Ui, variant: &Variant) {
    ui.colored_label(theme::ACCENT, "Bring in your own values to see your own faults. Then press Tune, and Export.");
    let Some(reader) = settings_reader(variant) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.label("Type them below, or");
        if code::copy_button(ui, "Copy a script", reader) {
            ui.end_row();
            ui.label("Run it in your program. Then copy the line that it prints, and paste it on this window.");
        }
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
            if ui.selectable_label(preset.name == current, &preset.name).explain(&preset.summary).clicked() {
                *variant = preset.variant();
            }
        }
    });
}
