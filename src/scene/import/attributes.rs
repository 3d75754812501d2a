//! Reading a primitive's vertex tables, with every value brought into its range.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked;

use super::accessor::{Accessor, Format};
use super::draco;
use super::error::{Result, lookup};
use super::rows::Rows;
use super::source::Source;
use crate::scene::geometry::unit_normal;
use crate::scene::{Influences, Rig};

/// A primitive's vertex tables, whether stored plainly or by Draco. An absent one reads as empty.
pub struct Attributes<'a> {
    pub source: &'a Source<'a>,
    pub accessors: &'a BTreeMap<Checked<Semantic>, usize>,
    pub draco_tables: draco::Tables,
}

impl Attributes<'_> {
    pub fn open(&self, semantic: Semantic) -> Result<Option<Accessor<'_>>> {
        let Some(&index) = self.accessors.get(&Checked::Valid(semantic.clone())) else { return Ok(None) };
        let Some((format, bytes)) = self.draco_tables.get(&semantic.to_string()) else {
            return Accessor::open(self.source, index).map(Some);
        };
        let normalized = lookup(&self.source.document.accessors, index, "accessor")?.normalized;
        Ok(Some(Accessor::over(bytes, Format { normalized, ..*format }, index, self.source.budget)))
    }

    /// A normal without a direction is zero.
    pub fn normals(&self, vertices: &Rows) -> Result<Vec<Vec3>> {
        self.read(Semantic::Normals, vertices, |xyz| unit_normal(xyz.into()).unwrap_or(Vec3::ZERO))
    }

    pub fn uvs(&self, set: u32, vertices: &Rows) -> Result<Vec<Vec2>> {
        self.read(Semantic::TexCoords(set), vertices, |uv| Vec2::from_array(uv.map(finite_or_zero)))
    }

    pub fn colors(&self, vertices: &Rows) -> Result<Vec<Vec4>> {
        let color = |rgba: [f32; 4]| Vec4::from_array(rgba.map(finite_or_zero)).clamp(Vec4::ZERO, Vec4::ONE);
        match self.open(Semantic::Colors(0))?.map(Accessor::normalized) {
            None => Ok(Vec::new()),
            Some(table) if table.width() == 3 => table.floats(vertices, |[r, g, b]| color([r, g, b, 1.0])),
            Some(table) => table.floats(vertices, color),
        }
    }

    pub fn skinning(&self, vertices: &Rows) -> Result<Rig> {
        let mut sets: Vec<Vec<Influences>> = Vec::new();
        for set in 0.. {
            let Some((joints, weights)) = self.open(Semantic::Joints(set))?.zip(self.open(Semantic::Weights(set))?)
            else {
                break;
            };
            // Read as floats, because some exporters store joints that way.
            let joints = joints.floats(vertices, |joints: [f32; 4]| joints.map(|joint| joint as u16))?;
            let weights = weights
                .normalized()
                .floats(vertices, |weights| weights.map(|weight| finite_or_zero(weight).max(0.0)))?;
            sets.push(
                joints.into_iter().zip(weights).map(|(joints, weights)| Influences { joints, weights }).collect(),
            );
        }
        let joint_count = if sets.is_empty() { 0 } else { normalize_weights(&mut sets) };
        Ok(Rig { influences: sets, joint_count, ..Rig::default() })
    }

    fn read<const N: usize, T: Send>(
        &self,
        semantic: Semantic,
        vertices: &Rows,
        convert: impl Fn([f32; N]) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.open(semantic)?.map_or(Ok(Vec::new()), |table| table.floats(vertices, convert))
    }
}

/// Makes each vertex's weights sum to 1 over the sets, and returns how many joints they need.
fn normalize_weights(sets: &mut [Vec<Influences>]) -> usize {
    let mut joint_count = 1;
    for vertex in 0..sets[0].len() {
        let mut total: f32 = sets.iter().flat_map(|set| set[vertex].weights).sum();
        if total == 0.0 {
            (sets[0][vertex].weights[0], total) = (1.0, 1.0);
        }
        for Influences { joints, weights } in sets.iter_mut().map(|set| &mut set[vertex]) {
            for (&joint, weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                *weight /= total;
                joint_count = joint_count.max(usize::from(joint) + 1);
            }
        }
    }
    joint_count
}

/// The vertices that a morph target's accessor changes. Most targets change few.
pub fn read_changes(source: &Source<'_>, accessor: Option<usize>, vertices: &Rows) -> Result<Vec<(u32, Vec3)>> {
    let Some(accessor) = accessor else { return Ok(Vec::new()) };
    let changes = Accessor::open(source, accessor)?.floats(vertices, Vec3::from_array)?;
    Ok((0..).zip(changes).filter(|&(_, change)| change != Vec3::ZERO && change.is_finite()).collect())
}

fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
