//! The JSON document as typed data.
//!
//! The `gltf-json` crate's types serve wherever they fit. The rest are declared here because its own
//! round transforms to `f32`, refuse a scene without nodes or a channel without a node, leave
//! extensions untyped, or weigh more than a small mesh's vertices do.

mod geometry;
mod material;

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use gltf_json as json;
use gltf_json::validation::Checked;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

pub use self::geometry::{Accessor, BufferView, Mesh, MorphTarget, Primitive};
pub use self::material::{Material, Texture, TextureUse, Transmission};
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
    pub accessors: Vec<Accessor>,
    #[serde(default, deserialize_with = "limited")]
    pub animations: Vec<Animation>,
    #[serde(default, deserialize_with = "limited")]
    pub buffers: Vec<json::Buffer>,
    #[serde(default, deserialize_with = "limited")]
    pub buffer_views: Vec<BufferView>,
    #[serde(default, deserialize_with = "limited")]
    pub cameras: Vec<json::Camera>,
    #[serde(default, deserialize_with = "limited")]
    pub images: Vec<json::Image>,
    #[serde(default, deserialize_with = "limited")]
    pub materials: Vec<Material>,
    #[serde(default, deserialize_with = "limited")]
    pub meshes: Vec<Mesh>,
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
    pub instancing: Option<Box<Instancing>>,
    #[serde(rename = "KHR_node_visibility", default)]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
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

/// The value of an enumeration, if the file gave a known one.
pub fn known<T: Copy>(checked: &Checked<T>) -> Option<T> {
    match checked {
        Checked::Valid(value) => Some(*value),
        Checked::Invalid => None,
    }
}

/// Reads a list up to its limit. Three bytes of JSON can stand for hundreds in memory.
fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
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
