//! The volume that a query searches, and its test against boxes.

use glam::{Affine3A, Mat3A, Vec2, Vec3A, Vec4};

/// A bound on the relative error of a short chain of `f32` operations. Boxes are widened by it, so
/// that rounding cannot hide a triangle from the watertight test.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A cone, a cylinder, or with no width a ray. *Shaft space* has its origin at `origin`, with the
/// shaft running along +Z.
#[derive(Clone, Copy)]
pub(super) struct Shaft {
    pub origin: Vec3A,
    /// A rotation.
    pub world_from_shaft: Mat3A,
    /// How far behind the origin the search starts.
    pub lead_in: f32,
    /// The radius at the origin.
    pub radius: f32,
    /// The radius gained per unit of distance, which may be negative.
    pub spread: f32,
}

impl Shaft {
    /// The ray from `origin` along the unit vector `direction`.
    #[inline]
    pub fn ray(origin: Vec3A, direction: Vec3A) -> Self {
        let (right, up) = direction.any_orthonormal_pair();
        Self {
            origin,
            world_from_shaft: Mat3A::from_cols(right, up, direction),
            lead_in: 0.0,
            radius: 0.0,
            spread: 0.0,
        }
    }

    /// Carries a model's points into shaft space. It uses no inverse, so its error stays small
    /// however the model is squashed.
    #[inline]
    pub fn shaft_from_model(&self, world_from_model: &Affine3A) -> Affine3A {
        let shaft_from_world = self.world_from_shaft.transpose();
        Affine3A {
            matrix3: shaft_from_world * world_from_model.matrix3,
            translation: shaft_from_world * (world_from_model.translation - self.origin),
        }
    }

    /// The shaft in the space of a model that sits at `model_origin` and stretches `magnitude` from there.
    #[inline]
    pub fn in_model(&self, model_from_world: &Mat3A, model_origin: Vec3A, magnitude: f32) -> ModelShaft {
        let start = self.origin - model_origin - self.world_from_shaft.z_axis * self.lead_in;
        ModelShaft {
            start: *model_from_world * start,
            rounding: model_from_world.abs() * Vec3A::splat(ROUNDING * (start.abs().max_element() + magnitude)),
            model_from_shaft: *model_from_world * self.world_from_shaft,
            start_radius: self.radius - self.spread * self.lead_in,
            spread: self.spread,
        }
    }

    /// The shaft among boxes that are in world space.
    #[inline]
    pub fn in_world(&self) -> ModelShaft {
        self.in_model(&Mat3A::IDENTITY, Vec3A::ZERO, 0.0)
    }
}

/// A [`Shaft`] in the space of a tree's boxes. Distances along it stay in world units, counted from
/// the start of the lead-in.
pub(super) struct ModelShaft {
    start: Vec3A,
    /// How far `start` may be from where it should.
    rounding: Vec3A,
    model_from_shaft: Mat3A,
    /// Negative if a cone's apex lies within the lead-in.
    start_radius: f32,
    spread: f32,
}

impl ModelShaft {
    /// The test for every ray in the shaft.
    #[inline]
    pub fn slabs(&self) -> Slabs {
        let Mat3A { x_axis: right, y_axis: up, z_axis: along } = self.model_from_shaft;
        if self.start_radius == 0.0 && self.spread == 0.0 {
            return Slabs::new(self.start, self.rounding, along, Vec3A::ZERO);
        }
        let unit_disc = (right * right + up * up).sqrt();
        let start_slack = self.rounding + unit_disc * self.start_radius.abs();
        Slabs::new(self.start, start_slack, along, unit_disc * self.spread.max(0.0))
    }

    /// The test for the one ray through `point` of the unit disc across the shaft.
    #[inline]
    pub fn slabs_of_ray(&self, point: Vec2) -> Slabs {
        let Mat3A { x_axis: right, y_axis: up, z_axis: along } = self.model_from_shaft;
        let across = right * point.x + up * point.y;
        Slabs::new(self.start + across * self.start_radius, self.rounding, along + across * self.spread, Vec3A::ZERO)
    }
}

/// One face of a growing box that travels with a shaft.
#[derive(Clone, Copy)]
struct Face {
    start: Vec3A,
    inverse_speed: Vec3A,
    /// +∞ on the axes where passing a box's side enters the box, and -∞ where it leaves.
    entering: Vec3A,
}

/// The slab test, in interval arithmetic: every ray whose origin and direction lie within bounds.
pub(super) struct Slabs {
    high: Face,
    low: Face,
}

impl Slabs {
    #[inline]
    fn new(origin: Vec3A, origin_slack: Vec3A, direction: Vec3A, direction_slack: Vec3A) -> Self {
        let face = |side: f32| {
            let speed = direction + direction_slack * side;
            Face {
                start: origin + origin_slack * side,
                // Staying finite avoids 0 x ∞ for a ray that lies in a box's side.
                inverse_speed: speed.recip().clamp(Vec3A::MIN, Vec3A::MAX),
                entering: Vec3A::INFINITY.copysign(speed * side),
            }
        };
        Self { high: face(1.0), low: face(-1.0) }
    }

    /// Tests four boxes. Returns a bit for each one entered within `reach`, and the distances.
    #[inline(always)]
    pub fn enter(&self, min: &[Vec4; 3], max: &[Vec4; 3], reach: f32) -> (u32, [f32; 4]) {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::splat(reach.min(f32::MAX)));
        for (face, sides) in [(&self.high, min), (&self.low, max)] {
            for (axis, &side) in sides.iter().enumerate() {
                let distance = (side - face.start[axis]) * face.inverse_speed[axis];
                let entering = Vec4::splat(face.entering[axis]);
                entry = entry.max(distance.min(entering));
                exit = exit.min(distance.max(entering));
            }
        }
        (entry.cmple(exit).bitmask(), entry.to_array())
    }
}
