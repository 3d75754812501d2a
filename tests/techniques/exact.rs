//! The filters that test rays against triangles.

use glam::{Vec2, Vec3, vec2, vec3};
use shadowlab::scene::{Scene, Shape};

use crate::common::{above, assert_below, crate_on, preset_lab, shimmer_of};
use crate::lab::{Lab, apart, shadowed};
use crate::scenes::{LIGHTS, clay, ground, lit, yard, yard_with_alpha};

/// Rods that are far thinner than a texel of a small map.
fn wires() -> Scene {
    let mut builder = ground(9.0);
    for x in (0..12).map(|index| 0.4 * index as f32 - 2.2) {
        builder.add("Wire", Shape::rod(above(vec2(x, -2.0), 6.0), above(vec2(x + 0.3, 2.0), 6.0), 0.015, 6), &clay());
    }
    lit(&mut builder)
}

#[test]
fn triangle_ids_give_exact_edges_from_a_coarse_map() {
    let mut lab = Lab::new(lit(&mut crate_on(9.0)), "bias=auto map.size=128");
    for light in LIGHTS {
        let stepped = lab.error(&format!("{light} filter=hard")).total();
        assert_below!(lab.error(&format!("{light} filter=triangle-id")).total(), 0.2 * stepped, "{light}");
    }
}

#[test]
fn triangle_ids_miss_what_no_texel_holds_and_the_irregular_z_buffer_does_not() {
    let mut lab = Lab::new(wires(), "bias=auto map.size=64");
    let all_of_it = f64::from(shadowed(&lab.mask("filter=irregular-z")));
    assert_below!(0.2 * all_of_it, lab.error("filter=triangle-id").total());
    assert_below!(lab.error("filter=irregular-z").total(), 0.03 * all_of_it);
}

#[test]
fn the_irregular_z_buffer_equals_the_ray_tracer_with_no_bias() {
    let mut lab = Lab::new(yard_with_alpha(), "filter=irregular-z map.size=64");
    for light in LIGHTS {
        for map in ["map.fit=scene", "map.fit=visible map.cascades=3 map.blend=0.2"] {
            assert_below!(lab.error(&format!("{light} {map}")).total(), 0.08, "{light} {map}");
        }
    }
}

#[test]
fn a_wall_that_passes_behind_a_lamp_still_casts() {
    let wall =
        Shape::facet([vec3(-1.5, 0.0, 20.0), vec3(-1.5, 0.0, -1.0), vec3(-1.5, 20.0, -1.0), vec3(-1.5, 20.0, 20.0)]);
    let mut lab = Lab::new(lit(ground(9.0).add("Wall", wall, &clay())), "filter=irregular-z");
    for light in &LIGHTS[1..] {
        assert_below!(20.0, shadowed(&lab.mask(light)), "{light}");
        assert_below!(lab.error(light).total(), 0.04, "{light}");
    }
}

#[test]
fn exact_shadows_do_not_shimmer_and_have_no_penumbra() {
    let mut lab = preset_lab("sharp", yard(), "map.stabilise=off");
    assert_below!(shimmer_of(&mut lab, ""), 0.005);
    assert_eq!(lab.mask("light.angle=3"), lab.mask(""));
    assert_below!(0.3, lab.error("light.angle=3").total());
}

#[test]
fn sharp_falls_back_to_triangle_ids_under_glsl_330() {
    let mut lab = preset_lab("sharp", wires(), "map.size=64");
    assert_eq!(lab.mask("display.glsl=330"), lab.mask("display.glsl=330 filter=triangle-id"));
    assert_below!(0.1, apart(&lab.mask("display.glsl=330"), &lab.mask("")));
}

#[test]
fn a_see_through_surface_takes_its_own_shadow_and_not_that_of_the_pixel_behind() {
    let glass = shadowlab::scene::Material { transmission: 0.6, ..Default::default() };
    let mut builder = ground(9.0);
    builder.add("Roof", Shape::quad(Vec2::splat(2.0)).at(above(Vec2::ZERO, 6.0)), &clay());
    builder.add("Glass", Shape::quad(Vec2::splat(6.0)).at(Vec3::Y * 1.5), &glass.into());
    let mut lab = Lab::new(lit(&mut builder), "bias=auto");
    let [exact, mapped] = ["irregular-z", "hard"].map(|filter| lab.picture(&format!("filter={filter}")));
    let differing = exact.pixels().zip(mapped.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 8).count();
    assert_below!(differing as u32, 100);
}
