//! Indexed triangles.

use glam::{Vec2, Vec3, Vec4};

use super::Bounds;

/// Triangles in model space, counter-clockwise from the front.
///
/// Every position is finite and every index in range. Each other attribute is either empty or
/// as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// One per vertex.
    pub positions: Vec<Vec3>,
    /// Unit vectors. Without them the surface is shaded flat.
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA, which multiplies the base colour.
    pub colors: Vec<Vec4>,
    /// Indices into the attributes.
    pub triangles: Vec<[u32; 3]>,
    /// The box around the vertices that triangles use.
    pub bounds: Bounds,
}

/// `vector` at unit length, if it has a direction. In `f64`, no `f32`'s square loses its precision.
pub(super) fn unit_normal(vector: Vec3) -> Option<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}

impl Geometry {
    /// The positions of one triangle's vertices.
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// The memory that its attributes and triangles take.
    pub fn byte_size(&self) -> usize {
        let Self { positions, normals, uvs: [first_uvs, second_uvs], colors, triangles, .. } = self;
        size_of_val(&positions[..])
            + size_of_val(&normals[..])
            + size_of_val(&first_uvs[..])
            + size_of_val(&second_uvs[..])
            + size_of_val(&colors[..])
            + size_of_val(&triangles[..])
    }
}
