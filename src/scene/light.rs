//! Punctual lights, in the units of `KHR_lights_punctual`.

use glam::Vec3;

/// The shape in which a light shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays from infinitely far away.
    Sun,
    /// A cone. Angles are in radians from its axis.
    Spot {
        /// Where the falloff begins.
        inner_angle: f32,
        /// Where the light ends.
        outer_angle: f32,
    },
    /// All directions.
    Point,
}

/// A light without a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    /// Sun, spot or point.
    pub kind: LightKind,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a sun, candela otherwise.
    pub intensity: f32,
    /// The distance at which a spot or point light ends, which may be infinite.
    pub range: f32,
}

/// A light placed in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// What it gives off.
    pub emitter: Emitter,
    /// Where it is. A sun ignores this.
    pub position: Vec3,
    /// The unit vector along which it shines. A point light ignores this.
    pub direction: Vec3,
    /// A sun's angular radius in radians, or a lamp's radius in scene units. 0 is a hard light.
    pub size: f32,
}

impl Light {
    /// The unit vector from `point` to the light's centre, and the distance, infinite for a sun.
    pub fn seen_from(&self, point: Vec3) -> (Vec3, f32) {
        match self.emitter.kind {
            LightKind::Sun => (-self.direction, f32::INFINITY),
            LightKind::Spot { .. } | LightKind::Point => (self.position - point).normalize_and_length(),
        }
    }

    /// Whether `point` is inside the light's cone and range.
    pub fn reaches(&self, point: Vec3) -> bool {
        let (to_light, distance) = self.seen_from(point);
        match self.emitter.kind {
            LightKind::Sun => true,
            LightKind::Spot { outer_angle, .. } => {
                distance < self.emitter.range && -to_light.dot(self.direction) > outer_angle.cos()
            }
            LightKind::Point => distance < self.emitter.range,
        }
    }
}
