//! Morph targets and skins, applied on the CPU so that OpenGL and the ray tracer see the same vertices.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::geometry::unit_normal;
use super::{Bounds, Geometry};

/// Fewer vertices than this are skinned sooner than another thread is woken.
const VERTICES_PER_TASK: usize = 16_384;

/// How a primitive's geometry relates to its node.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Where model space's origin lies in the space that the vertices were authored in. It is
    /// non-zero for geometry that was far from its own origin, and so was recentred.
    pub offset: DVec3,
    /// Shapes that are blended in by weight.
    pub morph_targets: Vec<MorphTarget>,
    /// Sets of influences, each with one entry per vertex. A vertex's weights sum to 1 over the sets.
    pub influences: Vec<Vec<Influences>>,
    /// The length that a skin needs for every joint in `influences` to exist.
    pub joint_count: usize,
}

/// The vertices that a morph target changes, each with what it adds at full weight.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// Added to positions.
    pub positions: Vec<(u32, Vec3)>,
    /// Added to normals.
    pub normals: Vec<(u32, Vec3)>,
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Influences {
    /// Indices into [`Skin::joints`].
    pub joints: [u16; 4],
    /// The share of each.
    pub weights: [f32; 4],
}

/// A skeleton that meshes are bound to.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Its bones.
    pub joints: Vec<Joint>,
}

/// One bone of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The node that moves it.
    pub node: usize,
    /// glTF's inverse bind matrix.
    pub joint_from_mesh: DAffine3,
}

/// Geometry in its posed shape.
pub(super) struct Deformed {
    pub geometry: Arc<Geometry>,
    origin: ModelOrigin,
}

/// Where posed geometry has its origin.
enum ModelOrigin {
    InNode(DVec3),
    /// Joints have placed it already, and glTF then ignores the node's transform.
    InWorld(DVec3),
}

impl Skin {
    /// `world_from_mesh` by way of each joint.
    pub(super) fn palette(&self, world_from_node: impl Fn(usize) -> DAffine3) -> Vec<DAffine3> {
        self.joints.iter().map(|joint| world_from_node(joint.node) * joint.joint_from_mesh).collect()
    }
}

impl Deformed {
    /// `geometry` as it is, with its origin at `offset` in its node.
    pub fn rigid(geometry: &Arc<Geometry>, offset: DVec3) -> Self {
        Self { geometry: geometry.clone(), origin: ModelOrigin::InNode(offset) }
    }

    /// Where a node puts it.
    pub fn world_from_model(&self, world_from_node: &DAffine3) -> DAffine3 {
        match self.origin {
            ModelOrigin::InNode(origin) => {
                DAffine3 { translation: world_from_node.transform_point3(origin), ..*world_from_node }
            }
            ModelOrigin::InWorld(origin) => DAffine3::from_translation(origin),
        }
    }

    /// Where one of a node's copies puts it.
    pub fn world_from_copy(&self, world_from_node: &DAffine3, node_from_copy: &DAffine3) -> DAffine3 {
        let node_from_model = match self.origin {
            ModelOrigin::InNode(origin) => DAffine3::from_translation(origin),
            ModelOrigin::InWorld(origin) => world_from_node.inverse() * DAffine3::from_translation(origin),
        };
        *world_from_node * *node_from_copy * node_from_model
    }
}

impl Rig {
    /// Whether posing can change the vertices.
    pub(super) fn deforms(&self) -> bool {
        !self.morph_targets.is_empty() || !self.influences.is_empty()
    }

    /// Morphs and then skins `rest`, which is shared if neither applies. Gives nothing if the
    /// result is not finite or has shrunk to a point.
    pub(super) fn deform(
        &self,
        rest: &Arc<Geometry>,
        morph_weights: &[f32],
        palette: Option<&[DAffine3]>,
    ) -> Option<Deformed> {
        let mut morphs = self.morph_targets.iter().zip(morph_weights).filter(|(_, weight)| **weight != 0.0).peekable();
        let palette = palette.filter(|_| !self.influences.is_empty());
        if morphs.peek().is_none() && palette.is_none() {
            return Some(Deformed::rigid(rest, self.offset));
        }

        let mut geometry = Geometry::clone(rest);
        for (target, &weight) in morphs {
            for (values, changes) in
                [(&mut geometry.positions, &target.positions), (&mut geometry.normals, &target.normals)]
            {
                for &(vertex, change) in changes {
                    values[vertex as usize] += change * weight;
                }
            }
        }
        let origin = match palette {
            Some(palette) => ModelOrigin::InWorld(self.skin(&mut geometry, palette)),
            None => ModelOrigin::InNode(self.offset),
        };
        for (normal, &resting) in geometry.normals.iter_mut().zip(&rest.normals) {
            *normal = unit_normal(*normal).unwrap_or(resting);
        }
        geometry.bounds = Bounds::around(geometry.positions.iter().copied());

        let sound =
            geometry.positions.iter().all(|position| position.is_finite()) && geometry.bounds.size() != Vec3::ZERO;
        sound.then(|| Deformed { geometry: Arc::new(geometry), origin })
    }

    /// Moves the vertices into world space, less a nearby point, which is returned.
    fn skin(&self, geometry: &mut Geometry, palette: &[DAffine3]) -> DVec3 {
        let world_from_model = |joint: usize| palette[joint] * DAffine3::from_translation(self.offset);
        let leading_joint = self.influences_on(0).next().map_or(0, |(joint, _)| joint);
        let leader = world_from_model(leading_joint);
        let origin = leader.transform_point3(geometry.positions[0].as_dvec3());
        let posed_from_model: Vec<_> = (0..self.joint_count)
            .map(|joint| (DAffine3::from_translation(-origin) * world_from_model(joint)).as_affine3a())
            .collect();

        let blend = |vertex| {
            self.influences_on(vertex).fold(Affine3A::ZERO, |sum, (joint, weight)| Affine3A {
                matrix3: sum.matrix3 + posed_from_model[joint].matrix3 * weight,
                translation: sum.translation + posed_from_model[joint].translation * weight,
            })
        };
        let mirrored = leader.matrix3.determinant() < 0.0;
        let positions = geometry.positions.par_iter_mut().enumerate().with_min_len(VERTICES_PER_TASK);
        if geometry.normals.is_empty() {
            positions.for_each(|(vertex, position)| *position = blend(vertex).transform_point3(*position));
        } else {
            positions.zip(&mut geometry.normals).for_each(|((vertex, position), normal)| {
                let transform = blend(vertex);
                *position = transform.transform_point3(*position);
                *normal =
                    (cofactors(transform.matrix3) * Vec3A::from(if mirrored { -*normal } else { *normal })).into();
            });
        }
        if mirrored {
            geometry.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        origin
    }

    fn influences_on(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        (self.influences.iter())
            .flat_map(move |set| set[vertex].joints.into_iter().zip(set[vertex].weights))
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(joint, weight)| (joint.into(), weight))
    }
}

/// The inverse transpose times the determinant: it turns normals, and exists for every matrix.
fn cofactors(Mat3A { x_axis, y_axis, z_axis }: Mat3A) -> Mat3A {
    Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis))
}
