//! The lit scene with several samples to a pixel.

use glam::Vec2;

use super::ShadedPass;
use crate::gl::{Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::programs::Recipe;
use crate::render::{RenderError, Renderer};

/// The longest side of a tile of samples, which bounds memory at any size and factor.
const TILE_SIDE: u32 = 3072;

#[derive(Clone, PartialEq)]
pub struct SupersampledPass {
    pub shaded: ShadedPass,
    /// Samples along each side of a pixel.
    pub factor: u32,
}

impl Stage for SupersampledPass {
    fn shape(&self) -> TargetShape {
        self.shaded.shape()
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let surface = &self.shaded.screen.surface;
        let (whole, mut shaded) = (surface.viewport.region, self.shaded.clone());
        for (index, tile) in surface.viewport.tiles(TILE_SIDE / self.factor).enumerate() {
            if index > 0 {
                // Lets this tile take over the targets of earlier ones.
                renderer.cache.next_frame();
            }
            shaded.screen.surface.viewport = tile.magnified(self.factor);
            let samples = renderer.output(&shaded)?;
            let recipe =
                Recipe::screen("resolve.frag", surface.version).with([("FACTOR", (self.factor as usize).into())]);
            let program = renderer.programs.bind(&recipe)?;
            program.set_texture("samples", samples.color(0), Sampling::NEAREST);
            program.set(
                "tile_origin",
                &Vec2::new(
                    (tile.region.origin.x - whole.origin.x) as f32,
                    (whole.end().y - tile.region.end().y) as f32,
                ),
            );
            target.begin(0);
            renderer.gl.draw_generated(3);
        }
        Ok(())
    }
}
