//! What the measures and the window read back from the GPU. Pictures come top row first.

use std::time::Duration;

use glam::{UVec2, Vec3};
use image::RgbaImage;

use super::cache::Stage;
use super::lighting::Lights;
use super::pass::{
    ForwardVisibilityPass, PrefilterPass, Screen, ShadedPass, Source, SurfacePass, Surfaces, TriangleIdPass,
    VisibilityPass,
};
use super::{Reference, RenderError, Renderer, Shadow, Viewport};
use crate::gl::{Rect, time_on_gpu};
use crate::study::Shot;

/// A shadow's visibility at the centre of each pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Visibility {
    /// From 0 in full shadow to 1. It is 1 for the background and where the light does not reach.
    pub lit: Vec<f32>,
    /// The longer side of a texel at each pixel, in scene units, or 0 where `lit` is fixed at 1.
    pub texel_sizes: Vec<f32>,
}

/// How long each pass of a shadow took, with nothing cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassTimes {
    /// Drawing the casters.
    pub depth: Duration,
    /// Encoding, blurring and making mipmaps.
    pub prefilter: Duration,
    /// Finding every pixel's visibility.
    pub lookup: Duration,
}

impl Renderer {
    /// The visibility term of the surfaces that are scored.
    pub fn visibility(&mut self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<Visibility, RenderError> {
        let pass = VisibilityPass(self.scored_screen(shot, shadow, size)?);
        let (lit, texel_sizes) =
            self.read::<[f32; 2]>(&pass)?.into_iter().map(|[lit, texel_size]| (lit, texel_size)).unzip();
        Ok(Visibility { lit, texel_sizes })
    }

    /// The same term as a forward renderer finds it, with real derivatives and no surface buffer.
    pub fn forward_visibility(&mut self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<Vec<f32>, RenderError> {
        let pixels = self.read::<[f32; 2]>(&ForwardVisibilityPass(self.scored_screen(shot, shadow, size)?))?;
        Ok(pixels.into_iter().map(|[lit, coverage]| if coverage > 0.0 { lit } else { 1.0 }).collect())
    }

    /// For each pixel, its instance's identifier plus 1 (0 for the background) and its triangle.
    pub fn triangle_ids(&mut self, shot: &Shot, size: UVec2) -> Result<Vec<[u32; 2]>, RenderError> {
        self.read(&TriangleIdPass(self.scored_surface(shot, size)?))
    }

    /// The scored surfaces, shaded with `shadow`.
    pub fn shaded_with(&mut self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<RgbaImage, RenderError> {
        self.shaded_from(shot, Source::Map(Box::new(shadow.clone())), size)
    }

    /// The same picture as [`Self::shaded_with`] in all but its shadows, which are the truth's.
    pub fn shaded_with_truth(&mut self, shot: &Shot, truth: &Reference) -> Result<RgbaImage, RenderError> {
        self.shaded_from(shot, Source::Truth(truth.clone()), truth.size())
    }

    /// The point that a pixel shows, unless that is the background.
    pub fn position_under(&mut self, shot: &Shot, size: UVec2, pixel: UVec2) -> Result<Option<Vec3>, RenderError> {
        let surface = self.scored_surface(shot, size)?;
        let words = self.output(&surface)?.read::<[u32; 4]>(Rect { origin: pixel.min(size - 1), size: UVec2::ONE });
        let (view_depth, (origin, direction)) =
            (f32::from_bits(words[0][0]), surface.viewport.ray(pixel.as_vec2() + 0.5));
        Ok((view_depth > 0.0).then(|| origin + direction * view_depth))
    }

    /// Draws each pass of `shadow` afresh and times it on the GPU.
    pub fn time_passes(&mut self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<PassTimes, RenderError> {
        let screen = self.scored_screen(shot, shadow, size)?;
        let multisampled = shadow.prefilter.iter().flat_map(PrefilterPass::multisampled_layers);
        Ok(PassTimes {
            depth: self.time([shadow.depth.clone()].into_iter().chain(shadow.depth.first_layer()))?
                + self.time(multisampled)?
                + self.time(screen.irregular_pass())?,
            prefilter: self.time(shadow.prefilter.clone())?,
            lookup: self.time([VisibilityPass(screen)])?,
        })
    }

    /// The fragment shader that gives `shadow`'s visibility, exactly as the driver gets it.
    pub fn lookup_glsl(&self, shot: &Shot, shadow: &Shadow) -> Result<String, RenderError> {
        let screen = self.scored_screen(shot, shadow, UVec2::ONE)?;
        let recipe = screen.recipe(VisibilityPass::FRAGMENT);
        Ok(recipe.link(recipe.fragment).text)
    }

    pub(super) fn scored_screen(&self, shot: &Shot, shadow: &Shadow, size: UVec2) -> Result<Screen, RenderError> {
        Ok(Screen {
            surface: self.scored_surface(shot, size)?,
            source: Source::Map(Box::new(shadow.clone())),
            lights: Lights::reach_of(shot),
        })
    }

    fn shaded_from(&mut self, shot: &Shot, source: Source, size: UVec2) -> Result<RgbaImage, RenderError> {
        let screen = Screen { surface: self.scored_surface(shot, size)?, source, lights: Lights::of(shot) };
        let pixels = self.read::<[u8; 4]>(&ShadedPass { screen, frusta: false })?;
        Ok(RgbaImage::from_vec(size.x, size.y, pixels.into_flattened()).expect("the pass has this size"))
    }

    fn scored_surface(&self, shot: &Shot, size: UVec2) -> Result<SurfacePass, RenderError> {
        Ok(SurfacePass::new(shot, Viewport::new(shot.camera, size), Surfaces::Scored, self.glsl(shot)?))
    }

    fn read<T: bytemuck::Pod>(&mut self, stage: &impl Stage) -> Result<Vec<T>, RenderError> {
        self.cache.next_reading();
        Ok(self.output(stage)?.read_all())
    }

    /// The first call compiles a stage's shaders and caches its inputs, so neither is timed.
    fn time(&mut self, stages: impl IntoIterator<Item = impl Stage>) -> Result<Duration, RenderError> {
        let gl = self.gl.clone();
        let time_of = |stage| {
            let target = self.output(&stage)?;
            time_on_gpu(&gl, || Stage::draw(&stage, self, &target))
        };
        stages.into_iter().map(time_of).sum()
    }
}
