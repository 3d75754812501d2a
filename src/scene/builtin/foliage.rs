//! Trees and ferns of alpha cut-out cards, whose shadows overlap on a bench and the ground.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{Builder, MeshId, Shape, dice, spaced, standing, yaw};
use crate::scene::{AlphaMode, Image, Material, Scene, Texture, Wrap};

const TEXTURE_SIDE: u32 = 128;

pub(super) fn build() -> Scene {
    let sprig = Texture { wrap: [Wrap::Clamp; 2], ..Texture::new(Arc::new(sprig_image())) };
    let leaves = |srgb: u32| {
        Arc::new(Material {
            base_color_texture: Some(sprig.clone()),
            alpha_mode: AlphaMode::Mask(0.5),
            double_sided: true,
            ..Arc::unwrap_or_clone(Material::painted(srgb, 0.7))
        })
    };
    let bark = Material::painted(0x7a6048, 0.9);
    let mut scene = Builder::default();
    scene.add("Ground", Shape::cylinder(7.5, 0.3, 96).at(Vec3::Y * -0.3), &Material::painted(0xddd2b8, 0.95));

    for (seed, position, scale, colour) in [
        (5, vec3(-2.7, 0.0, 0.4), 1.1, 0x8fb05a),
        (9, vec3(0.9, 0.0, -3.2), 1.0, 0xd9a640),
        (2, vec3(-3.2, 0.0, -3.6), 0.8, 0x6f9c5c),
    ] {
        let tree = tree(&mut scene, seed, &bark, &leaves(colour));
        scene.place("Tree", tree, standing(position, 0.0, scale));
    }
    let fern = scene.mesh([(fern(), &leaves(0x6aa060))]);
    for (x, z, scale) in [(-3.6, 2.9, 1.1), (-2.2, 3.7, 0.75), (3.9, -1.9, 1.1), (4.7, -0.4, 0.7), (-1.0, -1.9, 0.9)] {
        scene.place("Fern", fern, standing(vec3(x, 0.0, z), 50.0 * x, scale));
    }

    // A second occluder between the leaves and the ground is what makes moments leak.
    let seat = spaced(-0.24, 0.24, 4).map(|z| Shape::cuboid(vec3(2.2, 0.05, 0.13)).at(vec3(0.0, 0.5, z)));
    let legs = [-0.85, 0.85].map(|x| Shape::cuboid(vec3(0.1, 0.475, 0.56)).at(vec3(x, 0.2375, 0.0)));
    let bench = seat.chain(legs).collect::<Shape>().turned(yaw(12.0)).at(vec3(0.9, 0.0, 1.3));
    scene.add("Bench", bench, &Material::painted(0xbd6444, 0.7));

    scene.camera(vec3(5.2, 6.4, 11.6), vec3(-0.2, 1.7, 0.0), 36.0);
    scene.sun(vec3(0.64, -0.7, 0.24), 3.0).tinted(0xfff4e0).build()
}

/// A pale stem with pairs of pointed leaves, growing from the bottom edge.
fn sprig_image() -> Image {
    let pairs = spaced(0.12, 0.62, 4)
        .flat_map(|y| [-1.0, 1.0].map(|side| (vec2(0.0, y), vec2(side * 0.82, 0.57), 0.5 - 0.2 * y)));
    let leaves: Vec<(Vec2, Vec2, f32)> = pairs.chain([(vec2(0.0, 0.66), Vec2::Y, 0.32)]).collect();
    Image::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / TEXTURE_SIDE as f32;
        let point = vec2(uv.x - 0.5, 1.0 - uv.y);
        let inside_stem = (0.012 - point.x.abs()).min(0.7 - point.y);
        let inside = leaves.iter().fold(inside_stem, |inside, &(base, axis, length)| {
            let along = (point - base).dot(axis) / length;
            inside.max(0.6 * length * along * (1.0 - along) - (point - base).perp_dot(axis).abs())
        });
        // A ramp two texels wide lets interpolation recover a smooth outline.
        let alpha = (0.5 + inside * TEXTURE_SIDE as f32 / 2.0).clamp(0.0, 1.0);
        let shade = (215.0 + 40.0 * point.y) as u8;
        [shade, shade, shade, (255.0 * alpha).round() as u8].into()
    })
}

/// A square card whose sprig starts at the origin, heads `degrees` around and rises by `pitch`.
fn card(size: f32, degrees: f32, pitch: f32) -> Shape {
    Shape::quad(Vec2::splat(size)).at(Vec3::Z * -size / 2.0).turned(yaw(degrees) * Quat::from_rotation_x(pitch))
}

fn fern() -> Shape {
    (0..13).map(|frond| card(1.15 - 0.03 * frond as f32, 137.5 * frond as f32, 0.3 + 0.06 * frond as f32)).collect()
}

fn tree(scene: &mut Builder, seed: u32, bark: &Arc<Material>, leaves: &Arc<Material>) -> MeshId {
    const BRANCHES: u32 = 11;
    let mut roll = dice(seed);
    let mut wood = Shape::lathe(&[[0.2, 0.0], [0.13, 0.3], [0.1, 2.0], [0.0, 4.1]], 14);
    let mut crown = Shape::default();
    for (index, height) in spaced(1.9, 3.6, BRANCHES).enumerate() {
        let heading = Vec2::from_angle(index as f32 * 0.382 * TAU + roll());
        let reach = 1.95 * (0.45 * PI * index as f32 / BRANCHES as f32).cos();
        let (fork, tip) = (Vec3::Y * height, vec3(heading.x * reach, height + 0.8, heading.y * reach));
        wood = wood.with(Shape::rod(fork, tip, 0.025, 6));
        for along in spaced(0.55, 1.0, 6) {
            let sprig = card(0.75 + 0.3 * roll(), 360.0 * roll(), 1.1 * roll() - 0.45);
            crown = crown.with(sprig.at(fork.lerp(tip, along)));
        }
    }
    scene.mesh([(wood, bark), (crown, leaves)])
}
