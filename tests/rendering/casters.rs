//! The view, the map and the ray tracer follow one rule for what blocks light.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3};
use shadowlab::scene::{AlphaMode, Geometry, Material, Scene, Shape};

use crate::lab::{Lab, pixel_of};
use crate::scenes::{LIGHTS, clay, ground, half_clear, lit};

const OVERHEAD: &str = "bias=normal-offset light.elevation=90";
/// Where the two halves of [`card`] shadow the ground from overhead.
const UNDER_HALVES: [Vec3; 2] = [vec3(-0.5, 0.0, 0.5), vec3(0.5, 0.0, 0.5)];

fn card() -> Shape {
    Shape::quad(Vec2::splat(2.0)).at(Vec3::Y * 1.5)
}

fn over_ground(shape: impl Into<Geometry>, material: &Arc<Material>, placement: Affine3A) -> Scene {
    let mut builder = ground(9.0);
    let mesh = builder.mesh([(shape, material)]);
    lit(builder.place("Caster", mesh, placement))
}

/// Asserts the light under each half of the card, and that every light's map matches its truth.
#[track_caller]
fn assert_lit_under(scene: Scene, expected: [f32; 2]) {
    let mut lab = Lab::new(scene, "bias=normal-offset");
    assert_eq!(UNDER_HALVES.map(|point| lab.lit_at(OVERHEAD, point)), expected.map(|lit| [lit; 2]));
    for light in LIGHTS {
        assert!(lab.error(light).total() < 0.3, "{light}: {:?}", lab.error(light));
    }
}

fn blended(alpha: f32) -> Arc<Material> {
    Arc::new(Material {
        base_color: Vec4::new(1.0, 0.0, 0.0, alpha),
        alpha_mode: AlphaMode::Blend,
        ..Material::default()
    })
}

#[test]
fn a_cut_out_casts_only_its_solid_part() {
    for mode in [AlphaMode::Mask(0.5), AlphaMode::Blend] {
        assert_lit_under(over_ground(card(), &half_clear(mode), Affine3A::IDENTITY), [1.0, 0.0]);
    }
    assert_lit_under(over_ground(card(), &half_clear(AlphaMode::Opaque), Affine3A::IDENTITY), [0.0, 0.0]);
}

#[test]
fn vertex_alpha_cuts_out_too() {
    let mut fading = Geometry::from(card());
    fading.colors = fading.positions.iter().map(|position| Vec4::ONE.with_w(0.5 - position.x / 2.0)).collect();
    let material = Arc::new(Material { alpha_mode: AlphaMode::Mask(0.5), ..Material::default() });
    assert_lit_under(over_ground(fading, &material, Affine3A::IDENTITY), [0.0, 1.0]);
}

#[test]
fn blended_surfaces_cast_from_half_opacity_and_glass_never_does() {
    let glass = Arc::new(Material { transmission: 0.9, ..Material::default() });
    for (material, lit) in [(blended(0.0), 1.0), (blended(0.4), 1.0), (blended(0.6), 0.0), (glass, 1.0)] {
        assert_lit_under(over_ground(card(), &material, Affine3A::IDENTITY), [lit; 2]);
    }
}

#[test]
fn a_face_casts_from_behind_whether_or_not_the_camera_sees_it() {
    let face_down = Affine3A::from_rotation_translation(Quat::from_rotation_x(std::f32::consts::PI), Vec3::Y * 3.0);
    for double_sided in [false, true] {
        let material = Arc::new(Material { double_sided, ..Material::default() });
        assert_lit_under(over_ground(card(), &material, face_down), [0.0, 0.0]);
        let mut lab = Lab::new(over_ground(card(), &material, face_down), OVERHEAD);
        assert_eq!(lab.probe("", Vec3::Y * 1.5).position.y > 0.5, double_sided);
        assert_eq!(lab.lit_at("caster.faces=material", UNDER_HALVES[0])[0] == 0.0, double_sided);
    }
}

#[test]
fn mirroring_moves_the_cut_out_and_keeps_the_front_face() {
    let mirrored =
        || over_ground(card(), &half_clear(AlphaMode::Mask(0.5)), Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    assert_lit_under(mirrored(), [0.0, 1.0]);
    let mut lab = Lab::new(mirrored(), OVERHEAD);
    assert!(lab.probe("", vec3(-0.5, 1.5, 0.0)).position.y > 0.5, "the camera sees its front");
    assert_eq!(
        ["front", "back"].map(|faces| lab.lit_at(&format!("caster.faces={faces}"), UNDER_HALVES[0])[0]),
        [0.0, 1.0]
    );
}

#[test]
fn a_closed_mesh_casts_when_it_is_inside_out_or_holds_the_lamp() {
    let mut inside_out = Geometry::from(Shape::cuboid(vec3(2.0, 0.5, 2.0)).at(Vec3::Y * 1.5));
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    inside_out.normals.clear();
    assert_lit_under(over_ground(inside_out, &clay(), Affine3A::IDENTITY), [0.0, 0.0]);

    let shade = over_ground(Shape::sphere(0.4, 12), &clay(), Affine3A::from_translation(vec3(-2.5, 4.0, -0.5)));
    assert_eq!(Lab::new(shade, "bias=normal-offset light.index=2").lit_at("", Vec3::ZERO), [0.0, 0.0]);
}

#[test]
fn a_caster_outside_the_view_still_casts() {
    let mut lab = Lab::as_opened(over_ground(card(), &clay(), Affine3A::from_translation(Vec3::Y * 40.0)));
    assert_eq!(lab.lit_at("light.elevation=90", Vec3::ZERO), [0.0, 0.0]);
}

#[test]
fn a_see_through_surface_shows_what_is_behind_it_and_receives_shadows() {
    let mut builder = ground(9.0);
    builder.add("Veil", Shape::quad(Vec2::splat(4.0)).at(Vec3::Y * 0.5), &blended(0.4));
    builder.add("Roof", card().at(vec3(1.0, 3.0, 0.0)), &clay());
    let mut lab = Lab::new(lit(&mut builder), "bias=normal-offset light.elevation=90 display.ambient=0");
    let (shot, _, size) = lab.shadow("");
    let picture = lab.picture("");
    let [open, roofed] = [-1.0, 1.0].map(|x| picture[pixel_of(&shot, size, vec3(x, 0.5, 0.7)).into()]);
    assert!(open[0] > open[1] + 50 && open[1] > 50, "red over the ground's colour: {open:?}");
    assert!(roofed[0] < 10, "{roofed:?}");
}

#[test]
fn an_animated_caster_is_fitted_and_traced_where_it_has_moved_to() {
    let file = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3", "count": 2},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"byteLength": 68, "uri": data_uri(&[
            &[-2.0, 0.0, -2.0, 0.0, 0.0, 2.0, 2.0, 0.0, -2.0], &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 50.0, 0.0],
        ])}],
    });
    let scene = shadowlab::scene::load_bytes("rising.gltf", file.to_string().as_bytes(), None).unwrap();
    let mut lab = Lab::as_opened(scene);
    let risen = "scene.time=1 light.elevation=90 camera.position=0,5,5 camera.target=0,0,0";
    assert_eq!([1.5, -1.0].map(|x| lab.lit_at(risen, vec3(x, 0.0, -1.0))), [[0.0; 2], [1.0; 2]]);
}

fn data_uri(numbers: &[&[f32]]) -> String {
    use base64::Engine as _;
    let text = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&numbers.concat()));
    format!("data:application/octet-stream;base64,{text}")
}
