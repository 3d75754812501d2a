//! Recentring, cameras and lights, hiding, and the added ground.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde_json::json;
use shadowlab::scene::{LightKind, Pose, PosedScene, Projection};

use crate::builder::Gltf;
use crate::samples::{self, TRIANGLE};
use crate::{assert_near, at_rest, corners, load};

/// Checks that the corners are where the file put them, to a micrometre, and near the origin.
#[track_caller]
fn assert_precise(posed: &PosedScene, offset: DVec3) {
    assert!(posed.bounds.centre().length() < 2.0 && posed.batches[0].geometry.bounds.centre().length() < 2.0);
    for (corner, expected) in corners(posed).into_iter().zip(TRIANGLE) {
        let error = posed.origin + corner.as_dvec3() - (offset + Vec3::from(expected).as_dvec3());
        assert!(error.length() < 1e-6, "{error}");
    }
}

#[test]
fn a_scene_around_the_origin_is_not_moved() {
    let mut gltf = samples::triangle();
    gltf.json["nodes"][0]["translation"] = json!([1.0, 2.0, -1.0]);
    assert_eq!(at_rest(&gltf).origin, DVec3::ZERO);
}

#[test]
fn distant_nodes_keep_their_precision_with_or_without_a_skin() {
    for offset in [DVec3::new(100_000.123_456, 20.0, -70_000.001), DVec3::splat(6.4e9 + 0.25)] {
        for (mut gltf, node) in [(samples::triangle(), 0), (samples::skinned(), 1)] {
            gltf.json["nodes"][node]["translation"] = json!(offset.to_array());
            assert_precise(&at_rest(&gltf), offset);
        }
    }
}

#[test]
fn distant_vertices_are_recentred_with_or_without_a_skin() {
    for mut gltf in [samples::triangle(), samples::skinned()] {
        gltf.attribute("POSITION", &TRIANGLE.map(|[x, y, z]| [x + 100_000.125, y, z]));
        assert_precise(&at_rest(&gltf), DVec3::X * 100_000.125);
        assert_eq!(load(&gltf).summary().bounds_min, Some([100_000.125, 0.0, 0.0]));
    }
}

#[test]
fn the_origin_does_not_depend_on_what_is_hidden_or_on_the_remembered_extent() {
    let mut gltf = samples::triangle();
    gltf.json["nodes"][0]["translation"] = json!([5000, 0, 0]);
    let mut scene = load(&gltf);
    let origin = scene.pose(&Pose::default()).origin;
    scene.known_extent = None;
    assert_eq!(scene.pose(&Pose { hidden: [0].into(), ..Pose::default() }).origin, origin);
}

#[test]
fn transforms_compose_from_parent_to_child() {
    let mut gltf = samples::triangle();
    gltf.json["nodes"] = json!([
        {"matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1], "children": [1]},
        {"mesh": 0, "translation": [1, 0, 0], "scale": [-2, 1, 1]},
    ]);
    assert_near(&corners(&at_rest(&gltf)), &[[0.0, 1.0, 2.0], [0.0, -1.0, 2.0], [-1.0, 1.0, 2.0]]);
}

#[test]
fn a_scale_of_zero_hides_a_node_and_warns_if_that_seems_unmeant() {
    for (scale, warns) in [([0, 0, 0], false), ([1, 1, 0], true)] {
        let mut gltf = samples::triangle();
        gltf.json["nodes"][0]["scale"] = json!(scale);
        let scene = load(&gltf);
        assert!(scene.pose(&Pose::default()).batches.is_empty());
        assert_eq!(scene.warnings.iter().any(|warning| warning.contains("0 along one axis")), warns);
    }
}

#[test]
fn bounds_stay_tight_when_a_mesh_is_turned() {
    let mut gltf = samples::triangle();
    let (sine, cosine) = std::f64::consts::FRAC_PI_8.sin_cos();
    gltf.json["nodes"][0]["rotation"] = json!([0, 0, sine, cosine]);
    assert!((at_rest(&gltf).bounds.max.y - std::f32::consts::FRAC_1_SQRT_2).abs() < 1e-6);
}

#[test]
fn cameras_and_lights_come_in_file_order_without_scale() {
    let PosedScene { cameras, lights, .. } = at_rest(&samples::staged());
    let names = [&cameras[0].0, &cameras[1].0, &lights[0].0, &lights[1].0];
    assert_eq!(names, ["Wide", "Camera 2", "Lamp", "Light 2"]);

    let (wide, flat) = (cameras[0].1, cameras[1].1);
    assert_near(
        &[wide.position, wide.forward(), wide.rotation * Vec3::Y],
        &[[0.0, 0.0, 3.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
    );
    assert_eq!((wide.lens.projection, wide.lens.far), (Projection::Perspective { vertical_fov: 1.0 }, f32::INFINITY));
    assert_eq!(flat.lens.projection, Projection::Orthographic { half_height: 3.0 });

    let (spot, sun) = (lights[0].1, lights[1].1);
    assert_near(&[spot.direction, sun.direction], &[[0.0, -1.0, 0.0], [0.0, 0.0, -1.0]]);
    assert_eq!(spot.emitter.kind, LightKind::Spot { inner_angle: 0.0, outer_angle: 0.5 });
    assert_eq!((spot.emitter.intensity, spot.emitter.range, sun.emitter.kind), (20.0, 5.0, LightKind::Sun));
}

#[test]
fn hiding_and_not_casting_reach_descendants_only() {
    let mut gltf = samples::triangle();
    gltf.json["nodes"] = json!([{"mesh": 0, "children": [1, 3]}, {"children": [2]}, {"mesh": 0}, {"mesh": 0}]);
    let scene = load(&gltf);
    let drawn = |pose| {
        scene.pose(&pose).instances().map(|(_, instance)| (instance.node.unwrap(), instance.casts)).collect::<Vec<_>>()
    };
    assert_eq!(drawn(Pose { hidden: [1].into(), ..Pose::default() }), [(0, true), (3, true)]);
    assert_eq!(drawn(Pose { non_casting: [1].into(), ..Pose::default() }), [(0, true), (2, false), (3, true)]);
    assert_eq!(drawn(Pose { hidden: [0].into(), ..Pose::default() }), []);
}

#[test]
fn extreme_sizes_give_a_sound_ground() {
    for (size, is_drawn) in [(1e-20, true), (1e11, true), (1e30, false)] {
        let scene = load(&Gltf::with_positions(&TRIANGLE.map(|corner| corner.map(|x| x * size))));
        let posed = scene.pose(&Pose { ground: true, ..Pose::default() });
        assert_eq!(posed.batches.len(), 1 + usize::from(is_drawn));
    }
}

#[test]
fn the_ground_lies_just_under_the_model_and_just_catches_a_low_sun() {
    for size in [0.07, 2000.0] {
        let scene = load(&Gltf::with_positions(&[[0.0; 3], [size, size, 0.0], [0.0, size, 0.0]]));
        let posed = scene.pose(&Pose { ground: true, ..Pose::default() });
        let ground = posed.batches.last().unwrap();
        assert_eq!(ground.instances[0].node, None);
        assert_eq!(posed.content_bounds, scene.pose(&Pose::default()).bounds);

        let depth = -posed.bounds.min.y;
        assert!(depth > size * 1e-4 && depth < size * 2e-3);
        let shadow_tip = size + (size + depth) / 35f32.to_radians().tan();
        assert!((posed.bounds.max.x / shadow_tip - 1.0).abs() < 1e-4);

        let alone = scene.pose(&Pose { ground: true, hidden: [0].into(), ..Pose::default() });
        assert_eq!(alone.batches[0].instances[0].world_from_model, ground.instances[0].world_from_model);
        assert!(Arc::ptr_eq(&alone.batches[0].geometry, &ground.geometry));
    }
}

#[test]
fn an_invisible_node_hides_the_meshes_and_lights_under_it_but_no_camera() {
    let mut gltf = samples::triangle();
    gltf.require("KHR_node_visibility");
    gltf.push("cameras", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}));
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
    gltf.json["nodes"] = json!([
        {"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {}}},
    ]);
    let summary = load(&gltf).summary();
    assert_eq!((summary.triangles, summary.lights, summary.cameras), (1, 0, 1));
}
