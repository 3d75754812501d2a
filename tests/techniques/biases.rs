//! The auto and midpoint biases, and contact shadows.

use glam::{Vec2, Vec3, vec3};
use shadowlab::measure::uninterrupted;
use shadowlab::scene::{Builder, Shape};

use crate::common::{assert_below, crate_on, plates, preset_lab};
use crate::lab::Lab;
use crate::scenes::{LIGHTS, clay, ground, lit, yard};

#[test]
fn auto_is_clean_whatever_the_light_the_map_or_the_filter() {
    let mut lab = Lab::new(yard(), "bias=auto");
    for light in LIGHTS {
        assert_below!(10.0, lab.error(&format!("{light} bias=none")).acne);
        for change in
            ["filter=hardware", "filter=pcf pcf.size=9", "filter=spline map.size=128", "filter=spline map.format=16"]
        {
            assert_below!(lab.error(&format!("{light} {change}")).acne, 0.02, "{light} {change}");
        }
    }
}

#[test]
fn auto_gives_the_same_error_from_a_centimetre_to_ten_kilometres() {
    let error_at = |scale: f32| {
        let scene = Builder::default()
            .add("Ground", Shape::quad(Vec2::splat(9.0 * scale)), &clay())
            .add("Ball", Shape::sphere(scale, 24).at(Vec3::Y * scale), &clay())
            .camera(vec3(0.5, 5.0, 7.0) * scale, Vec3::ZERO, 40.0)
            .sun(vec3(0.7, -1.0, 0.2), 3.0)
            .build();
        preset_lab("default", scene, "").error("")
    };
    let usual = error_at(1.0).total();
    for scale in [1e-3, 1e3] {
        let error = error_at(scale);
        assert_below!(error.acne, 0.005, "at {scale}");
        assert_below!(error.total(), 1.5 * usual, "at {scale}");
    }
}

#[test]
fn auto_loses_a_caster_that_is_nearer_than_a_texel() {
    let mut lab = Lab::new(plates(&[(Vec2::ZERO, 0.02, 2.0)]), "bias=auto filter=spline");
    let from_below = "camera.position=0,0.01,0.5 camera.target=0,0,0.48";
    assert_below!(lab.error(&format!("{from_below} map.size=2048")).total(), 1.0);
    assert_below!(20.0, lab.error(&format!("{from_below} map.size=128")).total());
}

#[test]
fn auto_rounds_the_terminator_of_a_coarse_smooth_mesh() {
    let ball = lit(Builder::default().add("Ball", Shape::sphere(2.0, 14), &clay()));
    let mut lab = Lab::new(ball, "filter=spline map.size=256");
    let mut terminator = |keys| {
        let (shot, shadow, size) = lab.shadow(keys);
        let mut judge = lab.judge_of(&shot, size);
        judge.score(&mut lab.renderer, &shadow, &uninterrupted).unwrap().terminator.unwrap()
    };
    assert_below!(terminator("bias=auto"), 0.5 * terminator("bias=receiver-plane"));
}

#[test]
fn midpoint_needs_no_offset_on_solids_and_fails_on_thin_shells() {
    let mut solid = Lab::new(lit(&mut crate_on(9.0)), "");
    for light in LIGHTS {
        let error = solid.error(&format!("{light} bias=midpoint"));
        assert_below!(error.acne, 0.05, "{light}");
        assert_below!(error.detachment, 0.3, "{light}");
    }
    let shell = lit(Builder::default().add("Shell", Shape::cuboid(vec3(9.0, 0.002, 9.0)), &clay()));
    assert_below!(10.0, Lab::new(shell, "").error("bias=midpoint").acne);
}

#[test]
fn contact_shadows_restore_what_a_large_bias_detaches() {
    let mut lab = Lab::new(lit(&mut crate_on(9.0)), "bias=constant constant.depth=0.06 camera.fov=15");
    for filter in ["filter=hard", "filter=vsm"] {
        let [without, with] = ["none", "contact"].map(|list| lab.error(&format!("{filter} modifiers={list}")));
        assert_below!(with.total(), 0.85 * without.total(), "{filter}");
    }
}

#[test]
fn contact_shadows_take_a_thin_sheet_for_a_thick_one() {
    let sheet = Shape::facet([vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(-1.0, 1.0, 0.0)]);
    // The light runs along the sheet, which therefore casts next to nothing.
    let scene = lit(ground(9.0).add("Sheet", sheet, &clay()));
    let mut lab = Lab::new(scene, "bias=auto light.azimuth=-90 light.elevation=30");
    assert_below!(lab.error("").total(), 0.02);
    assert_below!(0.1, lab.error("modifiers=contact contact.thickness=40").total());
}
