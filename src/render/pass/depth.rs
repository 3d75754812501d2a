//! The shadow map: casters' depths as the light sees them.

use std::rc::Rc;

use glam::UVec2;

use super::surface::camera_cull;
use crate::gl::{Cull, DepthTest, Format, Program, Raster, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::draw_list::{GeometryPass, Style, Subject};
use crate::render::programs::Recipe;
use crate::render::{MapFit, RenderError, Renderer};
use crate::scene::{Blocking, Material};
use crate::study::{CasterSettings, DepthFormat, Faces, SceneRef};
use crate::technique::{Configured, GlslVersion};

#[derive(Clone, PartialEq)]
pub struct DepthPass {
    pub scene: SceneRef,
    pub version: GlslVersion,
    pub fit: Rc<MapFit>,
    pub format: DepthFormat,
    pub caster: CasterSettings,
    /// The biases that have a caster stage.
    pub biases: Vec<Configured>,
    /// The biases that choose the stored depth from the first two surfaces.
    pub second_depth_biases: Vec<Configured>,
    /// Whether each texel's triangle is recorded too.
    pub triangle_ids: bool,
}

impl DepthPass {
    /// The map of the first surfaces, if this one is made from that.
    pub fn first_layer(&self) -> Option<Self> {
        (!self.second_depth_biases.is_empty()).then(|| Self { second_depth_biases: Vec::new(), ..self.clone() })
    }

    /// A bound on the rounding error of a stored depth.
    pub fn depth_step(&self) -> f32 {
        // Beyond the format's own step, the rasteriser and the lookup each round a few times in 32 bits.
        8.0 * f32::EPSILON + if self.format == DepthFormat::Fixed16 { 1.0 / 65535.0 } else { 0.0 }
    }

    /// Draws the casters that one layer sees, into the target that has been begun.
    pub(super) fn draw_casters(
        &self,
        renderer: &mut Renderer,
        index: u32,
        recipe: Recipe<'_>,
        style: &dyn Fn(&Material) -> Option<Style>,
        bind: &dyn Fn(&Program),
    ) -> Result<(), RenderError> {
        let (scene, layer) = (renderer.scene(&self.scene)?, self.fit.layers[index as usize]);
        let clip_from_relative = layer.clip_from_relative();
        let pass = GeometryPass {
            recipe: recipe.with(MapFit::constants(Some(&self.fit))),
            subject: Subject::Casters { moved: !self.biases.is_empty() },
            origin: self.fit.origin,
            clip_from_relative,
            style,
            bind: &|program| {
                self.fit.bind(program);
                program.set("clip_from_relative", &clip_from_relative);
                program.set("drawn_layer", &(index as i32));
                bind(program);
            },
        };
        if layer.is_used { pass.draw(renderer, &scene) } else { Ok(()) }
    }

    /// Draws one layer of the map into one of `target`.
    fn fill(&self, renderer: &mut Renderer, index: u32, target: &Target, into: u32) -> Result<(), RenderError> {
        let first = self.first_layer().map(|first| renderer.output(&first)).transpose()?;
        let fragment = match (&first, target.shape().colors.is_empty()) {
            (Some(_), _) => "second_depth.frag",
            (None, false) => "triangle_ids.frag",
            (None, true) => "depth.frag",
        };
        let techniques = [&self.biases[..], &self.second_depth_biases].concat();
        let recipe = Recipe { vertex: "depth.vert", techniques: &techniques, ..Recipe::screen(fragment, self.version) };
        target.begin_cleared(into);
        self.draw_casters(renderer, index, recipe, &|material| self.style(material), &|program| {
            if let Some(first) = &first {
                program.set_texture("depth_map", first.depth(), Sampling::NEAREST);
                program.set("depth_step", &self.depth_step());
            }
        })
    }

    fn style(&self, material: &Material) -> Option<Style> {
        let cull = match self.caster.faces {
            Faces::Both => Cull::Nothing,
            Faces::Front => Cull::Back,
            Faces::Back => Cull::Front,
            Faces::Material => camera_cull(material),
            Faces::Reversed if material.double_sided => Cull::Nothing,
            Faces::Reversed => Cull::Front,
        };
        let polygon_offset = [self.caster.offset as f32, self.caster.offset_units as f32];
        let style = caster_style(
            material,
            Raster { cull, depth_test: DepthTest::Nearest, polygon_offset, ..Raster::default() },
        )?;
        let is_plain = polygon_offset == [0.0; 2] && self.biases.is_empty() && self.second_depth_biases.is_empty();
        Some(Style { nearest_only: is_plain, ..style })
    }
}

/// How `material` is drawn with `raster`, if it blocks light.
pub(super) fn caster_style(material: &Material, raster: Raster) -> Option<Style> {
    match material.blocking() {
        Blocking::Never => None,
        Blocking::Always => Some(Style { raster, cutoff: None, nearest_only: false }),
        Blocking::CutOut(cutoff) => Some(Style { raster, cutoff: Some(cutoff), nearest_only: false }),
    }
}

impl Stage for DepthPass {
    fn shape(&self) -> TargetShape {
        let format = match self.format {
            DepthFormat::Fixed16 => Format::Depth16,
            DepthFormat::Fixed24 => Format::Depth24,
            DepthFormat::Float32 => Format::Depth32F,
        };
        TargetShape {
            size: UVec2::splat(self.fit.size),
            layers: Some(self.fit.layers.len() as u32),
            colors: Vec::from_iter(self.triangle_ids.then_some(Format::Rg32Ui)),
            depth: Some(format),
            mipmaps: false,
        }
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        (0..self.fit.layers.len() as u32).try_for_each(|index| self.fill(renderer, index, target, index))
    }
}

/// One layer of a map with several depths in each texel.
#[derive(Clone, PartialEq)]
pub struct MultisampledLayer {
    pub depth: DepthPass,
    pub index: u32,
}

impl Stage for MultisampledLayer {
    fn shape(&self) -> TargetShape {
        TargetShape { layers: None, colors: Vec::new(), depth: Some(Format::Depth24Multisampled), ..self.depth.shape() }
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        self.depth.fill(renderer, self.index, target, 0)
    }
}
