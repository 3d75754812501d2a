//! Materials, with every factor brought into its range.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec3, Vec4};
use gltf_json as json;

use super::error::{Result, lookup};
use super::limits::Budget;
use super::schema::{self, Document, TextureUse, known};
use super::specular::{Converter, SpecularGlossiness};
use super::textures::Textures;
use crate::scene::{AlphaMode, Material, Texture, address};

/// The largest half float.
const BRIGHTEST_EMISSION: f32 = 65_504.0;

/// The textures that the `used` materials need.
pub fn textures_of(document: &Document, used: &BTreeSet<Option<usize>>) -> Result<BTreeSet<usize>> {
    let mut textures = BTreeSet::new();
    for &index in used.iter().flatten() {
        let json = lookup(&document.materials, index, "material")?;
        let transmission = json.extensions.transmission.transmission_texture.as_deref();
        let others = [&json.normal_texture, &json.occlusion_texture, &json.emissive_texture].map(Option::as_deref);
        textures.extend(
            surface_textures(json).into_iter().chain(others).chain([transmission]).flatten().map(|usage| usage.index),
        );
    }
    Ok(textures)
}

/// Builds the `used` materials. None stands for glTF's default material.
pub fn build(
    document: &Document,
    used: &BTreeSet<Option<usize>>,
    textures: &Textures<'_>,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<Option<usize>, Arc<Material>>> {
    let mut builder =
        Builder { textures, converter: Converter::new(budget), mean_reds: BTreeMap::new(), failures: BTreeMap::new() };
    let materials = (used.iter())
        .map(|&index| {
            // The specification's default is a metal, on which a shadow can hardly be seen.
            let material =
                index.map_or(Ok(Material::default()), |index| builder.material(&document.materials[index]))?;
            Ok((index, Arc::new(material)))
        })
        .collect();
    warnings.extend(builder.failures.into_iter().map(|(failure, holds_cut_out)| {
        if holds_cut_out {
            format!("{failure} Its cut-outs are lost, so those surfaces cast solid shadows.")
        } else {
            failure
        }
    }));
    materials
}

/// The colour texture and the finish texture, in whichever workflow the material uses.
fn surface_textures(json: &schema::Material) -> [Option<&TextureUse>; 2] {
    let pbr = &json.pbr_metallic_roughness;
    match &json.extensions.specular_glossiness {
        Some(specular) => [&specular.diffuse_texture, &specular.specular_glossiness_texture],
        None => [&pbr.base_color_texture, &pbr.metallic_roughness_texture],
    }
    .map(Option::as_deref)
}

struct Builder<'a> {
    textures: &'a Textures<'a>,
    converter: Converter<'a>,
    /// By the address of each image.
    mean_reds: BTreeMap<usize, f32>,
    /// Why each texture is missing, and whether a material took its alpha from it.
    failures: BTreeMap<String, bool>,
}

impl Builder<'_> {
    fn material(&mut self, json: &schema::Material) -> Result<Material> {
        let alpha_mode = match json.alpha_mode.as_ref().and_then(known) {
            Some(json::material::AlphaMode::Mask) => {
                AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, f32::MAX))
            }
            Some(json::material::AlphaMode::Blend) => AlphaMode::Blend,
            Some(json::material::AlphaMode::Opaque) | None => AlphaMode::Opaque,
        };
        let [color, finish] = surface_textures(json);
        let color_texture = self.texture(color, alpha_mode != AlphaMode::Opaque);
        let finish_texture = self.texture(finish, false);

        let pbr = &json.pbr_metallic_roughness;
        let surface = match &json.extensions.specular_glossiness {
            Some(specular) => self.converter.convert(SpecularGlossiness {
                diffuse: color_factor(specular.diffuse_factor),
                diffuse_texture: color_texture,
                specular: specular.specular_factor.map_or(Vec3::ONE, Vec3::from_array).clamp(Vec3::ZERO, Vec3::ONE),
                glossiness: unit_factor(specular.glossiness_factor),
                specular_glossiness_texture: finish_texture,
            })?,
            None => Material {
                base_color: color_factor(pbr.base_color_factor),
                base_color_texture: color_texture,
                metallic: unit_factor(pbr.metallic_factor),
                roughness: unit_factor(pbr.roughness_factor),
                metallic_roughness_texture: finish_texture,
                ..Material::default()
            },
        };

        let emissive_strength =
            json.extensions.emissive.emissive_strength.unwrap_or(1.0).clamp(0.0, BRIGHTEST_EMISSION);
        let normal_scale = json.normal_texture.as_ref().and_then(|usage| usage.scale).filter(|scale| scale.is_finite());
        Ok(Material {
            normal_texture: self.texture(json.normal_texture.as_deref(), false),
            normal_scale: normal_scale.unwrap_or(1.0),
            occlusion_texture: self.texture(json.occlusion_texture.as_deref(), false),
            occlusion_strength: unit_factor(json.occlusion_texture.as_ref().and_then(|usage| usage.strength)),
            emissive: (Vec3::from_array(json.emissive_factor).clamp(Vec3::ZERO, Vec3::ONE)) * emissive_strength,
            emissive_texture: self.texture(json.emissive_texture.as_deref(), false),
            alpha_mode,
            transmission: self.transmission(&json.extensions.transmission),
            double_sided: json.double_sided,
            unlit: json.extensions.unlit.is_some(),
            ..surface
        })
    }

    fn texture(&mut self, usage: Option<&TextureUse>, holds_cut_out: bool) -> Option<Texture> {
        let resolved = self.textures.resolve(usage?);
        resolved.map_err(|failure| *self.failures.entry(failure).or_default() |= holds_cut_out).ok()
    }

    /// A material is glass or not as a whole, so a transmission texture counts by its mean.
    fn transmission(&mut self, json: &schema::Transmission) -> f32 {
        let mean =
            self.texture(json.transmission_texture.as_deref(), false).map_or(1.0, |Texture { image, .. }| {
                *self.mean_reds.entry(address(&image)).or_insert_with(|| {
                    let sum: u64 = image.pixels().map(|pixel| u64::from(pixel[0])).sum();
                    sum as f32 / (255.0 * image.pixels().len() as f32)
                })
            });
        json.transmission_factor.clamp(0.0, 1.0) * mean
    }
}

fn unit_factor(factor: Option<f32>) -> f32 {
    factor.unwrap_or(1.0).clamp(0.0, 1.0)
}

fn color_factor(rgba: Option<[f32; 4]>) -> Vec4 {
    rgba.map_or(Vec4::ONE, Vec4::from_array).clamp(Vec4::ZERO, Vec4::ONE)
}
