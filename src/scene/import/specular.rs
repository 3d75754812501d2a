//! Converting `KHR_materials_pbrSpecularGlossiness` to metallic-roughness.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::error::Result;
use super::limits::Budget;
use crate::scene::{Image, Material, Texture, address, srgb};

/// A dielectric's reflectance at normal incidence.
const DIELECTRIC: f32 = 0.04;

/// A surface in the older workflow. Factors are linear and between 0 and 1.
pub struct SpecularGlossiness {
    pub diffuse: Vec4,
    pub diffuse_texture: Option<Texture>,
    pub specular: Vec3,
    pub glossiness: f32,
    pub specular_glossiness_texture: Option<Texture>,
}

/// The addresses of the source images, and the factors, that decide a pair of baked images.
type Inputs = (Option<usize>, usize, [u32; 7]);

/// Converts surfaces, baking each distinct pair of textures once.
pub struct Converter<'a> {
    budget: &'a Budget,
    baked: HashMap<Inputs, [Arc<Image>; 2]>,
}

impl<'a> Converter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, baked: HashMap::new() }
    }

    /// A material with the base colour, metalness and roughness that look most like `surface`.
    pub fn convert(&mut self, surface: SpecularGlossiness) -> Result<Material> {
        let SpecularGlossiness { diffuse, diffuse_texture, specular, glossiness, .. } = surface;
        let Some(finish) = surface.specular_glossiness_texture else {
            let (base_color, metallic) = solve(diffuse.truncate(), specular);
            return Ok(Material {
                base_color: base_color.extend(diffuse.w),
                base_color_texture: diffuse_texture,
                metallic,
                roughness: 1.0 - glossiness,
                ..Material::default()
            });
        };

        // Texels can be paired only if both textures lie on the mesh in the same way.
        let lies_alike =
            |color: &&Texture| (color.uv_set, color.image_from_uv) == (finish.uv_set, finish.image_from_uv);
        let color = diffuse_texture.as_ref().filter(lies_alike);
        let factors = [diffuse.x, diffuse.y, diffuse.z, specular.x, specular.y, specular.z, glossiness];
        let inputs = (color.map(|color| address(&color.image)), address(&finish.image), factors.map(f32::to_bits));

        if !self.baked.contains_key(&inputs) {
            let at = |uv: Vec2| {
                let (diffuse_texel, alpha) = color.map_or((Vec3::ONE, u8::MAX), |color| texel(&color.image, uv));
                let (specular_texel, gloss) = texel(&finish.image, uv);
                let (base_color, metallic) = solve(diffuse.truncate() * diffuse_texel, specular * specular_texel);
                (base_color, alpha, metallic, 1.0 - glossiness * f32::from(gloss) / 255.0)
            };
            let base_color = self.bake(&color.unwrap_or(&finish).image, |uv| {
                let (base_color, alpha, ..) = at(uv);
                let [red, green, blue] = srgb::encode(base_color);
                [red, green, blue, alpha]
            })?;
            let metallic_roughness = self.bake(&finish.image, |uv| {
                let (.., metallic, roughness) = at(uv);
                [0.0, roughness, metallic, 1.0].map(to_byte)
            })?;
            self.baked.insert(inputs, [base_color, metallic_roughness]);
        }

        let [base_color, metallic_roughness] = self.baked[&inputs].clone();
        let (base_color, base_color_texture) = match (&diffuse_texture, color) {
            (Some(unpaired), None) => (diffuse, unpaired.clone()),
            _ => (Vec3::ONE.extend(diffuse.w), Texture { image: base_color, ..color.unwrap_or(&finish).clone() }),
        };
        Ok(Material {
            base_color,
            base_color_texture: Some(base_color_texture),
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_texture: Some(Texture { image: metallic_roughness, ..finish }),
            ..Material::default()
        })
    }

    /// An image as large as `like`, from a function of each texel's centre.
    fn bake(&self, like: &Image, pixel_at: impl Fn(Vec2) -> [u8; 4] + Sync) -> Result<Arc<Image>> {
        let (width, height) = like.dimensions();
        self.budget.spend_on_texture(width, height)?;
        let size = Vec2::new(width as f32, height as f32);
        let mut image = Image::new(width, height);
        image.par_chunks_exact_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                *pixel = pixel_at((Vec2::new(x as f32, y as f32) + 0.5) / size);
            }
        });
        Ok(Arc::new(image))
    }
}

/// The base colour and metalness that reflect as `diffuse` and `specular` do.
///
/// With base colour c, metalness m and dielectric reflectance k, the two workflows agree when
///
/// ```text
/// diffuse (1 - max(specular)) = c (1 - k) (1 - m)        specular = k (1 - m) + c m
/// ```
///
/// Taking brightness for colour and eliminating c leaves a quadratic in m.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let b = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(specular);
    let metallic =
        if c >= 0.0 { 0.0 } else { (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0) };
    // The first equation gives c (1 - m) and the second c m.
    let base_color = scattered + (specular - DIELECTRIC * (1.0 - metallic)).max(Vec3::ZERO);
    (base_color.min(Vec3::ONE), metallic)
}

/// The linear colour and the alpha of the texel under `uv`.
fn texel(image: &Image, uv: Vec2) -> (Vec3, u8) {
    let nearest = |fraction: f32, size: u32| ((fraction * size as f32) as u32).min(size - 1);
    let [red, green, blue, alpha] = image[(nearest(uv.x, image.width()), nearest(uv.y, image.height()))].0;
    (srgb::decode([red, green, blue]), alpha)
}

fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_undoes_the_conversion_from_metallic_roughness() {
        let gold = Vec3::new(1.0, 0.77, 0.34);
        for (base_color, metallic) in [(gold, 1.0), (Vec3::new(0.8, 0.1, 0.1), 0.0), (Vec3::splat(0.6), 0.5)] {
            let specular = Vec3::splat(DIELECTRIC).lerp(base_color, metallic);
            let diffuse = base_color * (1.0 - DIELECTRIC) * (1.0 - metallic) / (1.0 - specular.max_element()).max(1e-6);
            let (found_color, found_metallic) = solve(diffuse, specular);
            assert!(found_color.abs_diff_eq(base_color, 1e-3) && (found_metallic - metallic).abs() < 1e-3);
        }
    }
}
