//! Resolves a study's keys against its posed scene, into a camera and lights in world space.

use std::ops::Deref;
use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{CameraSettings, KeyError, LightSettings, LightType, Shader, Study};
use crate::scene::{Bounds, Camera, Emitter, Lens, Light, LightKind, PosedScene, Projection, Scene};

/// Azimuth and elevation, in degrees, of the camera that frames a file that has none.
const FRAMING_ANGLES: (f32, f32) = (32.0, 24.0);
const FRAMING_FOV: f32 = 40.0;
/// The share of the picture that a framed scene fills, which leaves room for its shadow.
const FRAMING_FILL: f32 = 0.8;
/// Azimuth and elevation of the sun of a file with no light: to the left of the framing camera,
/// so that shadows fall in view.
const SUN_ANGLES: (f32, f32) = (-40.0, 45.0);
/// The irradiance that shows a white surface facing the light as nearly white.
const KEY_IRRADIANCE: f32 = 3.6;
/// How many lights may shine besides the one under study. The brightest are kept.
const MAX_OTHER_LIGHTS: usize = 8;

/// A posed scene that compares by revision, so that it can be part of a cache key.
#[derive(Clone, Debug)]
pub struct SceneRef(pub Arc<PosedScene>);

impl PartialEq for SceneRef {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

impl Deref for SceneRef {
    type Target = PosedScene;

    fn deref(&self) -> &PosedScene {
        &self.0
    }
}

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

/// Everything that all variants of a study share, resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// What is drawn.
    pub scene: SceneRef,
    /// What it is seen by.
    pub camera: Camera,
    /// The point that the camera orbits.
    pub target: Vec3,
    /// The camera that maps are fitted to. Unless frozen, it is `camera`.
    pub fit_camera: Camera,
    /// The light under study.
    pub light: Light,
    /// The rest of the lighting.
    pub lighting: Lighting,
    /// The GLSL version that the user asked for.
    pub glsl: Option<Shader>,
}

impl Shot {
    /// Resolves `study` against its scene.
    pub fn new(study: &Study, scene: Arc<PosedScene>) -> Self {
        let (camera, target) =
            resolve_camera(&study.camera, &scene, study.picture.width as f32 / study.picture.height as f32);
        let fit_camera = match (study.frozen.position, study.frozen.target) {
            (None, None) => camera,
            (position, target) => {
                let frozen = CameraSettings {
                    position: position.or(study.camera.position),
                    target: target.or(study.camera.target),
                    ..study.camera.clone()
                };
                resolve_camera(&frozen, &scene, 1.0).0
            }
        };
        let (light, lighting) = resolve_lights(study, &scene);
        Self { scene: SceneRef(scene), camera, target, fit_camera, light, lighting, glsl: study.display.glsl }
    }

    /// Poses `scene` as `study` asks, and resolves the study against that.
    pub fn of(study: &Study, scene: &Scene) -> Self {
        Self::new(study, Arc::new(scene.pose(&study.scene.pose(scene))))
    }

    /// Whether the ray tracer would give both the same truth.
    pub fn has_truth_of(&self, other: &Self) -> bool {
        (&self.scene, self.camera, self.light) == (&other.scene, other.camera, other.light)
    }

    /// A point of world space in the file's coordinates.
    pub fn in_file(&self, world: Vec3) -> DVec3 {
        self.scene.origin + world.as_dvec3()
    }

    /// The box to frame and to scale motion by: the scene's, or a unit box if that is empty.
    pub fn subject(&self) -> Bounds {
        subject(&self.scene)
    }
}

impl Study {
    /// Writes in whatever the program chose for want of a camera or a light in the file, so that a
    /// saved study keeps its view when the scene or those choices change.
    pub fn settle(&mut self, shot: &Shot) {
        if shot.scene.cameras.is_empty() {
            self.camera.position.get_or_insert(shot.in_file(shot.camera.position));
            self.camera.target.get_or_insert(shot.in_file(shot.target));
            self.camera.fov.get_or_insert(FRAMING_FOV.into());
        }
        if shot.scene.lights.is_empty() {
            self.light.azimuth.get_or_insert(SUN_ANGLES.0.into());
            self.light.elevation.get_or_insert(SUN_ANGLES.1.into());
        }
    }

    /// Moves the camera, without turning it, until the whole scene is in a view of this `aspect`.
    pub fn frame_all(&mut self, shot: &Shot, aspect: f32) {
        let bounds = shot.subject();
        let (position, lens) = framing(bounds, shot.camera.rotation, shot.camera.lens.projection, aspect);
        self.camera.position = Some(shot.in_file(position));
        self.camera.target = Some(shot.in_file(bounds.centre()));
        if let Projection::Orthographic { half_height } = lens {
            self.camera.height = Some((2.0 * half_height).into());
        }
    }

    /// Checks that the camera, light and clip that the study names are in `scene`.
    pub fn check_against(&self, scene: &Scene) -> Result<(), KeyError> {
        let cameras = scene.nodes.iter().filter(|node| node.lens.is_some()).count();
        let lights = scene.nodes.iter().filter(|node| node.emitter.is_some()).count();
        let choices = [
            ("camera.index", Some(self.camera.index), cameras.max(1)),
            ("light.index", Some(self.light.index), lights.max(1)),
            ("scene.clip", self.scene.clip, scene.clips.len()),
        ];
        match choices.into_iter().find(|&(_, index, count)| index.is_some_and(|index| index as usize >= count)) {
            Some((key, _, 0)) => {
                Err(KeyError::Invalid { key: key.to_owned(), cause: "this scene has none; use auto".to_owned() })
            }
            Some((key, _, count)) => {
                Err(KeyError::Invalid { key: key.to_owned(), cause: format!("use 0 to {} with this scene", count - 1) })
            }
            None => Ok(()),
        }
    }
}

/// The unit vector at a compass `azimuth` (0 is +Z, 90 is +X) and an `elevation`, in degrees.
pub fn direction_at(azimuth: f32, elevation: f32) -> Vec3 {
    Quat::from_rotation_y(azimuth.to_radians()) * Quat::from_rotation_x(-elevation.to_radians()) * Vec3::Z
}

/// The inverse of [`direction_at`].
pub fn angles_of(direction: Vec3) -> (f32, f32) {
    (direction.x.atan2(direction.z).to_degrees(), direction.y.atan2(direction.x.hypot(direction.z)).to_degrees())
}

fn subject(scene: &PosedScene) -> Bounds {
    let bounds = scene.content_bounds;
    if bounds.is_empty() || bounds.radius() == 0.0 { Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE } } else { bounds }
}

/// The rotation that looks along `forward` with +Y up, or with -Z up when looking straight down.
fn looking(forward: Vec3) -> Quat {
    let forward = forward.normalize_or(Vec3::NEG_Z);
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward)).normalize()
}

/// Where a camera with this `rotation` stands, and the projection it needs, to see all of `bounds`.
fn framing(bounds: Bounds, rotation: Quat, projection: Projection, aspect: f32) -> (Vec3, Projection) {
    let corners = bounds.corners().map(|corner| rotation.inverse() * (corner - bounds.centre()));
    let half_height = |corner: &Vec3| corner.y.abs().max(corner.x.abs() / aspect) / FRAMING_FILL;
    let (distance, projection) = match projection {
        Projection::Perspective { vertical_fov } => {
            let needed = corners.iter().map(|corner| corner.z + half_height(corner) / (vertical_fov / 2.0).tan());
            (needed.fold(0.0, f32::max), projection)
        }
        Projection::Orthographic { .. } => (
            2.0 * bounds.radius(),
            Projection::Orthographic { half_height: corners.iter().map(half_height).fold(0.0, f32::max) },
        ),
    };
    (bounds.centre() + rotation * Vec3::Z * distance, projection)
}

fn resolve_camera(settings: &CameraSettings, scene: &PosedScene, aspect: f32) -> (Camera, Vec3) {
    let (subject, in_world) = (subject(scene), |point: DVec3| (point - scene.origin).as_vec3());
    let from_file = scene.cameras.get(settings.index as usize).or(scene.cameras.first()).map(|(_, camera)| *camera);
    let projection = match (settings.height, settings.fov, from_file) {
        (Some(height), ..) => Projection::Orthographic { half_height: height as f32 / 2.0 },
        (_, None, Some(camera)) => camera.lens.projection,
        (_, fov, _) => Projection::Perspective { vertical_fov: fov.map_or(FRAMING_FOV, |fov| fov as f32).to_radians() },
    };
    let (start, start_rotation) = from_file.map(|camera| (camera.position, camera.rotation)).unwrap_or_else(|| {
        let rotation = looking(-direction_at(FRAMING_ANGLES.0, FRAMING_ANGLES.1));
        (framing(subject, rotation, projection, aspect).0, rotation)
    });
    let forward = start_rotation * Vec3::NEG_Z;
    let ahead = forward.dot(subject.centre() - start).max(0.2 * subject.radius());
    let position = settings.position.map_or(start, in_world);
    let target = settings.target.map_or(start + forward * ahead, in_world);
    let is_moved = settings.position.is_some() || settings.target.is_some();
    let rotation = if is_moved { looking(target - position) } else { start_rotation };

    // Planes beyond the scene change nothing in the picture, so they are drawn in to save precision.
    let depths = scene.bounds.union(subject).corners().map(|corner| (rotation * Vec3::NEG_Z).dot(corner - position));
    let slack = 0.01 * subject.radius();
    let (nearest, farthest) =
        (depths.into_iter().fold(f32::INFINITY, f32::min) - slack, depths.into_iter().fold(0.0, f32::max) + slack);
    let (near, far) = match (from_file.filter(|_| !is_moved), projection) {
        (Some(Camera { lens, .. }), _) => (lens.near.max(1e-6 * farthest), lens.far),
        (None, _) => ((0.01 * position.distance(target)).clamp(1e-5 * farthest, 1e-3 * farthest), f32::INFINITY),
    };
    let near = near.max(0.9 * nearest);
    let lens = Lens { projection, near, far: far.min(farthest).max(1.001 * near) };
    (Camera { position, rotation, lens }, target)
}

fn resolve_lights(study: &Study, scene: &PosedScene) -> (Light, Lighting) {
    let subject = subject(scene);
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
