//! Resolves a study's keys against its posed scene, into a camera and lights in world space.

mod camera;
mod lights;

use std::ops::Deref;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use self::camera::{FRAMING_FOV, framing};
pub use self::lights::Lighting;
use self::lights::SUN_ANGLES;
use super::{CameraSettings, KeyError, Shader, Study};
use crate::scene::{Bounds, Camera, Light, PosedScene, Projection, Scene};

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
            camera::resolve(&study.camera, &scene, study.picture.width as f32 / study.picture.height as f32);
        let fit_camera = match (study.frozen.position, study.frozen.target) {
            (None, None) => camera,
            (position, target) => {
                let frozen = CameraSettings {
                    position: position.or(study.camera.position),
                    target: target.or(study.camera.target),
                    ..study.camera.clone()
                };
                camera::resolve(&frozen, &scene, 1.0).0
            }
        };
        let (light, lighting) = lights::resolve(study, &scene);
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

    /// The box around the file's content, or a unit box if that is empty.
    pub fn subject(&self) -> Bounds {
        or_unit_box(self.scene.content_bounds)
    }

    /// The part of that to frame, and to scale motion by.
    pub fn focus(&self) -> Bounds {
        or_unit_box(self.scene.focus)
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

    /// Moves the camera, without turning it, until the scene's focus is in a view of this `aspect`.
    pub fn frame_all(&mut self, shot: &Shot, aspect: f32) {
        let bounds = shot.focus();
        let (position, projection) = framing(bounds, shot.camera.rotation, shot.camera.lens.projection, aspect);
        self.camera.position = Some(shot.in_file(position));
        self.camera.target = Some(shot.in_file(bounds.centre()));
        if let Projection::Orthographic { half_height } = projection {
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
        for (key, index, count) in choices {
            if index.is_some_and(|index| index as usize >= count) {
                let cause = match count {
                    0 => "this scene has none; use auto".to_owned(),
                    _ => format!("use 0 to {} with this scene", count - 1),
                };
                return Err(KeyError::Invalid { key: key.to_owned(), cause });
            }
        }
        Ok(())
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

fn or_unit_box(bounds: Bounds) -> Bounds {
    if bounds.is_empty() || bounds.radius() == 0.0 { Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE } } else { bounds }
}
