//! Faults that users of other engines report, each as a test of the right behaviour.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use shadowlab::measure::coarse_map_warning;
use shadowlab::scene::{Builder, Geometry, Material, Scene, Shape};

use crate::common::{above, assert_below, avenue, crate_on, plates, preset_lab, shimmer_of, usual_shimmer};
use crate::lab::{Lab, shadowed};
use crate::scenes::{LIGHTS, SPOT, SUN, clay, ground, lit, yard};

/// Acne that no one would notice, in percent.
const CLEAN: f64 = 0.01;

fn by_default(scene: Scene) -> Lab {
    preset_lab("default", scene, "")
}

#[test]
fn a_large_plane_under_cascades_shows_no_waves_and_the_bias_can_be_read_off() {
    let mut lab = by_default(avenue());
    assert_below!(lab.error("map.cascades=4").acne, CLEAN);
    let probe = lab.probe("bias=constant constant.depth=0.01", vec3(1.0, 0.0, 87.0));
    let (_, layer) = probe.layer;
    let in_scene_units = layer.distance_from_depth(probe.unbiased.z) - layer.distance_from_depth(probe.biased.z);
    assert_below!((in_scene_units / layer.units_per_depth(1.0) - 0.01).abs(), 1e-4);
}

#[test]
fn a_smaller_map_brings_no_acne_back() {
    let mut lab = by_default(yard());
    for size in [2048, 512, 128] {
        assert_below!(lab.error(&format!("map.size={size}")).acne, CLEAN, "{size}");
    }
    let fixed = "bias=constant constant.depth=0.001";
    assert_below!(
        lab.error(&format!("{fixed} map.size=2048")).acne + 1.0,
        lab.error(&format!("{fixed} map.size=128")).acne
    );
}

#[test]
fn a_wider_filter_brings_neither_acne_nor_a_gap() {
    let mut lab = preset_lab("default", lit(&mut crate_on(9.0)), "light.elevation=25 filter=pcf");
    for size in [3, 9] {
        assert_below!(lab.error(&format!("pcf.size={size}")).acne, CLEAN, "{size}");
        assert_below!(lab.lit_at(&format!("pcf.size={size}"), vec3(0.8, 0.0, 0.1))[0], 0.05, "{size}");
    }
}

#[test]
fn a_low_sun_gives_neither_acne_nor_detachment() {
    let mut lab = by_default(lit(&mut crate_on(9.0)));
    for elevation in [4, 8, 15, 45, 89] {
        let error = lab.error(&format!("light.elevation={elevation}"));
        assert_below!(error.acne, CLEAN, "{elevation}");
        assert_below!(error.detachment, 0.1, "{elevation}");
    }
}

#[test]
fn a_normal_offset_keeps_contacts_under_every_light() {
    let mut lab = by_default(yard());
    for light in LIGHTS {
        let offset = lab.error(&format!("{light} bias=normal-offset"));
        assert_below!(offset.acne, 0.05, "{light}");
        let lifted = lab.error(&format!("{light} bias=constant constant.depth=0.1"));
        assert_below!(offset.detachment, 0.5 * lifted.detachment, "{light}");
    }
}

#[test]
fn neither_a_spot_nor_a_huge_ground_stripes() {
    assert_below!(by_default(lit(&mut ground(9.0))).error(SPOT).total(), CLEAN);
    let mut lab = by_default(lit(&mut crate_on(2000.0)));
    for light in [SUN, SPOT] {
        let error = lab.error(&format!("{light} camera.position=0,2,6 camera.target=0,0,0"));
        assert_below!(error.acne, CLEAN, "{light}");
        assert_below!(error.total(), 0.5, "{light}");
    }
}

#[test]
fn a_map_with_texels_larger_than_the_objects_is_warned_of() {
    let mut scene = ground(20_000.0);
    for x in [-2.0, 0.0, 2.0] {
        scene.add("Crate", Shape::cuboid(Vec3::ONE).at(vec3(x, 0.5, 0.0)), &clay());
    }
    let mut lab = by_default(lit(&mut scene));
    let mut warning = |keys: &str| {
        let keys = format!("camera.position=0,8,4 camera.target=0,0,0 {keys}");
        let (study, shot) = (lab.study(&keys), lab.shot(&keys));
        coarse_map_warning(&shot.scene, lab.renderer.shadow(&shot, study.active(), study.picture.size()).unwrap().fit())
    };
    assert!(warning("map.fit=scene").unwrap().contains("75% of the objects"));
    assert_eq!(warning(""), None);
}

#[test]
fn back_faces_leak_at_contacts_and_the_default_does_not() {
    let scene = lit(Builder::default()
        .add("Big", Shape::block(vec3(-3.0, -2.0, -3.0), vec3(3.0, 0.0, 3.0)), &clay())
        .add("Small", Shape::cuboid(Vec3::ONE).at(Vec3::Y * 0.5), &clay()));
    let mut lab = preset_lab("default", scene, "map.size=128 camera.position=3,2,1 camera.target=0.5,0,0");
    assert_below!(1.25 * lab.error("").total(), lab.error("caster.faces=back").total());
}

#[test]
fn a_double_sided_sheet_is_clean_from_either_side() {
    let material = Arc::new(Material { double_sided: true, ..Material::default() });
    let mut lab = by_default(lit(Builder::default().add("Sheet", Shape::quad(Vec2::splat(6.0)), &material)));
    for side in ["", "camera.position=0,-5,7 camera.target=0,0,0 light.elevation=-30"] {
        assert_below!(lab.error(side).total(), CLEAN, "{side}");
    }
}

#[test]
fn light_through_a_thin_wall_is_counted_and_the_default_lets_none() {
    let mut lab =
        preset_lab("default", plates(&[(Vec2::ZERO, 0.1, 4.0)]), "camera.position=0,0.05,0.3 camera.target=0,0,0.2");
    assert_below!(lab.error("").total(), CLEAN);
    assert_below!(50.0, lab.error("map.fit=scene bias=constant constant.depth=0.05").leak);
}

#[test]
fn the_receiver_plane_draws_no_line_where_cascades_meet() {
    let mut lab = preset_lab("default", avenue(), "bias=receiver-plane filter=pcf map.cascades=4 camera.target=7,0,92");
    for seam in ["map.selection=depth", "map.selection=projection", "map.blend=0.2"] {
        assert_below!(shadowed(&lab.mask(seam)), CLEAN, "{seam}");
    }
}

#[test]
fn a_roof_behind_the_camera_keeps_its_shadow_as_the_camera_turns() {
    let mut lab = preset_lab("default", plates(&[(Vec2::ZERO, 10.0, 4.0)]), "camera.position=0,1,0");
    for target in ["1,0,0", "-1,0,0.5", "0,0,-1", "0.1,0,0"] {
        let error = lab.error(&format!("camera.target={target}"));
        assert_below!(error.leak + error.detachment, CLEAN, "{target}");
    }
}

#[test]
fn edges_do_not_crawl_even_far_from_the_origin() {
    let far = vec3(3e5, 0.0, -7e5);
    let mut builder = Builder::default();
    let mesh = builder.mesh([(Shape::quad(Vec2::splat(30.0)).with(Shape::sphere(1.0, 16).at(Vec3::Y)), &clay())]);
    builder.place("Far", mesh, Affine3A::from_translation(far));
    let mut lab =
        by_default(builder.camera(far + vec3(0.5, 5.0, 7.0), far, 40.0).sun(vec3(0.7, -1.0, 0.2), 3.0).build());
    let crawling = shimmer_of(&mut lab, "map.stabilise=off");
    for keys in ["", "map.stabilise=sphere"] {
        assert_below!(usual_shimmer(&mut lab, keys), 0.2 * crawling, "{keys}");
    }
}

#[test]
fn shadows_hold_still_in_a_very_large_world_and_coarse_texels_show() {
    let mut lab = preset_lab("default", lit(&mut crate_on(1e5)), "light.azimuth=20 light.elevation=40");
    for height in [3, 5, 9] {
        let keys = format!("camera.position=0,{height},-5 camera.target=0,0,0");
        assert_below!(lab.error(&keys).total(), 0.4, "{height}");
        assert_below!(usual_shimmer(&mut lab, &keys), 0.05, "{height}");
    }
    assert_below!(1.0, lab.probe("map.fit=scene", vec3(2.0, 0.0, 0.0)).texel_extent.min_element());
}

#[test]
fn evsms_second_warp_removes_the_patches_near_feet() {
    let mut lab = Lab::new(yard(), "bias=auto filter=evsm evsm.bleed-reduction=0 prefilter.blur=4 map.size=256");
    let [two, four] = [2, 4].map(|count| lab.error(&format!("evsm.components={count}")).detachment);
    assert_below!(four, 0.9 * two);
}

#[test]
fn slivers_leave_no_lit_squares_in_a_moment_map() {
    let mut slivers = Geometry::default();
    for index in 0..200 {
        // Edge-on to the light, so that their depth changes without bound across a texel.
        let at = vec2(0.01 * index as f32 - 1.0, 0.0);
        slivers.positions.extend([above(at, 7.0), above(at + 1e-7, 12.0), above(at + Vec2::Y * 0.5, 7.0)]);
        slivers.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
    }
    slivers.bounds = shadowlab::scene::Bounds::around(slivers.positions.iter().copied());
    let roof = Shape::quad(Vec2::splat(20.0)).at(above(Vec2::ZERO, 6.9));
    let mut lab = Lab::new(
        lit(ground(4.0).add("Slivers", slivers, &clay()).add("Roof", roof, &clay())),
        "bias=auto prefilter.blur=4",
    );
    for filter in ["vsm", "evsm", "evsm evsm.bits=16", "msm", "msm msm.bits=16"] {
        assert_below!(lab.error(&format!("filter={filter}")).total(), 0.05, "{filter}");
    }
}

#[test]
fn a_wide_blur_keeps_the_shadow_of_a_caster_at_the_maps_edge() {
    let keys = "filter=vsm vsm.bleed-reduction=0 prefilter.blur=32 map.cascades=1 map.stabilise=off";
    let from_above = "camera.position=0,5,0.01 camera.target=0,0,0";
    let darkness_at = |shadow: Vec2| {
        let mut lab = preset_lab("default", plates(&[(shadow, 6.0, 0.3)]), keys);
        1.0 - lab.lit_at(from_above, vec3(shadow.x, 0.0, shadow.y))[0]
    };
    let (in_the_middle, in_the_corner) = (darkness_at(Vec2::ZERO), darkness_at(vec2(2.35, 1.75)));
    assert_below!(0.05, in_the_middle);
    assert_below!((in_the_corner / in_the_middle - 1.0).abs(), 0.3);
}
