//! Notices a map whose texels are larger than the things that cast into it.

use crate::render::MapFit;
use crate::scene::PosedScene;

/// About this many instances are looked at, so that the window can ask every frame.
const SAMPLES: usize = 256;

/// A warning, if most of the casters in `fit` are smaller than a texel of the finest layer that
/// holds them. No bias or filter can give those a shadow.
pub fn coarse_map_warning(scene: &PosedScene, fit: &MapFit) -> Option<String> {
    let count: usize = scene.batches.iter().map(|batch| batch.instances.len()).sum();
    let sampled = scene.instances().step_by(count.div_ceil(SAMPLES).max(1)).filter(|(_, instance)| instance.casts);
    let are_lost: Vec<bool> = sampled
        .filter_map(|(batch, instance)| {
            let bounds = batch.geometry.bounds.transformed(&instance.world_from_model);
            let layer = fit.layer_holding(bounds.centre())?;
            Some(bounds.size().max_element() < layer.texel_extent(layer.distance_to(bounds.centre())).max_element())
        })
        .collect();
    let lost = are_lost.iter().filter(|&&is_lost| is_lost).count();
    (2 * lost > are_lost.len()).then(|| {
        format!(
            "A texel is larger than {}% of the objects in the map, so their shadows vanish or flicker. Fit the map to \
             what is visible, add cascades, or set a shadow distance.",
            100 * lost / are_lost.len()
        )
    })
}
