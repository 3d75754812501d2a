//! Where a scene lies and how large it is.

use glam::{Affine3A, DVec3, Vec3, Vec3A};

use super::layout::Layout;
use super::{Batch, Bounds, Geometry, Pose, Scene};

/// Something is recentred when it lies this many of its own radii from the origin. Nearer than
/// that, it loses about three bits at most.
const FAR_IN_RADII: f64 = 8.0;

/// Each round of recentring gains 24 bits, so two exhaust an `f64`.
const RECENTRING_ROUNDS: usize = 2;

/// A box counts as tight when it is within this share of its size of the vertices.
const TIGHT_ENOUGH: f32 = 1e-6;

/// The most vertices visited to tighten one box, which bounds the cost of a pose.
const MAX_SCANNED_VERTICES: usize = 1 << 24;

/// The place and size of a scene's rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// World space's origin in file space.
    pub origin: DVec3,
    /// The box around the rest pose, in world space.
    pub bounds: Bounds,
}

impl Scene {
    /// Measures the rest pose: unanimated, with skins and default morph weights applied.
    pub fn extent(&self) -> Extent {
        self.known_extent.unwrap_or_else(|| {
            let seen_from = |origin| Extent {
                origin,
                bounds: tight_bounds(&Layout::new(self, &Pose::default(), origin).batches()),
            };
            let mut extent = seen_from(DVec3::ZERO);
            for _ in 0..RECENTRING_ROUNDS {
                let Some(shift) = nearby_origin(extent.bounds) else { break };
                extent = seen_from(extent.origin + shift);
            }
            extent
        })
    }
}

/// A better origin for what lies in `bounds`, if that is far from the present one.
///
/// It lies on a power-of-two grid, so subtracting it is exact and small edits do not move it.
pub(super) fn nearby_origin(bounds: Bounds) -> Option<DVec3> {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let (centre, radius) = (min.midpoint(max), min.distance(max) / 2.0);
    (!bounds.is_empty() && centre.length() > FAR_IN_RADII * radius).then(|| {
        let grid = radius.max(centre.length() * f64::from(f32::EPSILON)).log2().floor().exp2();
        (centre / grid).round() * grid
    })
}

/// The box around the vertices of every instance.
///
/// A turned box is larger than what it holds, but visiting every vertex in every pose is slow. So
/// only instances that might reach past all others are visited.
pub(super) fn tight_bounds(batches: &[Batch]) -> Bounds {
    let placed = || {
        batches
            .iter()
            .flat_map(|batch| batch.instances.iter().map(|instance| (&*batch.geometry, &instance.world_from_model)))
    };
    let mut reached = placed()
        .map(|(geometry, transform)| surely_reached(geometry.bounds, transform))
        .fold(Bounds::EMPTY, Bounds::union);
    let slack = Vec3::splat(reached.size().max_element().max(0.0) * TIGHT_ENOUGH);
    let mut vertices_left = MAX_SCANNED_VERTICES;

    for (geometry, world_from_model) in placed() {
        let mut bounds = geometry.bounds.transformed(world_from_model);
        let protrudes = bounds.min.cmplt(reached.min - slack).any() || bounds.max.cmpgt(reached.max + slack).any();
        if protrudes && let Some(left) = vertices_left.checked_sub(geometry.positions.len()) {
            vertices_left = left;
            bounds = around_vertices(geometry, world_from_model);
        }
        reached = reached.union(bounds);
    }
    reached
}

/// How far, at least, vertices reach along each world axis, given that one touches each face of
/// `bounds`. The result may be inside out, which a union handles rightly.
fn surely_reached(bounds: Bounds, world_from_model: &Affine3A) -> Bounds {
    let centre = world_from_model.transform_point3(bounds.centre());
    let [x, y, z] = [0, 1, 2].map(|axis| world_from_model.matrix3.col(axis).abs() * (bounds.size()[axis] / 2.0));
    // That vertex gains all of one model axis, and at worst loses all of the other two.
    let reach = Vec3::from(2.0 * x.max(y).max(z) - (x + y + z));
    Bounds { min: centre - reach, max: centre + reach }
}

fn around_vertices(geometry: &Geometry, world_from_model: &Affine3A) -> Bounds {
    let (min, max) = (geometry.positions.iter())
        .map(|&position| world_from_model.transform_point3a(position.into()))
        .fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)));
    Bounds { min: min.into(), max: max.into() }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::Quat;

    use super::*;
    use crate::scene::Instance;

    #[test]
    fn tight_bounds_equal_those_of_all_vertices() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 4.0 - 2.0;
        for instance_count in 1..100 {
            let positions: Vec<_> = (0..9).map(|_| vector()).collect();
            let bounds = Bounds::around(positions.iter().copied());
            let instances = (0..instance_count)
                .map(|_| {
                    Affine3A::from_scale_rotation_translation(vector(), Quat::from_scaled_axis(vector()), vector())
                })
                .map(|world_from_model| Instance { world_from_model, node: None, casts: true })
                .collect();
            let geometry = Arc::new(Geometry { positions, bounds, ..Geometry::default() });
            let batch = Batch { geometry, material: Arc::default(), instances };

            let expected = Bounds::around(batch.instances.iter().flat_map(|instance| {
                batch.geometry.positions.iter().map(|&position| instance.world_from_model.transform_point3(position))
            }));
            let found = tight_bounds(&[batch]);
            assert!(found.min.abs_diff_eq(expected.min, 1e-4) && found.max.abs_diff_eq(expected.max, 1e-4));
        }
    }

    #[test]
    fn only_distant_boxes_get_a_new_origin() {
        let unit_box_at = |x| Bounds { min: Vec3::new(x, 0.0, 0.0), max: Vec3::new(x + 1.0, 1.0, 1.0) };
        assert_eq!(nearby_origin(Bounds::EMPTY), None);
        assert_eq!(nearby_origin(unit_box_at(3.0)), None);
        assert_eq!(nearby_origin(unit_box_at(1000.1)), Some(DVec3::new(1000.5, 0.5, 0.5)));
    }
}
