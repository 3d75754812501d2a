//! Every way of storing triangles.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use serde_json::json;
use shadowlab::scene::{self, Pose};

use crate::builder::Gltf;
use crate::samples::{self, TRIANGLE};
use crate::{assert_near, assert_warns, at_rest, corners, load};

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn a_bare_triangle_needs_no_indices_normals_or_material() {
    let scene = load(&samples::triangle());
    let posed = scene.pose(&Pose::default());
    assert_near(&corners(&posed), &TRIANGLE);
    assert!(posed.batches[0].geometry.normals.is_empty() && scene.warnings.is_empty());
}

#[test]
fn indices_of_every_size_are_read() {
    let mut files = [(); 3].map(|()| samples::triangle());
    files[0].indices(&[2u8, 0, 1]);
    files[1].indices(&[2u16, 0, 1]);
    files[2].indices(&[2u32, 0, 1, 0]);
    for gltf in files {
        assert_near(&corners(&at_rest(&gltf)), &[2, 0, 1].map(|vertex| TRIANGLE[vertex]));
    }
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, indices) in [(5, [0u8, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::with_positions(&SQUARE);
        gltf.indices(&indices);
        gltf.primitive()["mode"] = mode.into();
        let corners = corners(&at_rest(&gltf));
        let normals: Vec<_> = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect();
        assert_eq!(normals, [Vec3::Z; 2]);
    }
}

#[test]
fn quantized_interleaved_attributes_are_read_by_their_types() {
    let posed = at_rest(&samples::quantized());
    assert_near(&corners(&posed), &TRIANGLE);
    assert_eq!(posed.batches[0].geometry.normals, [Vec3::Z; 3]);
    assert_eq!(posed.batches[0].geometry.uvs[0], [Vec2::ZERO, Vec2::X, Vec2::NEG_Y]);
}

#[test]
fn sparse_values_replace_the_right_rows() {
    assert_near(&corners(&at_rest(&samples::sparse())), &TRIANGLE);
}

#[test]
fn draco_is_decoded() {
    let posed = at_rest(&samples::draco());
    assert_near(&corners(&posed), &TRIANGLE);
    assert_eq!(posed.batches[0].geometry.colors, Vec3::AXES.map(|rgb| rgb.extend(1.0)));
}

#[test]
fn meshopt_is_decoded_without_its_fallback_buffer() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        for index_mode in ["TRIANGLES", "INDICES"] {
            let posed = at_rest(&samples::meshopt(extension, index_mode));
            assert_near(&corners(&posed), &TRIANGLE);
            assert_eq!(posed.batches[0].geometry.normals, [Vec3::NEG_Z; 3]);
        }
    }
}

#[test]
fn points_and_lines_are_skipped_with_one_note() {
    let mut gltf = samples::triangle();
    gltf.json["meshes"][0]["primitives"] =
        (0..5).map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode})).collect();
    let scene = load(&gltf);
    assert_eq!((scene.summary().triangles, scene.warnings.len()), (1, 1));
    assert_warns(&scene, "points or lines, or having no positions: 4");
}

#[test]
fn bad_triangles_are_dropped_but_counted() {
    let mut gltf = Gltf::with_positions(&[[f32::NAN; 3], [9.0, 0.0, 0.0], TRIANGLE[0], TRIANGLE[1], TRIANGLE[2]]);
    gltf.attribute("COLOR_0", &[0.0f32, 0.25, 0.5, 0.75, 1.0].map(|grey| [grey; 4]));
    gltf.indices(&[0u8, 3, 4, 1, 2, 3, 2, 3, 4, 2, 2, 4]);
    let scene = load(&gltf);
    assert_warns(&scene, "not finite: 3");
    assert_eq!((scene.summary().triangles, scene.summary().bounds_max), (4, Some([1.0, 1.0, 0.0])));
    assert_eq!(scene.meshes[0].primitives[0].geometry.colors, [0.5, 0.75, 1.0].map(Vec4::splat));
}

#[test]
fn a_tiny_triangle_is_not_degenerate() {
    assert_eq!(corners(&at_rest(&Gltf::with_positions(&TRIANGLE.map(|corner| corner.map(|x| x * 1e-12))))).len(), 3);
}

#[test]
fn unusable_normals_are_replaced_by_the_face_normal() {
    let mut gltf = samples::triangle();
    gltf.attribute("NORMAL", &[[0.0; 3], [f32::NAN; 3], [0.0, 1e-22, 0.0]]);
    assert_eq!(at_rest(&gltf).batches[0].geometry.normals, [Vec3::Z, Vec3::Z, Vec3::Y]);
}

#[test]
fn bounds_come_from_vertices_not_from_what_the_accessor_claims() {
    let mut gltf = samples::triangle();
    gltf.json["accessors"][0]["min"] = json!([-50, -50, -50]);
    gltf.json["accessors"][0]["max"] = json!([0, 0, 0]);
    let summary = load(&gltf).summary();
    assert_eq!((summary.bounds_min, summary.bounds_max), (Some([0.0; 3]), Some([1.0, 1.0, 0.0])));
}

#[test]
fn primitives_take_only_their_own_vertices_from_a_shared_table() {
    let table: Vec<_> = (0..100u8).flat_map(|z| TRIANGLE.map(|[x, y, _]| [x, y, f32::from(z) / 100.0])).collect();
    let mut gltf = Gltf::with_positions(&table);
    gltf.json["meshes"][0]["primitives"] = (0..100u16)
        .map(|part| gltf.scalars(&[0, 1, 2].map(|corner| 3 * part + corner)))
        .map(|indices| json!({"attributes": {"POSITION": 0}, "indices": indices}))
        .collect();
    let posed = at_rest(&gltf);
    assert!(posed.batches.iter().all(|batch| batch.geometry.positions.len() == 3));
    assert_near(&corners(&posed), &table);
}

#[test]
fn meshes_with_the_same_accessors_share_their_geometry() {
    let mut gltf = samples::triangle();
    gltf.push("materials", json!({}));
    gltf.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}));
    gltf.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 1}]);
    let batches = at_rest(&gltf).batches;
    assert!(Arc::ptr_eq(&batches[0].geometry, &batches[1].geometry));
    assert!(!Arc::ptr_eq(&batches[0].material, &batches[1].material));
}

#[test]
fn gpu_instances_are_kept_as_instances() {
    let scene = load(&samples::instanced());
    let posed = scene.pose(&Pose::default());
    assert_eq!((scene.summary().triangles, posed.batches.len()), (3, 1));
    assert_near(&corners(&posed), &[TRIANGLE, [[3.0, 0.0, 0.0], [1.0, 0.0, 0.0], [3.0, -2.0, 0.0]]].concat());
}

#[test]
fn a_spare_empty_scene_does_no_harm_and_can_be_chosen() {
    let mut gltf = samples::triangle();
    gltf.json["scenes"] = json!([{"name": "Spare"}, {"nodes": [0]}]);
    gltf.json["scene"] = 1.into();
    let scene = load(&gltf);
    assert_eq!((scene.scene_index, scene.summary().triangles), (1, 1));
    assert_eq!(scene.scene_names, ["Spare", "Scene 1"]);

    let spare = scene::load_bytes("test.glb", &gltf.to_glb(), Some(0)).unwrap();
    assert_eq!((spare.summary().triangles, spare.summary().bounds_min), (0, None));
    assert_warns(&spare, "no triangles");
}

#[test]
fn a_file_without_scenes_shows_its_nodes() {
    let mut gltf = samples::triangle();
    gltf.json["scenes"] = json!([]);
    assert_near(&corners(&at_rest(&gltf)), &TRIANGLE);
}

#[test]
fn a_node_listed_beside_its_parent_is_drawn_once() {
    let mut gltf = samples::triangle();
    gltf.push("nodes", json!({"children": [0]}));
    gltf.json["scenes"][0]["nodes"] = json!([0, 1, 1]);
    assert_near(&corners(&at_rest(&gltf)), &TRIANGLE);
}
