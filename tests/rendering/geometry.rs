//! The shortcuts that geometry passes take leave the picture as it was.

use std::sync::Arc;
use std::time::Duration;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use shadowlab::render::ScenePlan;
use shadowlab::scene::{Builder, Material, Scene, Shape};

use crate::lab::{Lab, apart, largest_difference, renderer, shadowed};
use crate::scenes::{LIGHTS, clay, ground, lit, yard, yard_with_alpha};

/// Enough stretched, turned and mirrored balls to be merged, if each has a mesh of its own.
fn crowd(distinct: bool) -> Scene {
    let (mut builder, clay, ball) = (ground(9.0), clay(), || Shape::sphere(0.08, 6).at(Vec3::X * 0.05));
    let shared = builder.mesh([(ball(), &clay)]);
    for index in 0..600 {
        let mesh = if distinct { builder.mesh([(ball(), &clay)]) } else { shared };
        let scale = vec3(if index % 3 == 0 { -1.0 } else { 1.0 }, 2.0, 1.0);
        let place = vec3((index % 25) as f32 / 4.0 - 3.0, 0.3, (index / 25) as f32 / 4.0 - 3.0);
        builder.place(
            "Ball",
            mesh,
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_z(index as f32), place),
        );
    }
    lit(&mut builder)
}

#[test]
fn merged_meshes_draw_and_trace_as_instances_do() {
    let [merged, instanced] = [true, false].map(|distinct| {
        let mut lab = Lab::new(crowd(distinct), "bias=normal-offset scene.non-casting=310,311,312 scene.hidden=335");
        let (shot, _, size) = lab.shadow("");
        let shaded: Vec<_> = lab.picture("").pixels().map(|pixel| f32::from(pixel[0]) / 255.0).collect();
        [lab.mask(""), shaded, lab.judge_of(&shot, size).truth().pixels.iter().map(|pixel| pixel.visibility).collect()]
    });
    assert!(shadowed(&merged[0]) > 10.0);
    for (merged, instanced) in merged.iter().zip(&instanced) {
        assert!(apart(merged, instanced) < 0.05, "{}", apart(merged, instanced));
    }
}

#[test]
fn a_scene_that_is_uploaded_piece_by_piece_draws_the_same() {
    for scene in [yard_with_alpha(), crowd(true)] {
        let mut lab = Lab::new(scene, "bias=normal-offset");
        let (at_once, plan) = (lab.picture(""), ScenePlan::new(&lab.shot("").scene));
        lab.renderer = renderer();
        let (mut upload, mut shares) = (lab.renderer.start_upload(plan), Vec::new());
        while !upload.is_done() {
            upload.advance(Duration::ZERO).unwrap();
            shares.push(upload.share());
        }
        assert!(shares.len() > 3 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
        lab.renderer.finish_upload(upload).unwrap();
        assert!(lab.picture("") == at_once);
    }
}

#[test]
fn a_scene_is_shaded_the_same_whether_or_not_metal_is_compiled_in() {
    let picture = |metallic, place| {
        let ball = Arc::new(Material { metallic, roughness: 0.4, ..Material::default() });
        Lab::new(lit(ground(9.0).add("Ball", Shape::sphere(1.0, 12).at(place), &ball)), "bias=auto").picture("")
    };
    let difference = |place| largest_difference(&picture(0.0, place), &picture(1.0, place));
    assert!(difference(Vec3::Y * -2.0) <= 1, "the ball is under the ground");
    assert!(difference(Vec3::Y) > 50);
}

#[test]
fn leaving_out_the_back_faces_of_solids_gives_the_same_map() {
    let mut lab = Lab::new(yard(), "bias=normal-offset");
    for light in LIGHTS {
        // Any polygon offset has every face drawn, and this one is too small to move any.
        assert!(apart(&lab.mask(light), &lab.mask(&format!("{light} caster.offset=1e-9"))) < 0.02, "{light}");
    }
}

#[test]
fn a_camera_inside_a_double_sided_solid_sees_its_walls() {
    let walls = Arc::new(Material { double_sided: true, ..Material::default() });
    let mut lab = Lab::new(lit(Builder::default().add("Hall", Shape::cuboid(Vec3::splat(20.0)), &walls)), "");
    assert!(lab.probe("", Vec3::ZERO).position.abs().max_element() > 9.9);
}

#[test]
fn a_large_mesh_that_is_drawn_in_parts_keeps_its_triangles_numbers() {
    let hills = Shape::height_field(Vec2::splat(30.0), [150, 150], |xz| (1.5 * xz.x).sin() * (1.5 * xz.y).cos());
    let mut lab = Lab::new(lit(Builder::default().add("Hills", hills, &clay())), "light.elevation=30 map.size=2048");
    let (error, share) = (lab.error("bias=receiver-plane"), shadowed(&lab.mask("bias=receiver-plane")));
    assert!(share > 20.0 && error.total() < 2.0, "{share}% shadowed, {error:?}");
}
