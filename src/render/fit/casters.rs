//! The scene as one light frame sees it: what it covers, and how near it comes.

use glam::{Affine3A, Vec3};

use super::frame::{Footprint, LightFrame, clipped};
use super::window::Window;
use crate::render::clusters::Cluster;
use crate::scene::{Bounds, Geometry, PosedScene};

/// A lamp's near plane is never closer than this share of its far plane, or depth would have no precision left.
const LEAST_NEAR_SHARE: f32 = 1e-4;
/// The search for a lamp's nearest surface settles for a bound within this share of it.
const NEAR_ENOUGH: f32 = 0.7;
/// A box that is no thicker than this share of its length holds a plane.
const FLAT: f32 = 1e-6;
/// A closed box that is no thicker than this share of its length is a floor, and not a room.
const THIN: f32 = 0.05;

/// The clusters of each batch's geometry.
pub type ClustersOf<'a> = &'a [&'a [Cluster]];

pub struct Casters<'a> {
    scene: &'a PosedScene,
    frame: &'a LightFrame,
    clusters: ClustersOf<'a>,
    /// Those that the frame can see.
    instances: Vec<Seen>,
    whole: Footprint,
}

struct Seen {
    batch: usize,
    local_from_model: Affine3A,
    footprint: Footprint,
}

impl<'a> Casters<'a> {
    pub fn new(scene: &'a PosedScene, frame: &'a LightFrame, clusters: ClustersOf<'a>) -> Self {
        let local_from_world = Affine3A::from_mat3(frame.axes.transpose()) * Affine3A::from_translation(-frame.origin);
        let mut instances = Vec::new();
        for (index, batch) in scene.batches.iter().enumerate() {
            instances.extend(batch.instances.iter().filter_map(|instance| {
                let local_from_model = local_from_world * instance.world_from_model;
                let footprint = box_footprint(frame, batch.geometry.bounds, &local_from_model);
                (!footprint.window.is_empty()).then_some(Seen { batch: index, local_from_model, footprint })
            }));
        }
        let whole = instances.iter().map(|seen| seen.footprint).fold(Footprint::EMPTY, Footprint::union);
        Self { scene, frame, clusters, instances, whole }
    }

    /// What the whole scene covers.
    pub fn footprint(&self) -> Footprint {
        self.whole
    }

    /// The window outside which there is nothing but one slab, which cannot shadow its own lit sides.
    pub fn shadowing(&self) -> Window {
        let area = |seen: &Seen| seen.footprint.window.size().element_product();
        let slabs = self.instances.iter().filter(|seen| is_slab(&self.scene.batches[seen.batch].geometry));
        let ground = slabs.max_by(|a, b| area(a).total_cmp(&area(b)));
        let others = self.instances.iter().filter(|seen| !ground.is_some_and(|ground| std::ptr::eq(ground, *seen)));
        others.map(|seen| seen.footprint.window).fold(Window::EMPTY, Window::union)
    }

    /// A distance that nothing inside `window` is nearer than. Casters count wherever they are along
    /// the light, so those outside the camera's view still cast.
    pub fn nearest_within(&self, window: Window, far: f32) -> f32 {
        let overlaps = |footprint: &Footprint| !footprint.window.intersection(window).is_empty();
        let mut inside: Vec<_> = self.instances.iter().filter(|seen| overlaps(&seen.footprint)).collect();
        if self.frame.limit.is_none() {
            return inside.iter().map(|seen| seen.footprint.near).fold(far, f32::min);
        }

        // A lamp is often inside the box of its room, and its depth is most precise near the near
        // plane, so boxes that come close are opened down to their triangles.
        inside.sort_by(|a, b| a.footprint.near.total_cmp(&b.footprint.near));
        let planes = self.frame.side_planes(window);
        let (mut surface, mut bound) = (far, far);
        let mut is_close = |footprint: Footprint, surface: f32| {
            let is_close = footprint.near < NEAR_ENOUGH * surface;
            bound = if is_close { bound } else { bound.min(footprint.near) };
            is_close
        };
        for seen in inside {
            if !is_close(seen.footprint, surface) {
                break;
            }
            let geometry = &self.scene.batches[seen.batch].geometry;
            for cluster in self.clusters[seen.batch] {
                let footprint = box_footprint(self.frame, cluster.bounds, &seen.local_from_model);
                if !overlaps(&footprint) || !is_close(footprint, surface) {
                    continue;
                }
                for triangle in cluster.triangles.clone() {
                    let corners =
                        geometry.corners(triangle).map(|corner| seen.local_from_model.transform_point3(corner));
                    let is_outside =
                        |plane: &glam::Vec4| corners.iter().all(|corner| plane.dot(corner.extend(1.0)) < 0.0);
                    if corners.iter().any(|corner| corner.z < surface) && !planes.iter().any(is_outside) {
                        surface = clipped(&corners, &planes).iter().map(|corner| corner.z).fold(surface, f32::min);
                    }
                }
            }
        }
        surface.min(bound).max(LEAST_NEAR_SHARE * far)
    }
}

/// Whether `geometry` is a plane, or a thin box.
fn is_slab(geometry: &Geometry) -> bool {
    let Bounds { min, max } = geometry.bounds;
    let thickness = (max - min).min_element() / (max - min).max_element();
    let is_on_a_side = |triangle| {
        let [a, b, c] = geometry.corners(triangle);
        [min, max].into_iter().any(|side| (a.cmpeq(side) & b.cmpeq(side) & c.cmpeq(side)).any())
    };
    thickness <= FLAT || thickness <= THIN && geometry.triangles.len() == 12 && (0..12).all(is_on_a_side)
}

fn box_footprint(frame: &LightFrame, bounds: Bounds, local_from_model: &Affine3A) -> Footprint {
    let corners: [Vec3; 8] = bounds.corners().map(|corner| local_from_model.transform_point3(corner));
    frame.footprint(&corners)
}
