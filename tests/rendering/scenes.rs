//! Small scenes that several topics share. Their ground is at y = 0.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use shadowlab::scene::{AlphaMode, Builder, Image, Material, Scene, Shape, Texture};

/// The keys that choose the lights of [`lit`].
pub const SUN: &str = "light.index=0";
pub const SPOT: &str = "light.index=1";
pub const POINT: &str = "light.index=2";
pub const LIGHTS: [&str; 3] = [SUN, SPOT, POINT];

pub fn clay() -> Arc<Material> {
    Material::painted(0xc8b4a0, 0.8)
}

/// Transparent where u is below a half, and solid above.
pub fn half_clear(alpha_mode: AlphaMode) -> Arc<Material> {
    let image = Image::from_fn(16, 16, |x, _| [90, 160, 70, if x < 8 { 0 } else { 255 }].into());
    Arc::new(Material { base_color_texture: Some(Texture::new(Arc::new(image))), alpha_mode, ..Material::default() })
}

/// A square of ground.
pub fn ground(side: f32) -> Builder {
    let mut builder = Builder::default();
    builder.add("Ground", Shape::quad(Vec2::splat(side)), &clay());
    builder
}

/// Adds a camera, and a light of each type from the camera's left.
pub fn lit(builder: &mut Builder) -> Scene {
    builder
        .camera(vec3(0.5, 5.0, 7.0), Vec3::ZERO, 40.0)
        .sun(vec3(0.7, -1.0, 0.2), 3.0)
        .spot(vec3(-4.0, 6.0, -1.0), Vec3::ZERO, 45.0, 100.0)
        .point(vec3(-2.5, 4.0, -0.5), 50.0)
        .build()
}

/// Contacts, a curved surface, and occluders that overlap.
pub fn yard() -> Scene {
    lit(&mut furnished_yard())
}

/// The yard with a cut-out and a blended surface too.
pub fn yard_with_alpha() -> Scene {
    let card = |at| Shape::quad(Vec2::splat(1.5)).at(at);
    lit(furnished_yard().add("Leaf", card(vec3(-2.0, 1.0, 2.0)), &half_clear(AlphaMode::Mask(0.5))).add(
        "Veil",
        card(vec3(1.5, 0.8, 2.5)),
        &half_clear(AlphaMode::Blend),
    ))
}

fn furnished_yard() -> Builder {
    let mut builder = ground(9.0);
    builder
        .add("Ball", Shape::sphere(0.9, 16).at(vec3(-1.5, 0.9, 0.0)), &clay())
        .add("Step", Shape::block(vec3(0.3, 0.0, 0.5), vec3(1.5, 0.3, 2.0)), &clay())
        .add("Post", Shape::cylinder(0.12, 2.5, 8).at(vec3(0.0, 0.0, -1.0)), &clay())
        .add("Shelf", Shape::cuboid(vec3(1.5, 0.05, 1.5)).at(vec3(1.2, 0.9, -1.2)), &clay());
    builder
}

/// A square plate that floats `height` over the middle of the ground.
pub fn floating_plate(height: f32) -> Scene {
    lit(ground(9.0).add("Plate", Shape::quad(Vec2::splat(2.0)).at(Vec3::Y * height), &clay()))
}
