//! A camera together with the pixels that it fills.

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3};

use crate::gl::{Program, Rect};
use crate::scene::{Camera, Projection};

/// A camera, the size of its picture, and the part of that picture being drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// What sees.
    pub camera: Camera,
    /// The whole picture.
    pub size: UVec2,
    /// The tile of it that the target holds.
    pub region: Rect,
}

impl Viewport {
    /// The whole of a picture.
    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self { camera, size, region: Rect::whole(size) }
    }

    /// The same view with `factor` times as many pixels along each side.
    #[must_use]
    pub fn magnified(self, factor: u32) -> Self {
        let region = Rect { origin: self.region.origin * factor, size: self.region.size * factor };
        Self { size: self.size * factor, region, ..self }
    }

    /// The region cut into tiles no longer than `max_side`, all of one size where they can be.
    pub fn tiles(self, max_side: u32) -> impl Iterator<Item = Self> {
        let Rect { origin, size } = self.region;
        let counts = size.map(|side| side.div_ceil(max_side));
        let step = (size + counts - 1) / counts;
        (0..counts.element_product()).map(move |index| {
            let offset = UVec2::new(index % counts.x, index / counts.x) * step;
            Self { region: Rect { origin: origin + offset, size: step.min(size - offset) }, ..self }
        })
    }

    /// The origin and direction of the ray through a point of the whole picture, in pixels from its
    /// top left. The direction advances one unit of view depth.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let size = self.size.as_vec2();
        self.camera.ray((pixel / size - 0.5) * Vec2::new(2.0, -2.0), size.x / size.y)
    }

    /// Where a point appears in the whole picture, in pixels from its top left, unless it is behind.
    pub fn project(&self, position: Vec3) -> Option<Vec2> {
        let clip = Self::new(self.camera, self.size).clip_from_camera() * (position - self.camera.position).extend(1.0);
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.size.as_vec2())
    }

    /// The side of a pixel in scene units, at a view depth.
    pub fn pixel_size(&self, view_depth: f32) -> f32 {
        let half_height = match self.camera.lens.projection {
            Projection::Perspective { vertical_fov } => (vertical_fov / 2.0).tan() * view_depth,
            Projection::Orthographic { half_height } => half_height,
        };
        2.0 * half_height / self.size.y as f32
    }

    /// Takes positions that are relative to the camera, but on the world's axes.
    pub(super) fn clip_from_camera(&self) -> Mat4 {
        let lens = self.camera.lens;
        let [low, high] = self.corners_from_centre().map(|corner| corner * self.pixel_size(lens.near));
        let clip_from_view = match lens.projection {
            Projection::Perspective { .. } => opengl::frustum(low.x, high.x, low.y, high.y, lens.near, lens.far),
            Projection::Orthographic { .. } => opengl::orthographic(low.x, high.x, low.y, high.y, lens.near, lens.far),
        };
        clip_from_view * Mat4::from_quat(self.camera.rotation.inverse())
    }

    pub(super) fn is_orthographic(&self) -> bool {
        matches!(self.camera.lens.projection, Projection::Orthographic { .. })
    }

    /// Sets the uniforms of `shaders/lib/camera.glsl`.
    pub(super) fn bind(&self, program: &Program) {
        let (camera, [low, _]) = (self.camera, self.corners_from_centre());
        let (right, up) =
            (camera.rotation * Vec3::X * self.pixel_size(1.0), camera.rotation * Vec3::Y * self.pixel_size(1.0));
        let ahead = if self.is_orthographic() { Vec3::ZERO } else { camera.forward() };
        program.set("camera_position", &camera.position);
        program.set("camera_forward", &camera.forward());
        program.set("clip_from_camera", &self.clip_from_camera());
        program.set("ray_from_pixel", &Mat3::from_cols(right, up, right * low.x + up * low.y + ahead));
        program.set("tile_size", &self.region.size.as_vec2());
        program.set("tile_offset", &(low + self.size.as_vec2() / 2.0));
        program.set("picture_size", &self.size.as_vec2());
    }

    /// The region's bottom left and top right, in pixels from the picture's centre with +Y up.
    fn corners_from_centre(&self) -> [Vec2; 2] {
        let from_centre =
            |x: u32, y: u32| (UVec2::new(x, y).as_vec2() - self.size.as_vec2() / 2.0) * Vec2::new(1.0, -1.0);
        let (origin, end) = (self.region.origin, self.region.end());
        [from_centre(origin.x, end.y), from_centre(end.x, origin.y)]
    }
}
