//! Importing and posing, on small files that the tests write themselves.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod builder;
mod files;
mod geometry;
mod invariants;
mod materials;
mod motion;
mod mutation;
mod placement;
mod refusals;
mod samples;

use glam::Vec3;
use shadowlab::scene::{self, Pose, PosedScene, Scene};

use crate::builder::Gltf;

/// Loads a file that must be accepted, and checks what every scene promises.
#[track_caller]
fn load(gltf: &Gltf) -> Scene {
    let scene = scene::load_bytes("test.glb", &gltf.to_glb(), None).unwrap();
    invariants::check(&scene);
    scene
}

fn at_rest(gltf: &Gltf) -> PosedScene {
    load(gltf).pose(&Pose::default())
}

/// Every triangle's corners in world space, in order.
fn corners(posed: &PosedScene) -> Vec<Vec3> {
    (posed.instances())
        .flat_map(|(batch, instance)| {
            let corners = (0..batch.geometry.triangles.len()).flat_map(|triangle| batch.geometry.corners(triangle));
            corners.map(|corner| instance.world_from_model.transform_point3(corner))
        })
        .collect()
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[[f32; 3]]) {
    let near = |(found, &expected): (&Vec3, &[f32; 3])| found.abs_diff_eq(expected.into(), 1e-5);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_warns(scene: &Scene, text: &str) {
    assert!(scene.warnings.iter().any(|warning| warning.contains(text)), "{:?} lacks {text:?}", scene.warnings);
}
