//! The published listings of these techniques have faults. Each default is right, and each fault
//! that has a switch shows when it is on.

use glam::{Vec2, Vec3, vec3};
use shadowlab::render::Probe;
use shadowlab::scene::{Builder, Scene, Shape};

use crate::lab::{Lab, shadowed};
use crate::scenes::{LIGHTS, POINT, SPOT, clay, floating_plate, ground, lit, yard};

const PLANE: &str = "bias=receiver-plane filter=pcf pcf.size=3";

/// A shallow bowl, in which nothing shadows anything.
fn hollow() -> Scene {
    let bowl = Shape::height_field(Vec2::splat(9.0), [128, 128], |xz| 0.04 * xz.length_squared());
    lit(Builder::default().add("Bowl", bowl, &clay()))
}

fn depth_offset(probe: &Probe) -> f32 {
    probe.unbiased.z - probe.biased.z
}

#[test]
fn receiver_plane_still_works_where_derivatives_are_small() {
    let mut lab = Lab::new(lit(&mut ground(400.0)), PLANE);
    assert_eq!(shadowed(&lab.mask("")), 0.0);
    assert!(shadowed(&lab.mask("receiver-plane.absolute-cutoff=true")) > 20.0);
}

#[test]
fn receiver_plane_is_evaluated_at_texel_centres() {
    let mut lab = Lab::new(lit(&mut ground(9.0)), &format!("{PLANE} receiver-plane.margin=0"));
    assert_eq!(shadowed(&lab.mask("")), 0.0);
    assert_eq!(shadowed(&lab.mask("filter=hardware")), 0.0, "a hardware tap gets a margin instead");
    assert!(shadowed(&lab.mask("receiver-plane.whole-texels=true")) > 10.0);
}

#[test]
fn receiver_plane_keeps_hollow_ground_lit() {
    let mut lab = Lab::new(hollow(), &format!("{PLANE} map.size=64"));
    let [right, without_margin, as_printed, clamped] = [
        "",
        "receiver-plane.margin=0",
        "receiver-plane.margin=0 receiver-plane.both-ways=true",
        "receiver-plane.max-slope=0.1",
    ]
    .map(|keys| lab.error(keys).total());
    assert!(right < 0.1 && without_margin > 1.0, "{right} and {without_margin}");
    assert!(as_printed > 1.3 * without_margin && clamped > 10.0, "{as_printed} and {clamped}");
}

#[test]
fn receiver_plane_draws_no_line_at_seams_or_silhouettes() {
    for seams in ["map.fit=frustum map.cascades=4", POINT] {
        let keys = format!("{PLANE} {seams} picture.width=320 picture.height=240");
        assert_eq!(shadowed(&Lab::new(lit(&mut ground(9.0)), &keys).mask("")), 0.0, "{seams}");
        assert!(Lab::new(floating_plate(1.5), &keys).error("").acne < 1e-4, "{seams}");
    }
}

#[test]
fn receiver_plane_has_a_single_value_form_that_is_clean_but_detaches_more() {
    let mut lab = Lab::new(yard(), &format!("{PLANE} pcf.size=7 map.size=256"));
    let [per_tap, single] = ["per-tap", "single"].map(|form| lab.error(&format!("receiver-plane.form={form}")));
    assert!(per_tap.acne < 0.02 && single.acne < 0.02, "{per_tap:?} and {single:?}");
    assert!(single.detachment > per_tap.detachment, "{per_tap:?} and {single:?}");
}

#[test]
fn exponential_maps_use_linear_depth_under_a_lamp() {
    // A speck just under the lamp brings the near plane close, where hardware depth is most uneven.
    let mut builder = ground(9.0);
    builder.add("Plate", Shape::quad(Vec2::splat(2.0)).at(Vec3::Y), &clay());
    builder.add("Speck", Shape::cuboid(Vec3::splat(0.002)).at(vec3(-3.95, 5.9, -0.98)), &clay());
    let mut lab = Lab::new(lit(&mut builder), &format!("{SPOT} filter=esm esm.exponent=80"));
    let in_shadow = vec3(1.5, 0.0, 0.9);
    let [linear, truth] = lab.lit_at("", in_shadow);
    assert!(truth == 0.0 && linear < 0.01, "{linear}");
    assert!(lab.lit_at("esm.hardware-depth=true", in_shadow)[0] > 0.5);
}

#[test]
fn exponential_maps_do_not_overflow() {
    let mut lab = Lab::new(yard(), "filter=esm prefilter.blur=2");
    let weak = lab.error("esm.exponent=20").total();
    for storage in ["log", "log-16"] {
        let error = lab.error(&format!("esm.storage={storage} esm.exponent=500"));
        assert!(error.leak < 1e-6 && error.acne < 0.05 && error.total() < weak, "{storage}: {error:?} against {weak}");
    }
    let plain = "esm.storage=plain prefilter.mipmaps=true";
    assert!(lab.mask(&format!("{plain} esm.exponent=500")) == lab.mask(&format!("{plain} esm.exponent=87")));
    let empty_map = "scene.non-casting=0,1,2,3,4";
    assert!(shadowed(&lab.mask(&format!("{plain} {empty_map}"))) < 1e-3);
}

#[test]
fn one_far_texel_erodes_a_blurred_exponential_shadow_the_more_as_the_exponent_rises() {
    let mut lab = Lab::new(floating_plate(2.5), "filter=esm map.size=128 prefilter.blur=6");
    let [low, high] = [20, 1000].map(|exponent| shadowed(&lab.mask(&format!("esm.exponent={exponent}"))));
    assert!(high < 0.95 * low, "{high} against {low}");
    assert!(lab.base.active().filter().technique().summary.contains("erodes"));
}

#[test]
fn slope_biases_follow_their_formulas_in_stored_depth() {
    let dot = "bias=slope-dot slope-dot.grazing=0.005 slope-dot.least=0.0005";
    let tangent = "bias=slope-tan slope-tan.factor=0.0005 slope-tan.least=0.0005 slope-tan.most=0.01";
    let mut lab = Lab::new(lit(&mut ground(9.0)), "");
    for elevation in [2.0_f32, 20.0, 80.0] {
        let (cosine, sine) = elevation.to_radians().sin_cos();
        for (keys, formula) in [(dot, 0.005 * (1.0 - cosine)), (tangent, (0.0005 * sine / cosine).min(0.01))] {
            let offset = depth_offset(&lab.probe(&format!("{keys} light.elevation={elevation}"), Vec3::ZERO));
            assert!((offset / formula.max(0.0005) - 1.0).abs() < 0.01, "{keys} at {elevation}: {offset}");
        }
    }
}

#[test]
fn a_bias_in_stored_depth_grows_with_the_frustum() {
    let [small, large] = [9.0, 90.0].map(|side| {
        let probe = Lab::new(lit(&mut ground(side)), "bias=slope-dot").probe("", Vec3::ZERO);
        let (_, layer) = probe.layer;
        depth_offset(&probe) * layer.units_per_depth(layer.distance_to(probe.position))
    });
    assert!((large / small - 10.0).abs() < 0.1, "{small} and {large}");
}

#[test]
fn each_bias_is_clean_at_its_defaults_under_every_light() {
    let mut lab = Lab::new(yard(), "map.size=auto");
    for light in LIGHTS {
        assert!(lab.error(light).acne > 5.0, "{light}");
        for bias in ["slope-dot", "slope-tan", "normal-offset", "receiver-plane"] {
            let error = lab.error(&format!("{light} bias={bias}"));
            assert!(error.total() < 1.0, "{bias} with {light}: {error:?}");
        }
    }
}

#[test]
fn what_lies_outside_the_map_is_lit() {
    // The map is fitted to a narrow view of the plate's shadow, which goes on beyond it.
    let narrow = "map.fit=visible map.stabilise=off frozen.position=0.6,0.3,0.2 frozen.target=0.6,0,0.19";
    let mut lab = Lab::new(floating_plate(1.0), narrow);
    for technique in ["bias=normal-offset filter=pcf", "filter=esm"] {
        assert_eq!(lab.lit_at(technique, vec3(1.5, 0.0, 1.0)), [1.0, 0.0], "{technique}");
    }
}

#[test]
fn normal_offset_uses_the_texels_size_at_the_receiver() {
    let mut lab = Lab::new(lit(&mut ground(9.0)), &format!("{SPOT} bias=normal-offset normal-offset.scale=2"));
    let [near, far] = [-2.5, 3.0].map(|x| {
        let probe = lab.probe("", Vec3::X * x);
        let (_, layer) = probe.layer;
        let lifted = layer.position_at(probe.biased.truncate(), layer.distance_from_depth(probe.biased.z));
        let distance = layer.distance_to(probe.position);
        let lift = lifted.y - probe.position.y;
        assert!((0.5..2.0).contains(&(lift / layer.texel_extent(distance).max_element())), "{lift}");
        [lift, distance]
    });
    assert!(far[1] > 1.4 * near[1] && (far[0] / near[0] - far[1] / near[1]).abs() < 0.02, "{near:?} and {far:?}");
}

#[test]
fn normal_offset_follows_the_filters_reach_and_covers_rounding() {
    let mut lab = Lab::new(lit(&mut ground(9.0)), "bias=normal-offset filter=pcf");
    for keys in ["pcf.size=3", "pcf.size=9", "map.format=16 light.elevation=90", "normal-offset.normal=vertex"] {
        assert!(shadowed(&lab.mask(keys)) < 1e-4, "{keys}");
    }
    assert!(shadowed(&lab.mask(&format!("{POINT} normal-offset.scale=4"))) < 1e-4, "a set scale covers rounding too");
    assert!(shadowed(&lab.mask("pcf.size=9 normal-offset.scale=1")) > 10.0);
}

#[test]
fn a_caster_lower_than_the_normal_offset_loses_its_shadow() {
    let mut lab = Lab::new(floating_plate(0.1), "bias=normal-offset light.elevation=15 light.azimuth=-90");
    let beside = vec3(1.2, 0.0, 0.0);
    assert_eq!(lab.lit_at("", beside), [0.0, 0.0]);
    assert_eq!(lab.lit_at("normal-offset.scale=8", beside), [1.0, 0.0]);
}
