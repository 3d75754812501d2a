//! Feeds a material to `shaders/lib/material.glsl`.

use glam::{Mat3, Vec3};

use super::gpu_scene::GpuBatch;
use crate::gl::{Filtering, Format, Program, Sampling};
use crate::scene::{AlphaMode, Geometry, Material, Texture};
use crate::technique::Constant;

/// One of a material's five textures.
pub struct Slot<'a> {
    sampler: &'static str,
    pub format: Format,
    pub texture: Option<&'a Texture>,
}

pub fn texture_slots(material: &Material) -> [Slot<'_>; 5] {
    [
        ("base_color_texture", Format::Srgb8Alpha8, &material.base_color_texture),
        ("metallic_roughness_texture", Format::Rgba8, &material.metallic_roughness_texture),
        ("normal_texture", Format::Rgba8, &material.normal_texture),
        ("occlusion_texture", Format::Rgba8, &material.occlusion_texture),
        ("emissive_texture", Format::Srgb8Alpha8, &material.emissive_texture),
    ]
    .map(|(sampler, format, texture)| Slot { sampler, format, texture: texture.as_ref() })
}

/// What of a batch chooses its shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    normals: bool,
    colors: bool,
    second_uv: bool,
    textures: [bool; 5],
    /// Whether occlusion is a channel of the metallic-roughness texture, so that one fetch gives all three.
    packed_occlusion: bool,
    unlit: bool,
    blended: bool,
}

impl Features {
    pub fn of(geometry: &Geometry, material: &Material) -> Self {
        let slots = texture_slots(material);
        Self {
            normals: !geometry.normals.is_empty(),
            colors: !geometry.colors.is_empty(),
            second_uv: slots.iter().any(|slot| slot.texture.is_some_and(|texture| texture.uv_set == 1)),
            textures: slots.map(|slot| slot.texture.is_some()),
            packed_occlusion: (material.occlusion_texture.as_ref().zip(material.metallic_roughness_texture.as_ref()))
                .is_some_and(|(occlusion, properties)| occlusion.samples_like(properties)),
            unlit: material.unlit,
            blended: material.alpha_mode == AlphaMode::Blend,
        }
    }

    /// Those that matter to a pass that draws shapes and no colours, so that it needs few programs.
    #[must_use]
    pub fn of_shape(self, is_cut_out: bool, needs_normals: bool) -> Self {
        let normals = self.normals && needs_normals;
        let textures = [self.textures[0], false, false, false, false];
        if is_cut_out {
            Self { normals, textures, packed_occlusion: false, unlit: false, blended: false, ..self }
        } else {
            Self { normals, ..Self::default() }
        }
    }

    pub fn constants(self) -> [(&'static str, Constant); 11] {
        [
            ("HAS_NORMALS", self.normals),
            ("HAS_COLORS", self.colors),
            ("HAS_SECOND_UV", self.second_uv),
            ("HAS_BASE_COLOR_TEXTURE", self.textures[0]),
            ("HAS_METALLIC_ROUGHNESS_TEXTURE", self.textures[1]),
            ("HAS_NORMAL_TEXTURE", self.textures[2]),
            ("HAS_OCCLUSION_TEXTURE", self.textures[3]),
            ("HAS_EMISSIVE_TEXTURE", self.textures[4]),
            ("PACKED_OCCLUSION", self.packed_occlusion),
            ("UNLIT", self.unlit),
            ("BLENDED", self.blended),
        ]
        .map(|(name, on)| (name, on.into()))
    }
}

/// Whether `material` has anything that the surface buffer's second texture is for.
pub fn has_detail(material: &Material) -> bool {
    material.normal_texture.is_some()
        || material.occlusion_texture.is_some()
        || material.emissive != Vec3::ZERO
        || material.unlit
}

/// Whether `material` can give a surface any metalness. An unlit one is stored as a black metal.
pub fn has_metal(material: &Material) -> bool {
    material.metallic > 0.0 || material.unlit
}

pub fn bind_material(program: &Program, batch: &GpuBatch) {
    let material = &*batch.material;
    program.set("base_color_factor", &material.base_color);
    program.set("metallic_factor", &material.metallic);
    program.set("roughness_factor", &material.roughness);
    program.set("emissive_factor", &material.emissive);
    program.set("normal_scale", &material.normal_scale);
    program.set("occlusion_strength", &material.occlusion_strength);
    program.set("transmission", &material.transmission);
    let mut transforms = [Mat3::IDENTITY; 5];
    for ((slot, uploaded), transform) in texture_slots(material).iter().zip(&batch.textures).zip(&mut transforms) {
        if let (Some(texture), Some(uploaded)) = (slot.texture, uploaded) {
            *transform = texture.image_from_uv.into();
            transform.z_axis.z = texture.uv_set as f32;
            let filtering = Filtering::Mipmapped { blocky: texture.nearest, anisotropy: 1 };
            program.set_texture(slot.sampler, uploaded, Sampling { filtering, wrap: texture.wrap });
        }
    }
    program.set("texture_transforms", &transforms[..]);
}
