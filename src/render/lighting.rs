//! Feeds the lights to `shaders/lib/lighting.glsl`.

use glam::Vec4;

use crate::gl::Program;
use crate::scene::{Emitter, Light, LightKind};
use crate::study::{Lighting, Shot};
use crate::technique::Constant;

/// Every light of a pass, the one under study first.
#[derive(Clone, PartialEq)]
pub struct Lights {
    studied: Light,
    lighting: Lighting,
}

impl Lights {
    pub fn of(shot: &Shot) -> Self {
        Self { studied: Light { size: 0.0, ..shot.light }, lighting: shot.lighting.clone() }
    }

    /// For passes that ask only where the studied light reaches, and so ignore exposure.
    pub fn reach_of(shot: &Shot) -> Self {
        Self { lighting: Lighting { others: Vec::new(), scale: 1.0, ambient: 0.0, exposure: 1.0 }, ..Self::of(shot) }
    }

    pub fn constants(&self) -> [(&'static str, Constant); 4] {
        let bits = |test: fn(&Emitter) -> bool| {
            Constant::Int((0..).zip(self.all()).map(|(bit, light)| i32::from(test(&light.emitter)) << bit).sum())
        };
        [
            ("LIGHT_COUNT", self.all().count().into()),
            ("LAMPS", bits(|emitter| emitter.kind != LightKind::Sun)),
            ("SPOTS", bits(|emitter| matches!(emitter.kind, LightKind::Spot { .. }))),
            ("RANGED", bits(|emitter| emitter.range.is_finite())),
        ]
    }

    pub fn bind(&self, program: &Program) {
        let Lighting { scale, ambient, exposure, .. } = self.lighting;
        let position =
            |light: &Light| if light.emitter.kind == LightKind::Sun { -light.direction } else { light.position };
        let color = |Light { emitter, .. }: &Light| {
            (emitter.color * (emitter.intensity * scale * exposure)).extend(emitter.range.powi(-2))
        };
        // KHR_lights_punctual's falloff is linear in the cosine between the two angles, then squared.
        let cone = |light: &Light| match light.emitter.kind {
            LightKind::Spot { inner_angle, outer_angle } => {
                (-light.direction).extend(-outer_angle.cos()) / (inner_angle.cos() - outer_angle.cos()).max(1e-4)
            }
            LightKind::Sun | LightKind::Point => Vec4::W,
        };
        program.set("light_positions", &self.all().map(position).collect::<Vec<_>>()[..]);
        program.set("light_colors", &self.all().map(color).collect::<Vec<_>>()[..]);
        program.set("light_cones", &self.all().map(cone).collect::<Vec<_>>()[..]);
        program.set("ambient_strength", &(ambient * exposure));
        program.set("exposure", &exposure);
    }

    fn all(&self) -> impl Iterator<Item = &Light> {
        std::iter::once(&self.studied).chain(&self.lighting.others)
    }
}
