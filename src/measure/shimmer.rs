//! How much a shadow changes at fixed surface points while the camera moves a little.
//!
//! The picture stays that of the real camera, so each pixel keeps its point. Only what follows the
//! camera moves: the fit of the maps, and noise that is tied to the screen.

use glam::{EulerRot, Quat, Vec2, Vec3};

use super::score::as_shown;
use super::{Judge, MeasureError};
use crate::render::{Renderer, Viewport};
use crate::scene::Camera;
use crate::study::{Shot, Variant};
use crate::truth::{Checkpoint, PixelKind};

/// The frames of the motion, after the first.
const STEPS: u32 = 4;
/// The turn of each frame in radians, right and down. At 720 lines and 45 degrees it is about a pixel.
const TURN: Vec2 = Vec2::new(1e-3, 0.4e-3);
/// The move of each frame in view space, as a share of the distance to the camera's target.
const MOVE: Vec3 = Vec3::new(0.7e-3, 0.3e-3, -1e-3);
/// The pixels by which each frame moves noise.
const NOISE_SHIFT: Vec2 = Vec2::new(1.0, 0.0);

/// The mean change of visibility from one frame to the next, in percent, over the scored pixels
/// that stay in view. With none of those there is no figure.
pub fn shimmer(
    judge: &Judge,
    renderer: &mut Renderer,
    variant: &Variant,
    checkpoint: Checkpoint,
) -> Result<Option<f64>, MeasureError> {
    let (shot, size) = (judge.shot(), judge.size());
    let counted = judge.steady_pixels(pixels_that_stay);
    let (mut change, mut previous) = (0.0, Vec::new());
    for step in 0..=STEPS {
        MeasureError::unless_cancelled(checkpoint())?;
        let moved = Shot { fit_camera: camera_at(shot, step), ..shot.clone() };
        let shadow = renderer.shadow(&moved, variant, size)?.with_noise_shifted(NOISE_SHIFT * step as f32);
        let lit = renderer.visibility(shot, &shadow, size)?.lit;
        let frame: Vec<f32> = counted.iter().map(|&pixel| as_shown(lit[pixel])).collect();
        change += frame.iter().zip(&previous).map(|(now, before)| f64::from(now - before).abs()).sum::<f64>();
        previous = frame;
    }
    Ok((!counted.is_empty()).then(|| 100.0 * change / (counted.len() * STEPS as usize) as f64))
}

/// The camera after `step` frames. A frozen camera is ignored, since it would hide all shimmer.
fn camera_at(shot: &Shot, step: u32) -> Camera {
    let (camera, turn) = (shot.camera, -TURN * step as f32);
    if step == 0 {
        return camera;
    }
    Camera {
        position: camera.position + camera.rotation * MOVE * (step as f32 * camera.position.distance(shot.target)),
        rotation: camera.rotation * Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, 0.0),
        ..camera
    }
}

/// The scored pixels whose points the camera still sees at the end. No map need cover the others.
fn pixels_that_stay(judge: &Judge) -> Vec<usize> {
    let size = judge.size();
    let [first, last] = [0, STEPS].map(|step| Viewport::new(camera_at(judge.shot(), step), size));
    let is_inside = |place: Vec2| place.cmpge(Vec2::ZERO).all() && place.cmplt(size.as_vec2()).all();
    let pixels = &judge.truth().pixels;
    let stays = |&index: &usize| {
        let centre = Vec2::new((index % size.x as usize) as f32, (index / size.x as usize) as f32) + 0.5;
        let (origin, direction) = first.ray(centre);
        last.project(origin + direction.normalize() * pixels[index].camera_distance).is_some_and(is_inside)
    };
    (0..pixels.len()).filter(|&index| pixels[index].kind == PixelKind::Scored).filter(stays).collect()
}
