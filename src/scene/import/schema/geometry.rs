//! Meshes and the binary data behind them. A large scene has hundreds of thousands of each, so
//! whatever is rare is boxed.

use std::collections::BTreeMap;

use gltf_json::accessor::sparse::Sparse;
use gltf_json::accessor::{GenericComponentType, Type};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked;
use serde::Deserialize;

use crate::scene::import::{draco, meshopt};

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Box<[Primitive]>,
    #[serde(default)]
    pub weights: Vec<f32>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<Checked<Semantic>, usize>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    #[serde(default)]
    pub mode: Checked<Mode>,
    #[serde(default)]
    pub targets: Vec<MorphTarget>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<draco::Compression>>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "UPPERCASE")]
pub struct MorphTarget {
    pub position: Option<usize>,
    pub normal: Option<usize>,
}

/// Its `min` and `max` are not read: files get them wrong.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: u64,
    pub count: u64,
    pub component_type: Checked<GenericComponentType>,
    #[serde(rename = "type")]
    pub kind: Checked<Type>,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    /// Zero for tightly packed rows.
    #[serde(default)]
    pub byte_stride: usize,
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct BufferViewExtensions {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<Box<meshopt::Compression>>,
}
