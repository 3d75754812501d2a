//! What every pass that shows a surface buffer has in common.

use std::rc::Rc;

use super::{IrregularPass, SurfacePass};
use crate::gl::{DepthTest, Program, Raster, Sampling, Target};
use crate::render::lighting::Lights;
use crate::render::programs::Recipe;
use crate::render::shadow::Maps;
use crate::render::{Reference, RenderError, Renderer, Shadow};

/// Where a pane's visibility comes from.
#[derive(Clone, PartialEq)]
pub enum Source {
    Map(Box<Shadow>),
    Truth(Reference),
    /// Nowhere yet.
    Unshadowed,
}

/// Surfaces, their shadows and their lights.
#[derive(Clone, PartialEq)]
pub struct Screen {
    pub surface: SurfacePass,
    pub source: Source,
    pub lights: Lights,
}

/// The stages that a [`Screen`] reads, drawn.
pub struct ScreenInputs<'a> {
    screen: &'a Screen,
    surface: Rc<Target>,
    maps: Option<Maps>,
    traced: Option<Rc<Target>>,
    reference: Option<Rc<Target>>,
}

impl Screen {
    pub fn shadow(&self) -> Option<&Shadow> {
        if let Source::Map(shadow) = &self.source { Some(shadow) } else { None }
    }

    /// The pass that traces these surfaces' shadow rays, if the filter asks for that.
    pub fn irregular_pass(&self) -> Option<IrregularPass> {
        self.shadow()?.irregular_pass(&self.surface)
    }

    /// The recipe for `fragment`, with all that `shaders/lib/pane.glsl` needs.
    pub fn recipe(&self, fragment: &'static str) -> Recipe<'_> {
        let techniques = self.shadow().map_or(&[][..], |shadow| &shadow.techniques);
        let source = [
            ("FROM_MAP", self.shadow().is_some().into()),
            ("FROM_TRUTH", matches!(self.source, Source::Truth(_)).into()),
        ];
        let recipe = Recipe { techniques, ..self.surface.recipe(fragment) };
        recipe.with(source).with(Shadow::constants(self.shadow())).with(self.lights.constants())
    }

    /// Draws or finds the inputs. That changes the target, so it comes before beginning one.
    pub fn inputs(&self, renderer: &mut Renderer) -> Result<ScreenInputs<'_>, RenderError> {
        Ok(ScreenInputs {
            screen: self,
            surface: renderer.output(&self.surface)?,
            maps: self.shadow().map(|shadow| shadow.maps(renderer)).transpose()?,
            traced: self.irregular_pass().map(|pass| renderer.output(&pass)).transpose()?,
            reference: if let Source::Truth(reference) = &self.source {
                Some(renderer.output(reference)?)
            } else {
                None
            },
        })
    }
}

impl ScreenInputs<'_> {
    pub fn bind(&self, program: &Program) {
        self.screen.surface.bind(program, &self.surface);
        self.screen.lights.bind(program);
        if let (Some(shadow), Some(maps)) = (self.screen.shadow(), &self.maps) {
            shadow.bind(program, maps);
        }
        if let Some(traced) = &self.traced {
            program.set_texture("traced_mask", traced.color(0), Sampling::NEAREST);
        }
        if let Some(reference) = &self.reference {
            program.set_texture("reference_image", reference.color(0), Sampling::NEAREST);
        }
    }

    /// Runs the fragment shader `surfaces` where there is one, and `background` elsewhere.
    pub fn cover_apart(
        &self,
        renderer: &mut Renderer,
        target: &Target,
        [surfaces, background]: [&'static str; 2],
    ) -> Result<(), RenderError> {
        let plain = self.screen.surface.recipe(background);
        let parts = [(DepthTest::OnDrawn, self.screen.recipe(surfaces)), (DepthTest::OnBackground, plain)];
        target.with_depth_of(&self.surface, || {
            for (depth_test, recipe) in parts {
                self.bind(&*renderer.programs.bind(&recipe)?);
                renderer.gl.set_raster(Raster { depth_test, ..Raster::default() });
                renderer.gl.draw_generated(3);
            }
            Ok(())
        })
    }

    /// Runs `recipe` on every pixel of `target`, after `bind` has set any uniforms of its own.
    pub fn cover(
        &self,
        renderer: &mut Renderer,
        target: &Target,
        recipe: &Recipe<'_>,
        bind: impl FnOnce(&Program),
    ) -> Result<(), RenderError> {
        let program = renderer.programs.bind(recipe)?;
        self.bind(&program);
        bind(&program);
        target.begin(0);
        renderer.gl.draw_generated(3);
        Ok(())
    }
}
