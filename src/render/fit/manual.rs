//! A frustum as an engine takes it: one box or pyramid at the light, with no border for the filter.

use glam::{Mat3, Vec2, Vec3};

use super::casters::{Casters, ClustersOf};
use super::frame::{Footprint, LightFrame, face_axes};
use super::window::Window;
use super::{AUTO_FACE_SIDE, AUTO_SIDE, FitInputs, Layer, MapFit, MapProjection};
use crate::scene::LightKind;
use crate::technique::significant;

/// A plane that is left at `auto` clears the scene by this share of its extent.
const CLEARANCE: f32 = 0.01;
/// The widest half angle, in degrees, at which a pyramid is still finite.
const WIDEST: f32 = 89.5;

impl FitInputs {
    /// The frustum that the user gave. Each plane left at `auto` holds the whole scene, at a round number.
    pub(super) fn manual(&self, clusters: ClustersOf<'_>) -> MapFit {
        let (origin, kind) = (self.light.position, self.light.emitter.kind);
        // Engines keep +Y up, and turn to -Z for a light that is vertical.
        let forward = if kind == LightKind::Point { Vec3::NEG_Z } else { self.light.direction };
        let right = Some(forward.cross(Vec3::Y)).filter(|right| right.length() > 1e-6).map_or(Vec3::X, Vec3::normalize);
        let axes = Mat3::from_cols(right, right.cross(forward), forward);
        let pyramid = |axes, tangent| LightFrame { origin, axes, limit: Some(Window::centred(Vec2::splat(tangent))) };
        let (projection, frames) = match kind {
            LightKind::Sun => (MapProjection::Orthographic, vec![LightFrame { origin, axes, limit: None }]),
            LightKind::Spot { outer_angle, .. } => {
                let half_angle = (outer_angle * self.map.focus as f32).min(WIDEST.to_radians());
                (MapProjection::Perspective, vec![pyramid(axes, half_angle.tan())])
            }
            LightKind::Point => (MapProjection::Cube, (0..6).map(|face| pyramid(face_axes(axes, face), 1.0)).collect()),
        };
        let casters: Vec<_> = frames.iter().map(|frame| Casters::new(&self.scene, frame, clusters)).collect();
        let whole = casters.iter().map(Casters::footprint).fold(Footprint::EMPTY, Footprint::union);
        let unit = Footprint { window: Window::centred(Vec2::ONE), near: 0.5, far: 1.0 };
        let whole = if whole.window.is_empty() { unit } else { whole };

        let (window, depths) = match frames[0].limit {
            None => self.sun_box(whole),
            Some(window) => {
                // Some engines put a lamp's far plane at its range, whatever they are told.
                let range = Some(self.light.emitter.range).filter(|range| range.is_finite());
                let far = self.map.far.map(|far| far as f32).or(range).unwrap_or(round((1.0 + CLEARANCE) * whole.far));
                let nearest = casters.iter().map(|casters| casters.nearest_within(window, far)).fold(far, f32::min);
                let near = self.map.near.map_or(round(0.9 * nearest), |near| near as f32);
                (window, in_order(near.max(1e-6 * far).max(1e-12), far))
            }
        };
        let size = self.map.size.unwrap_or(if kind == LightKind::Point { AUTO_FACE_SIDE } else { AUTO_SIDE });
        let layers = frames.iter().map(|frame| Layer::new(frame, window, size, depths, Vec2::ZERO, 0.0)).collect();
        MapFit { projection, origin, axes, size, border: 0.0, layers }
    }

    fn sun_box(&self, whole: Footprint) -> (Window, [f32; 2]) {
        let (low, high) = (whole.window.min.extend(whole.near), whole.window.max.extend(whole.far));
        // Rounding moves a plane by up to 0.05% of its distance, which must not eat the clearance.
        let clearance = CLEARANCE * (high - low).max_element() + 1e-3 * low.abs().max(high.abs());
        let (low, high, map) = (low - clearance, high + clearance, &self.map);
        let or = |given: Option<f64>, fitted| given.map_or(round(fitted), |given| given as f32);
        let [left, right] = in_order(or(map.left, low.x), or(map.right, high.x));
        let [bottom, top] = in_order(or(map.bottom, low.y), or(map.top, high.y));
        let window = Window { min: Vec2::new(left, bottom), max: Vec2::new(right, top) };
        (window, in_order(or(map.near, low.z), or(map.far, high.z)))
    }
}

fn round(distance: f32) -> f32 {
    significant(distance.into(), 4) as f32
}

/// Planes that are typed one at a time can cross, which leaves a sliver that holds nothing.
fn in_order(low: f32, high: f32) -> [f32; 2] {
    [low, high.max(low + (1e-4 * low.abs()).max(1e-9))]
}
