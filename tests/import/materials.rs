//! Materials and their textures.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::ImageFormat;
use serde_json::{Value, json};
use shadowlab::scene::{Blocking, Material, Wrap};

use crate::builder::Gltf;
use crate::{assert_warns, load, samples};

const COLOR: [u8; 4] = [200, 100, 50, 255];

fn material_of(gltf: &Gltf) -> Arc<Material> {
    load(gltf).meshes[0].primitives[0].material.clone()
}

fn material(json: Value) -> Arc<Material> {
    let mut gltf = samples::textured(&samples::image(ImageFormat::Png, &[COLOR, [0; 4]]));
    gltf.json["materials"][0] = json;
    material_of(&gltf)
}

fn first_texel(gltf: &Gltf) -> [u8; 4] {
    material_of(gltf).base_color_texture.as_ref().unwrap().image[(0, 0)].0
}

#[test]
fn png_and_jpeg_are_told_apart_by_content() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let mut gltf = samples::textured(&samples::image(format, &[COLOR]));
        gltf.json["images"][0]["mimeType"] = "image/png".into();
        assert!(first_texel(&gltf).iter().zip(COLOR).all(|(found, expected)| found.abs_diff(expected) <= 3));
    }
}

#[test]
fn webp_and_ktx2_images_are_taken_from_their_extensions() {
    let translucent = [200, 100, 50, 77];
    let webp = samples::image(ImageFormat::WebP, &[translucent]);
    for (extension, encoded) in [("EXT_texture_webp", webp), ("KHR_texture_basisu", samples::ktx2(translucent))] {
        let mut gltf = samples::textured(&encoded);
        gltf.require(extension);
        gltf.json["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
        assert_eq!(first_texel(&gltf), translucent);
    }
}

#[test]
fn a_damaged_extension_image_gives_way_to_the_plain_one() {
    let mut gltf = samples::textured(&samples::image(ImageFormat::Png, &[COLOR]));
    let damaged = gltf.texture(&samples::ktx2(COLOR)[..100]);
    gltf.json["textures"][0]["extensions"] = json!({"KHR_texture_basisu": {"source": damaged}});
    assert_eq!(first_texel(&gltf), COLOR);
}

#[test]
fn an_undecodable_texture_is_a_warning_that_says_if_cut_outs_suffer() {
    for encoded in [&samples::ktx2(COLOR)[..150], &samples::image(ImageFormat::Png, &[COLOR])[..40], b"not an image"] {
        let mut gltf = samples::textured(encoded);
        let scene = load(&gltf);
        assert_eq!((scene.summary().triangles, scene.summary().textures), (1, 0));
        assert_warns(&scene, "Image 0 is left out");
        assert_warns(&scene, "cut-outs are lost");

        gltf.json["materials"][0]["alphaMode"] = "OPAQUE".into();
        assert!(!load(&gltf).warnings[0].contains("cut-outs"));
    }
}

#[test]
fn a_huge_image_is_left_out_before_it_is_decoded() {
    for (side, limit) in [(20_000u32, "268435456 pixels"), (2_000_000, "32768 pixels on a side")] {
        let mut encoded = samples::ktx2(COLOR);
        encoded[20..28].copy_from_slice(bytemuck::cast_slice(&[side; 2]));
        assert_warns(&load(&samples::textured(&encoded)), limit);
    }
    assert_warns(&load(&samples::textured(&samples::image(ImageFormat::Png, &vec![COLOR; 40_000]))), "on a side");
}

#[test]
fn a_ktx2_level_that_claims_to_inflate_to_terabytes_is_left_out() {
    let (zstandard, empty_frame) = (2, b"\x28\xb5\x2f\xfd\x20\0\x01\0\0");
    let mut encoded = samples::ktx2(COLOR);
    encoded[44] = zstandard;
    encoded[96..104].copy_from_slice(&(1u64 << 50).to_le_bytes());
    encoded[148..][..empty_frame.len()].copy_from_slice(empty_frame);
    assert_warns(&load(&samples::textured(&encoded)), "damaged");
}

#[test]
fn unused_images_are_not_decoded_and_used_ones_are_shared() {
    let mut gltf = samples::textured(&samples::image(ImageFormat::Png, &[COLOR]));
    gltf.texture(b"not an image");
    let twin = gltf.push("textures", json!({"source": 0}));
    gltf.json["materials"][0]["emissiveTexture"] = json!({"index": twin});
    let scene = load(&gltf);
    assert_eq!(scene.meshes[0].primitives[0].material.textures().count(), 2);
    assert_eq!((scene.summary().textures, scene.warnings.len()), (1, 0));
}

#[test]
fn transform_uv_set_and_sampler_reach_the_texture() {
    let mut gltf = samples::textured(&samples::image(ImageFormat::Png, &[COLOR]));
    gltf.json["textures"][0]["sampler"] =
        gltf.push("samplers", json!({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})).into();
    let transform =
        json!({"offset": [0.5, 0.25], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1});
    gltf.json["materials"][0]["normalTexture"] =
        json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});

    let texture = material_of(&gltf).normal_texture.clone().unwrap();
    assert_eq!((texture.uv_set, texture.wrap, texture.nearest), (1, [Wrap::Clamp, Wrap::Mirror], true));
    assert!(texture.image_from_uv.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(3.5, -1.75), 1e-5));
}

#[test]
fn factors_are_read_and_default_as_the_specification_says() {
    let plain = material(json!({}));
    assert_eq!((plain.base_color, plain.metallic, plain.roughness, plain.emissive), (Vec4::ONE, 1.0, 1.0, Vec3::ZERO));

    let full = material(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 2, 0, 1], "metallicFactor": 0.25, "roughnessFactor": 0.75},
        "normalTexture": {"index": 0, "scale": 2.0},
        "occlusionTexture": {"index": 0, "strength": 0.5},
        "emissiveFactor": [1.0, 0.5, 0.0],
        "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4.0}, "KHR_materials_unlit": {}},
    }));
    assert_eq!((full.base_color, full.metallic, full.roughness), (Vec4::new(0.5, 1.0, 0.0, 1.0), 0.25, 0.75));
    assert_eq!((full.normal_scale, full.occlusion_strength, full.emissive), (2.0, 0.5, Vec3::new(4.0, 2.0, 0.0)));
    assert!(full.double_sided && full.unlit);
}

#[test]
fn cut_outs_blending_and_glass_follow_the_blocking_rule() {
    let glass = |transmission: Value| json!({"extensions": {"KHR_materials_transmission": transmission}});
    for (json, blocking, see_through) in [
        (json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}), Blocking::Always, false),
        (json!({"alphaMode": "MASK"}), Blocking::CutOut(0.5), false),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.2}), Blocking::CutOut(0.2), false),
        (json!({"alphaMode": "BLEND", "alphaCutoff": 0.2}), Blocking::CutOut(0.5), true),
        (glass(json!({"transmissionFactor": 0.5})), Blocking::Never, true),
        (glass(json!({"transmissionFactor": 0.4})), Blocking::Always, true),
        (glass(json!({"transmissionFactor": 1.0, "transmissionTexture": {"index": 0}})), Blocking::Always, true),
    ] {
        let material = material(json.clone());
        assert_eq!((material.blocking(), material.is_see_through()), (blocking, see_through), "{json}");
    }
}

#[test]
fn specular_glossiness_factors_are_converted() {
    let surface =
        json!({"diffuseFactor": [0.5, 0.2, 0.1, 0.3], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.75});
    let plastic = material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": surface}}));
    assert!(plastic.base_color.abs_diff_eq(Vec4::new(0.5, 0.2, 0.1, 0.3), 1e-4) && plastic.metallic < 1e-4);
    assert_eq!(plastic.roughness, 0.25);
}

#[test]
fn specular_glossiness_textures_are_converted_texel_by_texel() {
    let material = material_of(&samples::specular_glossiness());
    let [color, finish] = [&material.base_color_texture, &material.metallic_roughness_texture]
        .map(|texture| texture.as_ref().unwrap().image.to_vec());
    assert_eq!(color, [[200, 0, 0, 128], [255, 227, 158, 255]].concat());
    assert_eq!(finish, [[0, 255, 0, 255], [0, 0, 255, 255]].concat());
    assert_eq!((material.base_color, material.metallic, material.roughness), (Vec4::ONE, 1.0, 1.0));
}
