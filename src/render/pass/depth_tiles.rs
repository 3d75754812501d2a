//! The view depths in each tile of the picture, which a fit to the visible samples reads.

use std::rc::Rc;

use super::{SurfacePass, Surfaces};
use crate::gl::{Format, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::fit::{Tile, TileDepths, ViewInputs};
use crate::render::programs::Recipe;
use crate::render::{RenderError, Renderer, Viewport};
use crate::study::Shot;
use crate::technique::GlslVersion;

/// About this many rows of tiles. More fit tighter, and cost more on the CPU.
const ROWS: u32 = 45;
/// A picture with a longer side than this is sampled at a lower resolution, to bound memory.
const MAX_SIDE: u32 = 4096;

#[derive(Clone, PartialEq)]
pub struct DepthTiles {
    /// Both kinds of surface receive shadows, and they differ where something is see-through.
    surfaces: Vec<SurfacePass>,
    side: u32,
}

impl DepthTiles {
    pub fn new(shot: &Shot, viewport: Viewport, version: GlslVersion) -> Self {
        let size = viewport.size.map(|side| side.div_ceil(viewport.size.max_element().div_ceil(MAX_SIDE)));
        let pass = |surfaces| SurfacePass::new(shot, Viewport::new(viewport.camera, size), surfaces, version);
        let mut surfaces = vec![pass(Surfaces::Opaque), pass(Surfaces::Scored)];
        surfaces.dedup();
        Self { surfaces, side: size.y.div_ceil(ROWS).max(size.x.div_ceil(4 * ROWS)) }
    }

    /// Draws the tiles and reads them back at once: a frame of lag would show as missing shadows.
    pub fn view_inputs(self, renderer: &mut Renderer) -> Result<ViewInputs, RenderError> {
        let (viewport, side, counts) = (self.surfaces[0].viewport, self.side, self.shape().size);
        let tiles = match renderer.depth_tiles.find(&self) {
            Some(tiles) => tiles,
            None => {
                let tiles: Rc<[_]> = renderer.output(&self)?.read_all().into();
                renderer.depth_tiles.insert(self, tiles)
            }
        };
        Ok(ViewInputs { viewport, tiles: Some(TileDepths { side, counts, tiles }) })
    }
}

impl Stage for DepthTiles {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.surfaces[0].viewport.size.map(|side| side.div_ceil(self.side)), Format::Rgba32Ui)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let buffers = self.surfaces.iter().map(|surface| renderer.output(surface)).collect::<Result<Vec<_>, _>>()?;
        let recipe = Recipe::screen("depth_tiles.frag", self.surfaces[0].version)
            .with([("HAS_SECOND_BUFFER", (buffers.len() > 1).into()), ("BAND_SHIFT", Tile::BAND_SHIFT.into())]);
        let program = renderer.programs.bind(&recipe)?;
        for (name, buffer) in ["surface_buffer", "second_buffer"].into_iter().zip(&buffers) {
            program.set_texture(name, buffer.color(0), Sampling::NEAREST);
        }
        program.set("tile_side", &(self.side as i32));
        target.begin(0);
        renderer.gl.draw_generated(3);
        Ok(())
    }
}
