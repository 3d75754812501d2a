//! A picture of the shadow map itself.

use glam::{UVec2, Vec2};

use crate::gl::{Format, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::programs::Recipe;
use crate::render::{Legend, RenderError, Renderer, Shadow, Viewport};

#[derive(Clone, PartialEq)]
pub struct MapViewPass {
    pub shadow: Shadow,
    pub viewport: Viewport,
}

impl Stage for MapViewPass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.viewport.region.size, Format::Rgba8)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let (maps, count) = (self.shadow.maps(renderer)?, self.shadow.fit().layers.len() as u32);
        let cell_side = |cells: &Vec2| (self.viewport.size.as_vec2() / cells).min_element();
        let grids = (1..=count).map(|columns| UVec2::new(columns, count.div_ceil(columns)).as_vec2());
        let roomiest = grids.max_by(|a, b| cell_side(a).total_cmp(&cell_side(b))).unwrap_or(Vec2::ONE);

        let recipe = Recipe::screen("map.frag", self.shadow.depth.version).with(Shadow::constants(Some(&self.shadow)));
        let program = renderer.programs.bind(&recipe)?;
        self.shadow.bind(&program, &maps);
        self.viewport.bind(&program);
        program.set("grid_cells", &roomiest);
        program.set("legend_colors", &Legend::layers(count as usize).colors()[..]);
        target.begin(0);
        renderer.gl.draw_generated(3);
        Ok(())
    }
}
