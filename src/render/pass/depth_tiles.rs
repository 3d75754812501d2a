//! The view depths in each tile of the picture, which a fit to the visible samples reads.

use std::rc::Rc;

use super::{SurfacePass, Surfaces};
use crate::gl::{Format, Target, TargetShape};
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
    /// The opaque surfaces, which the picture needs anyway. A fit covers see-through ones by their boxes.
    surface: SurfacePass,
    side: u32,
}

impl DepthTiles {
    pub fn new(shot: &Shot, viewport: Viewport, version: GlslVersion) -> Self {
        let size = viewport.size.map(|side| side.div_ceil(viewport.size.max_element().div_ceil(MAX_SIDE)));
        let surface = SurfacePass::new(shot, Viewport::new(viewport.camera, size), Surfaces::Opaque, version);
        Self { surface, side: size.y.div_ceil(ROWS).max(size.x.div_ceil(4 * ROWS)) }
    }

    /// Draws the tiles and reads them back at once: a frame of lag would show as missing shadows.
    pub fn view_inputs(self, renderer: &mut Renderer) -> Result<ViewInputs, RenderError> {
        let (viewport, side, counts) = (self.surface.viewport, self.side, self.shape().size);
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
        TargetShape::color(self.surface.viewport.size.map(|side| side.div_ceil(self.side)), Format::Rgba32Ui)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let buffer = renderer.output(&self.surface)?;
        let recipe = Recipe::screen("depth_tiles.frag", self.surface.version);
        let program = renderer.programs.bind(&recipe.with([("BAND_SHIFT", Tile::BAND_SHIFT.into())]))?;
        self.surface.bind(&program, &buffer);
        program.set("side", &(self.side as i32));
        target.begin(0);
        renderer.gl.draw_generated(3);
        Ok(())
    }
}
