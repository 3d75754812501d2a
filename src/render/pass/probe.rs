//! Runs the real lookup for one pixel and reads back what it did.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles as _};

use super::Screen;
use crate::gl::{Format, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::{Layer, RenderError, Renderer, Shadow};
use crate::study::Shot;

/// The most taps that are reported, and the count of samples along the cross-section.
const WIDTH: usize = 256;

/// One pixel's lookup. Points "in the map" are (x, y) in texels and z in stored depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The surface point.
    pub position: Vec3,
    /// Its triangle's normal, on the viewer's side.
    pub face_normal: Vec3,
    /// The result.
    pub visibility: f32,
    /// The cascade or face that was read, and its number.
    pub layer: (usize, Layer),
    /// The surface point in the map.
    pub unbiased: Vec3,
    /// The point that the filter was given.
    pub biased: Vec3,
    /// The unit vector in the map along which the surface falls away from the light fastest.
    pub downhill: Vec2,
    /// A texel's width and height there, in scene units.
    pub texel_extent: Vec2,
    /// Each texel that the filter read, in order.
    pub taps: Vec<ProbeTap>,
    /// The map along `downhill`, through `unbiased`.
    pub section: Vec<ProbeSample>,
}

/// A position in the map and the depth stored there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbeSample {
    /// In texels.
    pub position: Vec2,
    /// 1 where nothing was drawn.
    pub stored: f32,
}

/// One comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbeTap {
    /// The texel's centre and depth.
    pub texel: ProbeSample,
    /// The receiver's depth that it was compared with.
    pub compared: f32,
}

impl ProbeTap {
    /// Whether the receiver is at or before the stored depth.
    pub fn is_lit(&self) -> bool {
        self.compared <= self.texel.stored
    }
}

#[derive(Clone, PartialEq)]
struct ProbePass {
    screen: Screen,
    pixel: UVec2,
    section_reach: f32,
}

impl Stage for ProbePass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(UVec2::new(WIDTH as u32, 3), Format::Rgba32F)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let height = self.screen.surface.viewport.size.y as f32;
        let recipe = self.screen.recipe("probe.frag").with([("PROBE_WIDTH", WIDTH.into())]);
        self.screen.inputs(renderer)?.cover(renderer, target, &recipe, |program| {
            program.set("probed_pixel", &Vec2::new(self.pixel.x as f32 + 0.5, height - self.pixel.y as f32 - 0.5));
            program.set("section_reach", &self.section_reach);
        })
    }
}

impl Renderer {
    /// How `shadow` judges a pixel, with a cross-section of `section_reach` texels to each side.
    /// The background has nothing to report.
    pub fn probe(
        &mut self,
        shot: &Shot,
        shadow: &Shadow,
        size: UVec2,
        pixel: UVec2,
        section_reach: f32,
    ) -> Result<Option<Probe>, RenderError> {
        let pass =
            ProbePass { screen: self.scored_screen(shot, shadow, size)?, pixel: pixel.min(size - 1), section_reach };
        let records: Vec<Vec4> = self.output(&pass)?.read_all();
        let (summary, taps, section) = (&records[..WIDTH], &records[WIDTH..2 * WIDTH], &records[2 * WIDTH..]);
        let sample = |record: &Vec4| ProbeSample { position: record.xy(), stored: record.w };
        let layer = summary[2].w as usize;
        Ok(shadow.fit().layers.get(layer).filter(|_| summary[0].w > 0.0).map(|&own| Probe {
            position: summary[0].xyz(),
            face_normal: summary[1].xyz(),
            visibility: summary[1].w,
            layer: (layer, own),
            unbiased: summary[2].xyz(),
            biased: summary[3].xyz(),
            downhill: summary[4].xy(),
            texel_extent: summary[4].zw(),
            taps: taps
                .iter()
                .take(summary[3].w as usize)
                .map(|record| ProbeTap { texel: sample(record), compared: record.z })
                .collect(),
            section: section.iter().map(sample).collect(),
        }))
    }
}
