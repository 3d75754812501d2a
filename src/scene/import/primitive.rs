//! Decoding one primitive's triangles, attributes and rig.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked;
use rayon::prelude::*;

use super::accessor::{Accessor, ROWS_PER_TASK};
use super::attributes::{Attributes, read_changes};
use super::draco;
use super::error::{Fault, Result};
use super::rows::Rows;
use super::schema::{self, known};
use super::source::Source;
use crate::scene::extent::nearby_origin;
use crate::scene::{Bounds, Geometry, MorphTarget, Rig};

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
    pub geometry: Arc<Geometry>,
    pub rig: Option<Arc<Rig>>,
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
            normals: attributes.normals(&vertices)?,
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
        let rig = (rig.deforms() || rig.offset != DVec3::ZERO).then(|| Arc::new(rig));
        Ok(Decoded { geometry: Arc::new(geometry), rig, dropped_triangles })
    }

    fn read_indices(&self, source: &Source<'_>, vertex_count: usize) -> Result<Vec<u32>> {
        let Some(accessor) = self.indices else {
            source.budget.spend_on_geometry::<u32>(vertex_count)?;
            return Ok((0..vertex_count as u32).collect());
        };
        Accessor::open(source, accessor)?.indices()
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
