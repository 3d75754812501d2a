//! The two-level tree: one over each geometry's triangles, and one over the instances.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3A, Vec3, Vec3A};
use obvhs::aabb::Aabb;
use rayon::prelude::*;

use super::shaft::ROUNDING;
use super::tree::Tree;
use crate::scene::{Batch, Blocking, Geometry, Instance, PosedScene, address};

const TRIANGLES_PER_LEAF: u32 = 4;

/// One triangle of a posed scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TriangleId {
    /// A position in [`PosedScene::instances`].
    pub instance: u32,
    /// An index into that instance's [`Geometry::triangles`].
    pub triangle: u32,
}

/// A triangle in model space, copied into tree order so that a leaf is contiguous.
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub index: u32,
}

/// An instance, with what each ray that meets it needs.
pub(super) struct Placement {
    pub instance: Instance,
    pub batch: usize,
    pub blocking: Blocking,
    /// The inverse of the instance's linear part.
    pub model_from_world: Mat3A,
    /// The largest term summed in carrying a vertex to world space, before the translation.
    pub magnitude: f32,
    pub mirrored: bool,
    pub triangles: Arc<Tree<Triangle>>,
}

impl Placement {
    fn new(index: usize, batch: &Batch, instance: Instance, triangles: Arc<Tree<Triangle>>) -> Self {
        let (linear, bounds) = (instance.world_from_model.matrix3, batch.geometry.bounds);
        // In `f32` the determinant of a very small or very large model would not be representable.
        let precise = linear.as_dmat3();
        Self {
            instance,
            batch: index,
            blocking: batch.material.blocking(),
            model_from_world: precise.inverse().as_mat3().into(),
            magnitude: (linear.abs() * bounds.min.abs().max(bounds.max.abs())).max_element(),
            mirrored: precise.determinant() < 0.0,
            triangles,
        }
    }
}

/// Answers ray queries on one pose of a scene. It is immutable, and shared between threads.
pub struct Tracer {
    scene: Arc<PosedScene>,
    /// In the order of [`PosedScene::instances`].
    pub(super) placements: Vec<Placement>,
    /// Indices into `placements`.
    pub(super) top: Tree<u32>,
}

/// Geometries by address, which is stable while a scene holds them.
type Trees = HashMap<usize, Arc<Tree<Triangle>>>;

impl Tracer {
    /// Builds the trees, on all cores.
    pub fn new(scene: Arc<PosedScene>) -> Self {
        Self::build(scene, None, &|| ())
    }

    /// A tracer for another pose, which shares this one's trees for every geometry they both hold.
    #[must_use]
    pub fn reposed(&self, scene: Arc<PosedScene>) -> Self {
        Self::build(scene, Some(self), &|| ())
    }

    /// The scene that it traces.
    pub fn scene(&self) -> &Arc<PosedScene> {
        &self.scene
    }

    pub(super) fn batch(&self, placement: &Placement) -> &Batch {
        &self.scene.batches[placement.batch]
    }

    fn trees(&self) -> Trees {
        self.placements.iter().map(|placed| (address(&self.batch(placed).geometry), placed.triangles.clone())).collect()
    }

    /// Shares what trees it can with `previous`, and calls `pause`, which may block, before it builds each other.
    pub(crate) fn build(scene: Arc<PosedScene>, previous: Option<&Self>, pause: &(dyn Fn() + Sync)) -> Self {
        let mut trees = previous.map(Self::trees).unwrap_or_default();
        let mut missing: HashMap<usize, &Geometry> =
            scene.batches.iter().map(|batch| (address(&batch.geometry), &*batch.geometry)).collect();
        missing.retain(|key, _| !trees.contains_key(key));
        let missing = missing.into_par_iter().inspect(|_| pause());
        trees.par_extend(missing.map(|(key, geometry)| (key, Arc::new(triangle_tree(geometry)))));

        let mut placements = Vec::new();
        let (mut boxes, mut blockers) = (Vec::new(), Vec::new());
        for (index, batch) in scene.batches.iter().enumerate() {
            for &instance in &batch.instances {
                let placement = Placement::new(index, batch, instance, trees[&address(&batch.geometry)].clone());
                let bounds = batch.geometry.bounds.transformed(&instance.world_from_model);
                let slack = ROUNDING * (placement.magnitude + instance.world_from_model.translation.abs());
                let aabb = Aabb::new(Vec3A::from(bounds.min) - slack, Vec3A::from(bounds.max) + slack);
                if placement.blocking != Blocking::Never && aabb.diagonal().is_finite() {
                    boxes.push(aabb);
                    blockers.push(placements.len() as u32);
                }
                placements.push(placement);
            }
        }
        Self { top: Tree::build(&boxes, 1, |index| blockers[index]), placements, scene }
    }
}

fn triangle_tree(geometry: &Geometry) -> Tree<Triangle> {
    let boxes = (0..geometry.triangles.len()).map(|index| Aabb::from_points(&geometry.corners(index).map(Vec3A::from)));
    Tree::build(&boxes.collect::<Vec<_>>(), TRIANGLES_PER_LEAF, |index| Triangle {
        corners: geometry.corners(index),
        index: index as u32,
    })
}
