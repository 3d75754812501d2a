//! Many rays toward a light, traced in one walk of the tree.
//!
//! A bit mask records the rays that are still open, and each triangle in the beam is rasterised onto
//! it. So an empty beam costs about as much as one ray, and the full price is paid only in a penumbra.

use std::ops::ControlFlow;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles as _, Vec4, Vec4Swizzles as _};
use obvhs::aabb::Aabb;

use super::footprint::Footprint;
use super::pattern::{Mask, Pattern};
use super::shaft::Shaft;
use super::surface::SurfacePoint;
use super::tracer::TriangleId;
use super::tree::Branch;
use super::walker::{Candidate, Model, Query, Stacks, Walker};
use crate::scene::{Light, LightKind};

/// Where no more rays than this pass through a box, they go on one by one. A beam has only a loose
/// rectangle around each box to go by, so among boxes that are smaller than the gaps between its rays
/// it opens several times as many as the rays would alone.
const FEW_RAYS: u32 = 12;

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
    /// The cone from a point to a light's disc, or none if the face is turned from the light.
    #[inline]
    pub(crate) fn to_disc(point: &SurfacePoint, light: &Light) -> Option<Self> {
        let origin = point.ray_origin();
        let (to_light, length) = light.seen_from(origin);
        let spread = match light.emitter.kind {
            LightKind::Sun => light.size.tan().abs(),
            LightKind::Spot { .. } | LightKind::Point => light.size / length,
        };
        (point.face_normal.dot(to_light) > 0.0).then_some(Self {
            origin,
            normal: point.face_normal,
            starts_on: point.id,
            to_light,
            length,
            radius: 0.0,
            // Beyond these limits the cone is a ray or a half-space, as far as `f32` can tell.
            spread: spread.clamp(f32::EPSILON, 1.0 / f32::EPSILON),
            spin: 0.0,
            occluders: Occluders::All,
        })
    }

    /// The radius at a distance along the beam.
    #[inline]
    pub(super) fn width(&self, distance: f32) -> f32 {
        self.radius + self.spread * distance
    }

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
    /// Whether one blocked ray closes them all.
    stop_at_first: bool,
}

impl<'a, const WORDS: usize> Coverage<'a, WORDS> {
    #[inline]
    fn new(beam: &'a Beam, shaft: &Shaft, pattern: &'a Pattern<WORDS>) -> Self {
        let normal = shaft.world_from_shaft.transpose() * Vec3A::from(beam.normal);
        Self { beam, pattern, normal, open: Mask::ALL, stop_at_first: false }
    }

    /// The open rays that may pass through a box in shaft space.
    #[inline(always)]
    fn open_through(&self, low: Vec3A, high: Vec3A) -> Mask<WORDS> {
        let (near, far) = (self.beam.width(low.z), self.beam.width(high.z));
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

    /// The open rays that may meet something in a box, above the receiver's plane.
    #[inline(always)]
    fn open_into(&self, bounds: Aabb, shaft_from_box: &Affine3A) -> Mask<WORDS> {
        let centre = shaft_from_box.transform_point3a(bounds.center());
        let half_size = bounds.diagonal() * 0.5;
        let rise = shaft_from_box.matrix3.transpose_mul_vec3a(self.normal).abs().dot(half_size);
        let extent = shaft_from_box.matrix3.abs() * half_size;
        if self.normal.dot(centre) + rise > 0.0 {
            self.open_through(centre - extent, centre + extent)
        } else {
            Mask::NONE
        }
    }

    #[inline]
    fn close(&mut self, blocked: Mask<WORDS>) {
        self.open = if self.stop_at_first && !blocked.is_empty() { Mask::NONE } else { self.open - blocked };
    }
}

impl<const WORDS: usize> Query for Coverage<'_, WORDS> {
    #[inline]
    fn reach(&self) -> f32 {
        self.beam.length
    }

    #[inline]
    fn may_hit(&self, bounds: Aabb, shaft_from_world: &Affine3A) -> bool {
        !self.open_into(bounds, shaft_from_world).is_empty()
    }

    #[inline]
    fn enters(&mut self, model: &Model, bounds: Aabb, branch: Option<Branch>, stacks: &mut Stacks) -> bool {
        let rays = self.open_into(bounds, &model.shaft_from_model);
        if rays.is_empty() {
            return false;
        }
        let Some(branch) = branch.filter(|_| rays.count() <= FEW_RAYS) else { return true };
        self.close(self.pattern.filter(rays, |point| {
            let mut ray = SingleRay { beam: self.beam, normal: self.normal, point };
            model.walk_ray(branch, point, &mut ray, stacks).is_break()
        }));
        false
    }

    #[inline]
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()> {
        let [a, b, c] = candidate.corners;
        let rays = self.open_through(a.min(b).min(c), a.max(b).max(c));
        if !rays.is_empty()
            && let Some(footprint) = Footprint::new(self.beam, self.normal, candidate)
        {
            self.close(footprint.blocked_among(self.pattern, rays));
        }
        if self.open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// One ray of a beam, which breaks on being blocked.
struct SingleRay<'a> {
    beam: &'a Beam,
    /// The receiver's normal in shaft space.
    normal: Vec3A,
    point: Vec2,
}

impl Query for SingleRay<'_> {
    #[inline]
    fn reach(&self) -> f32 {
        self.beam.length
    }

    #[inline]
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()> {
        let is_blocked = Footprint::may_hold(self.beam, candidate, self.point)
            && Footprint::new(self.beam, self.normal, candidate).is_some_and(|footprint| footprint.blocks(self.point));
        if is_blocked { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
