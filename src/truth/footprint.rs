//! Which rays of a beam one triangle blocks.
//!
//! The ray for the point `(u, v)` of a [`Pattern`] passes through `(u, v) * width(z)` in shaft space.
//! With the width as a homogeneous coordinate, a triangle is rasterised straight onto the pattern
//! (Olano and Greer 1997). Neighbours get exactly opposite values for the edge that they share, so no
//! ray passes between them.

use glam::{Mat3A, Vec2, Vec3A};

use super::alpha::CutOut;
use super::beam::{Beam, Occluders};
use super::pattern::{Mask, Pattern};
use super::trace::MIN_COSINE;
use super::walker::Candidate;

/// A triangle as it lies on a beam's pattern.
pub(super) struct Footprint<'a> {
    beam: &'a Beam,
    /// Applied to `(u, v, 1)`, it gives each corner's weight at the hit, times a positive factor.
    weights_from_point: Mat3A,
    /// Each corner's, above the receiver's plane.
    heights: Vec3A,
    /// Each corner's, along the beam.
    depths: Vec3A,
    cut_out: Option<CutOut<'a>>,
}

impl<'a> Footprint<'a> {
    /// Gives none if the triangle can block no ray. `receiver_normal` is in shaft space.
    #[inline]
    pub fn new(beam: &'a Beam, receiver_normal: Vec3A, candidate: &'a Candidate) -> Option<Self> {
        let [a, b, c] = candidate.corners;
        let heights = Vec3A::new(receiver_normal.dot(a), receiver_normal.dot(b), receiver_normal.dot(c));
        if heights.max_element() <= 0.0 {
            return None;
        }

        // The triangle's plane, in `f64` because a sliver's normal is mostly cancellation.
        let normal = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
        let offset = normal.dot(a.as_dvec3());
        if beam.occluders == Occluders::Overhanging {
            let between = (0.0..f64::from(beam.length)).contains(&(offset / normal.z));
            if !between && normal.z.abs() > f64::from(MIN_COSINE) * normal.length() {
                return None;
            }
        }
        let winding = f64::from(beam.radius) * normal.z + f64::from(beam.spread) * offset;
        (winding != 0.0).then(|| Self {
            beam,
            weights_from_point: edge_functions(beam, candidate) * winding.signum() as f32,
            heights,
            depths: Vec3A::new(a.z, b.z, c.z),
            cut_out: candidate.cut_out(),
        })
    }

    /// A quick test that passes whenever the triangle's footprint [`Self::blocks`] `point`.
    #[inline]
    pub fn may_hold(beam: &Beam, candidate: &Candidate, point: Vec2) -> bool {
        let weights = apply(&edge_functions(beam, candidate), point);
        !(weights.cmplt(Vec3A::ZERO).any() & weights.cmpgt(Vec3A::ZERO).any())
    }

    /// Whether it blocks the ray through `point`.
    #[inline]
    pub fn blocks(&self, point: Vec2) -> bool {
        self.holds(point) && (self.is_whole() || self.is_solid_at(point))
    }

    /// Those of `rays` that it [`Self::blocks`].
    #[inline]
    pub fn blocked_among<const WORDS: usize>(&self, pattern: &Pattern<WORDS>, rays: Mask<WORDS>) -> Mask<WORDS> {
        let Mat3A { x_axis: per_u, y_axis: per_v, z_axis: at_centre } = self.weights_from_point;
        // The most that each weight changes between the disc's centre and its rim.
        let swing = (per_u * per_u + per_v * per_v).sqrt();
        if at_centre.cmplt(-swing).any() {
            return Mask::NONE;
        }
        let inside = if at_centre.cmpge(swing).all() { rays } else { pattern.filter(rays, |point| self.holds(point)) };
        if self.is_whole() { inside } else { pattern.filter(inside, |point| self.is_solid_at(point)) }
    }

    #[inline]
    fn holds(&self, point: Vec2) -> bool {
        apply(&self.weights_from_point, point).cmpge(Vec3A::ZERO).all()
    }

    /// Whether all of it is solid, and between the receiver and the light.
    #[inline]
    fn is_whole(&self) -> bool {
        self.heights.min_element() > 0.0 && self.depths.max_element() < self.beam.length && self.cut_out.is_none()
    }

    /// The same, for one point that it holds.
    #[inline]
    fn is_solid_at(&self, point: Vec2) -> bool {
        let scaled = apply(&self.weights_from_point, point);
        let weights = scaled / scaled.element_sum();
        // Rays from a point leave above the receiver, and their heights could drown in rounding.
        let is_above = self.beam.radius == 0.0 || weights.dot(self.heights) > 0.0;
        is_above
            && weights.dot(self.depths) < self.beam.length
            && self.cut_out.as_ref().is_none_or(|cut_out| cut_out.is_solid_at(weights))
    }
}

/// A row for the edge opposite each corner. Applied to `(u, v, 1)`, they agree in sign inside the triangle.
#[inline]
fn edge_functions(beam: &Beam, candidate: &Candidate) -> Mat3A {
    let homogeneous = |corner: Vec3A| corner.with_z(beam.width(corner.z));
    let [a, b, c] = candidate.corners;
    let (a, b, c) = (homogeneous(a), homogeneous(b), homogeneous(c));
    Mat3A::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose()
}

#[inline]
fn apply(matrix: &Mat3A, point: Vec2) -> Vec3A {
    matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis
}
