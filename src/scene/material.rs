//! Metallic-roughness materials, and the one rule for what blocks light.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

/// Decoded pixels, top row first. Colour textures are sRGB and all others linear.
pub type Image = image::RgbaImage;

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image, flipped at each repeat.
    Mirror,
    /// The nearest edge texel.
    Clamp,
}

/// An image and how it lies on a mesh.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Shared between the textures that use it.
    pub image: Arc<Image>,
    /// Which of the geometry's two sets of coordinates it uses.
    pub uv_set: usize,
    /// Applied to those coordinates before the lookup.
    pub image_from_uv: Affine2,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Whether it is magnified without interpolation.
    pub nearest: bool,
}

impl Texture {
    /// `image`, repeated and interpolated over the first set of coordinates.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, uv_set: 0, image_from_uv: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], nearest: false }
    }

    /// Whether it gives the same texel as `other` at every point of a mesh.
    pub fn samples_like(&self, other: &Self) -> bool {
        let placement =
            |&Self { uv_set, image_from_uv, wrap, nearest, image: _ }| (uv_set, image_from_uv, wrap, nearest);
        Arc::ptr_eq(&self.image, &other.image) && placement(self) == placement(other)
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface exists where alpha is at least this cutoff.
    Mask(f32),
    /// Coverage.
    Blend,
}

/// Where a surface stops light, from either side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blocking {
    /// Nowhere.
    Never,
    /// Everywhere.
    Always,
    /// Where factor x texture (at full resolution) x vertex alpha is at least this cutoff.
    CutOut(f32),
}

/// A surface's look. Colours are linear, and textures multiply their factors as in glTF.
#[derive(Clone, Debug)]
pub struct Material {
    /// RGB and alpha.
    pub base_color: Vec4,
    /// RGB and alpha.
    pub base_color_texture: Option<Texture>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent-space normals.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal texture's x and y.
    pub normal_scale: f32,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies.
    pub occlusion_strength: f32,
    /// Light given off, relative to display white.
    pub emissive: Vec3,
    /// RGB.
    pub emissive_texture: Option<Texture>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// The share of light that passes through, as in glass.
    pub transmission: f32,
    /// Whether the camera sees back faces.
    pub double_sided: bool,
    /// Whether it shows its base colour, whatever the light.
    pub unlit: bool,
}

impl Material {
    /// The one rule that shadow maps and the ray tracer share. The surfaces that block light are
    /// also the ones that are scored.
    pub fn blocking(&self) -> Blocking {
        match self.alpha_mode {
            _ if self.transmission >= 0.5 => Blocking::Never,
            AlphaMode::Opaque => Blocking::Always,
            AlphaMode::Mask(cutoff) => Blocking::CutOut(cutoff),
            AlphaMode::Blend => Blocking::CutOut(0.5),
        }
    }

    /// Whether what lies behind shows through.
    pub fn is_see_through(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || self.transmission > 0.0
    }

    /// Every texture that it has.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .into_iter()
        .flatten()
    }
}

impl Default for Material {
    /// Plain, rough and white.
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            transmission: 0.0,
            double_sided: false,
            unlit: false,
        }
    }
}
