//! The cameras and lights that settings must also hold for.

use glam::{Quat, UVec2};

use crate::scene::LightKind;
use crate::study::{CameraSettings, LightSettings, Shot, Study, angles_of};

/// A search draws about this many pixels a view. Acne is a share of pixels, so fewer estimate it as well.
const SEARCH_PIXELS: f32 = 640.0 * 360.0;

/// A small change of view.
#[derive(Clone, Copy)]
pub struct Nudge {
    /// How far the camera orbits, in degrees.
    orbit: f32,
    /// Its distance from its target, as a share of what it was.
    distance: f32,
    /// How far a sun turns, or a lamp circles the camera's target, in degrees.
    light_turn: f32,
    /// A sun's elevation, as a share of what it was.
    elevation: f32,
}

/// The views that are tuned on besides the user's own.
pub const NEARBY: [Nudge; 2] = [
    Nudge { orbit: 6.0, distance: 1.0, light_turn: 4.0, elevation: 0.95 },
    Nudge { orbit: -6.0, distance: 0.9, light_turn: -4.0, elevation: 1.0 },
];

/// The view that is kept out of the search, to report on.
pub const UNSEEN: Nudge = Nudge { orbit: 10.0, distance: 0.85, light_turn: -2.0, elevation: 0.97 };

/// A camera and a light on a study's scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    camera: CameraSettings,
    light: LightSettings,
}

impl Viewpoint {
    /// The camera and the light that `study` has now.
    pub fn of(study: &Study) -> Self {
        Self { camera: study.camera.clone(), light: study.light.clone() }
    }

    /// The view a `nudge` away from `shot`, which is `study`'s.
    pub(super) fn nudged(study: &Study, shot: &Shot, nudge: Nudge) -> Self {
        let Self { mut camera, mut light } = Self::of(study);
        let circled = |point, degrees: f32, share: f32| {
            shot.in_file(shot.target + Quat::from_rotation_y(degrees.to_radians()) * (point - shot.target) * share)
        };
        camera.position = Some(circled(shot.camera.position, nudge.orbit, nudge.distance));
        camera.target = Some(shot.in_file(shot.target));
        if shot.light.emitter.kind == LightKind::Sun {
            let (azimuth, elevation) = angles_of(-shot.light.direction);
            light.azimuth = Some((azimuth + nudge.light_turn).into());
            light.elevation = Some((elevation * nudge.elevation).into());
        } else {
            // A lamp often hangs close to a wall or a shade, so it moves less than a sun turns.
            light.position = Some(circled(shot.light.position, nudge.light_turn / 4.0, 1.0));
        }
        Self { camera, light }
    }

    /// `shot`, which is `study`'s, as seen from here.
    pub(super) fn shot(&self, study: &Study, shot: &Shot) -> Shot {
        let mut study = study.clone();
        (study.camera, study.light) = (self.camera.clone(), self.light.clone());
        Shot::new(&study, shot.scene.0.clone())
    }
}

/// The size at which pictures of `size` are searched.
pub fn search_size(size: UVec2) -> UVec2 {
    let share = (SEARCH_PIXELS / size.as_vec2().element_product()).sqrt().min(1.0);
    (size.as_vec2() * share).round().as_uvec2().max(UVec2::ONE)
}
