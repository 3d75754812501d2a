//! A scene frozen at one instant, in world space.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, DVec3, Vec3};

use super::focus::focus;
use super::layout::Layout;
use super::{Bounds, Camera, Geometry, Light, Material, Scene, extent, ground};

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
    /// The batches' materials, each once.
    pub materials: Vec<Arc<Material>>,
    /// The box around everything drawn.
    pub bounds: Bounds,
    /// The box around what is drawn, without the added ground.
    pub content_bounds: Bounds,
    /// The box to frame: that, without a ground of the file's own that dwarfs what stands on it.
    pub focus: Bounds,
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

/// What identifies shared geometry, a material or an image, for as long as a scene holds it.
pub fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl Scene {
    /// Freezes the scene.
    pub fn pose(&self, pose: &Pose) -> PosedScene {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);

        let rest = self.extent();
        let layout = Layout::new(self, pose, rest.origin);
        let mut batches = layout.batches();
        let content_bounds = extent::tight_bounds(&batches);
        let focus = focus(&batches, content_bounds);
        let ground = pose.ground.then(|| ground::under(rest.bounds));
        let bounds = content_bounds.union(extent::tight_bounds(ground.as_slice()));
        batches.extend(ground);
        let mut seen = HashSet::new();
        let materials = batches.iter().map(|batch| &batch.material).filter(|it| seen.insert(address(it)));

        PosedScene {
            revision: REVISIONS.fetch_add(1, Ordering::Relaxed),
            origin: rest.origin,
            materials: materials.cloned().collect(),
            batches,
            bounds,
            content_bounds,
            focus,
            cameras: layout.mounted("Camera", |node, position, rotation| {
                node.lens.map(|lens| Camera { position, rotation, lens })
            }),
            lights: layout.mounted("Light", |node, position, rotation| {
                node.emitter.map(|emitter| Light { emitter, position, direction: rotation * Vec3::NEG_Z, size: 0.0 })
            }),
        }
    }
}
