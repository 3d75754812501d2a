//! A mobile that hangs high over a solid roof, so that two occluders overlap far apart.

use glam::{Vec3, vec3};

use super::{Builder, Shape, spaced};
use crate::scene::{Material, Scene};

const ROOF_HEIGHT: f32 = 1.6;
const MOBILE_HEIGHT: f32 = 5.0;
const SUNLIGHT: Vec3 = vec3(0.3, -1.0, 0.28);

pub(super) fn build() -> Scene {
    let (stone, steel) = (Material::painted(0xe6dac6, 0.9), Material::painted(0x39424a, 0.5));
    let mut scene = Builder::default();
    scene.add("Plaza", Shape::cylinder(6.5, 0.3, 96).at(Vec3::Y * -0.3), &stone);
    scene.add("Roof", Shape::cuboid(vec3(5.0, 0.08, 3.6)).at(Vec3::Y * ROOF_HEIGHT), &Material::painted(0xc8603f, 0.7));
    for (x, z) in [(-2.3, -1.6), (2.3, -1.6), (-2.3, 1.6), (2.3, 1.6)] {
        scene.add("Post", Shape::cylinder(0.05, ROOF_HEIGHT, 12).at(vec3(x, 0.0, z)), &steel);
    }

    // The mobile is placed along the sun's rays, so that its shadow falls wholly on the roof.
    let centre = Vec3::Y * ROOF_HEIGHT + SUNLIGHT * (ROOF_HEIGHT - MOBILE_HEIGHT);
    for radius in spaced(0.4, 1.6, 4) {
        scene.add("Ring", Shape::torus(radius, 0.07, 48).at(centre), &Material::painted(0xd9a441, 0.4));
    }
    for arm in [Vec3::X, Vec3::Z] {
        scene.add("Spoke", Shape::rod(centre - 1.6 * arm, centre + 1.6 * arm, 0.03, 8), &steel);
    }
    scene.add("Mast", Shape::rod(centre.with_y(ROOF_HEIGHT), centre, 0.04, 12), &steel);
    scene.camera(vec3(7.0, 8.2, 11.0), vec3(0.0, 2.1, 0.0), 38.0);
    scene.sun(SUNLIGHT, 3.0).tinted(0xfff4e4).build()
}
