//! An interior with a hanging lamp, a spot light, and furniture on thin legs.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Builder, Shape, dice, spaced, standing};
use crate::scene::{Material, Scene};

/// The far top corner of the room, whose floor is centred on the origin.
const EXTENT: Vec3 = vec3(3.4, 3.1, 3.0);
const LAMP: Vec3 = vec3(-0.1, 1.7, -1.3);
const TABLE: Vec3 = vec3(-0.75, 0.0, -0.7);
const TABLE_HEIGHT: f32 = 0.75;

pub(super) fn build() -> Scene {
    let mut scene = Builder::default();
    let (oak, iron) = (Material::painted(0xb98a58, 0.6), Material::painted(0x3a3836, 0.5));
    add_shell(&mut scene);
    add_dining_set(&mut scene, &oak, &iron);
    add_shelves(&mut scene, &oak, &iron);
    add_screen(&mut scene, &oak);

    // The shade ends above the light, and there is no bulb to enclose it.
    let shade = Shape::lathe(&[[0.0, 0.2], [0.16, 0.13], [0.16, 0.14], [0.03, 0.25], [0.0, 0.25]], 32);
    scene.add(
        "Pendant",
        shade.with(Shape::cylinder(0.006, EXTENT.y - LAMP.y - 0.25, 6).at(Vec3::Y * 0.25)).at(LAMP),
        &iron,
    );
    scene.camera(vec3(2.3, 1.95, 2.75), vec3(-0.55, 0.75, -0.95), 46.0);
    scene.point(LAMP, 30.0).tinted(0xffecd2);
    scene.spot(vec3(-2.6, 2.8, 2.2), TABLE + vec3(0.4, 0.3, -0.4), 36.0, 20.0).tinted(0xe4eeff).build()
}

/// Walls that face inward only, so the room can be seen from outside too.
fn add_shell(scene: &mut Builder) {
    let plan = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
    let corners = |y: f32| plan.map(|corner| vec3(corner.x, y, corner.y) * EXTENT);
    let (low, high) = (corners(0.0), corners(1.0));
    let wall = |from: usize, to: usize| Shape::facet([low[from], low[to], high[to], high[from]]);
    let plaster = Material::painted(0xe8dfcf, 0.9);
    scene.add("Floor", Shape::quad(2.0 * vec2(EXTENT.x, EXTENT.z)), &Material::painted(0xcdb392, 0.75));
    scene.add("Ceiling", Shape::facet(high), &plaster);
    scene.add("Walls", wall(0, 1).with(wall(1, 2)).with(wall(2, 3)), &plaster);
    scene.add("Green wall", wall(3, 0), &Material::painted(0x9db0a0, 0.9));
    let skirting = Shape::block(low[0], low[1] + vec3(0.0, 0.12, 0.02))
        .with(Shape::block(low[0] + Vec3::Z * 0.02, low[3] + vec3(0.02, 0.12, 0.0)));
    scene.add("Skirting", skirting, &Material::painted(0xf4efe6, 0.6));

    let picture = vec3(-EXTENT.x, 1.7, -0.6);
    scene.add("Canvas", Shape::cuboid(vec3(0.1, 1.0, 1.5)).at(picture), &plaster);
    for (y, z, radius, colour) in
        [(-0.08, 0.35, 0.28, 0x46807f), (0.18, -0.15, 0.17, 0xe3a94c), (-0.2, -0.42, 0.11, 0xc2643f)]
    {
        let centre = picture + vec3(0.05, y, z);
        scene.add("Relief", Shape::rod(centre, centre + Vec3::X * 0.04, radius, 48), &Material::painted(colour, 0.8));
    }
}

/// Four legs that splay from the corners of a rectangle `half_size` across at `height`.
fn legs(half_size: Vec2, height: f32, radius: f32) -> Shape {
    [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
        .into_iter()
        .map(|side| {
            let (top, foot) = (side * half_size, side * (half_size + 0.08 * height));
            Shape::rod(vec3(foot.x, -radius, foot.y), vec3(top.x, height, top.y), radius, 10)
        })
        .collect()
}

fn add_dining_set(scene: &mut Builder, oak: &Arc<Material>, iron: &Arc<Material>) {
    let top = Shape::cuboid(vec3(1.7, 0.03, 0.9)).at(Vec3::Y * (TABLE_HEIGHT - 0.015));
    let table = scene.mesh([(top, oak), (legs(vec2(0.74, 0.35), TABLE_HEIGHT - 0.02, 0.016), iron)]);
    scene.place("Table", table, standing(TABLE, 0.0, 1.0));

    let seat = Shape::cuboid(vec3(0.42, 0.025, 0.42)).at(Vec3::Y * 0.45);
    let crest = Shape::cuboid(vec3(0.46, 0.07, 0.025)).at(vec3(0.0, 0.92, -0.25));
    let spindles =
        spaced(-0.18, 0.18, 6).map(|x| Shape::rod(vec3(x, 0.45, -0.19), vec3(x * 1.1, 0.9, -0.25), 0.008, 8));
    let frame = legs(Vec2::splat(0.17), 0.445, 0.011).with(spindles.collect());
    let chair = scene.mesh([(seat.with(crest), oak), (frame, iron)]);
    for (x, z, degrees) in [(-0.4, -0.72, 0.0), (0.4, -0.76, -8.0), (-0.45, 0.85, 170.0), (1.5, 0.05, -65.0)] {
        scene.place("Chair", chair, standing(TABLE + vec3(x, 0.0, z), degrees, 1.0));
    }

    let tabletop = TABLE + Vec3::Y * TABLE_HEIGHT;
    let vase = [[0.05, 0.0], [0.09, 0.06], [0.1, 0.14], [0.07, 0.22], [0.03, 0.28], [0.03, 0.35], [0.0, 0.35]];
    scene.add("Vase", Shape::lathe(&vase, 32).at(tabletop + vec3(-0.3, 0.0, -0.05)), &Material::painted(0x46807f, 0.3));
    let fruit = [vec3(0.2, 0.045, 0.1), vec3(0.32, 0.045, 0.02), vec3(0.36, 0.045, 0.2)];
    let fruit: Shape = fruit.into_iter().map(|offset| Shape::sphere(0.045, 20).at(tabletop + offset)).collect();
    scene.add("Oranges", fruit, &Material::painted(0xe58f35, 0.5));
    scene.add("Ball", Shape::sphere(0.2, 40).at(vec3(-0.1, 0.2, 0.75)), &Material::painted(0xc2643f, 0.5));
}

fn add_shelves(scene: &mut Builder, oak: &Arc<Material>, iron: &Arc<Material>) {
    let origin = vec3(1.0, 0.0, 0.3 - EXTENT.z);
    let levels = spaced(0.35, 1.85, 4);
    let boards = levels.clone().map(|y| Shape::cuboid(vec3(1.7, 0.025, 0.32)).at(Vec3::Y * (y - 0.0125)));
    let posts = [[-0.8, -0.14], [-0.8, 0.14], [0.8, -0.14], [0.8, 0.14]]
        .map(|[x, z]| Shape::cylinder(0.011, 2.05, 8).at(vec3(x, 0.0, z)));
    let shelves = scene.mesh([(boards.collect::<Shape>(), oak), (posts.into_iter().collect(), iron)]);
    scene.place("Shelves", shelves, standing(origin, 0.0, 1.0));

    let books = [0xc2643f, 0x46807f, 0xe3c27c, 0xefe8da].map(|cover| {
        scene.mesh([(Shape::block(vec3(-0.025, 0.0, -0.1), vec3(0.025, 0.28, 0.1)), &Material::painted(cover, 0.8))])
    });
    let mut roll = dice(11);
    for (y, first) in levels.zip([-0.7, 0.1, -0.55, 0.25]) {
        for x in spaced(first, first + 0.45, 8) {
            let book = books[(roll() * books.len() as f32) as usize];
            scene.place("Book", book, standing(origin + vec3(x, y, 0.0), 0.0, 0.75 + 0.4 * roll()));
        }
    }
}

/// A slatted screen, which throws stripes into the far corner.
fn add_screen(scene: &mut Builder, oak: &Arc<Material>) {
    let slats = spaced(-0.6, 0.6, 11).map(|x| Shape::cuboid(vec3(0.04, 1.8, 0.02)).at(vec3(x, 0.9, 0.0)));
    let rails = [0.2, 1.65].map(|y| Shape::cuboid(vec3(1.3, 0.04, 0.02)).at(vec3(0.0, y, -0.02)));
    let screen = scene.mesh([(slats.chain(rails).collect::<Shape>(), oak)]);
    scene.place("Screen", screen, standing(vec3(-1.55, 0.0, -2.15), 10.0, 1.0));
}
