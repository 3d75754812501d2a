//! A variant that models an engine, as that engine's own settings.
//!
//! An engine is four files of one name: a filter in `shaders/filter/` that does what its shaders do,
//! a preset, and in `assets/templates/`, a module in `engines/` and a reader in `readers/`.

use glam::{DVec3, Vec3};
use serde_json::json;

use super::template;
use crate::render::MapFit;
use crate::scene::{Bounds, LightKind};
use crate::study::{CasterSettings, DepthFormat, Fit, Shot, Variant};
use crate::technique::Section as _;

/// What there is for an engine in a variant.
pub enum Module {
    /// It models none.
    NoEngine,
    /// The text of the module.
    Written(String),
    /// A sentence on why the engine cannot draw it.
    Refused(String),
}

/// Fills the template of `variant`'s engine, which is given the `common` context too.
pub fn module(
    variant: &Variant,
    shot: &Shot,
    fit: &MapFit,
    common: &serde_json::Value,
) -> Result<Module, minijinja::Error> {
    let model = variant.filter();
    let path = format!("engines/{}.js", model.name());
    if template::find(&path).is_none() {
        return Ok(Module::NoEngine);
    }
    let without_offset = CasterSettings { faces: variant.caster.faces, ..CasterSettings::default() };
    let requirements = [
        (variant.techniques().len() == 1, "bias=none modifiers=none"),
        (variant.map.fit == Fit::Manual, "map.fit=manual"),
        (variant.map.distance.is_none(), "map.distance=auto"),
        (variant.map.format != DepthFormat::Fixed16, "map.format=24"),
        (variant.caster == without_offset, "caster.offset=0 caster.offset-units=0"),
    ];
    let missing: Vec<_> = requirements.into_iter().filter_map(|(is_met, keys)| (!is_met).then_some(keys)).collect();
    if !missing.is_empty() {
        let keys = missing.join(" ");
        let obstacle = format!("There is no shadows.js, since the engine cannot do all of this. Set {keys}.");
        return Ok(Module::Refused(obstacle));
    }

    let values = (0..model.parameters().len())
        .map(|index| (model.parameters()[index].name.replace('-', "_"), model.value(index)));
    let mut context = common.clone();
    context["engine"] = values.map(|(name, value)| (name, json!(value))).collect();
    context["light"] = light(shot, fit, variant.map.focus);
    template::fill(&path, &context).map(Module::Written)
}

/// JavaScript that prints the settings of a running program as assignments, if `variant` models an engine.
pub fn settings_reader(variant: &Variant) -> Option<&'static str> {
    template::find(&format!("readers/{}.js", variant.filter().name()))
}

/// The planes of a manual `fit`, as an engine takes them: left, bottom and near, then right, top and far.
/// The first two of each mean something only for a sun.
pub fn shadow_camera(fit: &MapFit) -> Bounds {
    let layer = &fit.layers[0];
    let [low, high] = [0, 7].map(|corner| fit.axes.transpose_mul_vec3(layer.corners()[corner] - fit.origin));
    Bounds { min: low.with_z(layer.near), max: high.with_z(layer.far) }
}

/// The light and its shadow camera, in the file's coordinates.
fn light(shot: &Shot, fit: &MapFit, focus: f64) -> serde_json::Value {
    // Seven decimals are past an `f32` direction's precision.
    let point = |point: DVec3| ((point * 1e7).round() / 1e7 + 0.0).to_array();
    let position = shot.in_file(fit.origin);
    let Bounds { min: low, max: high } = shadow_camera(fit);
    let middle = fit.axes * (Vec3::new(0.5, 0.5, 0.0) * (low + high));
    let (kind, cone) = match shot.light.emitter.kind {
        LightKind::Sun => ("sun", 0.0),
        LightKind::Spot { outer_angle, .. } => ("spot", outer_angle),
        LightKind::Point => ("point", 0.0),
    };
    let direction = fit.axes.z_axis.as_dvec3();
    json!({
        "kind": kind,
        "position": point(position),
        "direction": point(direction),
        "is_vertical": direction.cross(DVec3::Y).length() <= 1e-6,
        "target": point(position + direction),
        "up": point(fit.axes.y_axis.as_dvec3()),
        "box_centre": point(position + middle.as_dvec3()),
        "left": low.x, "right": high.x, "bottom": low.y, "top": high.y, "near": low.z, "far": high.z,
        "cone": cone,
        "focus": focus,
        // An infinite range becomes null.
        "range": shot.light.emitter.range,
    })
}
