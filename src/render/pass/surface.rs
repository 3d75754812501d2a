//! What the camera sees, stored so that shadows can change without drawing geometry again.

use crate::gl::{Cull, DepthTest, Format, Program, Raster, Sampling, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::draw_list::{GeometryPass, Style, Subject};
use crate::render::material::{has_detail, has_metal};
use crate::render::programs::Recipe;
use crate::render::{RenderError, Renderer, Viewport};
use crate::scene::{Blocking, Material};
use crate::study::{SceneRef, Shot};
use crate::technique::GlslVersion;

/// Which surfaces a buffer holds. The two are the same unless something see-through blocks light.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surfaces {
    /// Those that hide what is behind them.
    Opaque,
    /// Those that block light, with blended ones as cut-outs.
    Scored,
}

#[derive(Clone, PartialEq)]
pub struct SurfacePass {
    pub scene: SceneRef,
    pub viewport: Viewport,
    pub version: GlslVersion,
    pub surfaces: Surfaces,
    pub has_see_through: bool,
    has_detail: bool,
    has_metal: bool,
}

impl SurfacePass {
    pub fn new(shot: &Shot, viewport: Viewport, surfaces: Surfaces, version: GlslVersion) -> Self {
        let any = |test: fn(&Material) -> bool| shot.scene.materials.iter().any(|material| test(material));
        let has_see_through = any(Material::is_see_through);
        let blocks_but_is_see_through = |it: &Material| it.is_see_through() && it.blocking() != Blocking::Never;
        let surfaces = if any(blocks_but_is_see_through) { surfaces } else { Surfaces::Opaque };
        Self {
            scene: shot.scene.clone(),
            viewport,
            version,
            surfaces,
            has_see_through,
            has_detail: any(has_detail),
            has_metal: any(has_metal),
        }
    }

    /// The recipe for a screen pass that reads the buffer. [`Self::draw_geometry`] takes it too.
    pub fn recipe(&self, fragment: &'static str) -> Recipe<'static> {
        Recipe { vertex: "rays.vert", ..Recipe::screen(fragment, self.version) }.with([
            ("HAS_DETAIL", self.has_detail.into()),
            ("HAS_METAL", self.has_metal.into()),
            ("ORTHOGRAPHIC", self.viewport.is_orthographic().into()),
        ])
    }

    /// Lets `program` read `buffer`, which this pass drew.
    pub fn bind(&self, program: &Program, buffer: &Target) {
        self.viewport.bind(program);
        program.set_texture("surface_buffer", buffer.color(0), Sampling::NEAREST);
        if self.has_detail {
            program.set_texture("detail_buffer", buffer.color(1), Sampling::NEAREST);
        }
    }

    /// How `material` goes into the buffer, if it does.
    pub fn style(&self, material: &Material) -> Option<Style> {
        let cutoff = match material.blocking() {
            _ if self.surfaces == Surfaces::Opaque && material.is_see_through() => return None,
            Blocking::Never => return None,
            Blocking::Always => None,
            Blocking::CutOut(cutoff) => Some(cutoff),
        };
        Some(Style {
            raster: Raster { cull: camera_cull(material), depth_test: DepthTest::Nearest, ..Raster::default() },
            cutoff,
            nearest_only: true,
        })
    }

    /// Draws the scene from this pass's camera, into the target that has been begun.
    pub fn draw_geometry(
        &self,
        renderer: &mut Renderer,
        recipe: Recipe<'_>,
        subject: Subject,
        style: &dyn Fn(&Material) -> Option<Style>,
        bind: &dyn Fn(&Program),
    ) -> Result<(), RenderError> {
        let (scene, recipe) = (renderer.scene(&self.scene)?, Recipe { vertex: "scene.vert", ..recipe });
        let (origin, clip_from_relative) = (self.viewport.camera.position, self.viewport.clip_from_camera());
        GeometryPass { recipe, subject, origin, clip_from_relative, style, bind }.draw(renderer, &scene)
    }

    /// A target of this pass's size, with a depth buffer.
    pub fn shape_with(&self, colors: Vec<Format>) -> TargetShape {
        TargetShape {
            size: self.viewport.region.size,
            layers: None,
            colors,
            depth: Some(Format::Depth24),
            mipmaps: false,
        }
    }

    fn fill(
        &self,
        renderer: &mut Renderer,
        target: &Target,
        fragment: &'static str,
        subject: Subject,
    ) -> Result<(), RenderError> {
        target.begin_cleared(0);
        let recipe = self.recipe(fragment);
        self.draw_geometry(renderer, recipe, subject, &|material| self.style(material), &|program| {
            self.viewport.bind(program)
        })
    }
}

impl Stage for SurfacePass {
    fn shape(&self) -> TargetShape {
        self.shape_with([Format::Rgba32Ui].into_iter().chain(self.has_detail.then_some(Format::Rg32Ui)).collect())
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        self.fill(renderer, target, "surface.frag", Subject::Surfaces)
    }
}

/// The triangle behind each pixel of a surface buffer. It is a pass of its own because
/// `gl_PrimitiveID` slows drawing, and only the ray tracer needs it.
#[derive(Clone, PartialEq)]
pub struct TriangleIdPass(pub SurfacePass);

impl Stage for TriangleIdPass {
    fn shape(&self) -> TargetShape {
        self.0.shape_with(vec![Format::Rg32Ui])
    }

    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        self.0.fill(renderer, target, "triangle_ids.frag", Subject::Shapes)
    }
}

/// The faces of `material` that a camera does not see.
pub fn camera_cull(material: &Material) -> Cull {
    if material.double_sided { Cull::Nothing } else { Cull::Back }
}
