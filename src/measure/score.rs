//! The error of a visibility picture against the truth, split by cause.

use super::EdgeBand;
use crate::truth::{PixelKind, Truth, TruthPixel};

/// An occluder is in contact when it is closer than this share of the distance to the camera.
const CONTACT_SHARE: f32 = 0.05;

/// Why a pixel is wrong. The first that fits takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorClass {
    /// Too light, with the nearest occluder in contact.
    Detachment,
    /// Within the filter's reach of a true edge or penumbra.
    Edge,
    /// Too dark.
    Acne,
    /// Too light.
    Leak,
}

impl ErrorClass {
    /// Every class, in order of precedence.
    pub const ALL: [Self; 4] = [Self::Detachment, Self::Edge, Self::Acne, Self::Leak];

    /// What tables and legends call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Detachment => "detachment",
            Self::Edge => "edge",
            Self::Acne => "acne",
            Self::Leak => "leak",
        }
    }
}

/// What the error view shows at one pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PixelError {
    /// It shows no surface.
    Background,
    /// It shows a surface that is not scored.
    Unscored,
    /// It is on the terminator, and darkened by this much, from 0 to 1.
    Terminator(f32),
    /// It equals the truth.
    Correct,
    /// It differs from the truth by this much, up to 1.
    Wrong(ErrorClass, f32),
}

impl PixelError {
    /// Judges one pixel.
    #[inline]
    pub fn new(visibility: f32, truth: &TruthPixel, in_band: bool) -> Self {
        let visibility = as_shown(visibility);
        let excess = visibility - truth.visibility;
        let wrong = |class| Self::Wrong(class, excess.abs());
        match truth.kind {
            PixelKind::Background => Self::Background,
            PixelKind::Unscored => Self::Unscored,
            PixelKind::Terminator => Self::Terminator(1.0 - visibility),
            PixelKind::Scored if excess == 0.0 => Self::Correct,
            PixelKind::Scored => {
                let in_contact = truth.occluder_distance < CONTACT_SHARE * truth.camera_distance;
                match (excess > 0.0, in_contact, in_band) {
                    (true, true, _) => wrong(ErrorClass::Detachment),
                    (_, _, true) => wrong(ErrorClass::Edge),
                    (false, ..) => wrong(ErrorClass::Acne),
                    (true, ..) => wrong(ErrorClass::Leak),
                }
            }
        }
    }
}

/// `visibility` as a screen shows it: from 0 to 1, and 0 if it is not a number.
#[inline]
pub fn as_shown(visibility: f32) -> f32 {
    if visibility > 0.0 { visibility.min(1.0) } else { 0.0 }
}

/// The mean of |visibility - truth| over scored pixels, in percent, by class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ErrorShares {
    /// From too much bias.
    pub detachment: f64,
    /// From a coarse map, or a filter that is wider or narrower than the light.
    pub edge: f64,
    /// From too little bias.
    pub acne: f64,
    /// From a prefiltered map that cannot tell occluders apart.
    pub leak: f64,
}

impl ErrorShares {
    /// The whole error.
    pub fn total(&self) -> f64 {
        self.detachment + self.edge + self.acne + self.leak
    }

    /// The part in one class.
    pub fn of(&self, class: ErrorClass) -> f64 {
        match class {
            ErrorClass::Detachment => self.detachment,
            ErrorClass::Edge => self.edge,
            ErrorClass::Acne => self.acne,
            ErrorClass::Leak => self.leak,
        }
    }
}

/// How a visibility picture compares with the truth. Figures are in percent, and none where they
/// would be a mean over no pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The error over scored pixels.
    pub error: Option<ErrorShares>,
    /// The mean of 1 - visibility over terminator pixels.
    pub terminator: Option<f64>,
    /// Scored pixels, out of those that show a surface.
    pub scored_share: Option<f64>,
}

impl Score {
    /// Scores a visibility picture, top row first. It runs on the calling thread, so it never waits
    /// for a pool that the ray tracer is using.
    pub(super) fn new(visibility: &[f32], truth: &Truth, band: &EdgeBand) -> Self {
        assert_eq!(visibility.len(), truth.pixels.len(), "pictures of one size");
        let (mut unscored, mut on_terminator, mut scored) = (0_u64, 0_u64, 0_u64);
        let (mut darkening, mut by_class) = (0.0, [0.0; ErrorClass::ALL.len()]);
        for (index, (&visibility, pixel)) in visibility.iter().zip(&truth.pixels).enumerate() {
            match PixelError::new(visibility, pixel, band.holds(index)) {
                PixelError::Background => {}
                PixelError::Unscored => unscored += 1,
                PixelError::Terminator(amount) => {
                    on_terminator += 1;
                    darkening += f64::from(amount);
                }
                PixelError::Correct => scored += 1,
                PixelError::Wrong(class, amount) => {
                    scored += 1;
                    by_class[class as usize] += f64::from(amount);
                }
            }
        }
        let percent = |sum: f64, count: u64| (count > 0).then(|| 100.0 * sum / count as f64);
        let error = percent(1.0, scored).map(|weight| {
            let [detachment, edge, acne, leak] = by_class.map(|sum| sum * weight);
            ErrorShares { detachment, edge, acne, leak }
        });
        Self {
            error,
            terminator: percent(darkening, on_terminator),
            scored_share: percent(scored as f64, unscored + on_terminator + scored),
        }
    }
}

#[cfg(test)]
mod tests;
