//! The perceived difference between two shaded pictures.

pub use flip_rs::FlipError;
use flip_rs::{DEFAULT_PPD, RgbImage, ldr_flip};
use image::RgbaImage;

/// The mean LDR-FLIP error of two sRGB pictures, from 0 for equal ones to 1. Alpha is ignored.
///
/// # Errors
///
/// If the pictures are empty or differ in size.
pub fn flip(reference: &RgbaImage, test: &RgbaImage) -> Result<f32, FlipError> {
    let rgb = |image: &RgbaImage| {
        let channels = image.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        RgbImage::<u8>::new(image.width() as usize, image.height() as usize, channels)
    };
    Ok(ldr_flip(&rgb(reference)?, &rgb(test)?, DEFAULT_PPD)?.statistics().mean)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shadow_up_to(edge: u32, alpha: u8) -> RgbaImage {
        RgbaImage::from_fn(48, 32, |x, _| if x < edge { [40, 40, 50, alpha] } else { [220, 210, 190, alpha] }.into())
    }

    #[test]
    fn flip_grows_with_a_shadows_displacement_and_ignores_alpha() {
        let [same, near, far] = [16, 18, 28].map(|edge| flip(&shadow_up_to(16, 255), &shadow_up_to(edge, 0)).unwrap());
        assert!(same == 0.0 && near > 0.0 && far > 2.0 * near && far < 1.0, "{same} {near} {far}");
    }

    #[test]
    fn pictures_of_different_sizes_are_refused() {
        assert!(matches!(flip(&shadow_up_to(16, 255), &RgbaImage::new(4, 4)), Err(FlipError::SizeMismatch)));
    }
}
