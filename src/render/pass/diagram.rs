//! The views that explain a visibility buffer.

use super::VisibilityPass;
use crate::gl::{Format, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::programs::Recipe;
use crate::render::{Legend, Reference, RenderError, Renderer};

#[derive(Clone, PartialEq)]
pub enum Diagram {
    Mask,
    /// Against the truth, once there is one.
    Error(Option<Reference>),
    Difference(Box<VisibilityPass>),
    Texels,
    Density,
    Cascades,
    Blockers,
    Penumbra,
}

#[derive(Clone, PartialEq)]
pub struct DiagramPass {
    pub visibility: VisibilityPass,
    pub diagram: Diagram,
}

impl Stage for DiagramPass {
    fn shape(&self) -> TargetShape {
        TargetShape { colors: vec![Format::Rgba8], ..self.visibility.shape() }
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let (screen, visibility) = (&self.visibility.0, renderer.output(&self.visibility)?);
        let layers = Legend::layers(Legend::SERIES.len());
        let (fragment, legend, other) = match &self.diagram {
            Diagram::Mask => ("mask.frag", layers, None),
            Diagram::Error(reference) => {
                ("error.frag", Legend::error(), reference.as_ref().map(|truth| renderer.output(truth)).transpose()?)
            }
            Diagram::Difference(other) => {
                ("difference.frag", Legend::difference(Default::default()), Some(renderer.output(&**other)?))
            }
            Diagram::Density => ("texels.frag", Legend::density(), None),
            Diagram::Blockers => ("penumbra.frag", Legend::blockers(), None),
            Diagram::Penumbra => ("penumbra.frag", Legend::penumbra(), None),
            Diagram::Texels | Diagram::Cascades => ("texels.frag", layers, None),
        };
        // All variants share the program of a diagram that runs no technique.
        let (recipe, runs_lookup) =
            (screen.recipe(fragment), matches!(self.diagram, Diagram::Blockers | Diagram::Penumbra));
        let recipe = Recipe { techniques: if runs_lookup { recipe.techniques } else { &[] }, ..recipe }.with([
            ("SHOW_BLOCKERS", (self.diagram == Diagram::Blockers).into()),
            ("HAS_REFERENCE", other.is_some().into()),
            ("SHOW_GRID", (self.diagram == Diagram::Texels).into()),
            ("SHOW_DENSITY", (self.diagram == Diagram::Density).into()),
        ]);
        screen.inputs(renderer)?.cover(renderer, target, &recipe, |program| {
            program.set("legend_colors", &legend.colors()[..]);
            program.set_texture("visibility_buffer", visibility.color(0), Sampling::NEAREST);
            for (name, other) in ["reference_image", "other_visibility_buffer"].into_iter().zip(other.iter().cycle()) {
                program.set_texture(name, other.color(0), Sampling::NEAREST);
            }
        })
    }
}
