//! Finds what hides a light, for when a sky dome or a bulb leaves the whole view dark.

use std::collections::BTreeMap;

use super::surface::View;
use super::trace::MIN_COSINE;
use super::tracer::Tracer;
use super::walker::Walker;
use crate::scene::Light;

/// The side of the grid of pixels that is tried.
const GRID: usize = 64;

/// How much of a view a light gets to. Shares run from 0 to 1, over the points that face the light
/// within its cone and range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstruction {
    /// The share that sees the light's centre.
    pub lit_share: f32,
    /// The node that is the nearest occluder of most points, and the share of those points.
    pub main_blocker: Option<(usize, f32)>,
}

impl Tracer {
    /// Tries a few thousand points of a view. Returns none if none of them faces the light.
    pub fn obstruction(&self, view: &View, light: &Light) -> Option<Obstruction> {
        let [width, height] = view.size.map(|side| side as usize);
        let spread_over = |side: usize| (0..GRID).map(move |cell| (2 * cell + 1) * side / (2 * GRID));
        let points = spread_over(height)
            .flat_map(|row| spread_over(width).map(move |column| row * width + column))
            .filter_map(|pixel| self.surface_point(view, pixel));

        let mut walker = Walker::new(self);
        let (mut tried, mut lit) = (0_u32, 0_u32);
        let mut blocked_by_node = BTreeMap::<usize, u32>::new();
        for point in points {
            let (to_light, distance) = light.seen_from(point.ray_origin());
            if !(light.reaches(point.position) && point.face_normal.dot(to_light) > MIN_COSINE) {
                continue;
            }
            tried += 1;
            match walker.occluder(&point, to_light, distance) {
                None => lit += 1,
                Some((id, _)) => {
                    if let Some(node) = self.placements[id.instance as usize].instance.node {
                        *blocked_by_node.entry(node).or_default() += 1;
                    }
                }
            }
        }
        let share = |count: u32| count as f32 / tried as f32;
        let main_blocker = blocked_by_node.into_iter().max_by_key(|&(_, count)| count);
        (tried > 0).then(|| Obstruction {
            lit_share: share(lit),
            main_blocker: main_blocker.map(|(node, count)| (node, share(count))),
        })
    }
}
