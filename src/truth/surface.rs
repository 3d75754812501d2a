//! The surface point under each pixel.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::shaft::ROUNDING;
use super::tracer::{Placement, Tracer, TriangleId};
use super::walker::Walker;
use crate::scene::{Batch, Camera, Projection};

/// Rasterisers snap vertices to about this share of a pixel, so a pixel's centre may miss its
/// triangle by as much. Points are kept that far inside, out of the wall that a floor ends at.
const SUBPIXEL: f32 = 1.0 / 256.0;

/// What a camera sees.
#[derive(Clone, Debug)]
pub struct View {
    /// The camera.
    pub camera: Camera,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// `[instance + 1, triangle]` for each pixel, top row first, with instance 0 for the background.
    /// A pixel that is missing here, or that names no triangle of the scene, is background too.
    pub triangle_ids: Arc<Vec<[u32; 2]>>,
}

impl View {
    /// Width times height.
    pub fn pixel_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// The ray through a pixel's centre, as [`Camera::ray`] gives it.
    #[inline]
    fn ray(&self, pixel: usize) -> (Vec3, Vec3) {
        let (width, size) = (self.size[0].max(1) as usize, Vec2::from(self.size.map(|side| side as f32)));
        let centre = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
        self.camera.ray((centre / size - 0.5) * Vec2::new(2.0, -2.0), size.x / size.y)
    }

    /// Roughly a pixel's side at a view depth.
    fn pixel_size(&self, depth: f32) -> f32 {
        let height = match self.camera.lens.projection {
            Projection::Perspective { vertical_fov } => vertical_fov * depth,
            Projection::Orthographic { half_height } => 2.0 * half_height,
        };
        height / self.size[1] as f32
    }
}

/// The point that a pixel's centre shows.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    /// The triangle that it lies on.
    pub id: TriangleId,
    /// Where it is.
    pub position: Vec3,
    /// The triangle's unit normal, turned to the viewer on a double-sided surface.
    pub face_normal: Vec3,
    /// The interpolated unit normal, turned with the face.
    pub vertex_normal: Vec3,
    /// How far the pixel's ray travels to it.
    pub camera_distance: f32,
    /// A bound on the rounding error of the triangle's coordinates.
    clearance: f32,
}

impl SurfacePoint {
    /// The point, lifted just enough that rounding cannot put it under its own surface.
    pub(super) fn ray_origin(&self) -> Vec3 {
        self.position + self.face_normal * self.clearance
    }
}

/// A triangle in world space.
pub(super) struct Facet<'a> {
    placement: &'a Placement,
    batch: &'a Batch,
    vertices: [usize; 3],
    corners: [DVec3; 3],
    /// Twice the area, along the normal that the winding gives.
    area: DVec3,
}

impl Facet<'_> {
    /// The unit normal of the front side.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        let normal = self.area.normalize_or_zero().as_vec3();
        if self.placement.mirrored { -normal } else { normal }
    }

    /// How far a point must be from the triangle for a ray test to tell its side. It follows the
    /// numbers that the test rounds, so it holds at any scale.
    #[inline]
    fn clearance(&self) -> f32 {
        let size = |corner: usize| Vec3A::from(self.batch.geometry.positions[self.vertices[corner]]).abs();
        let world_from_model = &self.placement.instance.world_from_model;
        let magnitude =
            world_from_model.matrix3.abs() * size(0).max(size(1)).max(size(2)) + world_from_model.translation.abs();
        2.0 * ROUNDING * magnitude.max_element()
    }

    /// The barycentric weights of the point where a ray meets the plane, moved to at least `inset`
    /// inside each edge.
    #[inline]
    fn weights_along(&self, origin: DVec3, direction: DVec3, inset: f32) -> DVec3 {
        let (a, b, c) = (self.corners[0] - origin, self.corners[1] - origin, self.corners[2] - origin);
        let volumes = DVec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
        let edges = DVec3::new(b.distance_squared(c), c.distance_squared(a), a.distance_squared(b));
        let least = (edges / self.area.length_squared()).sqrt() * f64::from(inset);
        let weights = (volumes / volumes.element_sum()).max(least.min(DVec3::splat(1.0 / 3.0)));
        Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(DVec3::splat(1.0 / 3.0))
    }

    #[inline]
    fn vertex_normal(&self, weights: Vec3) -> Option<Vec3> {
        let normals = &self.batch.geometry.normals;
        let [a, b, c] = self.vertices;
        let in_model = normals.get(a)? * weights.x + normals[b] * weights.y + normals[c] * weights.z;
        (self.placement.model_from_world.transpose() * in_model).try_normalize()
    }
}

impl Tracer {
    /// The point under a pixel, by its index in the view, or none for the background.
    #[inline]
    pub fn surface_point(&self, view: &View, pixel: usize) -> Option<SurfacePoint> {
        let &[instance, triangle] = view.triangle_ids.get(pixel)?;
        let id = TriangleId { instance: instance.checked_sub(1)?, triangle };
        let facet = self.facet(id)?;
        let (origin, direction) = view.ray(pixel);
        let (eye, along) = (origin.as_dvec3(), direction.as_dvec3());

        let depth = ((facet.corners[0] - eye).dot(facet.area) / along.dot(facet.area)) as f32;
        let clearance = facet.clearance();
        let weights = facet.weights_along(eye, along, 2.0 * clearance + SUBPIXEL * view.pixel_size(depth.abs()));
        let [a, b, c] = facet.corners;
        let position = (a * weights.x + b * weights.y + c * weights.z).as_vec3();

        let normal = facet.normal();
        let side = if facet.batch.material.double_sided && normal.dot(direction) > 0.0 { -1.0 } else { 1.0 };
        Some(SurfacePoint {
            id,
            position,
            face_normal: normal * side,
            vertex_normal: facet.vertex_normal(weights.as_vec3()).unwrap_or(normal) * side,
            camera_distance: position.distance(origin),
            clearance,
        })
    }

    /// Finds a camera's view by tracing, for use without OpenGL. It shows the surfaces that the
    /// blocking rule keeps, less the backs of single-sided ones.
    pub fn view(&self, camera: Camera, size: [u32; 2]) -> View {
        let blank = View { camera, size, triangle_ids: Arc::default() };
        let seen = |walker: &mut Walker, pixel: usize| {
            let (origin, direction) = blank.ray(pixel);
            let reach = (camera.lens.far - camera.lens.near) * direction.length();
            let id = walker.seen(origin + direction * camera.lens.near, direction.normalize(), reach);
            id.map_or([0, 0], |id| [id.instance + 1, id.triangle])
        };
        let ids = (0..blank.pixel_count()).into_par_iter().map_init(|| Walker::new(self), seen).collect();
        View { triangle_ids: Arc::new(ids), ..blank }
    }

    #[inline]
    pub(super) fn facet(&self, id: TriangleId) -> Option<Facet<'_>> {
        let placement = self.placements.get(id.instance as usize)?;
        let batch = self.batch(placement);
        let vertices = batch.geometry.triangles.get(id.triangle as usize)?.map(|vertex| vertex as usize);
        let world_from_model = placement.instance.world_from_model.as_daffine3();
        let corner = |index: usize| world_from_model.transform_point3(batch.geometry.positions[vertices[index]].into());
        let corners = [corner(0), corner(1), corner(2)];
        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        Some(Facet { placement, batch, vertices, corners, area })
    }
}
