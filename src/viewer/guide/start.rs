//! The card that a newcomer sees first, and the studies that it leads to.

use egui::{Grid, Ui};

use crate::study::{Layout, Preset, SceneSource, Study, Variant};
use crate::technique::Library;
use crate::viewer::widgets::{self, button, main_button};

/// The filters that an engine programmer most often chooses between.
const RIVAL_FILTERS: [&str; 3] = ["pcf", "evsm", "msm"];
/// The real sun's angular radius, in degrees. Against a hard light the narrowest filter always wins.
pub const SUN_RADIUS: f64 = 0.27;

/// What the user chose on the card.
pub enum Choice {
    Lessons,
    /// To see and fix what this engine draws.
    Engine(&'static Preset),
    Filters,
    Nothing,
}

/// What a newcomer sees first: the default scene, with the default shadows beside a naive setup.
pub fn welcome_study() -> Study {
    let mut study = Study::new(SceneSource::default());
    study.add_variant(variant_with("bias=constant filter=hard map.fit=scene map.size=512 constant.depth=0.004"));
    study.display.layout = Layout::Wipe;
    study
}

/// Makes `study` show only what `engine` draws.
pub fn model_engine(study: &mut Study, engine: &Preset) {
    study.replace_variants(vec![engine.variant()]);
    (study.display.layout, study.display.truth) = (Layout::Single, false);
}

/// Makes `study` show the usual filters beside the truth.
pub fn compare_filters(study: &mut Study) {
    study.replace_variants(RIVAL_FILTERS.map(|filter| variant_with(&format!("filter={filter}"))).into());
    (study.display.layout, study.display.truth) = (Layout::Grid, true);
    study.light.angle = study.light.angle.max(SUN_RADIUS);
}

fn variant_with(assignments: &str) -> Variant {
    let mut variant = Variant::default();
    variant.set_all(assignments, Library::built_in()).expect("these assignments are tested");
    variant
}

/// Shows the card, and returns what was clicked.
pub fn show(ui: &mut Ui) -> Option<Choice> {
    let mut choice = None;
    widgets::card().show(ui, |ui| {
        if widgets::closable_heading(ui, "Start here", "Hide this. The Lessons menu brings it back.", |_| ()) {
            choice = Some(Choice::Nothing);
        }
        Grid::new("start").show(ui, |ui| {
            ui.label("New to shadow bias?");
            if main_button(ui, "Start the lessons", "A few sentences and one slider at a time, from acne onward.") {
                choice = Some(Choice::Lessons);
            }
            ui.end_row();
            ui.label("Stripes in your engine?");
            ui.horizontal(|ui| {
                for (name, preset) in engines() {
                    if button(ui, name, &format!("Draw your scene as {name} does, and find the values to paste.")) {
                        choice = Some(Choice::Engine(preset));
                    }
                }
            });
            ui.end_row();
            ui.label("Choosing a filter?");
            if button(ui, "Compare filters", "Put PCF, EVSM and moment maps beside the truth, with their costs.") {
                choice = Some(Choice::Filters);
            }
        });
    });
    choice
}

/// Each engine's name, without its version, and its preset, which is named after its filter.
fn engines() -> impl Iterator<Item = (&'static str, &'static Preset)> {
    Preset::all().iter().filter_map(|preset| {
        let filter = Library::built_in().find(&preset.name).filter(|filter| filter.is_biased())?;
        Some((filter.title.split(' ').next()?, preset))
    })
}
