//! The nearest triangle along one ray.

use std::ops::ControlFlow;

use glam::{DVec3, Vec3, Vec3A, Vec3Swizzles as _};

use super::shaft::Shaft;
use super::surface::SurfacePoint;
use super::tracer::{Placement, Tracer, TriangleId};
use super::walker::{Candidate, Query, Walker};

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The triangle that was hit.
    pub id: TriangleId,
    /// From the ray's origin, in scene units.
    pub distance: f32,
    /// The point on the triangle.
    pub position: Vec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
}

/// Which surfaces stop a ray.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Both sides of everything that casts a shadow.
    Light,
    /// The sides that a camera sees, whether or not they cast.
    Sight,
}

struct Nearest {
    purpose: Purpose,
    distance: f32,
    id: Option<TriangleId>,
}

impl Query for Nearest {
    #[inline]
    fn reach(&self) -> f32 {
        self.distance
    }

    #[inline]
    fn sees(&self, placement: &Placement) -> bool {
        self.purpose == Purpose::Sight || placement.instance.casts
    }

    /// The watertight test of Woop, Benthin and Wald (2013). In shaft space the ray is the z axis, so
    /// the question is whether a 2D triangle holds the origin. Products of `f32` are exact in `f64`,
    /// so the sign of each edge is exact, and no ray passes between neighbours.
    #[inline]
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()> {
        let [a, b, c] = candidate.corners;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if (low.cmpgt(Vec3A::new(0.0, 0.0, self.distance)) | high.cmplt(Vec3A::ZERO)).any() {
            return ControlFlow::Continue(());
        }
        let edge = |from: Vec3A, to: Vec3A| from.xy().as_dvec2().perp_dot(to.xy().as_dvec2());
        let areas = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
        if areas.min_element() < 0.0 && areas.max_element() > 0.0 {
            return ControlFlow::Continue(());
        }
        let weights = areas / areas.element_sum();
        let distance = weights.dot(Vec3::new(a.z, b.z, c.z).as_dvec3()) as f32;
        let from_behind = (areas.element_sum() > 0.0) != candidate.placement.mirrored;
        let culled = self.purpose == Purpose::Sight && from_behind && !candidate.batch.material.double_sided;
        let is_solid = || candidate.cut_out().is_none_or(|cut_out| cut_out.is_solid_at(weights.as_vec3a()));
        // A triangle seen edge-on gives NaN, which fails the comparisons.
        if distance > 0.0 && distance < self.distance && !culled && is_solid() {
            (self.distance, self.id) = (distance, Some(candidate.id));
        }
        ControlFlow::Continue(())
    }
}

impl Walker<'_> {
    /// The nearest thing that blocks light arriving at `point` from the unit vector `direction`,
    /// within `reach`, and its distance.
    pub(super) fn occluder(&mut self, point: &SurfacePoint, direction: Vec3, reach: f32) -> Option<(TriangleId, f32)> {
        self.nearest(&Shaft::ray(point.ray_origin().into(), direction.into()), Some(point.id), reach, Purpose::Light)
    }

    /// The triangle that a camera sees along the unit vector `direction`, within `reach`.
    pub(super) fn seen(&mut self, origin: Vec3, direction: Vec3, reach: f32) -> Option<TriangleId> {
        self.nearest(&Shaft::ray(origin.into(), direction.into()), None, reach, Purpose::Sight).map(|(id, _)| id)
    }

    fn nearest(
        &mut self,
        ray: &Shaft,
        starts_on: Option<TriangleId>,
        reach: f32,
        purpose: Purpose,
    ) -> Option<(TriangleId, f32)> {
        let mut nearest = Nearest { purpose, distance: reach, id: None };
        self.walk(ray, starts_on, &mut nearest);
        Some((nearest.id?, nearest.distance))
    }
}

impl Tracer {
    /// The nearest surface that blocks light along a ray, which is what a shadow map would store.
    /// `direction` may have any length.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let direction = direction.try_normalize()?;
        let ray = Shaft::ray(origin.into(), direction.into());
        let (id, distance) = Walker::new(self).nearest(&ray, None, f32::INFINITY, Purpose::Light)?;
        let normal = self.facet(id)?.normal();
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Some(Hit { id, distance, position: origin + direction * distance, normal })
    }
}
