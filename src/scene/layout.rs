//! Evaluating the hierarchy for one pose: where each node is, and what it draws there.

use glam::{Affine3A, DAffine3, DQuat, DVec3, Quat, Vec3};

use super::rig::Deformed;
use super::{Batch, Bounds, Instance, Node, Pose, Primitive, Scene};

/// Anything farther from the origin is left out, so that areas and volumes stay finite in `f32`.
const FARTHEST: f32 = 1e12;

/// A node at the posed instant, with what it inherits from its ancestors.
#[derive(Clone, Copy)]
struct PosedNode {
    world_from_node: DAffine3,
    shown: bool,
    casts: bool,
}

/// What decides a mesh's vertices. Nodes that agree on it share their geometry.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    mesh: usize,
    skin: Option<usize>,
    /// As bits, to be ordered. Empty if all are zero.
    morph_weights: Box<[u32]>,
}

/// The hierarchy evaluated for one pose.
pub(super) struct Layout<'a> {
    scene: &'a Scene,
    nodes: Vec<PosedNode>,
    /// The nodes that draw a mesh, with those of one shape together.
    drawn: Vec<(Shape, usize)>,
    /// The nodes that carry a camera or a light, in file order.
    mounts: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// Evaluates the hierarchy in the world space whose origin lies at `origin` in file space.
    pub(super) fn new(scene: &'a Scene, pose: &Pose, origin: DVec3) -> Self {
        let root = PosedNode { world_from_node: DAffine3::from_translation(-origin), shown: true, casts: true };
        let clip = pose.clip.and_then(|clip| scene.clips.get(clip));
        let mut nodes: Vec<PosedNode> = Vec::with_capacity(scene.nodes.len());
        let (mut drawn, mut mounts) = (Vec::new(), Vec::new());

        for (index, node) in scene.nodes.iter().enumerate() {
            let parent = node.parent.map_or(root, |parent| nodes[parent]);
            let track = clip.and_then(|clip| clip.tracks.get(&index));
            let parent_from_node = track.and_then(|track| track.transform_at(pose.time));
            let shown = parent.shown && !pose.hidden.contains(&index);
            nodes.push(PosedNode {
                world_from_node: parent.world_from_node * parent_from_node.unwrap_or(node.parent_from_node),
                shown,
                casts: parent.casts && !pose.non_casting.contains(&index),
            });

            if let Some(mesh) = node.mesh.filter(|_| shown) {
                let animated = track.and_then(|track| track.morph_weights_at(pose.time));
                let resting =
                    if node.morph_weights.is_empty() { &scene.meshes[mesh].morph_weights } else { &node.morph_weights };
                let weights = animated.as_ref().unwrap_or(resting);
                let morphs = weights.iter().any(|&weight| weight != 0.0);
                let morph_weights = if morphs { bytemuck::cast_slice(weights).into() } else { Box::default() };
                drawn.push((Shape { mesh, skin: node.skin, morph_weights }, index));
            }
            if node.lens.is_some() || node.emitter.is_some() {
                mounts.push(index);
            }
        }
        drawn.sort_unstable();
        mounts.sort_by_key(|&index| scene.nodes[index].file_index);
        Self { scene, nodes, drawn, mounts }
    }

    /// Everything that the scene itself draws.
    pub(super) fn batches(&self) -> Vec<Batch> {
        let palettes: Vec<_> =
            self.scene.skins.iter().map(|skin| skin.palette(|joint| self.nodes[joint].world_from_node)).collect();
        let mut batches = Vec::new();
        for group in self.drawn.chunk_by(|(a, _), (b, _)| a == b) {
            let (shape, _) = &group[0];
            let palette = shape.skin.map(|skin| palettes[skin].as_slice());
            for Primitive { geometry, material, rig } in &self.scene.meshes[shape.mesh].primitives {
                let deformed = match rig {
                    Some(rig) => rig.deform(geometry, bytemuck::cast_slice(&shape.morph_weights), palette),
                    None => Some(Deformed::rigid(geometry, DVec3::ZERO)),
                };
                let Some(deformed) = deformed else { continue };
                let mut instances = Vec::with_capacity(group.len());
                for &(_, node) in group {
                    self.place(&deformed, node, &mut instances);
                }
                if !instances.is_empty() {
                    batches.push(Batch { geometry: deformed.geometry, material: material.clone(), instances });
                }
            }
        }
        batches
    }

    /// Adds an instance for each copy of `deformed` that `node` draws.
    fn place(&self, deformed: &Deformed, node: usize, instances: &mut Vec<Instance>) {
        let (PosedNode { world_from_node, casts, .. }, copies) = (&self.nodes[node], &self.scene.nodes[node].copies);
        instances.reserve(copies.len());
        let mut add = |world_from_model: DAffine3| {
            let world_from_model = world_from_model.as_affine3a();
            if is_drawable(&world_from_model, deformed.geometry.bounds) {
                instances.push(Instance { world_from_model, node: Some(node), casts: *casts });
            }
        };
        if copies.is_empty() {
            add(deformed.world_from_model(world_from_node));
        }
        for node_from_copy in copies {
            add(deformed.world_from_copy(world_from_node, &node_from_copy.as_daffine3()));
        }
    }

    /// The cameras or lights that `place` finds on nodes, in file order. Unnamed ones are numbered.
    pub(super) fn mounted<T>(&self, noun: &str, place: impl Fn(&Node, Vec3, Quat) -> Option<T>) -> Vec<(String, T)> {
        let mut found = Vec::new();
        for &index in &self.mounts {
            let (node, (position, rotation)) =
                (&self.scene.nodes[index], without_scale(&self.nodes[index].world_from_node));
            if let Some(item) = place(node, position, rotation) {
                let name = if node.name.is_empty() { format!("{noun} {}", found.len() + 1) } else { node.name.clone() };
                found.push((name, item));
            }
        }
        found
    }
}

/// Whether an instance has a volume and a place that `f32` can express.
fn is_drawable(world_from_model: &Affine3A, model_bounds: Bounds) -> bool {
    let Bounds { min, max } = model_bounds.transformed(world_from_model);
    world_from_model.matrix3.determinant().is_normal()
        && world_from_model.inverse().is_finite()
        && [min, max].iter().all(|corner| corner.abs().cmplt(Vec3::splat(FARTHEST)).all())
}

/// The position, and the rotation that keeps the Z axis exactly and the Y axis as nearly as it can.
/// Unlike a decomposition, this survives shear, mirroring and a scale of zero.
fn without_scale(world_from_node: &DAffine3) -> (Vec3, Quat) {
    let back = world_from_node.z_axis.normalize_or(DVec3::Z);
    let right = world_from_node.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
    let rotation = DQuat::from_rotation_axes(right, back.cross(right), back).normalize();
    let position = Some(world_from_node.translation.as_vec3()).filter(|position| position.length() < FARTHEST);
    (position.unwrap_or_default(), rotation.as_quat())
}
