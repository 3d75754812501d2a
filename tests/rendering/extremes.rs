//! Lights, cameras and scenes at the ends of their ranges.

use glam::{DAffine3, DVec3, UVec2, Vec3, vec3};
use shadowlab::render::RenderError;
use shadowlab::scene::{Builder, Scene, Shape};
use shadowlab::study::{DepthFormat, Fit, Layout, View};

use crate::lab::{Lab, pixel_of, shadowed};
use crate::scenes::{LIGHTS, SPOT, clay, floating_plate, ground, lit, yard};

/// Asserts that there is a shadow, that it has no acne, and that it is where the truth has it.
#[track_caller]
fn assert_clean(lab: &mut Lab, keys: &str) {
    let (error, share) = (lab.error(keys), shadowed(&lab.mask(keys)));
    assert!(share > 1.0 && error.acne < 0.05 && error.total() < 1.0, "{keys}: {share}% shadowed, {error:?}");
}

#[test]
fn a_sun_straight_overhead_casts_straight_down() {
    let mut lab = Lab::new(floating_plate(2.0), "bias=normal-offset light.elevation=90");
    for fit in Fit::ALL {
        let keys = format!("map.fit={}", fit.name());
        assert_clean(&mut lab, &keys);
        assert_eq!(lab.lit_at(&keys, vec3(0.8, 0.0, 0.8)), [0.0, 0.0]);
        assert_eq!(lab.lit_at(&keys, vec3(1.2, 0.0, 0.8)), [1.0, 1.0]);
    }
}

#[test]
fn a_spot_is_clean_at_every_width_up_to_half_a_turn() {
    let mut lab = Lab::as_opened(yard());
    for cone in [30.0, 61.0, 63.0, 89.9, 90.0] {
        assert_clean(&mut lab, &format!("{SPOT} light.position=0,3,0.5 light.elevation=90 light.cone={cone}"));
    }
}

#[test]
fn each_depth_format_is_clean_under_every_light() {
    let mut lab = Lab::new(yard(), "bias=normal-offset map.size=1024");
    for light in LIGHTS {
        for format in DepthFormat::ALL {
            assert_clean(&mut lab, &format!("{light} map.format={}", format.name()));
        }
    }
    assert_eq!(2 * lab.shadow("map.format=16").1.bytes(), lab.shadow("map.format=32f").1.bytes());
}

#[test]
fn an_orthographic_camera_is_clean_with_every_fit() {
    let mut lab = Lab::new(yard(), "camera.height=7 bias=receiver-plane map.cascades=2 map.size=1024");
    for light in LIGHTS {
        for fit in Fit::ALL {
            assert_clean(&mut lab, &format!("{light} map.fit={}", fit.name()));
        }
    }
}

/// Derivatives in the row below the horizon are taken against pixels above it, where the plane lies behind the camera.
#[test]
fn a_floor_faces_up_all_the_way_to_the_horizon() {
    let mut lab = Lab::new(lit(&mut ground(4000.0)), "bias=auto camera.position=0,0.5,0");
    for step in 0..8 {
        let (shot, shadow, size) = lab.shadow(&format!("camera.target=0,{},-10", 0.5 + 0.03 * f64::from(step)));
        let probe = |y| lab.renderer.probe(&shot, &shadow, size, UVec2::new(size.x / 2, y), 1.0).unwrap();
        let farthest = (0..size.y).find_map(probe).unwrap();
        assert!(farthest.face_normal.y > 0.99, "step {step}: {}", farthest.face_normal);
    }
}

#[test]
fn an_empty_scene_draws_in_every_view_and_layout_and_scores_nothing() {
    let mut lab = Lab::as_opened(Scene::default());
    for kind in ["sun", "spot", "point"] {
        let keys = format!("scene.ground=false light.kind={kind} map.size=64");
        assert_eq!(shadowed(&lab.mask(&keys)), 0.0);
        let (shot, shadow, size) = lab.shadow(&keys);
        let score = lab.judge_of(&shot, size).score(&mut lab.renderer, &shadow, &shadowlab::measure::uninterrupted);
        assert_eq!(score.unwrap().error, None);
    }
    for (view, layout) in View::ALL.iter().zip(Layout::ALL.iter().cycle()) {
        let keys =
            format!("scene.ground=false map.size=64 display.view={} display.layout={}", view.name(), layout.name());
        assert!(lab.picture(&keys).pixels().all(|pixel| pixel[3] == 255), "{keys}");
    }
}

#[test]
fn a_map_past_the_limits_is_refused_and_the_next_frame_draws() {
    let mut lab = Lab::new(yard(), "");
    let (study, shot) = (lab.study("map.size=32768 map.fit=frustum map.cascades=8"), lab.shot(""));
    let refusal = lab.renderer.shadow(&shot, study.active(), study.picture.size()).err();
    assert!(matches!(refusal, Some(RenderError::MapTooLarge { .. })));
    assert_clean(&mut lab, "bias=normal-offset");
}

/// A table with a ball on it, `size` across and at `place`, with no camera, light or ground.
fn bare_model(size: f64, place: DVec3) -> Scene {
    let mut builder = Builder::default();
    builder.add("Top", Shape::block(vec3(-0.5, 0.3, -0.3), vec3(0.5, 0.35, 0.3)), &clay());
    builder.add("Leg", Shape::cylinder(0.06, 0.3, 12), &clay());
    builder.add("Ball", Shape::sphere(0.15, 24).at(Vec3::Y * 0.5), &clay());
    let mut scene = builder.build();
    for node in &mut scene.nodes {
        node.parent_from_node = DAffine3::from_translation(place) * DAffine3::from_scale(DVec3::splat(size));
    }
    scene
}

#[test]
fn a_toy_a_town_and_a_distant_model_open_framed_lit_and_clean() {
    let reference = Lab::as_opened(bare_model(1.0, DVec3::ZERO)).picture("");
    for (size, place) in [(0.07, DVec3::ZERO), (2000.0, DVec3::ZERO), (1.0, DVec3::new(1e5, 300.0, -1e5))] {
        let mut lab = Lab::as_opened(bare_model(size, place));
        assert_clean(&mut lab, "");

        let (shot, _, picture_size) = lab.shadow("");
        let viewport = shadowlab::render::Viewport::new(shot.camera, picture_size);
        let corners = shot.subject().corners().map(|corner| viewport.project(corner).unwrap() / picture_size.as_vec2());
        let reach = corners.iter().map(|corner| (*corner - 0.5).abs().max_element()).fold(0.0, f32::max);
        assert!((0.3..0.5).contains(&reach), "{size} at {place} reaches {reach} from the picture's centre");

        let picture = lab.picture("");
        let top = pixel_of(&shot, picture_size, (place + size * DVec3::new(-0.35, 0.35, 0.15)).as_vec3());
        assert!((150..250).contains(&picture[top.into()][0]), "{size} at {place}: {:?}", picture[top.into()]);
        let unlike = picture.pixels().zip(reference.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 40).count();
        assert!(unlike < 100, "{size} at {place}: {unlike} pixels are unlike those at unit size");
    }
}
