//! Cascades, and how maps are fitted to the view.

use std::sync::Arc;

use glam::{Vec2, vec3};
use shadowlab::scene::{AlphaMode, Shape};

use crate::common::{above, assert_below, avenue, crate_on, mean_difference, preset_lab};
use crate::lab::{Lab, shadowed};
use crate::scenes::{LIGHTS, SPOT, SUN, clay, ground, lit, yard};

fn avenue_lab() -> Lab {
    Lab::new(avenue(), "bias=auto filter=spline map.size=256 map.fit=frustum")
}

#[test]
fn tighter_fits_and_more_cascades_lower_the_error() {
    let mut lab = avenue_lab();
    for light in [SUN, SPOT] {
        let [one, four, adaptive] =
            ["map.cascades=1", "map.cascades=4", "map.cascades=4 map.fit=visible map.splits=adaptive"]
                .map(|keys| lab.error(&format!("{light} {keys}")).total());
        assert_below!(four, 0.6 * one, "{light}");
        assert_below!(adaptive, 0.8 * four, "{light}");
    }
}

#[test]
fn adaptive_splits_serve_blended_surfaces_too() {
    let mut scene = avenue();
    for primitive in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        Arc::make_mut(&mut primitive.material).alpha_mode = AlphaMode::Blend;
    }
    let mut lab = Lab::new(scene, "bias=auto filter=spline map.size=256 map.fit=visible map.cascades=2");
    let [adaptive, logarithmic] =
        ["adaptive", "logarithmic"].map(|rule| lab.error(&format!("map.splits={rule}")).total());
    assert_below!(adaptive, 0.95 * logarithmic);
}

#[test]
fn logarithmic_splits_suit_a_long_view_better_than_uniform_ones() {
    let mut lab = avenue_lab();
    let [uniform, logarithmic] =
        ["uniform", "logarithmic"].map(|rule| lab.error(&format!("map.cascades=4 map.splits={rule}")).total());
    assert_below!(logarithmic, 0.7 * uniform);
}

#[test]
fn no_fit_loses_a_shadow() {
    // The exact filter has no error of its own, so whatever is left is the fit's.
    let mut lab = Lab::new(yard(), "filter=irregular-z map.size=64");
    let mut random = fastrand::Rng::with_seed(3);
    for step in 0..60 {
        let mut pick = |options: &[&'static str]| *random.choice(options).unwrap();
        let keys = format!(
            "{} map.cascades={} map.fit={} map.splits={} map.stabilise={} map.crop={} camera.position={}",
            pick(&LIGHTS),
            pick(&["1", "8"]),
            pick(&["frustum", "visible"]),
            pick(&["uniform", "logarithmic", "blended", "adaptive", "manual"]),
            pick(&["off", "snap", "sphere"]),
            pick(&["true", "false"]),
            ["0.5,5,7", "-3,0.6,-2", "4,1,0.3"][step / 20],
        );
        assert_below!(lab.error(&keys).total(), 0.05, "{keys}");
    }
}

#[test]
fn selection_by_projection_is_sharper_than_by_depth() {
    let mut lab = avenue_lab();
    let [depth, projection] =
        ["depth", "projection"].map(|rule| lab.error(&format!("map.cascades=4 map.selection={rule}")).total());
    assert_below!(projection, depth);
}

#[test]
fn a_near_cascade_does_not_answer_for_what_lies_beyond_its_far_plane() {
    // The camera looks along the light, so the distant ground falls inside the first cascade's window.
    let mut builder = ground(9.0);
    builder.add("Near", Shape::quad(Vec2::splat(0.2)).at(above(Vec2::splat(0.6), 18.0)), &clay());
    builder.add("Near", Shape::quad(Vec2::splat(0.2)).at(above(Vec2::splat(-0.6), 18.0)), &clay());
    builder.add("Crate", Shape::quad(Vec2::splat(2.0)).at(above(Vec2::new(-0.8, 0.0), 1.0)), &clay());
    let mut lab =
        preset_lab("default", lit(&mut builder), "camera.position=-14,20,-3 camera.target=0,0,0 camera.fov=50");
    let keys = "picture.width=320 picture.height=240 map.fit=frustum map.cascades=3 map.splits=uniform";
    assert_below!(lab.error(keys).leak + lab.error(keys).detachment, 0.1);
}

#[test]
fn blending_spreads_the_seam_between_cascades() {
    let rail = Shape::block(vec3(-0.1, 1.0, -50.0), vec3(0.1, 1.1, 50.0));
    let scene = ground(100.0)
        .add("Rail", rail, &clay())
        .camera(vec3(1.5, 3.0, 45.0), vec3(0.7, 0.0, 39.0), 40.0)
        .sun(vec3(0.7, -1.0, 0.0), 3.0)
        .build();
    let cascades = "map.fit=frustum map.cascades=2 map.splits=manual map.split-at=0.06 map.selection=depth";
    let mut lab = Lab::new(scene, &format!("bias=auto filter=castano map.size=256 {cascades}"));
    // The rail's shadow is far fainter in the coarse cascade, so the darkest pixel of each row shows the seam.
    let mut largest_step = |keys| {
        let darkest =
            Vec::from_iter(lab.mask(keys).chunks(160).skip(30).map(|row| row.iter().copied().fold(1.0, f32::min)));
        darkest.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
    };
    assert_below!(largest_step("map.blend=0.4"), 0.6 * largest_step("map.blend=0"));
}

#[test]
fn shadows_fade_out_and_end_at_the_distance() {
    let mut lab = preset_lab("default", lit(&mut crate_on(9.0)), "");
    let mut lit_with = |keys| lab.lit_at(keys, vec3(0.9, 0.0, 0.2))[0];
    assert_eq!([lit_with("map.distance=12"), lit_with("map.distance=7")], [0.0, 1.0]);
    // The point is 8.4 away, which is 40% of the way through this fade.
    assert_below!((lit_with("map.distance=12 map.fade=0.5") - 0.4).abs(), 0.03);
}

#[test]
fn cropping_spends_the_texels_on_what_stands_on_the_floor() {
    let mut lab = preset_lab("default", lit(&mut crate_on(40.0)), "map.size=128 map.cascades=1");
    for light in LIGHTS {
        assert_below!(lab.error(&format!("{light} map.crop=true")).total(), 0.5 * lab.error(light).total(), "{light}");
    }
    let mut bare = preset_lab("soft", lit(&mut ground(9.0)), "light.angle=2");
    assert_eq!(shadowed(&bare.mask("")), 0.0);
}

#[test]
fn a_frozen_camera_keeps_its_maps_while_the_real_one_flies() {
    let mut lab = preset_lab("default", yard(), "camera.position=0,2,4 camera.target=0,0,0");
    let frozen = "frozen.position=0,2,4 frozen.target=0,0,0";
    assert_eq!(lab.shadow("").1.fit(), lab.shadow(&format!("{frozen} camera.position=9,9,2")).1.fit());
    assert_ne!(lab.shadow("").1.fit(), lab.shadow("camera.position=9,9,2").1.fit());
}

#[test]
fn the_visible_fit_has_no_frame_of_lag() {
    let mut lab = preset_lab("default", yard(), "");
    let turned = "camera.target=3,0,0";
    let fresh = preset_lab("default", yard(), "").mask(turned);
    lab.mask("camera.target=-3,0,0 camera.fov=10");
    assert_eq!(mean_difference(&lab.mask(turned), &fresh), 0.0);
}
