//! Primitives compressed by `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use gltf_json::accessor::ComponentType;
use serde::Deserialize;

use super::accessor::Format;
use super::error::{Fault, Result, contain};
use super::limits::Budget;
use super::source::Source;

/// A generous estimate of the decoder's working memory, which is mostly its corner table.
const WORKING_BYTES_PER_FACE: u64 = 64;

/// The extension's object on a primitive.
#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Compression {
    buffer_view: usize,
    /// Draco's identifier for each glTF attribute.
    attributes: BTreeMap<String, u32>,
}

/// Tightly packed rows for each attribute, by its glTF name.
pub type Tables = BTreeMap<String, (Format, Vec<u8>)>;

impl Compression {
    /// The triangle list and the attributes.
    pub fn decode(&self, source: &Source<'_>) -> Result<(Vec<u32>, Tables)> {
        let encoded = source.view(self.buffer_view)?;
        let bytes_left = source.budget.geometry_left();
        let limits = DecodeLimits::default()
            .with_max_faces(bytes_left / WORKING_BYTES_PER_FACE)
            .with_max_decoded_bytes(bytes_left);
        contain(|| {
            let mut mesh = draco_core::Mesh::new();
            (MeshDecoder::new().decode(&mut DecoderBuffer::new(encoded).with_limits(limits), &mut mesh))
                .map_err(|error| self.damaged(&error.to_string()))?;

            let mut tables = Tables::new();
            for (name, &id) in &self.attributes {
                let attribute =
                    mesh.attribute_by_unique_id(id).ok_or_else(|| self.damaged(&format!("it lacks {name}")))?;
                tables.insert(name.clone(), self.unpack(attribute, mesh.num_points(), source.budget)?);
            }
            source.budget.spend_on_geometry::<[u32; 3]>(mesh.num_faces())?;
            let triangles: Vec<_> = mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
            Ok((triangles.into_flattened(), tables))
        })
    }

    /// Draco stores each distinct value once; glTF wants one for each vertex.
    fn unpack(&self, attribute: &PointAttribute, vertex_count: usize, budget: &Budget) -> Result<(Format, Vec<u8>)> {
        let component = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Int32 | DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(self.damaged("an attribute has a type that glTF lacks")),
        };
        let format = Format { component, width: attribute.num_components().into(), normalized: attribute.normalized() };
        let length = vertex_count.saturating_mul(format.row_size());
        budget.spend_on_geometry::<u8>(length)?;

        let mut table = Vec::with_capacity(length);
        for vertex in 0..vertex_count as u32 {
            let start = (attribute.mapped_index(PointIndex(vertex)).0 as usize)
                .saturating_mul(attribute.byte_stride() as usize);
            let row = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..format.row_size()));
            table.extend_from_slice(row.ok_or_else(|| self.damaged("a vertex has no value"))?);
        }
        Ok((format, table))
    }

    fn damaged(&self, cause: &str) -> Fault {
        Fault::Invalid(format!("the Draco data of buffer view {} cannot be decoded: {cause}", self.buffer_view))
    }
}
