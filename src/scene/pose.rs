//! A scene frozen at one instant, in world space.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, DAffine3, DQuat, DVec3, Quat, Vec3};

use super::{Bounds, Camera, Geometry, Light, Material, Node, Primitive, Rig, Scene, extent, ground};

/// Anything farther from the origin is left out, so that areas and volumes stay finite in `f32`.
const FARTHEST: f32 = 1e12;

/// The choices that turn a [`Scene`] into a [`PosedScene`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The animation clip to apply, if any.
    pub clip: Option<usize>,
    /// Seconds into the clip, which holds its first and last values beyond its ends.
    pub time: f64,
    /// Nodes that are not drawn, with their descendants. Their cameras and lights stay.
    pub hidden: BTreeSet<usize>,
    /// Nodes that cast no shadow, with their descendants.
    pub non_casting: BTreeSet<usize>,
    /// Whether a ground plane is added under the scene.
    pub ground: bool,
}

/// One placed copy of a batch's geometry.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// Invertible, and mirroring if its determinant is negative.
    pub world_from_model: Affine3A,
    /// The node that placed it, or none for the added ground.
    pub node: Option<usize>,
    /// Whether it may block light.
    pub casts: bool,
}

/// Every copy of one geometry with one material.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Never empty. Unless it deforms, it is the same allocation in every pose.
    pub geometry: Arc<Geometry>,
    /// The same allocation in every pose.
    pub material: Arc<Material>,
    /// Never empty.
    pub instances: Vec<Instance>,
}

/// The immutable scene that OpenGL and the ray tracer share.
#[derive(Debug)]
pub struct PosedScene {
    /// Unique to this value, so that caches can tell poses apart.
    pub revision: u64,
    /// World space's origin in file space. It is the same in every pose of a scene.
    pub origin: DVec3,
    /// What is drawn.
    pub batches: Vec<Batch>,
    /// The box around everything drawn.
    pub bounds: Bounds,
    /// The box around what is drawn, without the added ground.
    pub content_bounds: Bounds,
    /// The scene's cameras in file order, each with its name.
    pub cameras: Vec<(String, Camera)>,
    /// The scene's lights in file order, each with its name.
    pub lights: Vec<(String, Light)>,
}

impl PosedScene {
    /// Every instance with its batch. Their positions in this order are their identifiers.
    pub fn instances(&self) -> impl Iterator<Item = (&Batch, &Instance)> {
        self.batches.iter().flat_map(|batch| batch.instances.iter().map(move |instance| (batch, instance)))
    }
}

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
    morph_weights: Vec<u32>,
}

/// The hierarchy evaluated for one pose.
pub(super) struct Layout<'a> {
    scene: &'a Scene,
    nodes: Vec<PosedNode>,
    shown_by_shape: BTreeMap<Shape, Vec<usize>>,
}

impl Scene {
    /// Freezes the scene.
    pub fn pose(&self, pose: &Pose) -> PosedScene {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);

        let rest = self.extent();
        let layout = Layout::new(self, pose, rest.origin);
        let mut batches = layout.batches();
        let content_bounds = extent::tight_bounds(&batches);
        let ground = pose.ground.then(|| ground::under(rest.bounds));
        let bounds = content_bounds.union(extent::tight_bounds(ground.as_slice()));
        batches.extend(ground);

        PosedScene {
            revision: REVISIONS.fetch_add(1, Ordering::Relaxed),
            origin: rest.origin,
            batches,
            bounds,
            content_bounds,
            cameras: layout.mounted("Camera", |node, position, rotation| {
                node.lens.map(|lens| Camera { position, rotation, lens })
            }),
            lights: layout.mounted("Light", |node, position, rotation| {
                node.emitter.map(|emitter| Light { emitter, position, direction: rotation * Vec3::NEG_Z, size: 0.0 })
            }),
        }
    }
}

impl<'a> Layout<'a> {
    /// Evaluates the hierarchy in the world space whose origin lies at `origin` in file space.
    pub(super) fn new(scene: &'a Scene, pose: &Pose, origin: DVec3) -> Self {
        let root = PosedNode { world_from_node: DAffine3::from_translation(-origin), shown: true, casts: true };
        let clip = pose.clip.and_then(|clip| scene.clips.get(clip));
        let mut nodes: Vec<PosedNode> = Vec::with_capacity(scene.nodes.len());
        let mut shown_by_shape = BTreeMap::<_, Vec<_>>::new();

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
                let morph_weights = if morphs { bytemuck::cast_slice(weights).to_vec() } else { Vec::new() };
                shown_by_shape.entry(Shape { mesh, skin: node.skin, morph_weights }).or_default().push(index);
            }
        }
        Self { scene, nodes, shown_by_shape }
    }

    /// Everything that the scene itself draws.
    pub(super) fn batches(&self) -> Vec<Batch> {
        let palettes: Vec<_> =
            self.scene.skins.iter().map(|skin| skin.palette(|joint| self.nodes[joint].world_from_node)).collect();
        let rigid = Rig::default();
        let mut batches = Vec::new();

        for (shape, nodes) in &self.shown_by_shape {
            let mesh = &self.scene.meshes[shape.mesh];
            for (part, Primitive { geometry, material }) in mesh.primitives.iter().enumerate() {
                let rig = mesh.rigs.get(part).map_or(&rigid, Arc::as_ref);
                let palette = shape.skin.map(|skin| palettes[skin].as_slice());
                let Some(deformed) = rig.deform(geometry, bytemuck::cast_slice(&shape.morph_weights), palette) else {
                    continue;
                };

                let mut instances =
                    Vec::with_capacity(nodes.iter().map(|&node| self.scene.nodes[node].copy_count()).sum());
                for &node in nodes {
                    let PosedNode { world_from_node, casts, .. } = self.nodes[node];
                    let copies = self.scene.nodes[node].copies.as_slice();
                    for node_from_copy in if copies.is_empty() { &[Affine3A::IDENTITY] } else { copies } {
                        let world_from_model = deformed.world_from_model(world_from_node, node_from_copy).as_affine3a();
                        if is_drawable(&world_from_model, deformed.geometry.bounds) {
                            instances.push(Instance { world_from_model, node: Some(node), casts });
                        }
                    }
                }
                if !instances.is_empty() {
                    batches.push(Batch { geometry: deformed.geometry, material: material.clone(), instances });
                }
            }
        }
        batches
    }

    /// The cameras or lights that `place` finds on nodes, named, in file order.
    fn mounted<T>(&self, noun: &str, place: impl Fn(&Node, Vec3, Quat) -> Option<T>) -> Vec<(String, T)> {
        let mut found: Vec<_> = (self.scene.nodes.iter().zip(&self.nodes))
            .filter(|(node, _)| node.lens.is_some() || node.emitter.is_some())
            .filter_map(|(node, posed)| {
                let (position, rotation) = without_scale(&posed.world_from_node);
                Some((node, place(node, position, rotation)?))
            })
            .collect();
        found.sort_by_key(|(node, _)| node.file_index);
        let name =
            |node: &Node, number| if node.name.is_empty() { format!("{noun} {number}") } else { node.name.clone() };
        found.into_iter().zip(1..).map(|((node, item), number)| (name(node, number), item)).collect()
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
