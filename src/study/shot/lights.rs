//! The light that a study's keys describe, and the exposure that suits it.

use glam::{DVec3, Vec3};

use super::{angles_of, direction_at, or_unit_box};
use crate::scene::{Bounds, Emitter, Light, LightKind, PosedScene};
use crate::study::{LightSettings, LightType, Study};

/// Azimuth and elevation of the sun of a file with no light: to the left of the framing camera,
/// so that shadows fall in view.
pub const SUN_ANGLES: (f32, f32) = (-40.0, 45.0);
/// The irradiance that shows a white surface facing the light as nearly white.
const KEY_IRRADIANCE: f32 = 3.6;
/// How many lights may shine besides the one under study. The brightest are kept.
const MAX_OTHER_LIGHTS: usize = 8;

/// What lights the picture apart from shadows.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The lights that cast no shadow.
    pub others: Vec<Light>,
    /// Turns the lights' physical units into display units.
    pub scale: f32,
    /// The strength of the sky's light.
    pub ambient: f32,
    /// The user's exposure, as a factor.
    pub exposure: f32,
}

/// The light under study, and the rest of the lighting.
pub fn resolve(study: &Study, scene: &PosedScene) -> (Light, Lighting) {
    let subject = or_unit_box(scene.content_bounds);
    let chosen = if (study.light.index as usize) < scene.lights.len() { study.light.index as usize } else { 0 };
    let from_file = scene.lights.get(chosen).map_or_else(default_sun, |(_, light)| *light);

    // Lights are judged at a distance typical of the scene, so that moving one does not change the exposure.
    let typical_distance = |light: &Light| {
        light.position.distance(subject.centre()).max(0.45 * subject.radius()).min(0.4 * light.emitter.range)
    };
    let irradiance = |light: &Light| {
        let falloff = if light.emitter.kind == LightKind::Sun { 1.0 } else { typical_distance(light).powi(-2) };
        light.emitter.intensity * light.emitter.color.max_element() * falloff
    };
    let is_other = |index: usize| study.light.others && index != chosen;
    let mut others: Vec<_> =
        scene.lights.iter().enumerate().filter(|&(index, _)| is_other(index)).map(|(_, (_, light))| *light).collect();
    others.sort_by(|a, b| irradiance(b).total_cmp(&irradiance(a)));
    others.truncate(MAX_OTHER_LIGHTS);

    let mut light = retyped(from_file, study.light.kind, subject);
    light.emitter.intensity *=
        Some(irradiance(&from_file) / irradiance(&light)).filter(|ratio| ratio.is_finite()).unwrap_or(1.0);
    // Lights seldom all reach the same surface squarely, so the others count for half.
    let total = irradiance(&light) + 0.5 * others.iter().map(irradiance).sum::<f32>();
    let scale = if total > 0.0 { KEY_IRRADIANCE / total } else { 1.0 };
    let lighting = Lighting {
        others,
        scale,
        ambient: study.display.ambient as f32,
        exposure: study.display.exposure.exp2() as f32,
    };
    (adjusted(light, &study.light, scene.origin), lighting)
}

fn default_sun() -> Light {
    let emitter = Emitter {
        kind: LightKind::Sun,
        color: Vec3::new(1.0, 0.96, 0.9),
        intensity: KEY_IRRADIANCE,
        range: f32::INFINITY,
    };
    Light { emitter, position: Vec3::ZERO, direction: -direction_at(SUN_ANGLES.0, SUN_ANGLES.1), size: 0.0 }
}

/// `light` as another type. A sun that becomes a lamp stands just outside the scene.
fn retyped(mut light: Light, wanted: Option<LightType>, subject: Bounds) -> Light {
    let was = light.emitter.kind;
    light.emitter.kind = match (wanted, was) {
        (None, _) | (Some(LightType::Spot), LightKind::Spot { .. }) => was,
        (Some(LightType::Sun), _) => LightKind::Sun,
        (Some(LightType::Spot), _) => {
            LightKind::Spot { inner_angle: 40_f32.to_radians(), outer_angle: 50_f32.to_radians() }
        }
        (Some(LightType::Point), _) => LightKind::Point,
    };
    match was {
        LightKind::Sun => light.position = subject.centre() - light.direction * 1.2 * subject.radius(),
        LightKind::Point if light.emitter.kind != was => {
            light.direction = (subject.centre().with_y(subject.min.y) - light.position).normalize_or(Vec3::NEG_Y)
        }
        LightKind::Point | LightKind::Spot { .. } => {}
    }
    light
}

fn adjusted(mut light: Light, settings: &LightSettings, origin: DVec3) -> Light {
    if let Some(position) = settings.position {
        light.position = (position - origin).as_vec3();
    }
    if let Some(target) = settings.target {
        light.direction = ((target - origin).as_vec3() - light.position).normalize_or(light.direction);
    }
    if settings.azimuth.is_some() || settings.elevation.is_some() {
        let (azimuth, elevation) = angles_of(-light.direction);
        let or = |setting: Option<f64>, own| setting.map_or(own, |angle| angle as f32);
        light.direction = -direction_at(or(settings.azimuth, azimuth), or(settings.elevation, elevation));
    }
    if let (LightKind::Spot { inner_angle, outer_angle }, Some(cone)) = (&mut light.emitter.kind, settings.cone) {
        let cone = cone.to_radians() as f32;
        (*inner_angle, *outer_angle) = (cone * *inner_angle / *outer_angle, cone);
    }
    light.size =
        if light.emitter.kind == LightKind::Sun { settings.angle.to_radians() } else { settings.radius } as f32;
    light
}
