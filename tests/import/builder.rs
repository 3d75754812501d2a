//! Writing glTF files.

use bytemuck::{Pod, cast_slice};
use serde_json::{Value, json};

/// A document with one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

/// A number type that accessors can hold.
pub trait Component: Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty = $code:literal),+) => { $(impl Component for $type { const CODE: u32 = $code; })+ };
}
components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

impl Gltf {
    /// One scene, of one node, that draws a mesh of one primitive with no attributes yet.
    pub fn skeleton() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "buffers": [{"byteLength": 0}],
        });
        Self { json, binary: Vec::new() }
    }

    /// The skeleton with these positions, which become accessor 0.
    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let mut gltf = Self::skeleton();
        gltf.attribute("POSITION", positions);
        gltf
    }

    /// Appends to a top-level list, and returns the new entry's index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.json[list].as_array_mut().map(std::mem::take).unwrap_or_default();
        let index = entries.len();
        entries.push(entry);
        self.json[list] = Value::Array(entries);
        index
    }

    /// Appends to the buffer, and returns the offset.
    pub fn store(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        offset
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.store(bytes);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, rows: &[[T; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(cast_slice(rows.as_flattened()));
        self.push("accessors", json!({"bufferView": view, "componentType": T::CODE, "type": kind, "count": rows.len()}))
    }

    pub fn scalars<T: Component>(&mut self, values: &[T]) -> usize {
        self.accessor::<T, 1>(values.as_chunks().0)
    }

    /// The first mesh's first primitive.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute<T: Component, const N: usize>(&mut self, name: &str, rows: &[[T; N]]) -> usize {
        let accessor = self.accessor(rows);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    pub fn indices<T: Component>(&mut self, indices: &[T]) {
        self.primitive()["indices"] = self.scalars(indices).into();
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// Embeds an encoded image, and returns the index of both it and a new texture.
    pub fn texture(&mut self, encoded: &[u8]) -> usize {
        let view = self.view(encoded);
        let image = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": image}))
    }

    /// Adds a clip of one channel, whose keys are one second apart.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, key_count: u8, output: usize) {
        let input = self.scalars(&(0..key_count).map(f32::from).collect::<Vec<_>>());
        let clip = json!({
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.push("animations", clip);
    }

    pub fn require(&mut self, extension: &str) {
        self.push("extensionsUsed", extension.into());
        self.push("extensionsRequired", extension.into());
    }

    pub fn to_glb(&self) -> Vec<u8> {
        glb(self.json.to_string().as_bytes(), &self.binary)
    }
}

/// Wraps JSON text and a buffer in the binary container.
pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8], padding: u8| {
        let length = data.len().next_multiple_of(4);
        [&(length as u32).to_le_bytes(), kind, data, &vec![padding; length - data.len()]].concat()
    };
    let chunks = [chunk(b"JSON", json, b' '), chunk(b"BIN\0", binary, 0)].concat();
    [b"glTF", &2u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
}
