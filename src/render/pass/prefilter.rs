//! The depth map, encoded by a filter and blurred.

use super::DepthPass;
use super::depth::MultisampledLayer;
use super::scratch::Scratch;
use crate::gl::{Format, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::programs::Recipe;
use crate::render::{MapFit, RenderError, Renderer};
use crate::technique::{Configured, Constant, TexelFormat};

#[derive(Clone, PartialEq)]
pub struct PrefilterPass {
    pub depth: DepthPass,
    pub filter: Configured,
    pub format: TexelFormat,
    /// The blur's radius in texels.
    pub blur: u32,
    pub mipmaps: bool,
    /// Whether it encodes the samples of a multisampled map, in place of the plain one.
    pub multisampled: bool,
}

impl PrefilterPass {
    /// The memory of the encoded map, of the space between the blur's two directions, and of any samples.
    pub fn bytes(&self) -> usize {
        let samples: usize = self.multisampled_layers().map(|layer| layer.shape().bytes()).sum();
        self.shape().bytes() + self.scratch().map_or(0, |scratch| scratch.0.bytes()) + samples
    }

    /// The multisampled maps that it reads, if any.
    pub fn multisampled_layers(&self) -> impl Iterator<Item = MultisampledLayer> {
        let count = if self.multisampled { self.depth.fit.layers.len() as u32 } else { 0 };
        (0..count).map(|index| MultisampledLayer { depth: self.depth.clone(), index })
    }

    /// The constants of `prefilter.frag` for the first direction, which also encodes, or the second.
    pub fn constants(&self, is_first: bool) -> [(&'static str, Constant); 3] {
        let sample_count = if self.multisampled { Format::SAMPLE_COUNT } else { 1 };
        [
            ("ENCODING", is_first.into()),
            ("BLUR_RADIUS", (self.blur as usize).into()),
            ("SAMPLE_COUNT", sample_count.into()),
        ]
    }

    fn scratch(&self) -> Option<Scratch> {
        (self.blur > 0).then(|| Scratch(TargetShape { layers: None, mipmaps: false, ..self.shape() }))
    }
}

impl Stage for PrefilterPass {
    fn shape(&self) -> TargetShape {
        let format = match self.format {
            TexelFormat::R16 => Format::R16,
            TexelFormat::Rg16 => Format::Rg16,
            TexelFormat::Rgba16 => Format::Rgba16,
            TexelFormat::Rg16F => Format::Rg16F,
            TexelFormat::Rgba16F => Format::Rgba16F,
            TexelFormat::R32F => Format::R32F,
            TexelFormat::Rg32F => Format::Rg32F,
            TexelFormat::Rgba32F => Format::Rgba32F,
        };
        TargetShape { colors: vec![format], depth: None, mipmaps: self.mipmaps, ..self.depth.shape() }
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let (depth, fit) = (renderer.output(&self.depth)?, &self.depth.fit);
        let scratch = self.scratch().map(|scratch| renderer.output(&scratch)).transpose()?;
        let samples = self.multisampled_layers().map(|layer| renderer.output(&layer)).collect::<Result<Vec<_>, _>>()?;
        let mut blur = |layer: u32, half_blurred: Option<&Target>| {
            let recipe = Recipe {
                techniques: std::slice::from_ref(&self.filter),
                ..Recipe::screen("prefilter.frag", self.depth.version)
            };
            let own = self.constants(half_blurred.is_none());
            let program = renderer.programs.bind(&recipe.with(MapFit::constants(Some(fit))).with(own))?;
            fit.bind(&program);
            program.set("drawn_layer", &(layer as i32));
            match (half_blurred, samples.get(layer as usize)) {
                (Some(half_blurred), _) => {
                    program.set_texture("half_blurred", half_blurred.color(0), Sampling::NEAREST)
                }
                (None, Some(samples)) => program.set_texture("multisampled_depth", samples.depth(), Sampling::NEAREST),
                (None, None) => program.set_texture("depth_map", depth.depth(), Sampling::NEAREST),
            }
            renderer.gl.draw_generated(3);
            Ok::<_, RenderError>(())
        };
        for layer in 0..fit.layers.len() as u32 {
            if let Some(scratch) = &scratch {
                scratch.begin(0);
                blur(layer, None)?;
            }
            target.begin(layer);
            blur(layer, scratch.as_deref())?;
        }
        target.color(0).generate_mipmaps();
        Ok(())
    }
}
