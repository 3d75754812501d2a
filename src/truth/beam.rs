//! Many rays toward a light, traced in one walk of the tree.
//!
//! The ray for the point `(u, v)` of a [`Pattern`] passes through `(u, v) * width(z)` in shaft space.
//! With the width as a homogeneous coordinate, each triangle is rasterised straight onto the pattern
//! (Olano and Greer 1997), and a bit mask records the rays that are still open. So an empty beam
//! costs about as much as one ray, and the full price is paid only in a penumbra.

use std::ops::ControlFlow;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles as _, Vec4, Vec4Swizzles as _};
use obvhs::aabb::Aabb;

use super::pattern::{Mask, Pattern};
use super::shaft::Shaft;
use super::trace::MIN_COSINE;
use super::tracer::TriangleId;
use super::walker::{Candidate, Query, Walker};

/// Which triangles a beam takes account of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occluders {
    /// Everything that casts a shadow.
    All,
    /// Those whose plane lies between the beam's origin and the light, or which the light grazes.
    /// That leaves out a lit wall or slope that merely rises from the receiver.
    Overhanging,
}

/// Rays from a disc on a receiver to a disc on a light. Either disc may be a point.
pub(crate) struct Beam {
    /// The centre of the receiver's disc.
    pub origin: Vec3,
    /// The receiver's unit normal. Rays start on its plane.
    pub normal: Vec3,
    /// The receiver, which blocks nothing.
    pub starts_on: TriangleId,
    /// The unit vector to the light's centre, on the normal's side of the plane.
    pub to_light: Vec3,
    /// The distance to the light, infinite for a sun.
    pub length: f32,
    /// The radius at the origin, measured across `to_light`.
    pub radius: f32,
    /// The radius gained per unit of distance.
    pub spread: f32,
    /// Turns the pattern, in radians.
    pub spin: f32,
    pub occluders: Occluders,
}

impl Beam {
    fn shaft(&self) -> Shaft {
        let mut shaft = Shaft::ray(self.origin.into(), self.to_light.into());
        if self.spin != 0.0 {
            shaft.world_from_shaft *= Mat3A::from_rotation_z(self.spin);
        }
        // The receiver's disc is tilted, so part of it lies behind the origin.
        let tangent = self.normal.cross(self.to_light).length() / self.normal.dot(self.to_light);
        Shaft { lead_in: self.radius * tangent, radius: self.radius, spread: self.spread, ..shaft }
    }
}

/// What a light's disc looks like from a point.
pub(super) struct Sighting {
    /// The unblocked share of the part that is above the receiver's plane.
    pub visibility: f32,
    /// The unit direction of the blocked ray nearest the centre.
    pub innermost_blocked: Option<Vec3>,
}

impl Walker<'_> {
    /// Traces a beam that starts from a point.
    pub(super) fn sight<const WORDS: usize>(&mut self, beam: &Beam, pattern: &Pattern<WORDS>) -> Sighting {
        let shaft = beam.shaft();
        let mut coverage = Coverage::new(beam, &shaft, pattern);
        let horizon = coverage.normal * Vec3A::new(beam.spread, beam.spread, 1.0);
        if horizon.z <= horizon.xy().length() {
            coverage.open = pattern.filter(Mask::ALL, |point| horizon.xy().dot(point) + horizon.z > 0.0);
        }
        let above = coverage.open;
        self.walk(&shaft, Some(beam.starts_on), &mut coverage);
        let direction = |point: Vec2| (shaft.world_from_shaft * (point * beam.spread).extend(1.0)).normalize();
        Sighting {
            visibility: coverage.open.count() as f32 / above.count().max(1) as f32,
            innermost_blocked: pattern.innermost(above - coverage.open).map(direction),
        }
    }

    /// Whether every ray of the beam reaches the light.
    pub(crate) fn is_clear<const WORDS: usize>(&mut self, beam: &Beam, pattern: &Pattern<WORDS>) -> bool {
        let shaft = beam.shaft();
        let mut coverage = Coverage { stop_at_first: true, ..Coverage::new(beam, &shaft, pattern) };
        self.walk(&shaft, Some(beam.starts_on), &mut coverage);
        coverage.open == Mask::ALL
    }

    /// Whether no ray of the beam reaches the light.
    pub(crate) fn is_blocked<const WORDS: usize>(&mut self, beam: &Beam, pattern: &Pattern<WORDS>) -> bool {
        let shaft = beam.shaft();
        let mut coverage = Coverage::new(beam, &shaft, pattern);
        self.walk(&shaft, Some(beam.starts_on), &mut coverage);
        coverage.open.is_empty()
    }
}

struct Coverage<'a, const WORDS: usize> {
    beam: &'a Beam,
    pattern: &'a Pattern<WORDS>,
    /// The receiver's normal in shaft space.
    normal: Vec3A,
    open: Mask<WORDS>,
    stop_at_first: bool,
}

impl<'a, const WORDS: usize> Coverage<'a, WORDS> {
    #[inline]
    fn new(beam: &'a Beam, shaft: &Shaft, pattern: &'a Pattern<WORDS>) -> Self {
        let normal = shaft.world_from_shaft.transpose() * Vec3A::from(beam.normal);
        Self { beam, pattern, normal, open: Mask::ALL, stop_at_first: false }
    }

    #[inline]
    fn width(&self, distance: f32) -> f32 {
        self.beam.radius + self.beam.spread * distance
    }

    /// The open rays that may pass through a box in shaft space.
    #[inline(always)]
    fn open_through(&self, low: Vec3A, high: Vec3A) -> Mask<WORDS> {
        let (near, far) = (self.width(low.z), self.width(high.z));
        // Mirroring the low corner lets one pass find how far the box extends each way.
        let sides = Vec4::new(-low.x, -low.y, high.x, high.y);
        let narrowest = near.min(far).max(f32::MIN_POSITIVE);
        let widest = near.max(far).max(f32::MIN_POSITIVE);
        let extents = (sides / narrowest).max(sides / widest);
        if extents.cmplt(Vec4::NEG_ONE).any() {
            Mask::NONE
        } else if extents.cmpge(Vec4::ONE).all() {
            self.open
        } else {
            self.open & self.pattern.within(-extents.xy(), extents.zw())
        }
    }

    /// The rays among `rays` that a triangle blocks.
    fn blocked_by(&self, candidate: &Candidate, rays: Mask<WORDS>) -> Mask<WORDS> {
        // The triangle's plane, in `f64` because a sliver's normal is mostly cancellation.
        let [a, b, c] = candidate.corners;
        let normal = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
        let offset = normal.dot(a.as_dvec3());
        if self.beam.occluders == Occluders::Overhanging {
            let between = (0.0..f64::from(self.beam.length)).contains(&(offset / normal.z));
            if !between && normal.z.abs() > f64::from(MIN_COSINE) * normal.length() {
                return Mask::NONE;
            }
        }
        let winding = f64::from(self.beam.radius) * normal.z + f64::from(self.beam.spread) * offset;
        if winding == 0.0 {
            return Mask::NONE;
        }

        let heights = Vec3A::new(self.normal.dot(a), self.normal.dot(b), self.normal.dot(c));
        let depths = Vec3A::new(a.z, b.z, c.z);

        // Each row, applied to (u, v, 1), gives a corner's weight at the hit, times a positive factor.
        let (a, b, c) = (a.with_z(self.width(a.z)), b.with_z(self.width(b.z)), c.with_z(self.width(c.z)));
        let weights_from_point =
            Mat3A::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose() * winding.signum() as f32;
        let Mat3A { x_axis: per_u, y_axis: per_v, z_axis: at_centre } = weights_from_point;
        let swing = (per_u * per_u + per_v * per_v).sqrt();
        if at_centre.cmplt(-swing).any() {
            return Mask::NONE;
        }

        let cut_out = candidate.cut_out();
        let whole = heights.min_element() > 0.0 && depths.max_element() < self.beam.length && cut_out.is_none();
        if whole && at_centre.cmpge(swing).all() {
            return rays;
        }
        let weights = |point: Vec2| per_u * point.x + per_v * point.y + at_centre;
        let inside = self.pattern.filter(rays, |point| weights(point).cmpge(Vec3A::ZERO).all());
        if whole {
            return inside;
        }
        self.pattern.filter(inside, |point| {
            let weights = weights(point) / weights(point).element_sum();
            // Rays from a point leave above the receiver, and their heights could drown in rounding.
            let above = self.beam.radius == 0.0 || weights.dot(heights) > 0.0;
            above
                && weights.dot(depths) < self.beam.length
                && cut_out.as_ref().is_none_or(|cut_out| cut_out.is_solid_at(weights))
        })
    }
}

impl<const WORDS: usize> Query for Coverage<'_, WORDS> {
    #[inline]
    fn reach(&self) -> f32 {
        self.beam.length
    }

    /// Skipping boxes that fall between the open rays keeps a dense mesh from costing more than the
    /// rays would one by one.
    #[inline]
    fn may_hit(&self, bounds: Aabb, shaft_from_box: &Affine3A) -> bool {
        let centre = shaft_from_box.transform_point3a(bounds.center());
        let half_size = bounds.diagonal() * 0.5;
        let rise = shaft_from_box.matrix3.transpose_mul_vec3a(self.normal).abs().dot(half_size);
        let extent = shaft_from_box.matrix3.abs() * half_size;
        self.normal.dot(centre) + rise > 0.0 && !self.open_through(centre - extent, centre + extent).is_empty()
    }

    #[inline]
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()> {
        let [a, b, c] = candidate.corners;
        let rays = self.open_through(a.min(b).min(c), a.max(b).max(c));
        if rays.is_empty() || candidate.corners.iter().all(|&corner| self.normal.dot(corner) <= 0.0) {
            return ControlFlow::Continue(());
        }
        self.open = self.open - self.blocked_by(candidate, rays);
        let settled = if self.stop_at_first { self.open != Mask::ALL } else { self.open.is_empty() };
        if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
