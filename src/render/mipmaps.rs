//! The smaller levels of a material's textures.
//!
//! They are made here because `glGenerateMipmap` leaves the filter to the driver, and Mesa's software renderer
//! compiles shaders for it at every start, which took half of the time to load a textured scene.

use std::sync::LazyLock;

use glam::{UVec2, Vec3};
use rayon::prelude::*;

use crate::gl::Format;
use crate::scene::{Image, srgb};

/// White in linear steps, which are fine enough to tell every sRGB byte from the next.
const LINEAR_WHITE: u16 = (1 << 13) - 1;
/// Fewer rows than this are not worth a task of their own.
const ROWS_PER_TASK: usize = 32;

/// The next level after `image`, unless that is one texel. Each texel is the mean of the four around its centre.
pub fn halved(image: &Image, format: Format) -> Option<Image> {
    let size = UVec2::from(image.dimensions());
    if size == UVec2::ONE {
        return None;
    }
    let half = (size / 2).max(UVec2::ONE);
    let (texels, tables): (&[[u8; 4]], &SrgbTables) = (bytemuck::cast_slice(image), &SRGB);
    let columns: Vec<_> = (0..half.x).map(|x| around_centre(x, half.x, size.x)).collect();
    let mut halved = Image::new(half.x, half.y);
    let rows = bytemuck::cast_slice_mut::<_, [u8; 4]>(&mut halved).par_chunks_exact_mut(half.x as usize);
    rows.enumerate().with_min_len(ROWS_PER_TASK).for_each(|(y, row)| {
        let [upper, lower] = around_centre(y as u32, half.y, size.y).map(|y| &texels[y * size.x as usize..]);
        for (texel, &[left, right]) in row.iter_mut().zip(&columns) {
            let four = [upper[left], upper[right], lower[left], lower[right]];
            *texel = std::array::from_fn(|channel| {
                let bytes = four.map(|texel| texel[channel]);
                if format == Format::Srgb8Alpha8 && channel < 3 {
                    tables.mean(bytes)
                } else {
                    mean(bytes.map(u16::from)) as u8
                }
            });
        }
    });
    Some(halved)
}

/// The two texels of a side of `whole` that lie around the centre of texel `index` of a side of `half`.
fn around_centre(index: u32, half: u32, whole: u32) -> [usize; 2] {
    let first = ((2 * index + 1) * whole - half) / (2 * half);
    [first, (first + 1).min(whole - 1)].map(|texel| texel as usize)
}

fn mean(values: [u16; 4]) -> u16 {
    (values.iter().sum::<u16>() + 2) / 4
}

struct SrgbTables {
    linear_from_byte: [u16; 256],
    byte_from_linear: Vec<u8>,
}

static SRGB: LazyLock<SrgbTables> = LazyLock::new(|| {
    let white = f32::from(LINEAR_WHITE);
    SrgbTables {
        linear_from_byte: std::array::from_fn(|byte| (srgb::decode([byte as u8; 3]).x * white).round() as u16),
        byte_from_linear: (0..=LINEAR_WHITE)
            .map(|step| srgb::encode(Vec3::splat(f32::from(step) / white))[0])
            .collect(),
    }
});

impl SrgbTables {
    /// The mean of the light, as opposed to that of the bytes, which is darker.
    fn mean(&self, bytes: [u8; 4]) -> u8 {
        self.byte_from_linear[usize::from(mean(bytes.map(|byte| self.linear_from_byte[usize::from(byte)])))]
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use image::Rgba;

    use super::*;

    #[test]
    fn a_plain_image_keeps_its_colour_down_to_one_texel_at_the_sizes_that_opengl_expects() {
        for byte in 0..=u8::MAX {
            let plain = Image::from_pixel(11, 3, Rgba([byte; 4]));
            let levels: Vec<_> = successors(Some(plain), |level| halved(level, Format::Srgb8Alpha8)).collect();
            assert!(levels.iter().map(Image::dimensions).eq([(11, 3), (5, 1), (2, 1), (1, 1)]));
            assert_eq!(levels[3].as_raw(), &[byte; 4]);
        }
    }

    #[test]
    fn colours_are_averaged_as_light_and_alpha_and_data_as_numbers() {
        let checks = Image::from_fn(2, 2, |x, y| Rgba([if x == y { 255 } else { 0 }; 4]));
        assert_eq!(halved(&checks, Format::Srgb8Alpha8).unwrap().as_raw(), &[188, 188, 188, 128]);
        assert_eq!(halved(&checks, Format::Rgba8).unwrap().as_raw(), &[128; 4]);
    }

    #[test]
    fn an_odd_side_does_not_slide() {
        let ramp = Image::from_fn(51, 1, |x, _| Rgba([5 * x as u8; 4]));
        for (x, _, texel) in halved(&ramp, Format::Rgba8).unwrap().enumerate_pixels() {
            assert!((f32::from(texel[0]) - 5.0 * ((x as f32 + 0.5) * 51.0 / 25.0 - 0.5)).abs() <= 3.0);
        }
    }
}
