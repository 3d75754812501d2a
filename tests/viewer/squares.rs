//! A scene for tests to write.

use base64::Engine as _;
use serde_json::json;

/// A .gltf of level squares, each with a name, a half-width and a height. The first one drifts.
pub fn squares(squares: &[(&str, f32, f32)]) -> String {
    let corners: [f32; 18] = [-1., 0., -1., -1., 0., 1., 1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0., -1.];
    let numbers = [&corners[..], &[0.0, 2.0], &[0.0, 0.0, 0.0, 0.2, 0.0, 0.0]].concat();
    let data = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&numbers));
    let node = |&(name, half_width, height): &(&str, f32, f32)| json!({"name": name, "mesh": 0, "scale": [half_width, 1, half_width], "translation": [0, height, 0]});
    let accessor = |offset: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": (0..squares.len()).collect::<Vec<_>>()}],
        "nodes": squares.iter().map(node).collect::<Vec<_>>(),
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 1, "output": 2}]}],
        "accessors": [accessor(0, 6, "VEC3"), accessor(72, 2, "SCALAR"), accessor(80, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 104}],
        "buffers": [{"byteLength": 104, "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
    .to_string()
}
