//! What a scene holds, in figures.

use std::collections::HashSet;

use glam::Vec3;
use serde::Serialize;

use super::{Extent, Mesh, Scene, address};

/// The facts that `shadowlab info` prints. Nothing that the viewer adds counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// With instances counted, and before degenerate ones are dropped.
    pub triangles: u64,
    /// The rest pose's lowest corner in file space, or none if nothing is drawn.
    pub bounds_min: Option<[f64; 3]>,
    /// Its highest corner.
    pub bounds_max: Option<[f64; 3]>,
    /// Nodes that carry a light.
    pub lights: usize,
    /// Nodes that carry a camera.
    pub cameras: usize,
    /// Clips in the file.
    pub animations: usize,
    /// Nodes in this scene.
    pub nodes: usize,
    /// Materials that this scene uses.
    pub materials: usize,
    /// Distinct images that those use.
    pub textures: usize,
    /// Scenes in the file.
    pub scenes: usize,
    /// What was skipped or repaired on loading.
    pub warnings: Vec<String>,
}

impl Scene {
    /// Counts and measures the scene.
    pub fn summary(&self) -> Summary {
        let Extent { origin, bounds } = self.extent();
        let in_file_space = |corner: Vec3| (!bounds.is_empty()).then(|| (origin + corner.as_dvec3()).to_array());
        let materials = || self.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| &primitive.material);
        let images = materials().flat_map(|material| material.textures()).map(|texture| address(&texture.image));
        Summary {
            triangles: self.sum_over_copies(Mesh::stored_triangles),
            bounds_min: in_file_space(bounds.min),
            bounds_max: in_file_space(bounds.max),
            lights: self.nodes.iter().filter(|node| node.emitter.is_some()).count(),
            cameras: self.nodes.iter().filter(|node| node.lens.is_some()).count(),
            animations: self.clips.len(),
            nodes: self.nodes.len(),
            materials: materials().map(address).collect::<HashSet<_>>().len(),
            textures: images.collect::<HashSet<_>>().len(),
            scenes: self.scene_names.len().max(1),
            warnings: self.warnings.clone(),
        }
    }

    /// The sum of `count` over every drawn copy of every mesh.
    pub(super) fn sum_over_copies(&self, count: impl Fn(&Mesh) -> u64) -> u64 {
        let counts: Vec<_> = self.meshes.iter().map(count).collect();
        (self.nodes.iter())
            .filter_map(|node| Some(counts[node.mesh?].saturating_mul(node.copy_count() as u64)))
            .fold(0, u64::saturating_add)
    }
}
