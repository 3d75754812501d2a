//! Pieces of a camera's frustum.

use glam::{Vec2, Vec3, Vec4};

use super::frame::{clipped, faces};
use crate::render::Viewport;
use crate::scene::Bounds;

/// What lies behind a rectangle of pixels, between two view depths.
pub struct Shaft {
    /// The origin and direction at each corner; bits 0 and 1 of the index choose the side in x and y.
    rays: [(Vec3, Vec3); 4],
    pub depths: Vec2,
}

impl Shaft {
    pub fn new(viewport: &Viewport, min: Vec2, max: Vec2, depths: Vec2) -> Self {
        Self { rays: [min, min.with_x(max.x), min.with_y(max.y), max].map(|pixel| viewport.ray(pixel)), depths }
    }

    /// The view depths that it shares with `slice`, if any.
    pub fn depths_within(&self, slice: Vec2) -> Option<Vec2> {
        Some(Vec2::new(self.depths.x.max(slice.x), self.depths.y.min(slice.y))).filter(|depths| depths.x <= depths.y)
    }

    /// The corners of its part within `slice`, numbered as by `Bounds::corners`.
    pub fn corners(&self, slice: Vec2) -> Option<[Vec3; 8]> {
        let depths = self.depths_within(slice)?;
        Some(std::array::from_fn(|corner| self.rays[corner % 4].0 + self.rays[corner % 4].1 * depths[corner / 4]))
    }
}

/// The centre and radius of the smallest sphere around a slice of a symmetric frustum.
pub fn bounding_sphere(corners: &[Vec3; 8]) -> (Vec3, f32) {
    let [near, far] = [0, 4].map(|first| corners[first].midpoint(corners[first + 3]));
    let (near_square, far_square) = (corners[0].distance_squared(near), corners[4].distance_squared(far));
    // The point of the axis that is as far from the near corners as from the far ones.
    let share = 0.5 + 0.5 * (far_square - near_square) / near.distance_squared(far).max(f32::MIN_POSITIVE);
    let centre = near.lerp(far, share.min(1.0));
    (centre, centre.distance(corners[4]))
}

/// Points whose convex hull is what a piece of a frustum and a box have in common.
pub fn overlap(corners: &[Vec3; 8], bounds: Bounds) -> Vec<Vec3> {
    if bounds.is_empty() {
        return Vec::new();
    }
    // Flat boxes are given some thickness, so that rounding cannot lose them.
    let slack = 1e-4 * bounds.radius();
    let bounds = Bounds { min: bounds.min - slack, max: bounds.max + slack };
    let box_planes: Vec<_> = Vec3::AXES
        .into_iter()
        .flat_map(|axis| [axis.extend(-bounds.min.dot(axis)), (-axis).extend(bounds.max.dot(axis))])
        .collect();
    let inside = corners.iter().sum::<Vec3>() / 8.0;
    let planes: [Vec4; 6] = faces(corners).map(|[a, b, c, d]| {
        let normal = (c - a).normalize_or_zero().cross((d - b).normalize_or_zero());
        let normal = normal * normal.dot(inside - a).signum();
        normal.extend(-normal.dot(a))
    });
    let on_faces = faces(corners).into_iter().flat_map(|face| clipped(&face, &box_planes));
    on_faces
        .chain(
            bounds
                .corners()
                .into_iter()
                .filter(|corner| planes.iter().all(|plane| plane.dot(corner.extend(1.0)) >= 0.0)),
        )
        .collect()
}
