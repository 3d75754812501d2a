//! Broken and unreasonable files get a message that names the file and the cause.

use serde_json::{Value, json};
use shadowlab::scene;

use crate::builder::Gltf;
use crate::{assert_warns, load, samples};

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let Err(error) = scene::load_bytes("bad.glb", bytes, None) else { panic!("accepted, despite {cause:?}") };
    let message = error.to_string();
    assert!(message.contains("bad.glb") && message.contains(cause), "{message:?} lacks {cause:?}");
}

/// `gltf` with the member at `pointer` set to `value`.
fn edited(mut gltf: Gltf, pointer: &str, value: Value) -> Vec<u8> {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    gltf.json.pointer_mut(parent).unwrap()[key] = value;
    gltf.to_glb()
}

#[test]
fn other_kinds_of_file() {
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"<!doctype html><p>404", "neither binary glTF nor glTF JSON"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (br#"{"name": "a package"}"#, "missing field `asset`"),
        (br#"{"asset": {"version": "1.0"}, "nodes": {"root": {}}}"#, "glTF 1.0"),
        (br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, "glTF 2.1"),
        (b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", "glTF 1.0"),
        (b"glTF\x02\0\0\0\x04\0\0\0", "header is damaged"),
    ] {
        assert_refused(bytes, cause);
    }
}

#[test]
fn every_truncation() {
    let gltf = samples::triangle();
    for whole in [gltf.to_glb(), gltf.json.to_string().into_bytes()] {
        (4..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut short"));
    }
}

#[test]
fn an_unknown_required_extension_but_not_a_cosmetic_one() {
    let mut gltf = samples::triangle();
    gltf.require("KHR_materials_sheen");
    assert_warns(&load(&gltf), "KHR_materials_sheen is ignored");
    gltf.require("ACME_voxels");
    assert_refused(&gltf.to_glb(), "ACME_voxels");
}

#[test]
fn references_to_nothing() {
    for (pointer, value, cause) in [
        ("/scene", json!(3), "no scene 3"),
        ("/scenes/0/nodes", json!([9]), "node 9"),
        ("/nodes/0/children", json!([9]), "node 9"),
        ("/nodes/0/mesh", json!(9), "mesh 9"),
        ("/nodes/0/skin", json!(9), "skin 9"),
        ("/nodes/0/camera", json!(9), "camera 9"),
        ("/skins/0/joints", json!([1, 9]), "node 9"),
        ("/skins/0/joints", json!([1]), "needs 2 joints"),
        ("/meshes/0/primitives/0/material", json!(9), "material 9"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99"),
        ("/accessors/0/bufferView", json!(99), "buffer view 99"),
        ("/bufferViews/0/buffer", json!(9), "buffer 9"),
        ("/animations/0/channels/0/sampler", json!(9), "animation sampler 9"),
    ] {
        assert_refused(&edited(samples::skinned(), pointer, value), cause);
    }
}

#[test]
fn counts_offsets_and_types_that_do_not_fit() {
    for (pointer, value, cause) in [
        ("/accessors/0/count", json!(2_000_000_000), "runs past the end"),
        ("/accessors/0/count", json!(u64::MAX), "runs past the end"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/accessors/0/type", json!("VEC2"), "2 numbers in each element where 3"),
        ("/accessors/0/componentType", json!(1), "unknown type"),
        ("/accessors/1/count", json!(2), "2 elements where 3"),
        ("/bufferViews/0/byteLength", json!(1_000_000), "runs past the end"),
        ("/bufferViews/0/byteStride", json!(4), "longer than its stride"),
    ] {
        assert_refused(&edited(samples::skinned(), pointer, value), cause);
    }
    assert_refused(&edited(samples::sparse(), "/accessors/0/count", json!(4)), "sparse index out of range");
}

#[test]
fn indices_out_of_range_or_not_integers() {
    let mut gltf = samples::triangle();
    gltf.indices(&[0u16, 1, 65_535]);
    assert_refused(&gltf.to_glb(), "3 vertices has the index 65535");
    gltf.indices(&[0.0f32, 1.0, 2.0]);
    assert_refused(&gltf.to_glb(), "not as unsigned integers");
}

#[test]
fn damaged_compression() {
    assert_refused(&edited(samples::draco(), "/bufferViews/0/byteLength", json!(20)), "Draco");
    for (view, key, value) in [
        (0, "byteLength", json!(5)),
        (0, "byteStride", json!(0)),
        (0, "byteStride", json!(6)),
        (0, "byteStride", json!(260)),
        (0, "filter", json!("QUATERNION")),
        (2, "count", json!(4)),
        (2, "byteStride", json!(3)),
    ] {
        let pointer = format!("/bufferViews/{view}/extensions/EXT_meshopt_compression/{key}");
        assert_refused(&edited(samples::meshopt("EXT_meshopt_compression", "TRIANGLES"), &pointer, value), "meshopt");
    }
}

#[test]
fn cycles_and_shared_branches() {
    for nodes in [
        json!([{"children": [0]}]),
        json!([{}, {"children": [2]}, {"children": [1]}]),
        json!([{"children": [1]}, {"children": [2]}, {"children": [1]}]),
        json!([{"children": [1, 1]}, {}]),
    ] {
        assert_refused(&edited(samples::triangle(), "/nodes", nodes), "cycle");
    }
}

#[test]
fn a_hierarchy_past_the_depth_limit() {
    let chain =
        |depth: usize| (1..depth).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    assert!(scene::load_bytes("deep.glb", &edited(samples::triangle(), "/nodes", chain(1000)), None).is_ok());
    assert_refused(&edited(samples::triangle(), "/nodes", chain(100_000)), "1000 levels");
}

#[test]
fn a_list_past_its_limit() {
    let text = format!(r#"{{"asset": {{"version": "2.0"}}, "scenes": [{}{{}}]}}"#, "{},".repeat(2_000_000));
    assert_refused(text.as_bytes(), "limit of 2000000");
}

#[test]
fn a_few_bytes_that_claim_gigabytes() {
    let unstored = json!([{"componentType": 5126, "type": "VEC3", "count": 900_000_000}]);
    assert_refused(&edited(samples::triangle(), "/accessors", unstored), "for a file of its size");
    let meshopt = samples::meshopt("EXT_meshopt_compression", "TRIANGLES");
    let count = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
    assert_refused(&edited(meshopt, count, json!(u64::MAX)), "for a file of its size");
}

#[test]
fn instancing_that_multiplies_past_reason() {
    let copied = |mut gltf: Gltf, count: u32| {
        let translations = gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": count}));
        edited(
            gltf,
            "/nodes/0/extensions",
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}}),
        )
    };
    assert_refused(&copied(samples::triangle(), 3_000_000_000), "10000000 instances");

    let mut many_parts = samples::triangle();
    many_parts.json["meshes"][0]["primitives"] = vec![many_parts.primitive().clone(); 2000].into();
    assert_refused(&copied(many_parts, 10_000), "10000000 instances");

    let mut many_triangles = samples::triangle();
    many_triangles.indices(&[0u8, 1, 2].repeat(50_000));
    assert_refused(&copied(many_triangles, 100_000), "triangles, instances counted");
}

#[test]
fn deformed_copies_that_multiply_past_reason() {
    let mut gltf = samples::morphed();
    gltf.indices(&[0u8, 1, 2].repeat(50_000));
    gltf.json["scenes"] = json!([]);
    let nodes = (0..5000).map(|weight| json!({"mesh": 0, "weights": [weight, 0]})).collect();
    assert_refused(&edited(gltf, "/nodes", nodes), "decoded geometry");
}
