//! What one point of view can see.

use glam::{Mat4, Vec3, Vec4};

use crate::scene::Bounds;

/// A camera's or a map layer's view. Its tests may err only toward yes.
pub struct Frustum {
    /// They face inward, the near one first, and take positions relative to `origin`.
    planes: [Vec4; 6],
    origin: Vec3,
    /// The box around its near face.
    near_face: Bounds,
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        let relative_from_clip = clip_from_relative.as_dmat4().inverse();
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        Self {
            planes: [w + z, w - z, w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()),
            origin,
            near_face: Bounds::around(
                corners.map(|(x, y)| origin + relative_from_clip.project_point3((x, y, -1.0).into()).as_vec3()),
            ),
        }
    }

    /// How far a point is beyond the near plane.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.planes[0].dot((point - self.origin).extend(1.0))
    }

    /// Whether any of `bounds` may be in view.
    pub fn touches(&self, bounds: Bounds) -> bool {
        // Written so that a plane lost to rounding, which is NaN, culls nothing.
        !self.planes.iter().any(|&plane| self.heights(plane, bounds)[1] < 0.0)
    }

    /// Whether any ray may start inside `bounds`, and so meet a back face first.
    pub fn may_start_in(&self, bounds: Bounds) -> bool {
        let is_beside = bounds.min.cmpgt(self.near_face.max).any() || bounds.max.cmplt(self.near_face.min).any();
        !(is_beside || self.heights(self.planes[0], bounds)[0] > 0.0)
    }

    /// The least and the greatest height of `bounds` above `plane`.
    fn heights(&self, plane: Vec4, bounds: Bounds) -> [f32; 2] {
        let centre = plane.dot((bounds.centre() - self.origin).extend(1.0));
        let reach = plane.truncate().abs().dot(bounds.size() / 2.0);
        [centre - reach, centre + reach]
    }
}
