//! Scores any number of variants against the truth of one shot.

use std::cell::OnceCell;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use super::flip::flip;
use super::score::PixelError;
use super::{EdgeBand, ErrorClass, MeasureError, Score, uninterrupted};
use crate::render::{MapFit, Reference, ReferencePixel, References, Renderer, Shadow, Visibility};
use crate::study::{Shot, Study, View};
use crate::truth::{self, Checkpoint, Trace, Tracer, Truth};

/// The most pixels that are traced, which is twice a 4K picture. The truth is not made in tiles.
const MAX_PIXELS: u32 = 4096 * 4096;
/// How many edge bands are kept: one for each variant in the window, and some to undo to.
const KEPT_BANDS: usize = 8;

/// The truth of one shot at one size, and what has been derived from it.
pub struct Judge {
    shot: Shot,
    size: UVec2,
    tracer: Arc<Tracer>,
    trace: Trace,
    truth: Arc<Truth>,
    /// By the fit and the reach that they were traced for, the latest used first.
    bands: Vec<((MapFit, f32), EdgeBand)>,
    reference: Option<Reference>,
    shaded_truth: Option<RgbaImage>,
    steady_pixels: OnceCell<Vec<usize>>,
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
            steady_pixels: OnceCell::new(),
        })
    }

    /// Builds a tracer and traces the whole truth.
    pub fn converged(renderer: &mut Renderer, shot: &Shot, size: UVec2) -> Result<Self, MeasureError> {
        let mut judge = Self::start(renderer, shot, size, Arc::new(Tracer::new(shot.scene.0.clone())), &uninterrupted)?;
        judge.converge(&uninterrupted)?;
        Ok(judge)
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
            (self.shot, self.shaded_truth, self.steady_pixels) = (shot.clone(), None, OnceCell::new());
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
        let (visibility, truth) = (renderer.visibility(&self.shot, shadow, self.size)?, self.truth.clone());
        let is_wrong = |pixel: usize| visibility.lit[pixel] != truth.pixels[pixel].visibility;
        Ok(Score::new(&visibility.lit, &truth, self.band(shadow, &visibility, is_wrong, checkpoint)?))
    }

    /// The whole error of `shadow` in percent, unless nothing is scored. Without classes it needs no band.
    pub(super) fn error(&self, renderer: &mut Renderer, shadow: &Shadow) -> Result<Option<f64>, MeasureError> {
        let lit = renderer.visibility(&self.shot, shadow, self.size)?.lit;
        Ok(Score::new(&lit, &self.truth, &EdgeBand::untraced(&self.truth)).error.map(|error| error.total()))
    }

    /// The mean FLIP between the scene shaded with `shadow` and with the truth.
    pub(super) fn flip(
        &mut self,
        renderer: &mut Renderer,
        shadow: &Shadow,
        checkpoint: Checkpoint,
    ) -> Result<f32, MeasureError> {
        let shaded = renderer.shaded_with(&self.shot, shadow, self.size)?;
        let shaded_truth = match self.shaded_truth.take() {
            Some(picture) => picture,
            None => {
                let reference = self.truth_reference();
                renderer.shaded_with_truth(&self.shot, &reference)?
            }
        };
        flip(self.shaded_truth.insert(shaded_truth), &shaded, checkpoint)
    }

    /// The truth as its own pane shows it.
    pub fn truth_reference(&mut self) -> Reference {
        self.reference.get_or_insert_with(|| reference(&self.truth, &EdgeBand::untraced(&self.truth))).clone()
    }

    /// The truth as the error view of `shadow` needs it. It holds for any bias.
    pub fn error_reference(
        &mut self,
        renderer: &mut Renderer,
        shadow: &Shadow,
        checkpoint: Checkpoint,
    ) -> Result<Reference, MeasureError> {
        let (visibility, truth) = (renderer.visibility(&self.shot, shadow, self.size)?, self.truth.clone());
        Ok(reference(&truth, self.band(shadow, &visibility, |_| true, checkpoint)?))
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

    /// The edge band of `shadow`, traced at least at the pixels that are `wanted`.
    pub(super) fn band(
        &mut self,
        shadow: &Shadow,
        visibility: &Visibility,
        wanted: impl Fn(usize) -> bool + Sync,
        checkpoint: Checkpoint,
    ) -> Result<&EdgeBand, MeasureError> {
        let key = (shadow.fit().clone(), shadow.reach());
        let kept = self.bands.extract_if(.., |(other, _)| *other == key).next();
        self.bands.truncate(KEPT_BANDS - 1);
        self.bands.insert(0, kept.unwrap_or_else(|| (key, EdgeBand::untraced(&self.truth))));
        let band = &mut self.bands[0].1;
        // The reach is along an axis, and the band is a disc that must hold the kernel's corners.
        let texels = SQRT_2 * shadow.reach() + 1.0;
        let radius_at = |pixel| wanted(pixel).then(|| texels * visibility.texel_sizes[pixel]);
        MeasureError::unless_cancelled(band.trace(&self.tracer, &self.truth, radius_at, checkpoint))?;
        Ok(band)
    }

    /// The pixels that shimmer is measured over, which `find` gives the first time.
    pub(super) fn steady_pixels(&self, find: impl FnOnce(&Self) -> Vec<usize>) -> &[usize] {
        self.steady_pixels.get_or_init(|| find(self))
    }
}

/// A class depends only on which way a pixel errs, so both ways are judged here and the shader picks.
fn reference(truth: &Truth, band: &EdgeBand) -> Reference {
    let pixels = truth.pixels.iter().enumerate().map(|(index, pixel)| {
        let place_in_legend = |visibility| match PixelError::new(visibility, pixel, band.holds(index)) {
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
