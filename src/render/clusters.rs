//! Boxes around runs of a mesh's triangles, so that large meshes can be culled and searched in parts.

use std::ops::Range;

use rayon::prelude::*;

use crate::scene::{Bounds, Geometry};

/// Fewer would cull better, but cost more tests and more draws.
pub const TRIANGLES_PER_CLUSTER: usize = 1024;

/// A run of triangles.
pub struct Cluster {
    pub triangles: Range<usize>,
    /// In model space.
    pub bounds: Bounds,
}

/// Splits `geometry` in the order of its triangles, which keeps their numbering.
pub fn clusters_of(geometry: &Geometry) -> Vec<Cluster> {
    let count = geometry.triangles.len();
    if count <= TRIANGLES_PER_CLUSTER {
        return vec![Cluster { triangles: 0..count, bounds: geometry.bounds }];
    }
    let cluster = |start: usize| {
        let triangles = start..count.min(start + TRIANGLES_PER_CLUSTER);
        Cluster { bounds: Bounds::around(triangles.clone().flat_map(|triangle| geometry.corners(triangle))), triangles }
    };
    (0..count).into_par_iter().step_by(TRIANGLES_PER_CLUSTER).with_min_len(256).map(cluster).collect()
}
