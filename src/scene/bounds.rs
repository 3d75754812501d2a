//! Axis-aligned boxes.

use glam::{Affine3A, BVec3, Vec3};

/// An axis-aligned box, which may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box around nothing: the identity of [`Self::union`].
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Whether the box holds no point.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle of the box.
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The extent along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The radius of the sphere through the corners.
    pub fn radius(self) -> f32 {
        self.size().length() / 2.0
    }

    /// The corners; bits 0, 1 and 2 of the index choose the high side in x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The box around this one after a transform.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = transform.transform_point3(self.centre());
        let half_size = transform.matrix3.abs() * self.size() / 2.0;
        Self { min: centre - half_size, max: centre + half_size }
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}
