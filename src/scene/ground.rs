//! The ground that is added under a scene to catch its shadow.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{Batch, Bounds, Geometry, Instance, Material, Primitive};

/// The lowest sun, in degrees above the horizon, whose shadow falls wholly on the ground.
const LOWEST_SUN: f32 = 35.0;

/// How far under the scene the ground lies, as a share of the scene's radius. That is under a pixel
/// when the scene is framed, yet several steps of a 24-bit depth buffer from a floor of its own.
const CLEARANCE: f32 = 1e-3;

/// Keeps the ground's transform invertible under content that is all but a point.
const SMALLEST_HALF_SIDE: f32 = 1e-9;

/// Linear reflectance.
const GREY: f32 = 0.35;

/// Shared by every pose, so that it is uploaded once. It faces up only, to hide nothing from below.
static UNIT_SQUARE: LazyLock<Primitive> = LazyLock::new(|| {
    let positions = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    Primitive {
        geometry: Arc::new(Geometry {
            positions: positions.to_vec(),
            normals: vec![Vec3::Y; 4],
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            bounds: Bounds::around(positions),
            ..Geometry::default()
        }),
        material: Arc::new(Material { base_color: Vec4::new(GREY, GREY, GREY, 1.0), ..Material::default() }),
        rig: None,
    }
});

/// A square under `content`, or one around the origin if there is no content.
pub(super) fn under(content: Bounds) -> Batch {
    let world_from_model = if content.is_empty() {
        Affine3A::IDENTITY
    } else {
        let size = content.size();
        let level = content.min.y - CLEARANCE * content.radius();
        let shadow_length = (content.max.y - level) / LOWEST_SUN.to_radians().tan();
        let half_side = (size.x.max(size.z) / 2.0 + shadow_length).max(SMALLEST_HALF_SIDE);
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(half_side),
            Quat::IDENTITY,
            content.centre().with_y(level),
        )
    };
    let Primitive { geometry, material, .. } = UNIT_SQUARE.clone();
    Batch { geometry, material, instances: vec![Instance { world_from_model, node: None, casts: true }] }
}
