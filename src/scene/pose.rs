//! A scene frozen at one instant, in world space.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::{Bounds, Camera, Geometry, Light, Material, Scene};

/// The choices that turn a [`Scene`] into a [`PosedScene`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The animation clip to apply, if any.
    pub clip: Option<usize>,
    /// Seconds into the clip.
    pub time: f64,
    /// Nodes that are left out, with their descendants.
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
    /// The scene's cameras, each with its name.
    pub cameras: Vec<(String, Camera)>,
    /// The scene's lights, each with its name.
    pub lights: Vec<(String, Light)>,
}

impl PosedScene {
    /// Every instance with its batch. Their positions in this order are their identifiers.
    pub fn instances(&self) -> impl Iterator<Item = (&Batch, &Instance)> {
        self.batches.iter().flat_map(|batch| batch.instances.iter().map(move |instance| (batch, instance)))
    }
}

impl Scene {
    /// Freezes the scene.
    pub fn pose(&self, _pose: &Pose) -> PosedScene {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);
        let mut posed = PosedScene {
            revision: REVISIONS.fetch_add(1, Ordering::Relaxed),
            origin: DVec3::ZERO,
            batches: Vec::new(),
            bounds: Bounds::EMPTY,
            content_bounds: Bounds::EMPTY,
            cameras: Vec::new(),
            lights: Vec::new(),
        };
        let mut file_from_nodes: Vec<DAffine3> = Vec::new();
        let mut instances = vec![Vec::new(); self.meshes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let file_from_node =
                node.parent.map_or(DAffine3::IDENTITY, |parent| file_from_nodes[parent]) * node.parent_from_node;
            file_from_nodes.push(file_from_node);
            let world_from_model = file_from_node.as_affine3a();
            let (_, rotation, position) = world_from_model.to_scale_rotation_translation();
            if let Some(mesh) = node.mesh {
                instances[mesh].push(Instance { world_from_model, node: Some(index), casts: true });
            }
            posed.cameras.extend(node.lens.map(|lens| (node.name.clone(), Camera { position, rotation, lens })));
            let direction = rotation * Vec3::NEG_Z;
            posed.lights.extend(
                node.emitter.map(|emitter| (node.name.clone(), Light { emitter, position, direction, size: 0.0 })),
            );
        }
        for (mesh, instances) in self.meshes.iter().zip(instances).filter(|(_, instances)| !instances.is_empty()) {
            posed.batches.extend(mesh.primitives.iter().map(|primitive| Batch {
                geometry: primitive.geometry.clone(),
                material: primitive.material.clone(),
                instances: instances.clone(),
            }));
        }
        posed.bounds = posed
            .instances()
            .map(|(batch, instance)| batch.geometry.bounds.transformed(&instance.world_from_model))
            .fold(Bounds::EMPTY, Bounds::union);
        posed.content_bounds = posed.bounds;
        posed
    }
}
