//! What tuning looks for in one picture, beyond its error.

use crate::measure::score::as_shown;
use crate::measure::{EdgeBand, ErrorShares, Judge, MeasureError, Score, Task};
use crate::study::Variant;
use crate::truth::{PixelKind, Truth};

/// A lit pixel is visibly darkened below this visibility.
const VISIBLY_DARK: f32 = 0.96;
/// Acne is invisible while at most this percentage of open ground is visibly darkened.
pub const CLEAN_SPECKLE: f64 = 0.01;
/// Speckle is a share of at least this many pixels, so that one stray pixel never counts as acne.
const FEWEST_OPEN_PIXELS: f64 = 100.0 / CLEAN_SPECKLE;
/// Shadow is balanced within square tiles, this many to the picture's height.
const TILES_DOWN: usize = 24;

/// How one picture is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faults {
    /// The error, by class.
    pub error: ErrorShares,
    /// The percentage of fully lit pixels, away from any true edge, that are visibly darkened.
    pub speckle: f64,
    /// Shadow that has been erased or moved, in percent of scored pixels. A blur keeps the sum of
    /// shadow around it and adds nothing here, whereas error alone would rather lose a thin shadow
    /// than blur it.
    pub drift: f64,
    /// The share of all true shadow that is missing, from 0 to 1.
    pub erased: f64,
    /// How much of the edge band is penumbra, in percent of scored pixels.
    pub penumbra: f64,
}

impl Faults {
    /// Draws `variant` and compares it with `judge`'s truth.
    pub(super) fn of(task: &mut Task<'_>, judge: &mut Judge, variant: &Variant) -> Result<Self, MeasureError> {
        MeasureError::unless_cancelled((task.checkpoint)())?;
        let shadow = task.renderer.shadow(judge.shot(), variant, judge.size())?;
        let visibility = task.renderer.visibility(judge.shot(), &shadow, judge.size())?;
        let truth = judge.truth().clone();
        // Right pixels in full shadow count for nothing here, wherever they are.
        let counts = |pixel: usize| truth.pixels[pixel].visibility > 0.0 || visibility.lit[pixel] != 0.0;
        let band = judge.band(&shadow, &visibility, counts, task.checkpoint)?;
        Self::new(&visibility.lit, &truth, band).ok_or(MeasureError::NothingScored)
    }

    /// Whether its acne is invisible.
    pub fn is_clean(&self) -> bool {
        self.speckle <= CLEAN_SPECKLE
    }

    fn new(lit: &[f32], truth: &Truth, band: &EdgeBand) -> Option<Self> {
        let error = Score::new(lit, truth, band).error?;
        let [width, height] = truth.view.size.map(|side| side as usize);
        let tile_side = height.div_ceil(TILES_DOWN);
        let tiles_across = width.div_ceil(tile_side);
        let mut excess_by_tile = vec![0.0_f64; tiles_across * TILES_DOWN];
        let [mut scored, mut open, mut darkened, mut shadow, mut penumbra] = [0.0_f64; 5];
        for (index, pixel) in truth.pixels.iter().enumerate().filter(|(_, pixel)| pixel.kind == PixelKind::Scored) {
            let lit = as_shown(lit[index]);
            scored += 1.0;
            shadow += f64::from(1.0 - pixel.visibility);
            if lit != pixel.visibility {
                let (column, row) = (index % width / tile_side, index / width / tile_side);
                excess_by_tile[row * tiles_across + column] += f64::from(lit - pixel.visibility);
            }
            if band.holds(index) {
                penumbra += f64::from(4.0 * lit * (1.0 - lit));
            } else if pixel.visibility == 1.0 {
                open += 1.0;
                darkened += f64::from(lit < VISIBLY_DARK);
            }
        }
        Some(Self {
            error,
            speckle: 100.0 * darkened / open.max(FEWEST_OPEN_PIXELS),
            drift: 100.0 * excess_by_tile.iter().map(|excess| excess.abs()).sum::<f64>() / scored,
            erased: excess_by_tile.iter().sum::<f64>().max(0.0) / shadow.max(1.0),
            penumbra: 100.0 * penumbra / scored,
        })
    }
}
