//! The result of a fit. Mirrors `shaders/lib/layer.glsl`.

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, Vec2, Vec3};

use super::frame::LightFrame;
use super::window::Window;
use crate::gl::Program;
use crate::scene::Bounds;
use crate::technique::Constant;

/// How the layers of a map see the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapProjection {
    /// Along parallel rays. Layers are cascades.
    Orthographic,
    /// From a lamp, along one axis. Layers are cascades.
    Perspective,
    /// From a lamp, all around. Layers are faces.
    Cube,
}

/// Where a shadow map lies in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct MapFit {
    /// How its layers see the scene.
    pub projection: MapProjection,
    /// The lamp's position, or any fixed point for a sun.
    pub origin: Vec3,
    /// The light's right, up and forward directions.
    pub axes: Mat3,
    /// The side of each layer, in texels.
    pub size: u32,
    /// The texels on each side of a layer that no receiver falls in.
    pub border: f32,
    /// Cascades from near to far, or faces.
    pub layers: Vec<Layer>,
}

/// One cascade or face. Points "in the map" are (x, y) in texels and z in stored depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The distance along the forward axis at which stored depth is 0.
    pub near: f32,
    /// The distance at which it is 1.
    pub far: f32,
    /// The camera's depths at which a cascade begins and ends.
    pub view_depths: Vec2,
    /// Whether any receiver can fall in it. If not, it is left empty.
    pub is_used: bool,
    /// The texels on each side, beyond the map's border, that are kept for penumbrae.
    penumbra: f32,
    origin: Vec3,
    axes: Mat3,
    is_perspective: bool,
    window: Window,
    size: f32,
}

impl MapFit {
    /// The finest layer that covers a point, if any does.
    pub fn layer_holding(&self, position: Vec3) -> Option<&Layer> {
        let is_inside = |texel: Vec2| texel.min_element() >= 0.0 && texel.max_element() <= self.size as f32;
        self.layers.iter().find(|layer| layer.is_used && layer.texel_of(position).is_some_and(is_inside))
    }

    /// Whether its layers are several cascades.
    pub fn has_cascades(&self) -> bool {
        self.projection != MapProjection::Cube && self.layers.len() > 1
    }

    /// The constants of `shaders/lib/layer.glsl`. Without a fit they are those of the plainest.
    pub(in crate::render) fn constants(fit: Option<&Self>) -> [(&'static str, Constant); 3] {
        let projection = fit.map_or(MapProjection::Orthographic, |fit| fit.projection);
        [
            ("LAYER_COUNT", fit.map_or(1, |fit| fit.layers.len()).into()),
            ("PERSPECTIVE", (projection != MapProjection::Orthographic).into()),
            ("CUBE", (projection == MapProjection::Cube).into()),
        ]
    }

    pub(in crate::render) fn bind(&self, program: &Program) {
        let window = |layer: &Layer| {
            let scale = layer.size / layer.window.size();
            glam::Vec4::from((scale, -layer.window.min * scale))
        };
        program.set("map_origin", &self.origin);
        program.set("map_axes", &self.axes);
        program.set("map_size", &(self.size as f32));
        let borders = |layer: &Layer| match layer.is_used {
            true => self.border + Vec2::new(0.0, layer.penumbra),
            // A border as wide as the layer keeps every point out of it.
            false => Vec2::splat(layer.size),
        };
        program.set("cascade_borders", &self.layers.iter().map(borders).collect::<Vec<_>>()[..]);
        program.set("layer_windows", &self.layers.iter().map(window).collect::<Vec<_>>()[..]);
        program.set(
            "layer_ranges",
            &self.layers.iter().map(|layer| Vec2::new(layer.near, layer.far)).collect::<Vec<_>>()[..],
        );
    }
}

impl Layer {
    pub(super) fn new(
        frame: &LightFrame,
        window: Window,
        size: u32,
        [near, far]: [f32; 2],
        view_depths: Vec2,
        penumbra: f32,
    ) -> Self {
        let LightFrame { origin, axes, limit } = *frame;
        Self {
            near,
            far,
            view_depths,
            is_used: true,
            penumbra: penumbra * size as f32 / window.size().min_element(),
            origin,
            axes,
            is_perspective: limit.is_some(),
            window,
            size: size as f32,
        }
    }

    pub(super) fn unused(frame: &LightFrame, size: u32, view_depths: Vec2) -> Self {
        Self { is_used: false, ..Self::new(frame, Window::centred(Vec2::ONE), size, [0.5, 1.0], view_depths, 0.0) }
    }

    /// Takes positions that are relative to the map's origin, but on the world's axes.
    pub fn clip_from_relative(&self) -> Mat4 {
        let [low, high] = [self.window.min, self.window.max].map(|corner| corner * self.spread(self.near));
        let project = if self.is_perspective { opengl::frustum } else { opengl::orthographic };
        let light_from_view = Mat3::from_cols(self.axes.x_axis, self.axes.y_axis, -self.axes.z_axis);
        project(low.x, high.x, low.y, high.y, self.near, self.far) * Mat4::from_mat3(light_from_view.transpose())
    }

    /// The distance along the forward axis that a stored depth stands for.
    pub fn distance_from_depth(&self, depth: f32) -> f32 {
        let (near, far) = (self.near, self.far);
        if self.is_perspective { near * far / (far + (near - far) * depth) } else { near + (far - near) * depth }
    }

    /// The distance of a point along the forward axis.
    pub fn distance_to(&self, position: Vec3) -> f32 {
        self.axes.z_axis.dot(position - self.origin)
    }

    /// How many scene units one whole unit of stored depth is worth, at a distance along the forward axis.
    pub fn units_per_depth(&self, distance: f32) -> f32 {
        (self.far - self.near) * if self.is_perspective { distance * distance / (self.near * self.far) } else { 1.0 }
    }

    /// A texel's width and height in scene units, at a distance along the forward axis.
    pub fn texel_extent(&self, distance: f32) -> Vec2 {
        self.window.size() / self.size * self.spread(distance)
    }

    /// Where a point falls in the layer, in texels, if it is in front of the light.
    pub fn texel_of(&self, position: Vec3) -> Option<Vec2> {
        let local = self.axes.transpose_mul_vec3(position - self.origin);
        (self.spread(local.z) > 0.0)
            .then(|| (local.truncate() / self.spread(local.z) - self.window.min) / self.window.size() * self.size)
    }

    /// The point at `texel` and at a distance along the forward axis.
    pub fn position_at(&self, texel: Vec2, distance: f32) -> Vec3 {
        let on_plane = self.window.min + texel / self.size * self.window.size();
        self.origin + self.axes * (on_plane * self.spread(distance)).extend(distance)
    }

    /// The frustum's corners; bits 0, 1 and 2 of the index choose right, top and far.
    pub fn corners(&self) -> [Vec3; 8] {
        let in_map = Bounds { min: Vec3::new(0.0, 0.0, self.near), max: Vec3::new(self.size, self.size, self.far) };
        in_map.corners().map(|corner| self.position_at(corner.truncate(), corner.z))
    }

    /// The scene units in one unit of the projection plane.
    fn spread(&self, distance: f32) -> f32 {
        if self.is_perspective { distance } else { 1.0 }
    }
}
