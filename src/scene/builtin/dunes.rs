//! Smooth, curved ground under a low sun, with thin poles and a low kerb.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Builder, Shape, dice, spaced, standing};
use crate::scene::{Material, Scene};

pub(super) fn build() -> Scene {
    let mut scene = Builder::default();
    scene.add("Sand", Shape::height_field(vec2(64.0, 52.0), [160, 130], height), &Material::painted(0xe2b67f, 0.95));
    add_fence(&mut scene);
    add_camp(&mut scene);
    scene.camera(vec3(1.5, 4.9, 20.5), vec3(0.2, 0.3, 5.5), 36.0);
    scene.sun(vec3(0.93, -0.3, 0.1), 3.0).tinted(0xffe9cc).build()
}

/// Winding ridges that grow with distance from a level clearing, where the camp stands.
fn height(xz: Vec2) -> f32 {
    let phase = 0.52 * xz.x + 0.3 * xz.y + 1.3 * (0.23 * xz.y + 0.6).sin() + 0.5 * (0.17 * xz.x).sin();
    // Bending the phase steepens each ridge's lee side.
    let ridge = (phase - 0.45 * phase.sin()).sin();
    let swell = (0.19 * xz.x - 0.31 * xz.y + 1.0).sin();
    let openness = ((xz.distance(vec2(1.5, 9.0)) - 3.0) / 9.0).clamp(0.0, 1.0);
    openness * openness * (3.0 - 2.0 * openness) * (0.7 * ridge + 0.4 * swell + 0.3)
}

fn on_ground(x: f32, z: f32) -> Vec3 {
    vec3(x, height(vec2(x, z)), z)
}

fn add_fence(scene: &mut Builder) {
    let timber = Material::painted(0x6e5039, 0.8);
    let pole = scene.mesh([(Shape::cylinder(0.03, 1.5, 8).at(Vec3::Y * -0.2), &timber)]);
    let mut roll = dice(7);
    for z in spaced(13.0, -16.0, 44) {
        let x = -4.2 + 1.8 * (0.2 * z + 0.6).cos() - 0.16 * (z - 10.0).min(0.0);
        scene.place("Pole", pole, standing(on_ground(x, z), 0.0, 0.85 + 0.3 * roll()));
    }
}

fn add_camp(scene: &mut Builder) {
    let limestone = Material::painted(0xefe4d0, 0.85);
    let centre = vec3(1.5, 0.0, 9.0);
    let kerb = Shape::lathe(&[[2.3, -0.1], [2.3, 0.09], [2.1, 0.09], [2.1, -0.1]], 72);
    scene.add("Kerb", kerb.at(centre), &limestone);
    let obelisk = Shape::lathe(&[[0.26, -0.1], [0.16, 1.9], [0.15, 1.9], [0.0, 2.15]], 20);
    scene.add("Gnomon", obelisk.at(centre), &Material::painted(0xb85c3e, 0.7));

    let boulder = scene.mesh([(Shape::sphere(1.0, 32).scaled(vec3(1.0, 0.7, 0.8)), &Material::painted(0xa8866a, 0.9))]);
    for (x, z, size) in [(5.6, 4.2, 0.8), (6.7, 5.2, 0.4), (-6.5, 3.0, 0.55), (-0.9, 12.2, 0.22), (9.0, -5.0, 0.9)] {
        scene.place("Boulder", boulder, standing(on_ground(x, z) + Vec3::Y * 0.35 * size, 40.0 * x, size));
    }
}
