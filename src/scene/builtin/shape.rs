//! Simple solids and sheets, from which scenes are modelled in code.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec2Swizzles as _, Vec3, vec2, vec3};

use crate::scene::{Bounds, Geometry};

/// A profile that turns by more than this angle's cosine keeps a sharp crease there.
const CREASE_COSINE: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

/// Triangles with normals and texture coordinates. Collecting shapes joins them into one.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A horizontal rectangle around the origin, facing up, with u along x and v along z.
    pub fn quad(size: Vec2) -> Self {
        Self::height_field(size, [1, 1], |_| 0.0)
    }

    /// Smooth-shaded ground around the origin, in a grid of `cells`, at `height(xz)`.
    pub fn height_field(size: Vec2, cells: [u32; 2], height: impl Fn(Vec2) -> f32) -> Self {
        let step = size / vec2(cells[0] as f32, cells[1] as f32);
        Self::grid(cells, |uv| {
            let xz = (uv - 0.5) * size;
            let rise = |along: Vec2| height(xz + along * step / 2.0) - height(xz - along * step / 2.0);
            let slope = vec2(rise(Vec2::X), rise(Vec2::Y)) / step;
            (vec3(xz.x, height(xz), xz.y), vec3(-slope.x, 1.0, -slope.y).normalize())
        })
    }

    /// A box around the origin.
    pub fn cuboid(size: Vec3) -> Self {
        Self::block(-size / 2.0, size / 2.0)
    }

    /// The axis-aligned box between two opposite corners.
    pub fn block(corner: Vec3, opposite: Vec3) -> Self {
        let corners = Bounds::around([corner, opposite]).corners();
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
            .into_iter()
            .map(|face| Self::facet(face.map(|corner| corners[corner])))
            .collect()
    }

    /// A flat quadrilateral whose corners run counter-clockwise from the front.
    pub fn facet(corners: [Vec3; 4]) -> Self {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
        let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
        let vertices = corners.into_iter().zip(uvs).map(|(position, uv)| Vertex { position, normal, uv }).collect();
        Self { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }.without_slivers()
    }

    /// A sphere around the origin, with `sides` facets around its equator.
    pub fn sphere(radius: f32, sides: u32) -> Self {
        Self::grid([sides, (sides / 2).max(2)], |uv| {
            // Folding the angle makes both poles exact points, which keeps the mesh closed.
            let (ring, height) = (PI * uv.y.min(1.0 - uv.y)).sin_cos();
            let normal = revolve(vec2(ring, height.copysign(0.5 - uv.y)), uv.x);
            (normal * radius, normal)
        })
    }

    /// A closed cylinder that stands on the origin.
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [radius, height], [0.0, height]], sides)
    }

    /// A closed cylinder between two points.
    pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: u32) -> Self {
        let (axis, length) = (to - from).normalize_and_length();
        Self::cylinder(radius, length, sides).turned(Quat::from_rotation_arc(Vec3::Y, axis)).at(from)
    }

    /// A closed cone that stands on the origin.
    pub fn cone(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [0.0, height]], sides)
    }

    /// A ring around the y axis.
    pub fn torus(radius: f32, tube_radius: f32, sides: u32) -> Self {
        Self::grid([sides, (sides / 3).max(3)], |uv| {
            let outward = Vec2::from_angle(-TAU * uv.y.fract());
            (revolve(Vec2::X * radius + outward * tube_radius, uv.x), revolve(outward, uv.x))
        })
    }

    /// The surface that a profile of `[radius, height]` points sweeps around the y axis. The
    /// profile runs upward where the surface faces outward, and is smooth except at sharp turns.
    pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Self {
        let points: Vec<Vec2> = profile.iter().copied().map(Vec2::from).collect();
        let normals: Vec<Vec2> = points.windows(2).map(|ends| (ends[0] - ends[1]).perp().normalize()).collect();
        let blended = |own: Vec2, neighbour: Option<&Vec2>| match neighbour {
            Some(&other) if own.dot(other) > CREASE_COSINE => (own + other).normalize(),
            _ => own,
        };
        (0..normals.len())
            .map(|span| {
                let below = (points[span], blended(normals[span], normals[..span].last()));
                let above = (points[span + 1], blended(normals[span], normals.get(span + 1)));
                Self::grid([sides, 1], |uv| {
                    let (point, normal) = if uv.y == 0.0 { above } else { below };
                    (revolve(point, uv.x), revolve(normal, uv.x))
                })
            })
            .collect()
    }

    /// The same shape, moved.
    #[must_use]
    pub fn at(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    /// The same shape, rotated about the origin.
    #[must_use]
    pub fn turned(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// The same shape, stretched about the origin by positive factors.
    #[must_use]
    pub fn scaled(self, factors: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(factors))
    }

    /// This shape and another, as one.
    #[must_use]
    pub fn with(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        self.vertices.extend(other.vertices);
        self
    }

    fn transformed(mut self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize();
        }
        self
    }

    /// A sheet of `cells` whose position and normal are `surface(uv)`. Seen from the front, u runs
    /// to the right and v downward.
    fn grid([columns, rows]: [u32; 2], surface: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let vertices = (0..=rows)
            .flat_map(|row| (0..=columns).map(move |column| vec2(column as f32, row as f32)))
            .map(|cell| {
                let uv = cell / vec2(columns as f32, rows as f32);
                let (position, normal) = surface(uv);
                Vertex { position, normal, uv }
            })
            .collect();
        let triangles = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column))
            .flat_map(|top| {
                let bottom = top + columns + 1;
                [[top, bottom, bottom + 1], [top, bottom + 1, top + 1]]
            })
            .collect();
        Self { vertices, triangles }.without_slivers()
    }

    /// Drops the triangles that collapse where a sheet meets in a point.
    fn without_slivers(mut self) -> Self {
        self.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize].position);
            a != b && b != c && c != a
        });
        self
    }
}

/// Carries a `(radius, height)` pair some `turns` around the y axis. A whole turn lands exactly
/// where it began, so seams do not crack.
fn revolve(point: Vec2, turns: f32) -> Vec3 {
    let (sin, cos) = (TAU * turns.fract()).sin_cos();
    point.xyx() * vec3(sin, 1.0, cos)
}

impl FromIterator<Self> for Shape {
    fn from_iter<I: IntoIterator<Item = Self>>(shapes: I) -> Self {
        shapes.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Shape> for Geometry {
    fn from(Shape { vertices, triangles }: Shape) -> Self {
        Self {
            positions: vertices.iter().map(|vertex| vertex.position).collect(),
            normals: vertices.iter().map(|vertex| vertex.normal).collect(),
            uvs: [vertices.iter().map(|vertex| vertex.uv).collect(), Vec::new()],
            bounds: Bounds::around(triangles.iter().flatten().map(|&vertex| vertices[vertex as usize].position)),
            triangles,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solids() -> [(Shape, f32); 5] {
        [
            (Shape::cuboid(vec3(1.0, 2.0, 3.0)), 6.0),
            (Shape::sphere(2.0, 96), 4.0 / 3.0 * PI * 8.0),
            (Shape::cylinder(0.5, 2.0, 96), PI / 2.0),
            (Shape::cone(1.0, 3.0, 96), PI),
            (Shape::torus(2.0, 0.5, 144), PI * PI),
        ]
    }

    #[test]
    fn solids_are_wound_outward_and_enclose_their_volume() {
        for (shape, expected) in solids() {
            let geometry = Geometry::from(shape.at(Vec3::ONE));
            let signed_volume = |[a, b, c]: [Vec3; 3]| a.dot(b.cross(c)) / 6.0;
            let volume: f32 = (0..geometry.triangles.len()).map(|index| signed_volume(geometry.corners(index))).sum();
            assert!((volume / expected - 1.0).abs() < 0.01, "{volume} is not {expected}");
        }
    }

    #[test]
    fn vertex_normals_agree_with_faces() {
        let ground = Shape::height_field(Vec2::splat(4.0), [64, 64], |xz| xz.x.sin() * xz.y.cos());
        for shape in solids().map(|(shape, _)| shape).into_iter().chain([ground]) {
            let geometry = Geometry::from(shape.scaled(vec3(1.0, 2.0, 1.0)));
            for (index, triangle) in geometry.triangles.iter().enumerate() {
                let [a, b, c] = geometry.corners(index);
                let face = (b - a).cross(c - a).normalize();
                assert!(triangle.iter().all(|&vertex| geometry.normals[vertex as usize].dot(face) > 0.9));
            }
        }
    }
}
