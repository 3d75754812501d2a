//! Scores any number of variants against the truth of one shot.

use std::f32::consts::SQRT_2;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use super::{EdgeBand, ErrorClass, FlipError, PixelError, Score, flip};
use crate::render::{MapFit, Reference, ReferencePixel, References, RenderError, Renderer, Shadow, Visibility};
use crate::study::{Shot, Study, View};
use crate::truth::{self, Checkpoint, Trace, Tracer, Truth};

/// The most pixels that are traced, which is twice a 4K picture. The truth is not made in tiles.
const MAX_PIXELS: u32 = 4096 * 4096;
/// How many edge bands are kept: one for each variant in the window, and some to undo to.
const KEPT_BANDS: usize = 8;

/// Why a measure was not taken.
#[derive(Debug, thiserror::Error)]
pub enum MeasureError {
    /// A checkpoint asked for it.
    #[error("cancelled")]
    Cancelled,
    /// Drawing failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// FLIP refused the pictures.
    #[error(transparent)]
    Flip(#[from] FlipError),
    /// The picture is past the limit.
    #[error("the truth is traced for at most 4096x4096 pixels in all; use a smaller size")]
    TooLarge,
    /// There is nothing to go by.
    #[error("nothing in this view is lit, so there is nothing to tune on; move the camera or the light")]
    NothingScored,
}

impl MeasureError {
    /// The result of work that a checkpoint may have cancelled.
    pub fn unless_cancelled<T>(flow: ControlFlow<(), T>) -> Result<T, Self> {
        flow.continue_value().ok_or(Self::Cancelled)
    }
}

/// The checkpoint of work that nothing cancels.
pub fn uninterrupted() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// The truth of one shot at one size, and what has been derived from it.
pub struct Judge {
    shot: Shot,
    size: UVec2,
    tracer: Arc<Tracer>,
    trace: Trace,
    truth: Arc<Truth>,
    /// By the fit and the reach that they were traced for, newest last.
    bands: Vec<((MapFit, f32), Arc<EdgeBand>)>,
    reference: Option<Reference>,
    shaded_truth: Option<RgbaImage>,
}

impl Judge {
    /// Traces the first step of the truth, which is all of it for a hard light.
    pub fn start(
        renderer: &mut Renderer,
        shot: &Shot,
        size: UVec2,
        tracer: Arc<Tracer>,
        checkpoint: Checkpoint,
    ) -> Result<Self, MeasureError> {
        if size.element_product() > MAX_PIXELS {
            return Err(MeasureError::TooLarge);
        }
        let view = truth::View {
            camera: shot.camera,
            size: size.into(),
            triangle_ids: Arc::new(renderer.triangle_ids(shot, size)?),
        };
        let mut trace = Trace::new(tracer.clone(), view, shot.light);
        let truth = MeasureError::unless_cancelled(trace.refine(checkpoint))?;
        Ok(Self {
            shot: shot.clone(),
            size,
            tracer,
            trace,
            truth,
            bands: Vec::new(),
            reference: None,
            shaded_truth: None,
        })
    }

    /// Builds a tracer and traces the whole truth.
    pub fn converged(renderer: &mut Renderer, shot: &Shot, size: UVec2) -> Result<Self, MeasureError> {
        let mut judge = Self::start(renderer, shot, size, Arc::new(Tracer::new(shot.scene.0.clone())), &uninterrupted)?;
        judge.converge(&uninterrupted).map(|()| judge)
    }

    /// Takes the truth through every remaining step.
    pub fn converge(&mut self, checkpoint: Checkpoint) -> Result<(), MeasureError> {
        while !self.truth.is_converged() {
            self.refine(checkpoint)?;
        }
        Ok(())
    }

    /// Takes the truth one step further.
    pub fn refine(&mut self, checkpoint: Checkpoint) -> Result<(), MeasureError> {
        self.truth = MeasureError::unless_cancelled(self.trace.refine(checkpoint))?;
        (self.bands, self.reference, self.shaded_truth) = (Vec::new(), None, None);
        Ok(())
    }

    /// Adopts `shot` if its truth is the same, as after a change of exposure, and says whether it is.
    pub fn adopt(&mut self, shot: &Shot, size: UVec2) -> bool {
        let is_same = self.size == size && self.shot.has_truth_of(shot);
        if is_same && self.shot != *shot {
            (self.shot, self.shaded_truth) = (shot.clone(), None);
        }
        is_same
    }

    /// What it judges.
    pub fn shot(&self) -> &Shot {
        &self.shot
    }

    /// The size of its pictures.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The tracer of its scene.
    pub fn tracer(&self) -> &Arc<Tracer> {
        &self.tracer
    }

    /// The truth so far.
    pub fn truth(&self) -> &Arc<Truth> {
        &self.truth
    }

    /// The error of `shadow`, by class.
    pub fn score(
        &mut self,
        renderer: &mut Renderer,
        shadow: &Shadow,
        checkpoint: Checkpoint,
    ) -> Result<Score, MeasureError> {
        let visibility = renderer.visibility(&self.shot, shadow, self.size)?;
        let band = self.band(shadow, &visibility, checkpoint)?;
        Ok(Score::new(&visibility.lit, &self.truth, &band))
    }

    /// The mean FLIP between the scene shaded with `shadow` and with the truth.
    pub fn flip(&mut self, renderer: &mut Renderer, shadow: &Shadow) -> Result<f32, MeasureError> {
        let reference = self.truth_reference();
        let shaded_truth =
            self.shaded_truth.take().map_or_else(|| renderer.shaded_with_truth(&self.shot, &reference), Ok)?;
        Ok(flip(self.shaded_truth.insert(shaded_truth), &renderer.shaded_with(&self.shot, shadow, self.size)?)?)
    }

    /// The truth as its own pane shows it.
    pub fn truth_reference(&mut self) -> Reference {
        self.reference.get_or_insert_with(|| reference(&self.truth, std::iter::repeat(false))).clone()
    }

    /// The truth as the error view of `shadow` needs it. It holds for any bias.
    pub fn error_reference(
        &mut self,
        renderer: &mut Renderer,
        shadow: &Shadow,
        checkpoint: Checkpoint,
    ) -> Result<Reference, MeasureError> {
        let band = self.band(shadow, &renderer.visibility(&self.shot, shadow, self.size)?, checkpoint)?;
        Ok(reference(&self.truth, band.pixels.iter().copied()))
    }

    /// All of the truth that `study`'s view shows.
    pub fn references(
        &mut self,
        renderer: &mut Renderer,
        study: &Study,
        checkpoint: Checkpoint,
    ) -> Result<References, MeasureError> {
        let mut by_variant = Vec::new();
        for variant in study.variants().iter().filter(|_| study.display.view == View::Error) {
            let shadow = renderer.shadow(&self.shot, variant, self.size)?;
            by_variant.push(Some(self.error_reference(renderer, &shadow, checkpoint)?));
        }
        Ok(References { truth: Some(self.truth_reference()), by_variant })
    }

    pub(super) fn band(
        &mut self,
        shadow: &Shadow,
        visibility: &Visibility,
        checkpoint: Checkpoint,
    ) -> Result<Arc<EdgeBand>, MeasureError> {
        let key = (shadow.fit().clone(), shadow.reach());
        if let Some((_, band)) = self.bands.iter().find(|(other, _)| *other == key) {
            return Ok(band.clone());
        }
        // The reach is along an axis, and the band is a disc that must hold the kernel's corners.
        let radii: Vec<f32> =
            visibility.texel_sizes.iter().map(|texel_size| texel_size * (SQRT_2 * shadow.reach() + 1.0)).collect();
        let band =
            Arc::new(MeasureError::unless_cancelled(EdgeBand::trace(&self.tracer, &self.truth, &radii, checkpoint))?);
        self.bands.drain(..self.bands.len().saturating_sub(KEPT_BANDS - 1));
        self.bands.push((key, band.clone()));
        Ok(band)
    }
}

/// A class depends only on which way a pixel errs, so both ways are judged here and the shader picks.
fn reference(truth: &Truth, in_band: impl Iterator<Item = bool>) -> Reference {
    let pixels = truth.pixels.iter().zip(in_band).map(|(pixel, in_band)| {
        let place_in_legend = |visibility| match PixelError::new(visibility, pixel, in_band) {
            PixelError::Background | PixelError::Unscored => None,
            PixelError::Terminator(_) => Some(ErrorClass::ALL.len() as u8),
            PixelError::Correct => Some(0),
            PixelError::Wrong(class, _) => Some(class as u8),
        };
        ReferencePixel {
            visibility: pixel.visibility,
            classes: place_in_legend(0.0).zip(place_in_legend(1.0)).map(Into::into),
        }
    });
    Reference::new(truth.view.size.into(), pixels)
}
