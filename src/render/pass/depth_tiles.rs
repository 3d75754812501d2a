//! The view depths in each tile of the picture, which a fit to the visible samples reads.

use std::rc::Rc;

use super::{SurfacePass, Surfaces};
use crate::gl::{Format, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::draw_list::Subject;
use crate::render::fit::{Tile, TileDepths, ViewInputs};
use crate::render::programs::Recipe;
use crate::render::{RenderError, Renderer, Viewport};
use crate::scene::Material;
use crate::study::Shot;
use crate::technique::GlslVersion;

/// About this many rows of tiles. More fit tighter, and cost more on the CPU.
const ROWS: u32 = 45;
/// A picture with a longer side than this is sampled at a lower resolution, to bound memory.
const MAX_SIDE: u32 = 4096;

#[derive(Clone, PartialEq)]
pub struct DepthTiles {
    /// The opaque surfaces, which the picture needs anyway.
    surface: SurfacePass,
    /// The see-through ones that are scored, if there are any. They need texels as much.
    see_through: Option<SeeThroughDepths>,
    side: u32,
}

impl DepthTiles {
    pub fn new(shot: &Shot, viewport: Viewport, version: GlslVersion) -> Self {
        let size = viewport.size.map(|side| side.div_ceil(viewport.size.max_element().div_ceil(MAX_SIDE)));
        let [surface, scored] = [Surfaces::Opaque, Surfaces::Scored]
            .map(|surfaces| SurfacePass::new(shot, Viewport::new(viewport.camera, size), surfaces, version));
        let see_through = (scored != surface).then_some(SeeThroughDepths(scored));
        Self { surface, see_through, side: size.y.div_ceil(ROWS).max(size.x.div_ceil(4 * ROWS)) }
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
        let see_through = self.see_through.as_ref().map(|depths| renderer.output(depths)).transpose()?;
        let recipe = Recipe::screen("depth_tiles.frag", self.surface.version)
            .with([("HAS_SEE_THROUGH", see_through.is_some().into()), ("BAND_SHIFT", Tile::BAND_SHIFT.into())]);
        let program = renderer.programs.bind(&recipe)?;
        self.surface.bind(&program, &buffer);
        if let Some(depths) = &see_through {
            program.set_texture("see_through_depths", depths.color(0), Sampling::NEAREST);
        }
        program.set("side", &(self.side as i32));
        target.begin(0);
        renderer.gl.draw_generated(3);
        Ok(())
    }
}

/// The view depths of a pass's see-through surfaces alone, which costs far less than its whole buffer.
#[derive(Clone, PartialEq)]
struct SeeThroughDepths(SurfacePass);

impl Stage for SeeThroughDepths {
    fn shape(&self) -> TargetShape {
        self.0.shape_with(vec![Format::R32Ui])
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let Self(scored) = self;
        let style = |material: &Material| scored.style(material).filter(|_| material.is_see_through());
        target.begin_cleared(0);
        scored.draw_geometry(renderer, scored.recipe("view_depth.frag"), Subject::Shapes, &style, &|program| {
            scored.viewport.bind(program)
        })
    }
}
