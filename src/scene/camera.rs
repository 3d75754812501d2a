//! Cameras. View space looks down -Z with +Y up, as in glTF.

use glam::{Quat, Vec2, Vec3};

/// How view space maps to the picture. The vertical extent is kept at any aspect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays fan out from the camera's position.
    Perspective {
        /// In radians.
        vertical_fov: f32,
    },
    /// Rays are parallel.
    Orthographic {
        /// In scene units.
        half_height: f32,
    },
}

/// A camera without a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// Perspective or orthographic.
    pub projection: Projection,
    /// The distance to the near clipping plane.
    pub near: f32,
    /// The distance to the far clipping plane, which may be infinite.
    pub far: f32,
}

/// A camera placed in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub position: Vec3,
    /// Turns view space into world space.
    pub rotation: Quat,
    /// What it sees from there.
    pub lens: Lens,
}

impl Camera {
    /// The unit vector along which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The origin and direction of the ray through `ndc` (-1 to 1, +Y up) in a picture whose
    /// width is `aspect` times its height. The direction advances one unit of view depth.
    pub fn ray(&self, ndc: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let across = self.rotation * Vec3::new(ndc.x * aspect, ndc.y, 0.0);
        match self.lens.projection {
            Projection::Perspective { vertical_fov } => {
                (self.position, self.forward() + across * (vertical_fov / 2.0).tan())
            }
            Projection::Orthographic { half_height } => (self.position + across * half_height, self.forward()),
        }
    }
}
