//! Where a cut-out triangle is solid, with its texture sampled as OpenGL samples the top level.

use glam::{Vec2, Vec3A};

use crate::scene::{Batch, Texture, Wrap};

/// One triangle's alpha, gathered once for the many rays that may cross it.
pub(super) struct CutOut<'a> {
    cutoff: f32,
    /// The material's factor times each corner's vertex alpha.
    alphas: [f32; 3],
    /// With each corner's place in the image, from 0 to 1.
    texture: Option<(&'a Texture, [Vec2; 3])>,
}

impl<'a> CutOut<'a> {
    pub fn new(Batch { geometry, material, .. }: &'a Batch, triangle: u32, cutoff: f32) -> Self {
        let [a, b, c] = geometry.triangles[triangle as usize];
        let alpha = |vertex| material.base_color.w * geometry.colors.get(vertex as usize).map_or(1.0, |color| color.w);
        let texture = material.base_color_texture.as_ref().map(|texture| {
            let uv = |vertex| geometry.uvs[texture.uv_set].get(vertex as usize).copied().unwrap_or_default();
            let place = |vertex| texture.image_from_uv.transform_point2(uv(vertex));
            (texture, [place(a), place(b), place(c)])
        });
        Self { cutoff, alphas: [alpha(a), alpha(b), alpha(c)], texture }
    }

    /// Whether factor x texture x vertex alpha reaches the cutoff at these barycentric `weights`.
    #[inline]
    pub fn is_solid_at(&self, weights: Vec3A) -> bool {
        // Differences keep a uniform alpha exact, which matters when it equals the cutoff.
        let [a, b, c] = self.alphas;
        let alpha = a + (b - a) * weights.y + (c - a) * weights.z;
        let texel = self
            .texture
            .map_or(1.0, |(texture, [a, b, c])| sample_alpha(texture, a + (b - a) * weights.y + (c - a) * weights.z));
        alpha * texel >= self.cutoff
    }
}

#[inline]
fn sample_alpha(texture: &Texture, place: Vec2) -> f32 {
    let (width, height) = texture.image.dimensions();
    let bytes = texture.image.as_raw();
    let texel = |x: usize, y: usize| f32::from(bytes[4 * (y * width as usize + x) + 3]);
    let (left, right, across) = neighbours(place.x, width, texture.wrap[0], texture.nearest);
    let (top, bottom, down) = neighbours(place.y, height, texture.wrap[1], texture.nearest);
    let row = |y: usize| texel(left, y) + (texel(right, y) - texel(left, y)) * across;
    (row(top) + (row(bottom) - row(top)) * down) / 255.0
}

/// The two texels around `place` along one axis, and the weight of the second.
#[inline(always)]
fn neighbours(place: f32, size: u32, wrap: Wrap, nearest: bool) -> (usize, usize, f32) {
    let position = place * size as f32 - if nearest { 0.0 } else { 0.5 };
    // Without SSE4, `floor` is a library call that would double the cost of a lookup.
    let truncated = position as i32;
    let first = i64::from(truncated) - i64::from(position < truncated as f32);
    let weight = if nearest { 0.0 } else { position - first as f32 };
    (wrapped(first, size, wrap), wrapped(first + 1, size, wrap), weight)
}

#[inline(always)]
fn wrapped(index: i64, size: u32, wrap: Wrap) -> usize {
    let size = i64::from(size);
    if (0..size).contains(&index) {
        return index as usize;
    }
    let inside = match wrap {
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        Wrap::Clamp => index.clamp(0, size - 1),
    };
    inside as usize
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::vec2;

    use super::*;
    use crate::scene::Image;

    /// Clear on the left and solid on the right.
    fn two_texels() -> Texture {
        Texture::new(Arc::new(Image::from_fn(2, 1, |x, _| [0, 0, 0, 255 * x as u8].into())))
    }

    #[test]
    fn indices_wrap_as_in_opengl() {
        let row = |wrap| (-4..7).map(|index| wrapped(index, 3, wrap)).collect::<Vec<_>>();
        assert_eq!(row(Wrap::Repeat), [2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0]);
        assert_eq!(row(Wrap::Mirror), [2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0]);
        assert_eq!(row(Wrap::Clamp), [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2]);
    }

    #[test]
    fn texels_are_interpolated_between_their_centres() {
        let along = |texture: Texture| [0.0, 0.25, 0.375, 0.75].map(|u| sample_alpha(&texture, vec2(u, 0.5)));
        assert_eq!(along(two_texels()), [0.5, 0.0, 0.25, 1.0]);
        assert_eq!(along(Texture { nearest: true, ..two_texels() }), [0.0, 0.0, 0.0, 1.0]);
    }

    #[test]
    fn wild_coordinates_stay_inside_the_image() {
        for u in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN] {
            for wrap in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp] {
                let (first, second, _) = neighbours(u, 3, wrap, false);
                assert!(first < 3 && second < 3);
            }
        }
    }
}
