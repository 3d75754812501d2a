//! Materials' textures as they are drawn.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use image::RgbaImage;
use shadowlab::scene::{Builder, Image, Material, Shape, Texture};

use crate::lab::{Lab, largest_difference};
use crate::scenes::lit;

fn floor_of(material: Material) -> RgbaImage {
    let scene = lit(Builder::default().add("Floor", Shape::quad(Vec2::splat(9.0)), &Arc::new(material)));
    Lab::new(scene, "bias=auto").picture("")
}

#[test]
fn checks_that_are_finer_than_a_pixel_show_as_their_mean_light_at_any_size_of_image() {
    let painted = |image| {
        let texture =
            Texture { image_from_uv: Affine2::from_scale(Vec2::splat(90.0)), ..Texture::new(Arc::new(image)) };
        floor_of(Material { base_color_texture: Some(texture), metallic: 0.0, ..Material::default() })
    };
    let grey = |byte| [byte, byte, byte, 255].into();
    let [half_light, half_byte] = [188, 128].map(|byte| painted(Image::from_pixel(1, 1, grey(byte))));
    assert!(largest_difference(&half_light, &half_byte) > 20);
    for (width, height) in [(256, 256), (301, 77)] {
        let checks = Image::from_fn(width, height, |x, y| grey(if (x + y) % 2 == 0 { 255 } else { 0 }));
        assert!(largest_difference(&painted(checks), &half_light) <= 2, "{width}x{height}");
    }
}

#[test]
fn occlusion_is_the_same_whether_or_not_it_shares_an_image_with_roughness() {
    let ramps = || Arc::new(Image::from_fn(16, 16, |x, y| [16 * x as u8, 16 * y as u8, 0, 255].into()));
    let shared = Texture::new(ramps());
    let picture = |occlusion| {
        let (occlusion_texture, metallic_roughness_texture) = (Some(occlusion), Some(shared.clone()));
        floor_of(Material { occlusion_texture, metallic_roughness_texture, ..Material::default() })
    };
    let [in_place, shifted] = [0.0, 0.5].map(|shift| {
        let moved = Texture { image_from_uv: Affine2::from_translation(Vec2::splat(shift)), ..shared.clone() };
        let packed = picture(moved.clone());
        assert!(packed == picture(Texture { image: ramps(), ..moved }), "shifted by {shift}");
        packed
    });
    assert!(largest_difference(&in_place, &shifted) > 5);
}
