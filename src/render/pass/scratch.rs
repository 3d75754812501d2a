//! Working space for passes of several steps.

use crate::gl::{Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::{RenderError, Renderer};

/// A target whose contents no one relies on between passes.
#[derive(Clone, PartialEq)]
pub struct Scratch(pub TargetShape);

impl Stage for Scratch {
    fn shape(&self) -> TargetShape {
        self.0.clone()
    }

    fn draw(&self, _: &mut Renderer, _: &Target) -> Result<(), RenderError> {
        Ok(())
    }
}
