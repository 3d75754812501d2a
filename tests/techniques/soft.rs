//! The filters that follow the light's size.

use glam::{Vec2, vec2, vec3};
use shadowlab::render::Legend;

use crate::common::{assert_below, partly_lit, plates, preset_lab, shimmer_of};
use crate::lab::{Lab, pixel_of};
use crate::scenes::{LIGHTS, yard};

const LARGE_LIGHT: &str = "bias=auto light.angle=3 light.radius=0.3";

#[test]
fn soft_filters_beat_a_fixed_kernel_under_every_light() {
    let mut lab = Lab::new(yard(), LARGE_LIGHT);
    for light in LIGHTS {
        let fixed = lab.error(&format!("{light} filter=castano castano.size=7")).total();
        for filter in ["pcss", "ray-march"] {
            assert_below!(lab.error(&format!("{light} filter={filter}")).total(), 0.6 * fixed, "{light} {filter}");
        }
    }
}

#[test]
fn dpcf_hardens_the_contacts_that_a_plain_disc_blurs() {
    let mut lab = Lab::new(yard(), LARGE_LIGHT);
    assert_below!(lab.error("filter=dpcf").total(), 0.85 * lab.error("filter=disc disc.radius=6 disc.taps=12").total());
}

#[test]
fn penumbrae_grow_with_the_light_until_dpcf_runs_out_of_disc() {
    let mut lab = Lab::new(plates(&[(Vec2::ZERO, 6.0, 3.0)]), "bias=auto");
    let mut widening = |filter: &str| {
        let [small, large] =
            [1.5, 3.0].map(|angle| partly_lit(&lab.mask(&format!("filter={filter} light.angle={angle}"))));
        large / small
    };
    for filter in ["pcss", "ray-march"] {
        assert_below!((widening(filter) - 2.0).abs(), 0.25, "{filter}");
    }
    assert_below!(widening("dpcf"), 1.1);
}

#[test]
fn marching_keeps_near_and_far_casters_apart_where_pcss_averages_them() {
    let beside = plates(&[(vec2(-1.6, 0.0), 14.0, 3.0), (vec2(0.8, 0.0), 2.0, 1.2)]);
    let mut lab = Lab::new(beside, LARGE_LIGHT);
    let marched = lab.error("filter=ray-march ray-march.search=64 ray-march.rays=128").total();
    assert_below!(marched, 0.9 * lab.error("filter=pcss pcss.search=64 pcss.taps=128").total());
}

#[test]
fn marching_misses_what_the_lights_centre_cannot_see() {
    let roof = (Vec2::ZERO, 14.0, 3.0);
    let error_of =
        |layers: &[_]| Lab::new(plates(layers), LARGE_LIGHT).error("filter=ray-march ray-march.rays=128").total();
    assert_below!(1.5 * error_of(&[roof]), error_of(&[roof, (Vec2::ZERO, 6.0, 2.9)]));
}

#[test]
fn fewer_rays_leave_more_grain() {
    let mut lab = Lab::new(plates(&[(Vec2::ZERO, 6.0, 3.0)]), &format!("{LARGE_LIGHT} filter=ray-march"));
    assert_below!(2.0 * shimmer_of(&mut lab, "ray-march.rays=64"), shimmer_of(&mut lab, "ray-march.rays=8"));
}

#[test]
fn a_caster_outside_the_view_still_casts_its_penumbra_into_it() {
    let close_up = "light.angle=3 camera.position=1.75,1.5,0.01 camera.target=1.75,0,0 camera.fov=10 map.cascades=1";
    let mut lab = preset_lab("soft", plates(&[(Vec2::ZERO, 6.0, 3.0)]), close_up);
    assert_below!(50.0, partly_lit(&lab.mask("")));
    assert_below!(lab.error("").total(), 4.0);
}

#[test]
fn the_views_show_a_blockers_distance_and_its_penumbra() {
    let scene = plates(&[(vec2(-1.5, 0.0), 12.0, 1.5), (vec2(2.0, 1.0), 0.4, 1.0)]);
    let mut lab = Lab::new(scene, &format!("{LARGE_LIGHT} filter=pcss picture.labels=false"));
    for view in ["blockers", "penumbra"] {
        let keys = format!("display.view={view}");
        let (picture, (shot, _, size)) = (lab.picture(&keys), lab.shadow(&keys));
        // The legend runs from blue to red.
        let warmth = |point| {
            let [x, y] = pixel_of(&shot, size, point).to_array();
            i32::from(picture[(x, y)][0]) - i32::from(picture[(x, y)][2])
        };
        assert_below!(warmth(vec3(2.38, 0.0, 1.3)), warmth(vec3(-1.5, 0.0, 0.0)) - 20, "{view}");
        assert_eq!(warmth(vec3(0.0, 0.0, 2.5)), 0, "open ground is grey in {view}");
        let study = lab.study(&keys);
        assert!(Legend::for_frame(&mut lab.renderer, &study, &shot, size).unwrap().is_some());
    }
}
