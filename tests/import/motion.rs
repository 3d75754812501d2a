//! Node, skin and morph animation.

use std::sync::Arc;

use glam::Vec3;
use serde_json::json;
use shadowlab::scene::{Pose, PosedScene, Scene};

use crate::samples::{self, TRIANGLE};
use crate::{assert_near, assert_warns, at_rest, corners, load};

fn at(scene: &Scene, time: f64) -> PosedScene {
    scene.pose(&Pose { clip: Some(0), time, ..Pose::default() })
}

#[test]
fn each_interpolation_moves_a_node_and_keeps_its_other_components() {
    let x = |x: f32| [x, 0.0, 0.0];
    for (interpolation, keys, expected) in [
        ("STEP", vec![x(0.0), x(4.0)], 0.0),
        ("LINEAR", vec![x(0.0), x(4.0)], 1.0),
        ("CUBICSPLINE", vec![x(0.0), x(0.0), x(0.0), x(0.0), x(4.0), x(0.0)], 0.625),
    ] {
        let mut gltf = samples::triangle();
        gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
        let output = gltf.accessor(&keys);
        gltf.animate(0, "translation", interpolation, 2, output);
        let scene = load(&gltf);
        assert_eq!((scene.clips[0].name.as_str(), scene.clips[0].duration), ("Animation 1", 1.0));
        assert_near(&corners(&at(&scene, 0.25)), &TRIANGLE.map(|[x, y, z]| [2.0 * x + expected, 2.0 * y, z]));
    }
}

#[test]
fn bounds_follow_a_clip_that_leaves_the_rest_pose_far_behind() {
    let mut gltf = samples::triangle();
    let output = gltf.accessor(&[[0.0f32; 3], [500.0, 0.0, 0.0]]);
    gltf.animate(0, "translation", "LINEAR", 2, output);
    let scene = load(&gltf);
    let (start, end) = (at(&scene, 0.0), at(&scene, 1.0));

    assert_near(&[end.bounds.min, end.bounds.max], &[[500.0, 0.0, 0.0], [501.0, 1.0, 0.0]]);
    assert_eq!(start.origin, end.origin);
    assert_ne!(start.revision, end.revision);
    assert!(Arc::ptr_eq(&start.batches[0].geometry, &end.batches[0].geometry));
}

#[test]
fn a_skin_blends_positions_and_turns_normals() {
    let scene = load(&samples::skinned());
    assert_near(&corners(&scene.pose(&Pose::default())), &TRIANGLE);

    let turned = at(&scene, 1.0);
    assert_near(&corners(&turned), &[[0.0; 3], [0.5, 0.0, -0.5], [0.0, 1.0, 0.0]]);
    assert_near(
        &turned.batches[0].geometry.normals,
        &[Vec3::Z, Vec3::new(1.0, 0.0, 1.0).normalize(), Vec3::X].map(Vec3::into),
    );
    assert_near(&[turned.bounds.min, turned.bounds.max], &[[0.0, 0.0, -0.5], [0.5, 1.0, 0.0]]);
}

#[test]
fn joints_place_a_skinned_mesh_even_from_outside_the_scene() {
    let mut gltf = samples::skinned();
    gltf.json["scenes"][0]["nodes"] = json!([0]);
    gltf.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    gltf.json["nodes"][1]["translation"] = json!([0, 0, 2]);
    gltf.json["nodes"][1]["mesh"] = 0.into();
    assert_near(&corners(&at_rest(&gltf)), &TRIANGLE.map(|[x, y, _]| [x, y, 2.0]));
}

#[test]
fn a_mirrored_skeleton_keeps_its_front_faces_and_normals_in_agreement() {
    let mut gltf = samples::skinned();
    gltf.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let geometry = at_rest(&gltf).batches[0].geometry.clone();
    let [a, b, c] = geometry.corners(0);
    assert_near(&[(b - a).cross(c - a), geometry.normals[0]], &[[0.0, 0.0, 1.0]; 2]);
}

#[test]
fn a_second_set_of_influences_counts() {
    let mut gltf = samples::skinned();
    gltf.attribute("JOINTS_1", &[[1u16, 0, 0, 0]; 3]);
    gltf.attribute("WEIGHTS_1", &[[3.0f32, 0.0, 0.0, 0.0], [0.0; 4], [0.0; 4]]);
    gltf.json["nodes"][2]["translation"] = json!([0, 1, 4]);
    assert_near(&corners(&at_rest(&gltf)), &[[0.0, 0.0, 3.0], [1.0, 0.0, 2.0], [0.0, 1.0, 4.0]]);
}

#[test]
fn morph_weights_come_from_the_clip_then_the_node_then_the_mesh() {
    let top = |posed: PosedScene| corners(&posed)[2];
    let mut gltf = samples::morphed();
    assert_eq!(top(at_rest(&gltf)), Vec3::Y);
    gltf.json["meshes"][0]["weights"] = json!([1.0, 0.0]);
    assert_eq!(load(&gltf).summary().bounds_max, Some([1.0, 3.0, 0.0]));
    gltf.json["nodes"][0]["weights"] = json!([0.0, 1.0]);
    assert_eq!(top(at_rest(&gltf)), Vec3::new(0.0, 1.0, -1.0));
    assert_eq!(top(at(&load(&gltf), 0.5)), Vec3::new(0.0, 2.0, -0.5));
}

#[test]
fn nodes_with_equal_morph_weights_share_one_geometry() {
    let mut gltf = samples::morphed();
    gltf.json["meshes"][0]["weights"] = json!([1.0, 0.0]);
    gltf.json["nodes"] = json!([{"mesh": 0, "weights": [0, 0], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0}]);
    let scene = load(&gltf);
    let batches = scene.pose(&Pose::default()).batches;
    assert_eq!(batches.iter().map(|batch| batch.instances.len()).collect::<Vec<_>>(), [1, 2]);
    assert!(Arc::ptr_eq(&batches[0].geometry, &scene.meshes[0].primitives[0].geometry));
}

#[test]
fn a_channel_without_a_node_is_skipped_and_the_rest_play() {
    let mut gltf = samples::morphed();
    let pointer =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}});
    let channels = gltf.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.extend([json!({"sampler": 0, "target": pointer}), json!({"sampler": 0, "target": {"path": "rotation"}})]);
    let scene = load(&gltf);
    assert_warns(&scene, "other than a node: 2");
    assert_eq!(at(&scene, 1.0).bounds.max.y, 3.0);
}

#[test]
fn a_channel_with_too_few_values_is_skipped() {
    let mut gltf = samples::triangle();
    gltf.animate(0, "translation", "CUBICSPLINE", 2, 0);
    let scene = load(&gltf);
    assert_warns(&scene, "keys that are missing");
    assert_near(&corners(&at(&scene, 0.5)), &TRIANGLE);
}
