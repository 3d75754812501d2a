//! An architectural miniature: an arcade, a terrace under a pergola, and things resting on a floor.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, vec3};

use super::{Builder, Shape, spaced, standing, yaw};
use crate::scene::{Material, Scene};

const TERRACE_HEIGHT: f32 = 0.6;

struct Palette {
    paving: Arc<Material>,
    stone: Arc<Material>,
    plaster: Arc<Material>,
    terracotta: Arc<Material>,
    ochre: Arc<Material>,
    timber: Arc<Material>,
    cypress: Arc<Material>,
    glaze: Arc<Material>,
}

pub(super) fn build() -> Scene {
    let palette = Palette {
        paving: Material::painted(0xd8c9b0, 0.9),
        stone: Material::painted(0xe9e0cf, 0.8),
        plaster: Material::painted(0xe6c39c, 0.9),
        terracotta: Material::painted(0xbd6444, 0.7),
        ochre: Material::painted(0xdba24a, 0.45),
        timber: Material::painted(0x8c6245, 0.7),
        cypress: Material::painted(0x5d7350, 0.9),
        glaze: Material::painted(0x46807f, 0.3),
    };
    let mut scene = Builder::default();
    scene.add("Floor", Shape::block(vec3(-7.5, -0.4, -6.0), vec3(7.5, 0.0, 6.0)), &palette.paving);
    add_arcade(&mut scene, &palette);
    add_terrace(&mut scene, &palette);
    add_pergola(&mut scene, &palette);
    add_planting(&mut scene, &palette);
    add_sculptures(&mut scene, &palette);
    scene.camera(vec3(12.6, 11.0, 22.5), vec3(0.1, 0.3, 0.0), 27.0);
    scene.sun(vec3(0.7, -0.62, -0.3), 3.0).tinted(0xfff4e4).build()
}

/// One bay of an arcade around the origin: a wall `size` wide, high and thick, less a round-headed
/// opening whose semicircle starts at `spring_height`.
fn arch(size: Vec3, radius: f32, spring_height: f32) -> Shape {
    let (half_width, front) = (size.x / 2.0, size.z / 2.0);
    let curve: Vec<Vec2> =
        spaced(PI, 0.0, 21).map(|angle| Vec2::from_angle(angle) * radius + Vec2::Y * spring_height).collect();
    let spandrels = curve.windows(2).flat_map(|ends| {
        let outline = [ends[0], ends[1], ends[1].with_y(size.y), ends[0].with_y(size.y)];
        let [near, far] = [front, -front].map(|z| outline.map(|point| point.extend(z)));
        [near, [far[3], far[2], far[1], far[0]], [far[0], far[1], near[1], near[0]]].map(Shape::facet)
    });
    let piers =
        [-1.0, 1.0].map(|side| Shape::block(vec3(side * radius, 0.0, -front), vec3(side * half_width, size.y, front)));
    spandrels.chain(piers).collect()
}

fn add_arcade(scene: &mut Builder, palette: &Palette) {
    let bay = scene.mesh([(arch(vec3(2.0, 3.5, 0.45), 0.72, 2.1), &palette.plaster)]);
    for x in spaced(-6.0, 6.0, 7) {
        scene.place("Arch", bay, standing(vec3(x, 0.0, -3.7), 0.0, 1.0));
    }
    let moulding = |x: f32, bottom: f32, top: f32| {
        Shape::block(vec3((x - 0.33).max(-7.05), bottom, -3.98), vec3((x + 0.33).min(7.05), top, -3.42))
    };
    let mouldings = spaced(-7.0, 7.0, 8).flat_map(|x| [moulding(x, 0.0, 0.28), moulding(x, 2.0, 2.12)]);
    let cornice = Shape::block(vec3(-7.12, 3.5, -5.82), vec3(7.12, 3.66, -3.35));
    scene.add("Mouldings", mouldings.collect::<Shape>().with(cornice), &palette.stone);
    scene.add("Back wall", Shape::block(vec3(-7.0, 0.0, -5.7), vec3(7.0, 3.5, -5.4)), &palette.terracotta);

    let roof = Shape::block(vec3(-7.2, 3.66, -5.9), vec3(7.2, 3.72, -3.22));
    let tiles = spaced(-7.1, 7.1, 49).map(|x| Shape::rod(vec3(x, 3.73, -3.17), vec3(x, 3.73, -5.95), 0.085, 10));
    scene.add("Roof", roof.with(tiles.collect()), &palette.terracotta);
}

fn add_terrace(scene: &mut Builder, palette: &Palette) {
    let steps = (0..4).map(|step| {
        let (top, spread) = (TERRACE_HEIGHT - 0.15 * step as f32, 0.36 * step as f32);
        Shape::block(vec3(-7.0, top - 0.15, -2.4), vec3(-3.1 + spread, top, 4.0 + spread))
    });
    scene.add("Terrace", steps.collect::<Shape>(), &palette.stone);

    let slats = spaced(-0.2, 0.2, 4).map(|x| Shape::cuboid(vec3(0.1, 0.04, 2.2)).at(vec3(x, 0.46, 0.0)));
    let legs = [-0.85, 0.85].map(|z| Shape::cuboid(vec3(0.46, 0.44, 0.08)).at(vec3(0.0, 0.22, z)));
    scene.add("Bench", slats.chain(legs).collect::<Shape>().at(vec3(-5.7, TERRACE_HEIGHT, 0.9)), &palette.timber);
}

fn add_pergola(scene: &mut Builder, palette: &Palette) {
    const COLUMN_HEIGHT: f32 = 2.5;
    let shaft = [[0.21, 0.1], [0.21, 0.16], [0.15, 0.2], [0.15, 0.9], [0.12, 2.28], [0.19, 2.36], [0.19, 2.4]];
    let slab = |y: f32| Shape::cuboid(vec3(0.46, 0.1, 0.46)).at(Vec3::Y * y);
    let column = Shape::lathe(&shaft, 24).with(slab(0.05)).with(slab(COLUMN_HEIGHT - 0.05));
    let column = scene.mesh([(column, &palette.stone)]);
    let rows = [-6.5, -3.6];
    for x in rows {
        for z in spaced(-1.8, 3.5, 4) {
            scene.place("Column", column, standing(vec3(x, TERRACE_HEIGHT, z), 0.0, 1.0));
        }
    }
    let top = TERRACE_HEIGHT + COLUMN_HEIGHT;
    let beams = rows.map(|x| Shape::block(vec3(x - 0.08, top, -2.3), vec3(x + 0.08, top + 0.2, 4.0)));
    let slats = spaced(-2.1, 3.8, 17).map(|z| Shape::cuboid(vec3(4.0, 0.12, 0.08)).at(vec3(-5.05, top + 0.26, z)));
    scene.add("Pergola", slats.chain(beams).collect::<Shape>(), &palette.timber);
}

fn add_planting(scene: &mut Builder, palette: &Palette) {
    let pot = [[0.0, 0.0], [0.24, 0.0], [0.36, 0.5], [0.4, 0.5], [0.4, 0.58], [0.33, 0.58], [0.33, 0.5], [0.0, 0.5]];
    let crown = [[0.0, 0.72], [0.2, 0.78], [0.33, 0.98], [0.38, 1.3], [0.34, 1.8], [0.22, 2.35], [0.0, 2.95]];
    let tree = scene.mesh([
        (Shape::lathe(&pot, 28), &palette.terracotta),
        (Shape::cylinder(0.04, 0.8, 8), &palette.timber),
        (Shape::lathe(&crown, 28), &palette.cypress),
    ]);
    for (x, scale) in [(-1.0, 0.9), (5.0, 1.0)] {
        scene.place("Cypress", tree, standing(vec3(x, 0.0, -2.6), 0.0, scale));
    }
}

/// Whatever touches the floor along a point or an edge, where bias shows first.
fn add_sculptures(scene: &mut Builder, palette: &Palette) {
    for (x, z, radius, material) in
        [(1.6, -0.2, 0.95, &palette.terracotta), (0.9, 1.9, 0.5, &palette.stone), (2.2, 2.1, 0.28, &palette.glaze)]
    {
        scene.add("Sphere", Shape::sphere(radius, 56).at(vec3(x, radius, z)), material);
    }
    let ring = Shape::torus(0.72, 0.09, 60).turned(yaw(55.0) * Quat::from_rotation_x(FRAC_PI_2));
    scene.add("Ring", ring.at(vec3(4.3, 0.81, -0.2)), &palette.ochre);
    scene.add("Cone", Shape::cone(0.36, 1.1, 40).at(vec3(-0.7, 0.0, 3.9)), &palette.ochre);

    let upright = (0..5).map(|index| {
        let height = 1.3 - 0.22 * index as f32;
        Shape::cuboid(vec3(0.025, height, 0.8)).at(vec3(3.9 + 0.66 * index as f32, height / 2.0, 2.7))
    });
    scene.add("Upright plates", upright.collect::<Shape>(), &palette.glaze);
    let lying = [0.015, 0.03, 0.06, 0.12]
        .into_iter()
        .zip(spaced(0.9, 4.2, 4))
        .map(|(thickness, x)| Shape::cuboid(vec3(0.8, thickness, 0.8)).at(vec3(x, thickness / 2.0, 4.5)));
    scene.add("Lying plates", lying.collect::<Shape>(), &palette.terracotta);
}
