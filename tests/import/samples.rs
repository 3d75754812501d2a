//! Small valid files. Between them they use every decoder, so they also seed mutation and fuzzing.

use std::io::Cursor;

use bytemuck::cast_slice;
use glam::{Mat4, Vec3};
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::json;

use crate::builder::Gltf;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub fn all() -> Vec<Gltf> {
    let mut samples = vec![triangle(), quantized(), sparse(), draco(), instanced(), skinned(), morphed(), staged()];
    samples.extend(["TRIANGLES", "INDICES"].map(|mode| meshopt("EXT_meshopt_compression", mode)));
    let pixels = [[200, 100, 50, 255], [0, 0, 0, 0]];
    samples.extend(
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].map(|format| textured(&image(format, &pixels))),
    );
    samples.extend([textured(&ktx2(pixels[0])), specular_glossiness()]);
    samples
}

pub fn triangle() -> Gltf {
    Gltf::with_positions(&TRIANGLE)
}

/// The triangle as gltfpack stores it: 16-bit positions that the node scales, beside 8-bit normals and UVs.
pub fn quantized() -> Gltf {
    let mut gltf = Gltf::skeleton();
    gltf.require("KHR_mesh_quantization");
    let vertices: Vec<u8> = [([0u16, 0, 0, 0], [0, 0]), ([16384, 0, 0, 0], [127, 0]), ([0, 16384, 0, 0], [0, -127])]
        .iter()
        .flat_map(|(position, [u, v])| [cast_slice(position), cast_slice(&[0i8, 0, 127, 0, *u, *v, 0, 0])].concat())
        .collect();
    let view = gltf.view(&vertices);
    gltf.json["bufferViews"][view]["byteStride"] = 16.into();
    gltf.json["accessors"] = json!([
        {"bufferView": view, "componentType": 5123, "type": "VEC3", "count": 3},
        {"bufferView": view, "byteOffset": 8, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 3},
        {"bufferView": view, "byteOffset": 12, "componentType": 5120, "normalized": true, "type": "VEC2", "count": 3},
    ]);
    gltf.primitive()["attributes"] = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2});
    gltf.json["nodes"][0]["scale"] = json!(vec![1.0 / 16384.0; 3]);
    gltf
}

/// The triangle, as two sparse changes to a table of zeros of which it uses three rows.
pub fn sparse() -> Gltf {
    let mut gltf = Gltf::skeleton();
    let (rows, values) = (gltf.view(&[2, 4]), gltf.view(cast_slice(&TRIANGLE[1..])));
    let sparse =
        json!({"count": 2, "indices": {"bufferView": rows, "componentType": 5121}, "values": {"bufferView": values}});
    gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 5, "sparse": sparse}));
    gltf.primitive()["attributes"]["POSITION"] = 0.into();
    gltf.indices(&[1u8, 2, 4]);
    gltf
}

/// The triangle with 8-bit colours, in Draco's sequential encoding.
pub fn draco() -> Gltf {
    let stream = [
        &b"DRACO"[..],
        &[2, 2, 1, 0, 0, 0], // Version 2.2, a mesh, sequential, no flags.
        &[1, 3, 1, 0, 1, 2], // One face, three points, plain indices.
        &[1, 2],             // One decoder, of two attributes.
        &[0, 9, 3, 0, 7],    // Positions: three floats, with identifier 7.
        &[2, 2, 3, 1, 4],    // Colours: three normalized bytes, with identifier 4.
        &[0, 0],             // Both are stored plainly.
        cast_slice(&TRIANGLE),
        &[255, 0, 0, 0, 255, 0, 0, 0, 255],
    ];
    let mut gltf = Gltf::skeleton();
    gltf.require("KHR_draco_mesh_compression");
    let view = gltf.view(&stream.concat());
    gltf.json["accessors"] = json!([
        {"componentType": 5126, "type": "VEC3", "count": 3},
        {"componentType": 5121, "normalized": true, "type": "VEC3", "count": 3},
        {"componentType": 5123, "type": "SCALAR", "count": 3},
    ]);
    *gltf.primitive() = json!({
        "attributes": {"POSITION": 0, "COLOR_0": 1},
        "indices": 2,
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 7, "COLOR_0": 4}}},
    });
    gltf
}

/// The triangle with filtered positions and normals, whose fallback buffer has no data.
pub fn meshopt(extension: &str, index_mode: &str) -> Gltf {
    let exponential = TRIANGLE.map(|position| position.map(|mantissa| (mantissa as u32 * 4) | (-2i32 << 24) as u32));
    let octahedral = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, -1.0, 0.0]; 3], 8);
    let encode_indices =
        if index_mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };

    let mut gltf = Gltf::skeleton();
    gltf.require(extension);
    gltf.push("buffers", json!({"byteLength": 36, "extensions": {extension: {"fallback": true}}}));
    for (encoded, mode, filter, stride) in [
        (meshopt::encode_vertex_buffer(&exponential), "ATTRIBUTES", "EXPONENTIAL", 12),
        (meshopt::encode_vertex_buffer(&octahedral), "ATTRIBUTES", "OCTAHEDRAL", 4),
        (encode_indices(&[0, 1, 2], 3), index_mode, "NONE", 2),
    ] {
        let encoded = encoded.unwrap();
        let compression = json!({
            "buffer": 0, "byteOffset": gltf.store(&encoded), "byteLength": encoded.len(),
            "byteStride": stride, "count": 3, "mode": mode, "filter": filter,
        });
        let view = json!({
            "buffer": 1, "byteLength": 3 * stride, "byteStride": stride, "extensions": {extension: compression},
        });
        gltf.push("bufferViews", view);
    }
    gltf.json["accessors"] = json!([
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 1, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 3},
        {"bufferView": 2, "componentType": 5123, "type": "SCALAR", "count": 3},
    ]);
    *gltf.primitive() = json!({"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2});
    gltf
}

/// Three copies of the triangle: one as it is, one doubled, turned half round and moved, and one of no size.
pub fn instanced() -> Gltf {
    let mut gltf = triangle();
    gltf.require("EXT_mesh_gpu_instancing");
    let attributes = json!({
        "TRANSLATION": gltf.accessor(&[[0.0f32; 3], [3.0, 0.0, 0.0], [9.0; 3]]),
        "ROTATION": gltf.accessor(&[[0i8, 0, 0, 127], [0, 0, 127, 0], [0, 0, 0, 127]]),
        "SCALE": gltf.accessor(&[[1.0f32; 3], [2.0; 3], [0.0; 3]]),
    });
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    gltf
}

/// The triangle bound to nodes 1 and 2: a corner to each, and one to both. A clip turns node 2,
/// which stands at the top corner, a quarter turn about Y.
pub fn skinned() -> Gltf {
    let mut gltf = triangle();
    gltf.attribute("NORMAL", &[[0.0f32, 0.0, 1.0]; 3]);
    gltf.attribute("JOINTS_0", &[[0u8, 99, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]]);
    gltf.attribute("WEIGHTS_0", &[[255u8, 0, 0, 0], [100, 100, 0, 0], [255, 0, 0, 0]]);
    let inverse_binds =
        gltf.accessor(&[Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|matrix| matrix.to_cols_array()));
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverse_binds}]);
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"children": [2]}, {"translation": [0, 1, 0]}]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turn = gltf.accessor(&[[0.0, 0.0, 0.0, 1.0], [0.0, half, 0.0, half]]);
    gltf.animate(2, "rotation", "LINEAR", 2, turn);
    gltf
}

/// The triangle with one target that raises its top and one that pushes it back. A clip goes from neither to both.
pub fn morphed() -> Gltf {
    let mut gltf = triangle();
    let raise = gltf.accessor(&[[0.0f32; 3], [0.0; 3], [0.0, 2.0, 0.0]]);
    let push = gltf.accessor(&[[0.0f32, 0.0, -1.0]; 3]);
    gltf.primitive()["targets"] = json!([{"POSITION": raise}, {"POSITION": push}]);
    let weights = gltf.scalars(&[0.0f32, 0.0, 1.0, 1.0]);
    gltf.animate(0, "weights", "LINEAR", 2, weights);
    gltf
}

/// The triangle with two cameras and two lights, whose order in the file is not that of the hierarchy.
pub fn staged() -> Gltf {
    let mut gltf = triangle();
    gltf.require("KHR_lights_punctual");
    gltf.json["cameras"] = json!([
        {"type": "perspective", "name": "Wide", "perspective": {"yfov": 1.0, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 4.0, "ymag": 3.0, "znear": 0.0, "zfar": 50.0}},
    ]);
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "spot", "intensity": 20.0, "range": 5.0, "color": [1.0, 0.5, 0.0], "spot": {"outerConeAngle": 0.5}},
        {"type": "directional"},
    ]}});
    let light = |index: usize| json!({"KHR_lights_punctual": {"light": index}});
    gltf.push("nodes", json!({"camera": 0, "translation": [0, 0, 1], "rotation": [0, 1, 0, 1], "scale": [1, 5, 1]}));
    gltf.push("nodes", json!({"name": "Lamp", "extensions": light(0), "rotation": [-1, 0, 0, 1]}));
    gltf.push("nodes", json!({"camera": 1, "extensions": light(1), "scale": [3, 3, 3], "children": [2, 1]}));
    gltf.json["scenes"][0]["nodes"] = json!([0, 3]);
    gltf
}

/// The triangle as a cut-out, with `encoded` as its base colour.
pub fn textured(encoded: &[u8]) -> Gltf {
    let mut gltf = triangle();
    gltf.attribute("TEXCOORD_0", &[[0.0f32, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let texture = gltf.texture(encoded);
    gltf.material(json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}));
    gltf
}

/// The triangle with two texels: matt red plastic that is half transparent, and polished gold.
pub fn specular_glossiness() -> Gltf {
    let mut gltf = triangle();
    gltf.require("KHR_materials_pbrSpecularGlossiness");
    let diffuse = gltf.texture(&image(ImageFormat::Png, &[[200, 0, 0, 128], [0, 0, 0, 255]]));
    let specular = gltf.texture(&image(ImageFormat::Png, &[[56, 56, 56, 0], [255, 227, 158, 255]]));
    let surface = json!({"diffuseTexture": {"index": diffuse}, "specularGlossinessTexture": {"index": specular}});
    gltf.material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": surface}}));
    gltf
}

/// One row of pixels.
pub fn image(format: ImageFormat, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = DynamicImage::from(RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap());
    let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
    let mut encoded = Cursor::new(Vec::new());
    image.write_to(&mut encoded, format).unwrap();
    encoded.into_inner()
}

/// A 4x4 KTX2 image of one solid UASTC block.
pub fn ktx2(color: [u8; 4]) -> Vec<u8> {
    let header = [0u32, 1, 4, 4, 0, 0, 1, 1, 0]; // No Vulkan format; one face and level; not supercompressed.
    let index = [104u32, 44, 0, 0, 0, 0, 0, 0]; // The descriptor's place; no other sections.
    let level = [148u64, 16, 16];
    let descriptor =
        [44u32, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 0x0303, 16, 0, 3 << 24 | 127 << 16, 0, 0, u32::MAX];
    let block = u128::from(u32::from_le_bytes(color)) << 5 | 0x17; // The five-bit code of the solid mode comes first.
    let signature = b"\xabKTX 20\xbb\r\n\x1a\n";
    [
        &signature[..],
        cast_slice(&header),
        cast_slice(&index),
        cast_slice(&level),
        cast_slice(&descriptor),
        &block.to_le_bytes(),
    ]
    .concat()
}
