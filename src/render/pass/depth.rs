//! The shadow map: casters' depths as the light sees them.

use std::rc::Rc;

use glam::UVec2;

use super::surface::camera_cull;
use crate::gl::{Cull, Format, Raster, Target, TargetShape};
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
}

impl DepthPass {
    fn style(&self, material: &Material) -> Option<Style> {
        let cutoff = match material.blocking() {
            Blocking::Never => return None,
            Blocking::Always => None,
            Blocking::CutOut(cutoff) => Some(cutoff),
        };
        let cull = match self.caster.faces {
            Faces::Both => Cull::Nothing,
            Faces::Front => Cull::Back,
            Faces::Back => Cull::Front,
            Faces::Material => camera_cull(material),
        };
        let polygon_offset = [self.caster.offset as f32, self.caster.offset_units as f32];
        Some(Style { raster: Raster { cull, depth_test: true, polygon_offset, ..Raster::default() }, cutoff })
    }
}

impl Stage for DepthPass {
    fn shape(&self) -> TargetShape {
        let format = match self.format {
            DepthFormat::Fixed16 => Format::Depth16,
            DepthFormat::Fixed24 => Format::Depth24,
            DepthFormat::Float32 => Format::Depth32F,
        };
        let layers = Some(self.fit.layers.len() as u32);
        TargetShape {
            size: UVec2::splat(self.fit.size),
            layers,
            colors: Vec::new(),
            depth: Some(format),
            mipmaps: false,
        }
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let scene = renderer.scene(&self.scene)?;
        let constants = MapFit::constants(Some(&self.fit)).to_vec();
        let recipe = Recipe {
            vertex: "depth.vert",
            fragment: "depth.frag",
            version: self.version,
            constants,
            techniques: &self.biases,
        };
        for (index, layer) in (0..).zip(&self.fit.layers) {
            target.begin_cleared(index);
            if layer.is_used {
                let clip_from_light = layer.clip_from_light();
                let pass = GeometryPass {
                    recipe: recipe.clone(),
                    subject: Subject::Casters { moved: !self.biases.is_empty() },
                    origin: self.fit.origin,
                    clip_from_relative: clip_from_light,
                    style: &|material| self.style(material),
                    bind: &|program| {
                        self.fit.bind(program);
                        program.set("clip_from_light", &clip_from_light);
                        program.set("drawn_layer", &(index as i32));
                    },
                };
                pass.draw(renderer, &scene)?;
            }
        }
        Ok(())
    }
}
