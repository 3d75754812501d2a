//! Fits the light's frusta to a scene and a view. This is pure maths, with no OpenGL.

mod casters;
mod frame;
mod layer;
mod manual;
mod receivers;
mod shaft;
mod splits;
mod tiles;
mod window;

use glam::{Mat3, Vec2, Vec3};

use self::casters::{Casters, ClustersOf};
use self::frame::{Footprint, LightFrame, face_axes};
pub use self::layer::{Layer, MapFit, MapProjection};
use self::receivers::Receivers;
pub use self::receivers::ViewInputs;
pub use self::tiles::{Tile, TileDepths};
use self::window::{Window, quantised_up};
use crate::scene::{Bounds, Light, LightKind};
use crate::study::{Fit, MapSettings, SceneRef, Stabilise};

/// `map.size=auto` spends this side squared on a sun or a spot, however many layers share it.
const AUTO_SIDE: u32 = 2048;
/// And this on each face of a point light.
const AUTO_FACE_SIDE: u32 = 1024;
/// Past this angle from its axis, one frustum stretches a spot's texels more than cube faces waste them.
const WIDEST_SINGLE_FRUSTUM: f32 = 62.0;
/// The most that a window grows on each side for penumbrae, as a share of its length.
const WIDEST_PENUMBRA: f32 = 0.25;

/// Everything that a fit depends on.
#[derive(Clone, PartialEq)]
pub struct FitInputs {
    pub scene: SceneRef,
    /// Its size is 0 unless the filter reads as far as its penumbrae.
    pub light: Light,
    pub map: MapSettings,
    /// The filter's reach in texels.
    pub reach: f32,
    /// The view to fit to, or none for the whole scene.
    pub view: Option<ViewInputs>,
}

impl FitInputs {
    pub fn fit(&self, clusters: ClustersOf<'_>) -> MapFit {
        if self.map.fit == Fit::Manual {
            return self.manual(clusters);
        }
        let (projection, frames) = self.frames();
        let receivers = self.view.as_ref().map(|view| Receivers::new(view, &self.scene, &self.map));
        let cascades =
            if receivers.is_some() && projection != MapProjection::Cube { self.map.cascades as usize } else { 1 };
        let size = self.map.size.unwrap_or_else(|| match self.light.emitter.kind {
            LightKind::Point => AUTO_FACE_SIDE,
            LightKind::Sun | LightKind::Spot { .. } => (AUTO_SIDE.pow(2) / (cascades * frames.len()) as u32).isqrt(),
        });
        // Room for the kernel, and for a normal offset large enough to clear it.
        let border = ((2.5 * self.reach).ceil() + 4.0).min(size as f32 / 4.0);

        let mut layers = Vec::new();
        for frame in &frames {
            let casters = Casters::new(&self.scene, frame, clusters);
            let Some(receivers) = &receivers else {
                layers.push(self.layer(frame, &casters, None, size, border, Vec2::ZERO));
                continue;
            };
            let region = self.region(frame, &casters);
            layers.extend(receivers.slices(frame, region, cascades).into_iter().map(|slice| {
                self.layer(frame, &casters, Some(receivers.footprint(frame, region, slice)), size, border, slice)
            }));
        }
        MapFit { projection, origin: frames[0].origin, axes: self.axes(), size, border, layers }
    }

    /// The projection, and each frustum before it is narrowed.
    fn frames(&self) -> (MapProjection, Vec<LightFrame>) {
        let (axes, origin) = (self.axes(), self.light.position);
        let lamp =
            |axes, half_extent| LightFrame { origin, axes, limit: Some(Window::centred(Vec2::splat(half_extent))) };
        let faces = |count| (0..count).map(|face| lamp(face_axes(axes, face), 1.0)).collect();
        match self.light.emitter.kind {
            LightKind::Sun => (MapProjection::Orthographic, vec![LightFrame { origin: Vec3::ZERO, axes, limit: None }]),
            LightKind::Spot { outer_angle, .. } if outer_angle.to_degrees() <= WIDEST_SINGLE_FRUSTUM => {
                (MapProjection::Perspective, vec![lamp(axes, outer_angle.tan())])
            }
            // No spot shines backward, which is the last face.
            LightKind::Spot { .. } => (MapProjection::Cube, faces(5)),
            LightKind::Point => (MapProjection::Cube, faces(6)),
        }
    }

    /// Right, up and forward. They never depend on the camera, or its turning would turn the texels.
    fn axes(&self) -> Mat3 {
        let forward = if self.light.emitter.kind == LightKind::Point { Vec3::NEG_Z } else { self.light.direction };
        let with_up = |up: Vec3| {
            let right = Some(forward.cross(up)).filter(|right| right.length_squared() > 1e-6)?.normalize();
            Some(Mat3::from_cols(right, right.cross(forward), forward))
        };
        let candidates = [Vec3::Y, Vec3::NEG_Z, Vec3::X].into_iter().filter_map(with_up);
        let area = |axes: &Mat3| {
            Bounds::around(self.scene.bounds.corners().map(|corner| axes.transpose() * corner))
                .size()
                .truncate()
                .element_product()
        };
        // Rolling a sun's map can save much of its area, but only when that covers the whole scene.
        let may_roll = self.light.emitter.kind == LightKind::Sun && self.view.is_none();
        candidates
            .reduce(|best, other| if may_roll && area(&other) < 0.9 * area(&best) { other } else { best })
            .unwrap_or(Mat3::IDENTITY)
    }

    /// The part of `frame` in which receivers need a map.
    fn region(&self, frame: &LightFrame, casters: &Casters<'_>) -> Window {
        if !self.map.crop || self.map.stabilise == Stabilise::Sphere {
            return Window::centred(Vec2::INFINITY);
        }
        let window = casters.shadowing();
        window.padded(self.penumbra(frame, casters, Footprint { window, ..casters.footprint() }))
    }

    fn layer(
        &self,
        frame: &LightFrame,
        casters: &Casters<'_>,
        seen: Option<Footprint>,
        size: u32,
        border: f32,
        view_depths: Vec2,
    ) -> Layer {
        let whole = casters.footprint();
        let wanted = seen.map_or(whole, |seen| seen.within(whole));
        if wanted.window.is_empty() {
            return Layer::unused(frame, size, view_depths);
        }
        let penumbra = self.penumbra(frame, casters, wanted);
        // A lamp's frustum ends before its casters do, so only a sun's is known to be empty outside.
        let whole_window = whole.window.padded(if frame.limit.is_some() { penumbra } else { 0.0 });
        let needed = wanted.window.padded(penumbra).intersection(whole_window);
        let (window, far) = match seen.filter(|_| self.map.stabilise != Stabilise::Off) {
            None => (needed.with_border(size, border), wanted.far),
            Some(seen) => {
                // Cutting a sphere's window to the scene would resize it as the camera turns.
                let is_sphere = self.map.stabilise == Stabilise::Sphere && frame.limit.is_none();
                let needed = if is_sphere { seen.window.padded(penumbra) } else { needed };
                let depth = quantised_up(wanted.far - whole.near);
                (needed.steadied(whole_window, size, border), whole.far.min(whole.near + depth))
            }
        };
        let near = casters.nearest_within(window, far);
        // Surfaces that lie exactly on a plane must not be clipped by it.
        let slack = 1e-3 * (far - near) + 1e-4 * far.abs().max(near.abs()).max(window.size().max_element());
        let near = if frame.limit.is_some() { 0.99 * near } else { near - slack };
        Layer::new(frame, window, size, [near, far + slack], view_depths, penumbra)
    }

    /// How far outside `receivers`' window a caster can still hide part of the light from them.
    fn penumbra(&self, frame: &LightFrame, casters: &Casters<'_>, receivers: Footprint) -> f32 {
        if self.light.size == 0.0 || receivers.window.is_empty() {
            return 0.0;
        }
        let (near, far) = (casters.nearest_within(receivers.window, receivers.far), receivers.far);
        let radius = match frame.limit {
            Some(_) => self.light.size * (near.recip() - far.recip()),
            None => self.light.size.tan() * (far - near),
        };
        quantised_up(radius.min(WIDEST_PENUMBRA * receivers.window.size().max_element()))
    }
}
