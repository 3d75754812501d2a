//! The shimmer measure, and what lowers it.

use shadowlab::export::Table;
use shadowlab::measure::{Reading, uninterrupted};

use crate::common::{assert_below, avenue, preset_lab, shimmer_of, usual_shimmer};
use crate::scenes::{LIGHTS, yard};

#[test]
fn a_map_that_ignores_the_camera_does_not_shimmer() {
    assert_eq!(shimmer_of(&mut preset_lab("default", yard(), ""), "map.fit=scene"), 0.0);
}

#[test]
fn the_tightest_fit_shimmers_and_snapping_stops_it() {
    let mut lab = preset_lab("default", yard(), "map.size=256 camera.fov=20");
    for light in LIGHTS {
        let tightest = shimmer_of(&mut lab, &format!("{light} map.stabilise=off"));
        assert_below!(0.05, tightest, "{light}");
        assert_below!(usual_shimmer(&mut lab, light), 0.1 * tightest, "{light}");
    }
}

#[test]
fn a_sphere_keeps_its_texels_through_any_turn_and_pays_in_resolution() {
    let mut lab = preset_lab("default", avenue(), "map.fit=frustum map.cascades=3 map.distance=30");
    let mut texels = |keys: &str| {
        let layers = lab.shadow(keys).1.fit().layers.clone();
        Vec::from_iter(layers.iter().map(|layer| layer.texel_extent(1.0).max_element()))
    };
    let ahead = texels("map.stabilise=sphere camera.target=0,0,85");
    for target in ["7,0,92", "-3,1.7,98", "0,-5,91"] {
        for (own, other) in texels(&format!("map.stabilise=sphere camera.target={target}")).into_iter().zip(&ahead) {
            assert_below!((own / other - 1.0).abs(), 1e-3, "{target}");
        }
    }
    assert_below!(lab.error("map.stabilise=snap").total(), lab.error("map.stabilise=sphere").total());
}

#[test]
fn readings_carry_shimmer_into_the_json() {
    let mut lab = preset_lab("default", yard(), "map.size=128 map.stabilise=off");
    let (study, shot) = (lab.study(""), lab.shot(""));
    let mut judge = lab.judge_of(&shot, study.picture.size());
    let readings = [Reading::complete(&mut judge, &mut lab.renderer, study.active(), &uninterrupted).unwrap()];
    let json = Table { renderer: "", readings: &readings }.json();
    assert_eq!(json["variants"][0]["shimmer"].as_f64(), Some(shimmer_of(&mut lab, "")));
}
