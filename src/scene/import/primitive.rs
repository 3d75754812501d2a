//! Decoding one primitive's triangles, attributes and rig.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use rayon::prelude::*;

use super::accessor::{Accessor, Format, ROWS_PER_TASK};
use super::draco;
use super::error::{Fault, Result, lookup};
use super::rows::Rows;
use super::schema::{self, known};
use super::source::Source;
use crate::scene::extent::nearby_origin;
use crate::scene::geometry::unit_normal;
use crate::scene::{Bounds, Geometry, Influences, MorphTarget, Rig};

/// How indices form triangles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// Where a primitive's data lies. Primitives with equal recipes share their geometry.
#[derive(PartialEq, Eq, Hash)]
pub struct Recipe<'a> {
    topology: Topology,
    indices: Option<usize>,
    attributes: &'a BTreeMap<Checked<Semantic>, usize>,
    morph_targets: &'a [schema::MorphTarget],
    draco: Option<&'a draco::Compression>,
}

/// A decoded primitive, which may have no triangles left.
pub struct Decoded {
    pub geometry: Geometry,
    pub rig: Rig,
    pub dropped_triangles: u64,
}

impl<'a> Recipe<'a> {
    /// Gives none for points, lines and primitives without positions.
    pub fn of(primitive: &'a schema::Primitive) -> Result<Option<Self>> {
        let topology = match known(&primitive.mode) {
            Some(Mode::Triangles) => Topology::List,
            Some(Mode::TriangleStrip) => Topology::Strip,
            Some(Mode::TriangleFan) => Topology::Fan,
            Some(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) => return Ok(None),
            None => return Err(Fault::Invalid("a primitive has an unknown mode".into())),
        };
        Ok(primitive.attributes.contains_key(&Checked::Valid(Semantic::Positions)).then_some(Self {
            topology,
            indices: primitive.indices,
            attributes: &primitive.attributes,
            morph_targets: &primitive.targets,
            draco: primitive.extensions.draco.as_deref(),
        }))
    }

    pub fn decode(&self, source: &Source<'_>) -> Result<Decoded> {
        let (draco_indices, draco_tables) = self.draco.map(|draco| draco.decode(source)).transpose()?.unzip();
        let attributes =
            Attributes { source, accessors: self.attributes, draco_tables: draco_tables.unwrap_or_default() };
        let position_table = attributes
            .open(Semantic::Positions)?
            .ok_or_else(|| Fault::Invalid("a primitive has no positions".into()))?;
        let vertex_count = position_table.count();
        let mut triangles = match draco_indices {
            Some(indices) => triangulate(Topology::List, indices, source)?,
            None => triangulate(self.topology, self.read_indices(source, vertex_count)?, source)?,
        };

        let select = |triangles: &mut Vec<[u32; 3]>, count| {
            Rows::used_by(triangles.as_flattened_mut(), count)
                .map_err(|index| Fault::Invalid(format!("a primitive with {count} vertices has the index {index}")))
        };
        let mut vertices = select(&mut triangles, vertex_count)?;
        let mut positions = position_table.floats(&vertices, Vec3::from_array)?;

        let stored_triangles = triangles.len();
        let deforms =
            !self.morph_targets.is_empty() || self.attributes.contains_key(&Checked::Valid(Semantic::Joints(0)));
        let keep = |triangle: &[u32; 3]| is_worth_keeping(*triangle, &positions, deforms);
        if !triangles.par_iter().with_min_len(ROWS_PER_TASK).all(keep) {
            triangles.retain(keep);
            triangles.shrink_to_fit();
            let kept = select(&mut triangles, positions.len())?;
            positions = (0..kept.len()).map(|slot| positions[kept.row_in(slot)]).collect();
            vertices = vertices.narrowed_to(&kept);
        }

        let dropped_triangles = (stored_triangles - triangles.len()) as u64;
        let mut geometry = Geometry {
            bounds: Bounds::around(positions.iter().copied()),
            positions,
            normals: attributes
                .read(Semantic::Normals, &vertices, |xyz| unit_normal(xyz.into()).unwrap_or(Vec3::ZERO))?,
            uvs: [attributes.uvs(0, &vertices)?, attributes.uvs(1, &vertices)?],
            colors: attributes.colors(&vertices)?,
            triangles,
        };
        replace_zero_normals(&mut geometry);

        let mut rig = attributes.skinning(&vertices)?;
        for target in self.morph_targets {
            rig.morph_targets.push(MorphTarget {
                positions: read_changes(source, target.position, &vertices)?,
                normals: read_changes(source, target.normal.filter(|_| !geometry.normals.is_empty()), &vertices)?,
            });
        }
        if let Some(offset) = nearby_origin(geometry.bounds) {
            geometry.positions.iter_mut().for_each(|position| *position = (position.as_dvec3() - offset).as_vec3());
            geometry.bounds = Bounds::around(geometry.positions.iter().copied());
            rig.offset = offset;
        }
        Ok(Decoded { geometry, rig, dropped_triangles })
    }

    fn read_indices(&self, source: &Source<'_>, vertex_count: usize) -> Result<Vec<u32>> {
        let Some(accessor) = self.indices else {
            source.budget.spend_on_geometry::<u32>(vertex_count)?;
            return Ok((0..vertex_count as u32).collect());
        };
        let accessor = Accessor::open(source, accessor)?;
        accessor.integers(&accessor.all_rows(), |[index]| index)
    }
}

/// A primitive's vertex tables, whether stored plainly or by Draco.
struct Attributes<'a> {
    source: &'a Source<'a>,
    accessors: &'a BTreeMap<Checked<Semantic>, usize>,
    draco_tables: draco::Tables,
}

impl Attributes<'_> {
    fn open(&self, semantic: Semantic) -> Result<Option<Accessor<'_>>> {
        let Some(&index) = self.accessors.get(&Checked::Valid(semantic.clone())) else { return Ok(None) };
        let Some((format, bytes)) = self.draco_tables.get(&semantic.to_string()) else {
            return Accessor::open(self.source, index).map(Some);
        };
        let normalized = lookup(&self.source.document.accessors, index, "accessor")?.normalized;
        Ok(Some(Accessor::over(bytes, Format { normalized, ..*format }, index, self.source.budget)))
    }

    /// Gives an empty list if the attribute is absent.
    fn read<const N: usize, T: Send>(
        &self,
        semantic: Semantic,
        vertices: &Rows,
        convert: impl Fn([f32; N]) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.open(semantic)?.map_or(Ok(Vec::new()), |table| table.floats(vertices, convert))
    }

    fn uvs(&self, set: u32, vertices: &Rows) -> Result<Vec<Vec2>> {
        self.read(Semantic::TexCoords(set), vertices, |uv| Vec2::from_array(uv.map(finite_or_zero)))
    }

    fn colors(&self, vertices: &Rows) -> Result<Vec<Vec4>> {
        let color = |rgba: [f32; 4]| Vec4::from_array(rgba.map(finite_or_zero)).clamp(Vec4::ZERO, Vec4::ONE);
        match self.open(Semantic::Colors(0))?.map(Accessor::normalized) {
            None => Ok(Vec::new()),
            Some(table) if table.width() == 3 => table.floats(vertices, |[r, g, b]| color([r, g, b, 1.0])),
            Some(table) => table.floats(vertices, color),
        }
    }

    fn skinning(&self, vertices: &Rows) -> Result<Rig> {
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
        if sets.is_empty() {
            return Ok(Rig::default());
        }

        let mut joint_count = 1;
        for vertex in 0..vertices.len() {
            let total: f32 = sets.iter().flat_map(|set| set[vertex].weights).sum();
            if total == 0.0 {
                sets[0][vertex].weights[0] = 1.0;
            }
            for Influences { joints, weights } in sets.iter_mut().map(|set| &mut set[vertex]) {
                for (&joint, weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                    *weight /= if total == 0.0 { 1.0 } else { total };
                    joint_count = joint_count.max(usize::from(joint) + 1);
                }
            }
        }
        Ok(Rig { influences: sets, joint_count, ..Rig::default() })
    }
}

fn triangulate(topology: Topology, mut indices: Vec<u32>, source: &Source<'_>) -> Result<Vec<[u32; 3]>> {
    if topology == Topology::List {
        // With a whole number of triangles in its capacity, the list is reused in place.
        indices.truncate(indices.len() / 3 * 3);
        return Ok(bytemuck::cast_slice_box(indices.into_boxed_slice()).into_vec());
    }
    source.budget.spend_on_geometry::<[u32; 3]>(indices.len())?;
    let triangles = indices.array_windows().enumerate().map(|(number, &[a, b, c])| match topology {
        Topology::Fan => [b, c, indices[0]],
        _ if number % 2 == 1 => [a, c, b],
        _ => [a, b, c],
    });
    Ok(triangles.collect())
}

/// A triangle without area stays if it `deforms`, since it may open up.
fn is_worth_keeping([a, b, c]: [u32; 3], positions: &[Vec3], deforms: bool) -> bool {
    // In f64, the area of the smallest f32 triangle does not underflow.
    let corner = |vertex: u32| positions[vertex as usize].as_dvec3();
    let area = (corner(b) - corner(a)).cross(corner(c) - corner(a)).length_squared();
    area.is_finite() && (area > 0.0 || (deforms && a != b && b != c && c != a))
}

/// Gives each vertex without a usable normal that of one of its triangles.
fn replace_zero_normals(geometry: &mut Geometry) {
    if !geometry.normals.contains(&Vec3::ZERO) {
        return;
    }
    for triangle in 0..geometry.triangles.len() {
        let [a, b, c] = geometry.corners(triangle).map(Vec3::as_dvec3);
        for vertex in geometry.triangles[triangle] {
            let normal = &mut geometry.normals[vertex as usize];
            if *normal == Vec3::ZERO {
                *normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
            }
        }
    }
}

/// The vertices that a morph target's accessor changes. Most targets change few.
fn read_changes(source: &Source<'_>, accessor: Option<usize>, vertices: &Rows) -> Result<Vec<(u32, Vec3)>> {
    let Some(accessor) = accessor else { return Ok(Vec::new()) };
    let changes = Accessor::open(source, accessor)?.floats(vertices, Vec3::from_array)?;
    Ok((0..).zip(changes).filter(|&(_, change)| change != Vec3::ZERO && change.is_finite()).collect())
}

fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
