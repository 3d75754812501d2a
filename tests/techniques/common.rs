//! What these tests share, beyond the rendering tests' lab and scenes.

use glam::{Vec2, Vec3, vec3};
use shadowlab::measure::{shimmer, uninterrupted};
use shadowlab::scene::{Builder, Scene, Shape};
use shadowlab::study::Preset;

use crate::lab::Lab;
use crate::scenes::{clay, ground, lit};

/// Asserts that the first figure is below the second, and shows both if it is not.
macro_rules! assert_below {
    ($low:expr, $high:expr) => {
        assert_below!($low, $high, "")
    };
    ($low:expr, $high:expr, $($context:tt)+) => {{
        let (low, high) = (f64::from($low), f64::from($high));
        assert!(low < high, "{low} is not below {high} {}", format_args!($($context)+));
    }};
}
pub(crate) use assert_below;

/// A lab that starts from a preset, with a small map.
pub fn preset_lab(preset: &str, scene: Scene, keys: &str) -> Lab {
    let mut lab = Lab::new(scene, "");
    *lab.base.active_mut() = Preset::find(preset).unwrap().variant();
    lab.base = lab.study(&format!("map.size=512 {keys}"));
    lab
}

pub fn shimmer_of(lab: &mut Lab, keys: &str) -> f64 {
    let (study, shot) = (lab.study(keys), lab.shot(keys));
    let judge = lab.judge_of(&shot, study.picture.size());
    shimmer(&judge, &mut lab.renderer, study.active(), &uninterrupted).unwrap().unwrap()
}

/// The median over three fields of view, since a snapped map does jump where its size steps.
pub fn usual_shimmer(lab: &mut Lab, keys: &str) -> f64 {
    let mut figures = [22, 26, 35].map(|fov| shimmer_of(lab, &format!("{keys} camera.fov={fov}")));
    figures.sort_by(f64::total_cmp);
    figures[1]
}

/// The percentage of a mask that is neither lit nor dark.
pub fn partly_lit(mask: &[f32]) -> f64 {
    100.0 * mask.iter().filter(|lit| (0.02..0.98).contains(*lit)).count() as f64 / mask.len() as f64
}

/// The mean difference between two masks, in percent.
pub fn mean_difference(first: &[f32], second: &[f32]) -> f64 {
    100.0 * first.iter().zip(second).map(|(a, b)| f64::from(a - b).abs()).sum::<f64>() / first.len() as f64
}

/// The point at `height` whose shadow under the shared scenes' sun falls on `ground`.
pub fn above(ground: Vec2, height: f32) -> Vec3 {
    vec3(ground.x - 0.7 * height, height, ground.y - 0.2 * height)
}

/// Square plates over the ground, each given by the middle of its shadow, its height and its side.
pub fn plates(plates: &[(Vec2, f32, f32)]) -> Scene {
    let mut builder = ground(9.0);
    for &(shadow, height, side) in plates {
        builder.add("Plate", Shape::quad(Vec2::splat(side)).at(above(shadow, height)), &clay());
    }
    lit(&mut builder)
}

/// A box that stands on the ground.
pub fn crate_on(side: f32) -> Builder {
    let mut builder = ground(side);
    builder.add("Crate", Shape::cuboid(Vec3::splat(1.0)).at(Vec3::Y * 0.5), &clay());
    builder
}

/// A row of posts that runs from beside the camera into the distance, under a sun and under a spot.
pub fn avenue() -> Scene {
    let mut builder = ground(200.0);
    for index in 0..40 {
        builder.add(
            "Post",
            Shape::cylinder(0.15, 2.0, 8).at(vec3(-1.0, 0.0, 88.0 - 0.11 * (index * index) as f32)),
            &clay(),
        );
    }
    builder
        .camera(vec3(0.0, 1.7, 92.0), vec3(0.0, 0.0, 85.0), 45.0)
        .sun(vec3(0.7, -0.8, -0.3), 3.0)
        .spot(vec3(-60.0, 90.0, 30.0), Vec3::ZERO, 55.0, 1e4)
        .build()
}
