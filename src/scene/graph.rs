//! A scene as its file describes it: a hierarchy of nodes.

use std::sync::Arc;

use glam::DAffine3;

use super::{Emitter, Geometry, Lens, Material};

/// Triangles with one material.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// The triangles.
    pub geometry: Arc<Geometry>,
    /// Their look.
    pub material: Arc<Material>,
}

/// What a node draws.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Its parts.
    pub primitives: Vec<Primitive>,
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
}
