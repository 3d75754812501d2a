//! Tests generated from the library, which a new technique joins by existing.

use shadowlab::render::{RenderError, Renderer};
use shadowlab::study::{Preset, STACK_KEYS, Study};
use shadowlab::technique::{GlslVersion, Kind, Library, Parameter, Role, Technique, Value};

use crate::lab::{Lab, shadowed};
use crate::scenes::{POINT, SPOT, SUN, yard};

/// Compiling is what takes time, so everything else is tiny. The light has a size, for soft filters.
const TINY: &str = "picture.width=64 picture.height=48 map.size=128 light.angle=3 light.radius=0.3";

/// Where a control's effect is looked for: the whole yard, its ball, and a patch of a few texels.
const VIEWS: [&str; 3] = [
    "",
    "camera.position=-1.5,2,3 camera.target=-1.5,0.9,0",
    "camera.position=3,1,3 camera.target=3,0,2.5 camera.fov=2",
];

fn with_role(role: Role) -> impl Iterator<Item = &'static Technique> {
    Library::built_in().with_role(role).map(|technique| &**technique)
}

/// The assignment that chooses `technique`.
fn choosing(technique: &Technique) -> String {
    let (key, _) = STACK_KEYS.iter().find(|(_, role)| *role == technique.role).unwrap();
    format!("{key}={}", technique.name)
}

fn every_combination_draws(light: &str, version: GlslVersion) {
    let mut lab = Lab::new(yard(), &format!("{TINY} {light} display.glsl={}", version as u32));
    let shot = lab.shot("");
    let biases = ["bias=none".to_owned()].into_iter().chain(with_role(Role::Bias).map(choosing));
    let pairs =
        biases.flat_map(|bias| with_role(Role::Filter).map(move |filter| format!("{bias} {}", choosing(filter))));
    for keys in pairs.chain(with_role(Role::Modifier).map(choosing)) {
        let study = lab.study(&keys);
        if study.active().drawn_with(version).techniques().iter().any(|used| used.technique().min_glsl > version) {
            assert_refused_or_idle(&mut lab.renderer, &study, &shot);
            continue;
        }
        let share = shadowed(&lab.mask(&keys));
        assert!((1.0..90.0).contains(&share), "{keys} shadows {share}% of the picture");
    }
}

/// A technique that needs newer GLSL is refused by name, unless it has no effect here anyway.
fn assert_refused_or_idle(renderer: &mut Renderer, study: &Study, shot: &shadowlab::study::Shot) {
    let variant = study.active();
    let is_needed = |technique: &Technique| variant.ruled_out(&technique.only, shot.light.emitter.kind).is_none();
    let newer = variant.techniques().iter().map(|used| used.technique()).filter(|it| it.min_glsl > GlslVersion::V330);
    let needed: Vec<_> = newer.filter(|technique| is_needed(technique)).collect();
    match renderer.shadow(shot, variant, study.picture.size()) {
        Err(RenderError::NeedsNewerGl(name)) => assert!(needed.iter().any(|technique| name.contains(&technique.name))),
        other => assert!(other.is_ok() && needed.is_empty(), "{}", variant.title()),
    }
}

/// Values across a parameter's range. Whole numbers are compiled in, so they get few.
fn values_to_try(parameter: &Parameter) -> Vec<Value> {
    let along = |shares: &[f64]| {
        let range = parameter.bounds().unwrap();
        shares.iter().filter_map(|&share| parameter.nearest(range.at(share))).collect()
    };
    match &parameter.kind {
        Kind::Switch => vec![Value::Switch(true), Value::Switch(false)],
        Kind::Choice(options) => options.iter().cloned().map(Value::Choice).collect(),
        Kind::Integer { .. } => along(&[0.0, 0.3]),
        Kind::Number(_) => along(&[0.0, 0.5, 0.8, 1.0]),
        Kind::Point | Kind::List(_) => vec![Value::Numbers(vec![0.6, 0.7, 0.8])],
    }
}

/// Checks each control of `section` that `setup` enables, and returns how many those are.
fn enabled_controls_change_the_mask(lab: &mut Lab, setup: &str, section: &str, sliders_only: bool) -> usize {
    let kind = lab.shot(setup).light.emitter.kind;
    let parameters =
        lab.study(setup).active().sections().find(|it| it.name() == section).unwrap().parameters().to_vec();
    let mut checked = 0;
    for parameter in parameters.into_iter().filter(|it| !sliders_only || matches!(it.kind, Kind::Number(_))) {
        let key = format!("{section}.{}", parameter.name);
        let modes = parameter.when.iter().map(|when| format!(" {section}.{}={}", when.parameter, when.any_of[0]));
        let setup = setup.to_owned() + &modes.collect::<String>();
        let study = lab.study(&setup);
        let (owner, index) = study.find(&key).unwrap();
        if study.active().idle_reason(owner, index, kind).is_none() {
            let shows_in = |view: &&str| {
                let start = lab.mask(&format!("{setup} {view}"));
                values_to_try(&parameter)
                    .iter()
                    .any(|value| lab.mask(&format!("{setup} {view} {key}={value}")) != start)
            };
            assert!(VIEWS.iter().any(shows_in), "{key} is enabled but does nothing with {setup}");
            checked += 1;
        }
    }
    checked
}

fn every_technique_responds(light: &str) {
    let mut lab = Lab::new(yard(), &format!("{TINY} {light}"));
    let mut checked = 0;
    for technique in Library::built_in().all() {
        let mut check = |partner: &str, sliders_only| {
            let setup = format!("{partner} {}", choosing(technique));
            checked += enabled_controls_change_the_mask(&mut lab, &setup, &technique.name, sliders_only);
        };
        check("filter=pcf", false);
        // A blurred map takes a bias differently. It hides acne, and with it what most modes change.
        if technique.role == Role::Bias {
            check("filter=esm esm.exponent=20", true);
        }
    }
    assert!(checked > 20, "only {checked} controls were enabled");
}

macro_rules! for_each_light {
    ($($module:ident: $light:expr),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn every_combination_draws_as_glsl_330() {
                every_combination_draws($light, GlslVersion::V330);
            }

            #[test]
            fn every_combination_draws_as_glsl_450() {
                every_combination_draws($light, GlslVersion::V450);
            }

            #[test]
            fn every_enabled_control_of_a_technique_changes_the_mask() {
                every_technique_responds($light);
            }
        }
    )*};
}

for_each_light!(sun: SUN, spot: SPOT, point: POINT);

#[test]
fn every_enabled_control_of_the_map_changes_the_mask() {
    let mut lab = Lab::new(yard(), TINY);
    let cascades = "map.fit=frustum map.cascades=3 map.distance=10";
    for (setup, section) in [(cascades, "map"), ("", "caster"), ("filter=esm esm.storage=plain", "prefilter")] {
        let declared = lab.base.active().sections().find(|it| it.name() == section).unwrap().parameters().len();
        let checked = enabled_controls_change_the_mask(&mut lab, setup, section, false);
        assert!(2 * checked > declared, "only {checked} of {section}'s {declared} controls were enabled");
    }
}

#[test]
fn all_biases_and_modifiers_stack_in_one_shader() {
    let stack = |role| with_role(role).map(|technique| technique.name.as_str()).collect::<Vec<_>>().join(",");
    let modifiers = Some(stack(Role::Modifier)).filter(|names| !names.is_empty()).unwrap_or("none".to_owned());
    let mut lab = Lab::new(yard(), "filter=pcf");
    let error = lab.error(&format!("bias={} modifiers={modifiers}", stack(Role::Bias)));
    assert!(error.acne < 0.1 * lab.error("").acne, "{error:?}");
}

#[test]
fn every_preset_shades_a_shadow_under_every_light() {
    let mut lab = Lab::new(yard(), TINY);
    for preset in Preset::all() {
        *lab.base.active_mut() = preset.variant();
        for light in [SUN, SPOT, POINT] {
            let keys = format!("map.size=128 {light}");
            let open = lab.picture(&format!("{keys} scene.non-casting=0,1,2,3,4"));
            assert!(lab.picture(&keys) != open, "{} with {light}", preset.name);
        }
    }
}
