//! The JSON document as typed data.
//!
//! The `gltf` crate's types serve wherever they fit. The rest are declared here because its own
//! round transforms to `f32`, refuse a scene without nodes or a channel without a node, and leave
//! extensions untyped.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use gltf::json;
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::error::{Fault, Result};
use super::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub asset: json::Asset,
    pub scene: Option<usize>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub extensions: DocumentExtensions,
    #[serde(default, deserialize_with = "limited")]
    pub accessors: Vec<json::Accessor>,
    #[serde(default, deserialize_with = "limited")]
    pub animations: Vec<Animation>,
    #[serde(default, deserialize_with = "limited")]
    pub buffers: Vec<json::Buffer>,
    #[serde(default, deserialize_with = "limited")]
    pub buffer_views: Vec<json::buffer::View>,
    #[serde(default, deserialize_with = "limited")]
    pub cameras: Vec<json::Camera>,
    #[serde(default, deserialize_with = "limited")]
    pub images: Vec<json::Image>,
    #[serde(default, deserialize_with = "limited")]
    pub materials: Vec<Material>,
    #[serde(default, deserialize_with = "limited")]
    pub meshes: Vec<json::Mesh>,
    #[serde(default, deserialize_with = "limited")]
    pub nodes: Vec<Node>,
    #[serde(default, deserialize_with = "limited")]
    pub samplers: Vec<json::texture::Sampler>,
    #[serde(default, deserialize_with = "limited")]
    pub scenes: Vec<Scene>,
    #[serde(default, deserialize_with = "limited")]
    pub skins: Vec<json::Skin>,
    #[serde(default, deserialize_with = "limited")]
    pub textures: Vec<Texture>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Deserialize)]
pub struct Light {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    #[serde(default)]
    pub spot: Spot,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spot {
    pub inner_cone_angle: Option<f32>,
    pub outer_cone_angle: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub scale: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub translation: Option<[f64; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub weights: Vec<f32>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<LightReference>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub struct LightReference {
    pub light: usize,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: Checked<json::animation::Property>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub pbr_metallic_roughness: MetallicRoughness,
    pub normal_texture: Option<Box<TextureUse>>,
    pub occlusion_texture: Option<Box<TextureUse>>,
    pub emissive_texture: Option<Box<TextureUse>>,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: Option<Checked<json::material::AlphaMode>>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<Box<TextureUse>>,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Option<Box<TextureUse>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive: EmissiveStrength,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Transmission,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<Box<TextureUse>>,
    pub specular_factor: Option<[f32; 3]>,
    pub glossiness_factor: Option<f32>,
    pub specular_glossiness_texture: Option<Box<TextureUse>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transmission {
    pub transmission_factor: f32,
    pub transmission_texture: Option<Box<TextureUse>>,
}

/// A material's reference to a texture, in any slot.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureUse {
    pub index: usize,
    #[serde(default)]
    pub tex_coord: usize,
    /// Of a normal texture.
    pub scale: Option<f32>,
    /// Of an occlusion texture.
    pub strength: Option<f32>,
    #[serde(default)]
    pub extensions: TextureUseExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureUseExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    pub sampler: Option<usize>,
    pub source: Option<usize>,
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    pub webp: TextureSource,
    #[serde(rename = "KHR_texture_basisu")]
    pub basisu: TextureSource,
}

#[derive(Default, Deserialize)]
pub struct TextureSource {
    pub source: Option<usize>,
}

/// Parses the extension `name` among those that the `gltf` crate left untyped.
pub fn extension<T: DeserializeOwned>(extensions: Option<&Map<String, Value>>, name: &str) -> Result<Option<T>> {
    let value = extensions.and_then(|extensions| extensions.get(name));
    value.map(T::deserialize).transpose().map_err(|error| Fault::Invalid(format!("its {name} is not valid: {error}")))
}

/// The value of an enumeration, if the file gave a known one.
pub fn known<T: Copy>(checked: &Checked<T>) -> Option<T> {
    match checked {
        Checked::Valid(value) => Some(*value),
        Checked::Invalid => None,
    }
}

/// Reads a list up to its limit. Three bytes of JSON can stand for hundreds in memory.
fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> std::result::Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> std::result::Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while let Some(entry) = entries.next_element()? {
                limits::LIST_ENTRIES.check(list.len() as u64 + 1).map_err(de::Error::custom)?;
                list.push(entry);
            }
            Ok(list)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}
