//! The perceived difference between two shaded pictures.

use std::ops::Range;

use flip_rs::{DEFAULT_PPD, FlipError, RgbImage, ldr_flip};
use image::RgbaImage;

use super::MeasureError;
use crate::truth::Checkpoint;

/// The radius of FLIP's widest filter at [`DEFAULT_PPD`], in pixels.
const FILTER_RADIUS: u32 = 10;
/// Pictures are compared in strips of this many rows, so that the work can pause between them.
const STRIP_ROWS: u32 = 128;

/// The mean LDR-FLIP error of two sRGB pictures of one size, from 0 for equal ones to 1. Alpha is ignored.
pub fn flip(reference: &RgbaImage, test: &RgbaImage, checkpoint: Checkpoint) -> Result<f32, MeasureError> {
    assert_eq!(reference.dimensions(), test.dimensions(), "pictures of one size");
    let (width, height) = reference.dimensions();
    let mut sum = 0.0;
    for top in (0..height).step_by(STRIP_ROWS as usize) {
        MeasureError::unless_cancelled(checkpoint())?;
        sum += sum_over(top..height.min(top + STRIP_ROWS), reference, test)?;
    }
    Ok((sum / f64::from(width * height)) as f32)
}

/// The summed error of `rows`. Only the columns near a difference are filtered, since the others have none.
fn sum_over(rows: Range<u32>, reference: &RgbaImage, test: &RgbaImage) -> Result<f64, FlipError> {
    let widened = |range: Range<u32>, by: u32, limit: u32| range.start.saturating_sub(by)..limit.min(range.end + by);
    let read_rows = widened(rows.clone(), FILTER_RADIUS, test.height());
    let differs = |&x: &u32| read_rows.clone().any(|y| reference[(x, y)] != test[(x, y)]);
    let (Some(left), Some(right)) = ((0..test.width()).find(differs), (0..test.width()).rfind(differs)) else {
        return Ok(0.0);
    };
    // A difference shows one radius away, and the pixels there read one radius farther.
    let columns = widened(left..right + 1, 2 * FILTER_RADIUS, test.width());
    let crop = |image: &RgbaImage| {
        let mut rgb = Vec::with_capacity(3 * columns.len() * read_rows.len());
        for y in read_rows.clone() {
            for x in columns.clone() {
                rgb.extend_from_slice(&image[(x, y)].0[..3]);
            }
        }
        RgbImage::new(columns.len(), read_rows.len(), rgb)
    };
    let errors = ldr_flip(&crop(reference)?, &crop(test)?, DEFAULT_PPD)?;
    let own_rows = errors.pixels().chunks(columns.len()).skip((rows.start - read_rows.start) as usize).take(rows.len());
    Ok(own_rows.flatten().copied().map(f64::from).sum())
}

#[cfg(test)]
mod tests {
    use image::buffer::ConvertBuffer as _;

    use super::*;
    use crate::measure::uninterrupted;

    /// A shadow up to the column `edge`, which ends just past the first strip.
    fn shadow_up_to(edge: u32, alpha: u8) -> RgbaImage {
        RgbaImage::from_fn(96, 3 * STRIP_ROWS - 7, |x, y| {
            if x < edge && y < STRIP_ROWS + 3 { [40, 40, 50, alpha] } else { [220, 210, 190, alpha] }.into()
        })
    }

    #[test]
    fn flip_grows_with_a_shadows_displacement_and_ignores_alpha() {
        let against = |edge| flip(&shadow_up_to(16, 255), &shadow_up_to(edge, 0), &uninterrupted).unwrap();
        let [same, near, far] = [16, 18, 28].map(against);
        assert!(same == 0.0 && near > 0.0 && far > 2.0 * near && far < 1.0, "{same} {near} {far}");
    }

    #[test]
    fn strips_add_up_to_the_whole_picture() {
        let (reference, test) = (shadow_up_to(40, 255), shadow_up_to(45, 255));
        let rgb = |picture: &RgbaImage| {
            let opaque: image::RgbImage = picture.convert();
            RgbImage::new(opaque.width() as usize, opaque.height() as usize, opaque.into_raw()).unwrap()
        };
        let whole = ldr_flip(&rgb(&reference), &rgb(&test), DEFAULT_PPD).unwrap().statistics().mean;
        let in_strips = flip(&reference, &test, &uninterrupted).unwrap();
        assert!((in_strips / whole - 1.0).abs() < 1e-5, "{in_strips} against {whole}");
    }
}
