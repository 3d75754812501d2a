//! What the renderer and the ray tracer may assume of any scene that loads.

use shadowlab::scene::{Batch, Geometry, Pose, Scene};

/// Panics unless the scene is sound at rest and in the middle of its first few clips.
pub fn check(scene: &Scene) {
    let summary = scene.summary();
    assert!(summary.bounds_min.iter().chain(&summary.bounds_max).flatten().all(|number| number.is_finite()));
    assert!(scene.nodes.iter().enumerate().all(|(index, node)| node.parent < Some(index)));

    let clips = scene.clips.iter().enumerate().take(3).map(|(index, clip)| (Some(index), clip.duration / 2.0));
    for (clip, time) in clips.chain([(None, 0.0)]) {
        let posed = scene.pose(&Pose { clip, time, ground: true, ..Pose::default() });
        assert!(posed.origin.is_finite() && posed.bounds.radius().is_finite());
        posed.batches.iter().for_each(check_batch);
        for (_, camera) in &posed.cameras {
            assert!(
                camera.position.is_finite() && camera.rotation.is_normalized() && camera.lens.near < camera.lens.far
            );
        }
        for (_, light) in &posed.lights {
            assert!(light.position.is_finite() && light.direction.is_normalized() && light.emitter.range > 0.0);
        }
    }
}

fn check_batch(Batch { geometry, material, instances }: &Batch) {
    let Geometry { positions, normals, uvs, colors, triangles, bounds } = &**geometry;
    assert!(!triangles.is_empty() && !instances.is_empty());
    assert!(triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len()));
    assert!(
        [normals.len(), uvs[0].len(), uvs[1].len(), colors.len()]
            .iter()
            .all(|&length| length == 0 || length == positions.len())
    );
    assert!(
        positions.iter().all(|&position| position.is_finite() && position.clamp(bounds.min, bounds.max) == position)
    );
    assert!(normals.iter().all(|normal| normal.is_normalized()));
    assert!(uvs.iter().flatten().all(|uv| uv.is_finite()) && colors.iter().all(|color| color.is_finite()));

    assert!(instances.iter().all(|instance| instance.world_from_model.inverse().is_finite()));
    assert!(material.base_color.is_finite() && material.emissive.is_finite());
    assert!(
        material
            .textures()
            .all(|texture| !texture.image.is_empty() && texture.uv_set < 2 && texture.image_from_uv.is_finite())
    );
}
