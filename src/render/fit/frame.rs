//! A light's point of view, and what convex shapes cover in it.

use glam::{Mat3, Vec3, Vec4};

use super::window::Window;

/// One frustum of a light, before it is narrowed. Its local space has x right, y up and z forward.
pub struct LightFrame {
    pub origin: Vec3,
    pub axes: Mat3,
    /// The widest window of a lamp. A sun has none.
    pub limit: Option<Window>,
}

/// What a shape covers of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub window: Window,
    pub near: f32,
    pub far: f32,
}

impl Footprint {
    pub const EMPTY: Self = Self { window: Window::EMPTY, near: f32::INFINITY, far: f32::NEG_INFINITY };

    pub fn union(self, other: Self) -> Self {
        Self { window: self.window.union(other.window), near: self.near.min(other.near), far: self.far.max(other.far) }
    }

    /// Its part inside `window`.
    pub fn cropped(self, window: Window) -> Self {
        Some(Self { window: self.window.intersection(window), ..self })
            .filter(|part| !part.window.is_empty())
            .unwrap_or(Self::EMPTY)
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            window: self.window.intersection(other.window),
            near: self.near.max(other.near),
            far: self.far.min(other.far),
        }
    }
}

impl LightFrame {
    pub fn local(&self, position: Vec3) -> Vec3 {
        self.axes.transpose_mul_vec3(position - self.origin)
    }

    /// What the convex hull of some points in local space covers.
    pub fn footprint(&self, points: &[Vec3]) -> Footprint {
        let (near, far) = points
            .iter()
            .fold((f32::INFINITY, f32::NEG_INFINITY), |(near, far), point| (near.min(point.z), far.max(point.z)));
        let Some(limit) = self.limit else {
            return Footprint {
                window: points.iter().fold(Window::EMPTY, |window, point| window.including(point.truncate())),
                near,
                far,
            };
        };
        // What is behind a lamp does not project, so the hull is cut just in front of it.
        let cut = 1e-6 * far;
        let mut window = Window::EMPTY;
        for front in points.iter().filter(|point| point.z > cut.max(0.0)) {
            window = window.including(front.truncate() / front.z);
            for behind in points.iter().filter(|point| near <= cut && point.z <= cut) {
                window = window.including(front.lerp(*behind, (front.z - cut) / (front.z - behind.z)).truncate() / cut);
            }
        }
        let window = window.intersection(limit);
        if window.is_empty() { Footprint::EMPTY } else { Footprint { window, near: near.max(0.0), far } }
    }

    /// The four planes in local space that bound `window`, facing inward.
    pub fn side_planes(&self, Window { min, max }: Window) -> [Vec4; 4] {
        let plane = |x: f32, y: f32, edge: f32| {
            if self.limit.is_some() { Vec4::new(x, y, edge, 0.0) } else { Vec4::new(x, y, 0.0, edge) }
        };
        [plane(1.0, 0.0, -min.x), plane(-1.0, 0.0, max.x), plane(0.0, 1.0, -min.y), plane(0.0, -1.0, max.y)]
    }
}

/// The axes of a cube's face. Mirrors `layer_from_light` in `shaders/lib/layer.glsl`.
pub fn face_axes(axes: Mat3, face: usize) -> Mat3 {
    let forward = axes.col(face / 2) * if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    let up = axes.col(if face / 2 == 1 { 2 } else { 1 });
    Mat3::from_cols(forward.cross(up), up, forward)
}

/// The part of a convex polygon that is inside all of `planes` (Sutherland and Hodgman 1974).
pub fn clipped(polygon: &[Vec3], planes: &[Vec4]) -> Vec<Vec3> {
    planes.iter().fold(polygon.to_vec(), |polygon, plane| {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (from_height, to_height) = (plane.dot(from.extend(1.0)), plane.dot(to.extend(1.0)));
            kept.extend((from_height >= 0.0).then_some(from));
            kept.extend(
                ((from_height >= 0.0) != (to_height >= 0.0))
                    .then(|| from.lerp(to, from_height / (from_height - to_height))),
            );
        }
        kept
    })
}

/// The faces of a box whose corners are numbered as by `Bounds::corners`.
pub fn faces(corners: &[Vec3; 8]) -> [[Vec3; 4]; 6] {
    [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]]
        .map(|face| face.map(|corner| corners[corner]))
}
