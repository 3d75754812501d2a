//! A scene as its file describes it: a hierarchy of nodes.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, DAffine3};

use super::{Clip, Emitter, Extent, Geometry, Lens, Material, Rig, Skin};

/// Triangles with one material.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// The triangles.
    pub geometry: Arc<Geometry>,
    /// Their look.
    pub material: Arc<Material>,
    /// How they relate to their node, unless they lie in its space as they are.
    pub rig: Option<Arc<Rig>>,
}

/// What a node draws.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Its parts.
    pub primitives: Vec<Primitive>,
    /// How much of each morph target applies, unless the node or a clip says otherwise.
    pub morph_weights: Vec<f32>,
    /// How many of the file's triangles were left out as degenerate or not finite.
    pub dropped_triangles: u64,
}

/// A place in the hierarchy.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The author's name for it, which may be empty.
    pub name: String,
    /// Its parent, which comes earlier in [`Scene::nodes`].
    pub parent: Option<usize>,
    /// Its transform when not animated.
    pub parent_from_node: DAffine3,
    /// An index into [`Scene::meshes`].
    pub mesh: Option<usize>,
    /// A camera that looks down the node's -Z.
    pub lens: Option<Lens>,
    /// A light that shines down the node's -Z.
    pub emitter: Option<Emitter>,
    /// `node_from_copy` for each copy of the mesh. With none, it is drawn once, at the node.
    pub copies: Vec<Affine3A>,
    /// An index into [`Scene::skins`]. Its joints then place the mesh, in the node's stead.
    pub skin: Option<usize>,
    /// Replaces [`Mesh::morph_weights`] unless empty.
    pub morph_weights: Vec<f32>,
    /// Its place in the file's list of nodes, which orders cameras and lights.
    pub file_index: usize,
}

/// Everything that one scene of a file holds.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// In depth-first order, so each node's descendants follow it directly.
    pub nodes: Vec<Node>,
    /// Shared between the nodes that draw them.
    pub meshes: Vec<Mesh>,
    /// What was skipped or repaired on loading.
    pub warnings: Vec<String>,
    /// Shared between the nodes that they deform.
    pub skins: Vec<Skin>,
    /// The file's animations.
    pub clips: Vec<Clip>,
    /// The name of every scene in the file.
    pub scene_names: Vec<String>,
    /// Which of those this is.
    pub scene_index: usize,
    /// Every file that was read or looked for, the scene's own first.
    pub files: Vec<PathBuf>,
    /// Remembers [`Self::extent`], which each pose otherwise measures again. Clear it after an edit.
    pub known_extent: Option<Extent>,
}

impl Mesh {
    /// The number of triangles that the file gives it.
    pub(super) fn stored_triangles(&self) -> u64 {
        let kept: usize = self.primitives.iter().map(|primitive| primitive.geometry.triangles.len()).sum();
        kept as u64 + self.dropped_triangles
    }
}

impl Node {
    /// How many times it draws its mesh.
    pub(super) fn copy_count(&self) -> usize {
        self.copies.len().max(1)
    }
}
