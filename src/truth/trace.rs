//! The true visibility of a light over a view, found in steps of rising quality.

use std::f32::consts::TAU;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::beam::Beam;
use super::pattern::Pattern;
use super::pixels::Checkpoint;
use super::surface::{SurfacePoint, View};
use super::tracer::Tracer;
use super::walker::Walker;
use crate::scene::Light;

/// A surface faces the light when the cosine between them is above this.
pub const MIN_COSINE: f32 = 0.05;

/// What part a pixel plays in the measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelKind {
    /// It shows no surface.
    Background,
    /// It is outside the light's cone or range, or its vertex normal does not face the light.
    Unscored,
    /// Its vertex normal faces the light and its face does not.
    Terminator,
    /// The light reaches it, and both its normals face the light.
    Scored,
}

/// The truth at one pixel's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TruthPixel {
    /// The unblocked share of the light. It is 1 for the background and outside the light's cone or
    /// range, and 0 on a face turned from the light.
    pub visibility: f32,
    /// To the nearest thing that blocks the light, or infinite.
    pub occluder_distance: f32,
    /// From the camera, or infinite for the background.
    pub camera_distance: f32,
    /// Whether it is scored.
    pub kind: PixelKind,
}

impl TruthPixel {
    const BACKGROUND: Self = Self {
        visibility: 1.0,
        occluder_distance: f32::INFINITY,
        camera_distance: f32::INFINITY,
        kind: PixelKind::Background,
    };
}

/// A ray-traced picture of one light's visibility.
#[derive(Clone, Debug)]
pub struct Truth {
    /// What was traced.
    pub view: View,
    /// The light that it was traced to.
    pub light: Light,
    /// One for each pixel of the view, top row first.
    pub pixels: Vec<TruthPixel>,
    /// The share of its trace's steps that went into it. At 1 it is final.
    pub convergence: f32,
}

impl Truth {
    /// Whether further refinement would change nothing.
    pub fn is_converged(&self) -> bool {
        self.convergence >= 1.0
    }
}

#[derive(Clone, Copy)]
enum Step {
    /// One ray to the light's centre, which is all that a hard light needs.
    Centre,
    /// 64 rays over the light's disc.
    Draft,
    /// 512 rays, in and beside the penumbra that the draft found.
    Penumbra,
}

/// A [`Truth`] in the making.
pub struct Trace {
    tracer: Arc<Tracer>,
    steps: &'static [Step],
    steps_done: usize,
    truth: Arc<Truth>,
}

impl Trace {
    /// Prepares to trace. The work is done by [`Self::refine`].
    pub fn new(tracer: Arc<Tracer>, view: View, light: Light) -> Self {
        let steps: &[Step] =
            if light.size > 0.0 { &[Step::Centre, Step::Draft, Step::Penumbra] } else { &[Step::Centre] };
        Self {
            tracer,
            steps,
            steps_done: 0,
            truth: Arc::new(Truth { view, light, pixels: Vec::new(), convergence: 0.0 }),
        }
    }

    /// Takes the next step, if one is left, and returns the truth so far. A cancelled step changes
    /// nothing, and the next call starts it again.
    pub fn refine(&mut self, checkpoint: Checkpoint) -> ControlFlow<(), Arc<Truth>> {
        if let Some(step) = self.steps.get(self.steps_done) {
            let pixels = match step {
                Step::Centre => self.trace_centres(checkpoint)?,
                Step::Draft => self.trace_discs(&Pattern::<1>::spiral(), |_| true, checkpoint)?,
                Step::Penumbra => self.trace_discs(&Pattern::<8>::spiral(), |at| self.is_unsettled(at), checkpoint)?,
            };
            self.steps_done += 1;
            let convergence = self.steps_done as f32 / self.steps.len() as f32;
            self.truth =
                Arc::new(Truth { view: self.truth.view.clone(), light: self.truth.light, pixels, convergence });
        }
        ControlFlow::Continue(self.truth.clone())
    }

    /// Takes every remaining step.
    pub fn finish(&mut self, checkpoint: Checkpoint) -> ControlFlow<(), Arc<Truth>> {
        while !self.truth.is_converged() {
            self.refine(checkpoint)?;
        }
        ControlFlow::Continue(self.truth.clone())
    }

    fn trace_centres(&self, checkpoint: Checkpoint) -> ControlFlow<(), Vec<TruthPixel>> {
        let Truth { view, light, .. } = &*self.truth;
        let mut pixels = vec![TruthPixel::BACKGROUND; view.pixel_count()];
        self.tracer.update_pixels(&mut pixels, checkpoint, |walker, index, pixel| {
            if let Some(point) = self.tracer.surface_point(view, index) {
                *pixel = trace_centre(walker, &point, light);
            }
        })?;
        ControlFlow::Continue(pixels)
    }

    fn trace_discs<const WORDS: usize>(
        &self,
        pattern: &Pattern<WORDS>,
        wanted: impl Fn(usize) -> bool + Sync,
        checkpoint: Checkpoint,
    ) -> ControlFlow<(), Vec<TruthPixel>> {
        let Truth { view, light, .. } = &*self.truth;
        let mut pixels = self.truth.pixels.clone();
        self.tracer.update_pixels(&mut pixels, checkpoint, |walker, index, pixel| {
            if pixel.kind != PixelKind::Background
                && wanted(index)
                && let Some(point) = self.tracer.surface_point(view, index)
                && light.reaches(point.position)
                && let Some(beam) = Beam::to_disc(&point, light)
            {
                let sighting = walker.sight(&Beam { spin: spin(index, view.size[0]), ..beam }, pattern);
                pixel.visibility = sighting.visibility;
                if pixel.occluder_distance == f32::INFINITY
                    && let Some(direction) = sighting.innermost_blocked
                    && let Some((_, distance)) = walker.occluder(&point, direction, f32::INFINITY)
                {
                    pixel.occluder_distance = distance;
                }
            }
        })?;
        ControlFlow::Continue(pixels)
    }

    /// Whether a pixel or one of its eight neighbours is partly lit. Each has its own spin, so
    /// between them they notice an occluder or a gap far thinner than one draft could.
    fn is_unsettled(&self, pixel: usize) -> bool {
        let [width, height] = self.truth.view.size.map(|side| side as usize);
        let around = |at: usize, limit: usize| at.saturating_sub(1)..(at + 2).min(limit);
        let columns = around(pixel % width, width);
        around(pixel / width, height)
            .flat_map(|row| &self.truth.pixels[row * width..][columns.clone()])
            .any(|pixel| pixel.visibility > 0.0 && pixel.visibility < 1.0)
    }
}

#[inline]
fn trace_centre(walker: &mut Walker, point: &SurfacePoint, light: &Light) -> TruthPixel {
    let unlit =
        TruthPixel { camera_distance: point.camera_distance, kind: PixelKind::Unscored, ..TruthPixel::BACKGROUND };
    if !light.reaches(point.position) {
        return unlit;
    }
    let (to_light, distance) = light.seen_from(point.ray_origin());
    let face_cosine = point.face_normal.dot(to_light);
    let kind = match (point.vertex_normal.dot(to_light) > MIN_COSINE, face_cosine > MIN_COSINE) {
        (true, true) => PixelKind::Scored,
        (true, false) => PixelKind::Terminator,
        (false, _) => PixelKind::Unscored,
    };
    let occluder =
        if face_cosine > 0.0 { walker.occluder(point, to_light, distance).map(|(_, at)| at) } else { Some(0.0) };
    TruthPixel {
        visibility: if occluder.is_some() { 0.0 } else { 1.0 },
        occluder_distance: occluder.unwrap_or(f32::INFINITY),
        kind,
        ..unlit
    }
}

/// An angle that differs as much as it can between neighbouring pixels: the R2 sequence, in fixed point.
fn spin(pixel: usize, width: u32) -> f32 {
    let (x, y) = ((pixel % width as usize) as u32, (pixel / width as usize) as u32);
    let turns = x.wrapping_mul(0xc13f_a9a9).wrapping_add(y.wrapping_mul(0x91e1_0da5));
    turns as f32 * (TAU / u32::MAX as f32)
}
