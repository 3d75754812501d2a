//! The lit scene: the surface buffer, then see-through surfaces, then any outlines.

use super::screen::ScreenInputs;
use super::surface::camera_cull;
use super::{Screen, Surfaces};
use crate::gl::{Format, Raster, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::draw_list::{Style, Subject};
use crate::render::programs::Recipe;
use crate::render::{Legend, MapFit, RenderError, Renderer};
use crate::scene::{AlphaMode, Material};

/// Half the width of an outline, in pixels.
const LINE_HALF_WIDTH: f32 = 1.0;

#[derive(Clone, PartialEq)]
pub struct ShadedPass {
    pub screen: Screen,
    /// Whether the map's frusta are outlined.
    pub frusta: bool,
}

impl ShadedPass {
    fn draw_see_through(&self, renderer: &mut Renderer, inputs: &ScreenInputs<'_>) -> Result<(), RenderError> {
        let surface = &self.screen.surface;
        let style = |material: &Material| {
            let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { Some(cutoff) } else { None };
            material.is_see_through().then(|| Style {
                raster: Raster { cull: camera_cull(material), blend: true, ..Raster::default() },
                cutoff,
                nearest_only: false,
            })
        };
        let recipe = self
            .screen
            .recipe("see_through.frag")
            .with([("OVER_SCORED", (surface.surfaces == Surfaces::Scored).into())]);
        surface.draw_geometry(renderer, recipe, Subject::SeeThrough, &style, &|program| inputs.bind(program))
    }

    fn draw_frusta(&self, renderer: &mut Renderer, inputs: &ScreenInputs<'_>, fit: &MapFit) -> Result<(), RenderError> {
        let surface = &self.screen.surface;
        let program = renderer
            .programs
            .bind(&Recipe { vertex: "outline.vert", ..Recipe::screen("outline.frag", surface.version) })?;
        inputs.bind(&program);
        program.set("line_half_width", &(2.0 * LINE_HALF_WIDTH / surface.viewport.region.size.as_vec2()));
        program.set("camera_near", &surface.viewport.camera.lens.near);
        renderer.gl.set_raster(Raster { blend: true, ..Raster::default() });
        for (layer, color) in
            fit.layers.iter().zip(Legend::layers(fit.layers.len()).colors()).filter(|(layer, _)| layer.is_used)
        {
            program.set("frustum_corners", &layer.corners()[..]);
            program.set("line_color", &color);
            renderer.gl.draw_generated(12 * 6);
        }
        Ok(())
    }
}

impl Stage for ShadedPass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.screen.surface.viewport.region.size, Format::Rgba8)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let inputs = self.screen.inputs(renderer)?;
        inputs.cover_apart(renderer, target, ["shaded.frag", "backdrop.frag"])?;
        if self.screen.surface.has_see_through {
            self.draw_see_through(renderer, &inputs)?;
        }
        match self.screen.shadow() {
            Some(shadow) if self.frusta => self.draw_frusta(renderer, &inputs, shadow.fit()),
            _ => Ok(()),
        }
    }
}
