//! A long street, with fine detail close to the camera and houses far away.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::{Builder, MeshId, Shape, dice, spaced, standing};
use crate::scene::{Material, Scene};

/// The street runs from just behind the camera down -Z for this distance.
const LENGTH: f32 = 200.0;
const HOUSE_WIDTH: f32 = 8.0;
const STOREY_HEIGHT: f32 = 3.0;
/// Distances from the centre line.
const KERB: f32 = 3.6;
const FRONTAGE: f32 = 7.0;
const PAVEMENT_HEIGHT: f32 = 0.14;

pub(super) fn build() -> Scene {
    let mut scene = Builder::default();
    add_ground(&mut scene);
    add_houses(&mut scene);
    add_furniture(&mut scene);
    scene.camera(vec3(1.2, 2.9, -1.0), vec3(3.4, 1.6, -22.0), 48.0);
    scene.sun(vec3(0.6, -0.7, -0.2), 3.0).tinted(0xfff3e0).build()
}

fn add_ground(scene: &mut Builder) {
    let stone = Material::painted(0xd6cdbd, 0.9);
    let road = Shape::block(vec3(-KERB, -0.3, 0.0), vec3(KERB, 0.0, -LENGTH));
    scene.add("Road", road, &Material::painted(0x99948d, 0.9));
    for side in [-1.0, 1.0] {
        let pavement = Shape::block(vec3(side * KERB, -0.3, 0.0), vec3(side * 15.0, PAVEMENT_HEIGHT, -LENGTH));
        scene.add("Pavement", pavement, &stone);
    }
    let dashes = spaced(-4.0, 12.0 - LENGTH, 38).map(|z| Shape::cuboid(vec3(0.14, 0.01, 2.0)).at(vec3(0.0, 0.005, z)));
    scene.add("Centre line", dashes.collect::<Shape>(), &Material::painted(0xf0ebdf, 0.8));

    let tower = Shape::block(vec3(-3.6, 0.0, 7.2 - LENGTH), vec3(3.6, 22.0, -LENGTH));
    scene.add("Tower", tower, &stone);
    let spire = Shape::cone(3.6, 10.0, 16).at(vec3(0.0, 22.0, 3.6 - LENGTH));
    scene.add("Spire", spire, &Material::painted(0x5f8a80, 0.6));
}

fn add_houses(scene: &mut Builder) {
    let trim = Material::painted(0xf0e9da, 0.8);
    let glass = Material::painted(0x3c4a55, 0.25);
    let designs = [(2, 0xe3b98a), (2, 0xa9b8a8), (3, 0xc9795a), (3, 0xe8dcc3), (4, 0xd9a55f)]
        .map(|(storeys, wall)| house(scene, storeys, [&Material::painted(wall, 0.9), &trim, &glass]));
    let mut roll = dice(3);
    for plot in 0..(LENGTH / HOUSE_WIDTH) as usize {
        let z = -HOUSE_WIDTH * (plot as f32 + 0.5);
        // The sunny side is low and has gaps, so that light reaches the road.
        if plot % 3 != 1 {
            let position = vec3(-FRONTAGE - 0.6 * roll(), PAVEMENT_HEIGHT, z);
            scene.place("House", designs[(plot * 3 + 1) % 4], standing(position, 90.0, 1.0));
        }
        let position = vec3(FRONTAGE + 0.8 * roll(), PAVEMENT_HEIGHT, z);
        scene.place("House", designs[(plot * 2 + 1) % designs.len()], standing(position, -90.0, 1.0));
    }
}

/// A house whose front stands on the origin and faces +Z.
fn house(scene: &mut Builder, storeys: u32, [wall, trim, glass]: [&Arc<Material>; 3]) -> MeshId {
    let (half_width, height) = (HOUSE_WIDTH / 2.0, storeys as f32 * STOREY_HEIGHT + 0.4);
    let body = Shape::block(vec3(-half_width, 0.0, -7.0), vec3(half_width, height, 0.0));
    let chimney = Shape::block(vec3(1.5, height, -1.6), vec3(2.5, height + 1.5, -0.9));
    let mut trims = Shape::block(vec3(-half_width, height, -7.0), vec3(half_width, height + 0.25, 0.45));
    let mut panes = Shape::default();
    for storey in 0..storeys {
        for x in spaced(-2.5, 2.5, 3) {
            let sill = vec3(x, storey as f32 * STOREY_HEIGHT + 1.0, 0.0);
            let is_door = storey == 0 && x == 0.0;
            let bottom = if is_door { -1.0 } else { 0.0 };
            panes = panes.with(Shape::block(vec3(-0.5, bottom, 0.0), vec3(0.5, 1.5, 0.03)).at(sill));
            let hood_depth = if is_door { 0.9 } else { 0.16 };
            trims = trims
                .with(Shape::block(vec3(-0.68, 1.5, 0.0), vec3(0.68, 1.62, hood_depth)).at(sill))
                .with(Shape::block(vec3(-0.62, bottom, 0.0), vec3(0.62, bottom + 0.08, 0.24)).at(sill))
                .with(Shape::block(vec3(-0.03, bottom, 0.03), vec3(0.03, 1.5, 0.06)).at(sill));
        }
    }
    scene.mesh([(body.with(chimney), wall), (trims, trim), (panes, glass)])
}

fn add_furniture(scene: &mut Builder) {
    let iron = Material::painted(0x35403f, 0.5);
    let post = Shape::lathe(&[[0.11, 0.0], [0.1, 0.7], [0.05, 0.8], [0.035, 4.0], [0.12, 4.05], [0.0, 4.05]], 10);
    let lamp =
        scene.mesh([(post, &iron), (Shape::sphere(0.24, 14).at(Vec3::Y * 4.26), &Material::painted(0xfff8e8, 0.3))]);
    let crown = Shape::sphere(1.15, 20).at(Vec3::Y * 3.4).with(Shape::sphere(0.8, 16).at(vec3(0.3, 4.3, 0.3)));
    let tree = scene.mesh([
        (Shape::cylinder(0.09, 2.6, 8), &Material::painted(0x6e5039, 0.9)),
        (crown, &Material::painted(0x728c56, 0.9)),
    ]);
    for z in spaced(-13.0, 19.0 - LENGTH, 11) {
        for side in [-1.0, 1.0] {
            let position = vec3(side * (KERB + 0.7), PAVEMENT_HEIGHT, z);
            scene.place("Street lamp", lamp, standing(position, 0.0, 1.0));
            scene.place("Tree", tree, standing(position - Vec3::Z * 8.0, 17.0 * z, 1.0));
        }
    }

    let bars = spaced(0.0, -2.4, 17).map(|z| Shape::cylinder(0.012, 1.0, 6).at(Vec3::Z * z));
    let rails = [0.15, 1.0].map(|y| Shape::rod(vec3(0.0, y, 0.05), vec3(0.0, y, -2.45), 0.022, 8));
    let railing = scene.mesh([(bars.chain(rails).collect::<Shape>(), &iron)]);
    for z in [-5.0, -7.7, -10.4, -14.0, -16.7] {
        scene.place("Railing", railing, standing(vec3(KERB + 0.2, PAVEMENT_HEIGHT, z), 0.0, 1.0));
    }
}
