//! The visibility term alone.

use super::Screen;
use crate::gl::{Format, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::draw_list::Subject;
use crate::render::{RenderError, Renderer};

/// Visibility and texel size, from the surface buffer.
#[derive(Clone, PartialEq)]
pub struct VisibilityPass(pub Screen);

impl VisibilityPass {
    pub const FRAGMENT: &str = "visibility.frag";
}

impl Stage for VisibilityPass {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.0.surface.viewport.region.size, Format::Rg32F)
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        self.0.inputs(renderer)?.cover_apart(renderer, target, [Self::FRAGMENT, "unshadowed.frag"])
    }
}

/// Visibility and coverage, from the geometry itself.
#[derive(Clone, PartialEq)]
pub struct ForwardVisibilityPass(pub Screen);

impl Stage for ForwardVisibilityPass {
    fn shape(&self) -> TargetShape {
        self.0.surface.shape_with(vec![Format::Rg32F])
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let (inputs, surface) = (self.0.inputs(renderer)?, &self.0.surface);
        target.begin_cleared(0);
        let recipe = self.0.recipe("forward_visibility.frag");
        surface.draw_geometry(renderer, recipe, Subject::Surfaces, &|material| surface.style(material), &|program| {
            inputs.bind(program)
        })
    }
}
