//! The camera that a study's keys describe, starting from the file's or from a view of the scene's focus.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{direction_at, or_unit_box};
use crate::scene::{Bounds, Camera, Lens, PosedScene, Projection};
use crate::study::CameraSettings;

/// Azimuth and elevation, in degrees, of the camera that frames a file that has none.
const FRAMING_ANGLES: (f32, f32) = (32.0, 24.0);
pub const FRAMING_FOV: f32 = 40.0;
/// The share of the picture that a framed scene fills, which leaves room for its shadow.
const FRAMING_FILL: f32 = 0.8;

/// The camera in world space, and the point that it orbits.
pub fn resolve(settings: &CameraSettings, scene: &PosedScene, aspect: f32) -> (Camera, Vec3) {
    let (focus, in_world) = (or_unit_box(scene.focus), |point: DVec3| (point - scene.origin).as_vec3());
    let from_file = scene.cameras.get(settings.index as usize).or(scene.cameras.first()).map(|(_, camera)| *camera);
    let projection = match (settings.height, settings.fov, from_file) {
        (Some(height), ..) => Projection::Orthographic { half_height: height as f32 / 2.0 },
        (_, None, Some(camera)) => camera.lens.projection,
        (_, fov, _) => Projection::Perspective { vertical_fov: fov.map_or(FRAMING_FOV, |fov| fov as f32).to_radians() },
    };
    let (start, start_rotation) = from_file.map(|camera| (camera.position, camera.rotation)).unwrap_or_else(|| {
        let rotation = looking(-direction_at(FRAMING_ANGLES.0, FRAMING_ANGLES.1));
        (framing(focus, rotation, projection, aspect).0, rotation)
    });
    let forward = start_rotation * Vec3::NEG_Z;
    let ahead = forward.dot(focus.centre() - start).max(0.2 * focus.radius());
    let position = settings.position.map_or(start, in_world);
    let target = settings.target.map_or(start + forward * ahead, in_world);
    let is_moved = settings.position.is_some() || settings.target.is_some();
    let rotation = if is_moved { looking(target - position) } else { start_rotation };

    let files_lens = from_file.filter(|_| !is_moved).map(|camera| camera.lens);
    let (near, far) = clipping_planes(scene, position, rotation, position.distance(target), files_lens);
    (Camera { position, rotation, lens: Lens { projection, near, far } }, target)
}

/// The near and far planes: those of `files_lens` if there is one, drawn in to the scene to save precision.
fn clipping_planes(
    scene: &PosedScene,
    position: Vec3,
    rotation: Quat,
    target_distance: f32,
    files_lens: Option<Lens>,
) -> (f32, f32) {
    let (subject, forward) = (or_unit_box(scene.content_bounds), rotation * Vec3::NEG_Z);
    let depths = scene.bounds.union(subject).corners().map(|corner| forward.dot(corner - position));
    let slack = 0.01 * subject.radius();
    let nearest = depths.into_iter().fold(f32::INFINITY, f32::min) - slack;
    let farthest = depths.into_iter().fold(0.0, f32::max) + slack;
    let (near, far) = match files_lens {
        Some(lens) => (lens.near.max(1e-6 * farthest), lens.far),
        None => ((0.01 * target_distance).clamp(1e-5 * farthest, 1e-3 * farthest), f32::INFINITY),
    };
    let near = near.max(0.9 * nearest);
    (near, far.min(farthest).max(1.001 * near))
}

/// Where a camera with this `rotation` stands, and the projection it needs, to see all of `bounds`.
pub fn framing(bounds: Bounds, rotation: Quat, projection: Projection, aspect: f32) -> (Vec3, Projection) {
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

/// The rotation that looks along `forward` with +Y up, or with -Z up when looking straight down.
fn looking(forward: Vec3) -> Quat {
    let forward = forward.normalize_or(Vec3::NEG_Z);
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward)).normalize()
}
