//! The irregular z-buffer: which pixels' shadow rays are blocked. It needs OpenGL 4.5.

use glam::UVec2;

use super::SurfacePass;
use super::depth::caster_style;
use super::scratch::Scratch;
use crate::gl::{Format, Program, Raster, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::programs::Recipe;
use crate::render::{RenderError, Renderer, Shadow};

/// The side of a cell in texels. Smaller cells have shorter lists, but each caster covers more of them.
const CELL_SIDE: u32 = 4;

/// For each pixel of a surface buffer, 1 if a caster blocks its ray to the light's centre, and else 0.
#[derive(Clone, PartialEq)]
pub struct IrregularPass {
    pub surface: SurfacePass,
    pub shadow: Shadow,
}

impl IrregularPass {
    /// The memory of the lists and the result.
    pub fn bytes(&self) -> usize {
        [self.heads().0, self.nodes().0, self.grid().0, self.shape()].iter().map(TargetShape::bytes).sum()
    }

    /// The first link of each cell's list.
    fn heads(&self) -> Scratch {
        let layers = Some(self.shadow.fit().layers.len() as u32);
        Scratch(TargetShape { layers, colors: vec![Format::R32Ui], depth: None, ..self.grid().0 })
    }

    /// Each pixel's ray and the link to the next.
    fn nodes(&self) -> Scratch {
        Scratch(TargetShape::color(self.surface.viewport.region.size, Format::Rgba32Ui))
    }

    /// What casters are rasterised over. Nothing is written to it.
    fn grid(&self) -> Scratch {
        let size = UVec2::splat(self.shadow.fit().size.div_ceil(CELL_SIDE));
        Scratch(TargetShape { size, layers: None, colors: Vec::new(), depth: Some(Format::Depth16), mipmaps: false })
    }
}

impl Stage for IrregularPass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.surface.viewport.region.size, Format::R32Ui)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let (surface, grid) = (renderer.output(&self.surface)?, renderer.output(&self.grid())?);
        let (heads, nodes) = (renderer.output(&self.heads())?, renderer.output(&self.nodes())?);
        let (depth, layer_count) = (&self.shadow.depth, self.shadow.fit().layers.len() as u32);
        let set_grid_size = |program: &Program| program.set("grid_size", &(grid.shape().size.x as f32));
        target.begin_cleared(0);
        (0..layer_count).for_each(|layer| heads.begin_cleared(layer));

        let listing = self.surface.recipe("list_samples.frag");
        let program = renderer.programs.bind(&listing.with(Shadow::constants(Some(&self.shadow))))?;
        self.surface.bind(&program, &surface);
        self.shadow.bind_projection(&program);
        set_grid_size(&program);
        program.set_image("list_heads", heads.color(0));
        nodes.begin(0);
        renderer.gl.draw_generated(3);
        renderer.gl.finish_image_writes();

        let tracing = Recipe {
            vertex: "trace_samples.vert",
            geometry: Some("trace_samples.geom"),
            ..Recipe::screen("trace_samples.frag", depth.version)
        };
        grid.begin(0);
        for layer in 0..layer_count {
            let style = |material: &_| caster_style(material, Raster::default());
            depth.draw_casters(renderer, layer, tracing.clone(), &style, &|program| {
                set_grid_size(program);
                program.set_texture("list_heads", heads.color(0), Sampling::NEAREST);
                program.set_texture("list_nodes", nodes.color(0), Sampling::NEAREST);
                program.set_image("traced_mask", target.color(0));
            })?;
        }
        renderer.gl.finish_image_writes();
        Ok(())
    }
}
