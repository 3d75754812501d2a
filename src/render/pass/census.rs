//! Runs the real biases and lookup over a picture, to say what they amount to in plain units.

use glam::{UVec2, Vec4};

use super::Screen;
use crate::gl::{Format, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::{RenderError, Renderer, Shadow};
use crate::study::Shot;

/// A length across or along the light, as the median over the pixels that face it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Length {
    /// In scene units.
    pub units: f32,
    /// In texels of the map.
    pub texels: f32,
}

/// What a shadow does at the pixels that face the light.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Census {
    /// The median side of a texel, in scene units.
    pub texel_size: f32,
    /// How far the biases move a comparison toward the light, apart from polygon offset and any slope per tap.
    pub depth_bias: Length,
    /// How far they move the receiver and its caster apart in space, as normal offsets do.
    pub normal_bias: Length,
    /// The mean count of texture fetches for a pixel.
    pub lookup_fetches: f64,
    /// The count of those that encode and blur the whole map.
    pub prefilter_fetches: u64,
}

#[derive(Clone, PartialEq)]
struct CensusPass(Screen);

impl Stage for CensusPass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.0.surface.viewport.region.size, Format::Rgba32F)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        self.0.inputs(renderer)?.cover(renderer, target, &self.0.recipe("census.frag"), |_| {})
    }
}

impl Renderer {
    /// What `shadow` amounts to in a picture of `size`, unless nothing in view faces the light.
    pub fn census(&mut self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<Option<Census>, RenderError> {
        let pass = CensusPass(self.scored_screen(shot, shadow, size)?);
        let mut records: Vec<Vec4> = self.output(&pass)?.read_all();
        records.retain(|record| record.x > 0.0);
        if records.is_empty() {
            return Ok(None);
        }
        let median = |figure: &dyn Fn(&Vec4) -> f32| {
            let mut figures: Vec<f32> = records.iter().map(figure).collect();
            *figures.select_nth_unstable_by(records.len() / 2, f32::total_cmp).1
        };
        let length = |channel: usize| Length {
            units: median(&|record| record[channel]),
            texels: median(&|record| record[channel] / record.x),
        };
        let lookup = records.iter().map(|record| f64::from(record.w)).sum::<f64>() / records.len() as f64;
        let per_texel = shadow.prefilter.as_ref().map_or(0, |prefilter| match prefilter.blur {
            0 => 1,
            radius => 2 * (2 * radius + 1),
        });
        Ok(Some(Census {
            texel_size: median(&|record| record.x),
            depth_bias: length(1),
            normal_bias: length(2),
            lookup_fetches: lookup,
            prefilter_fetches: u64::from(per_texel) * shadow.texels(),
        }))
    }
}
