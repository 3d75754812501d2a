//! Each class against its definition, and against its cause in a shadow map simulated on the CPU.

use std::sync::Arc;

use glam::{IVec2, Mat3, Quat, Vec2, Vec3, Vec3Swizzles as _, vec3};

use super::*;
use crate::scene::{Builder, Scene, Shape};
use crate::truth::fixture::{Fixture, NEVER_CANCEL};

const TEXEL: f32 = 0.04;
const SUN: Vec3 = vec3(0.5, -1.0, 0.2);

/// Filters a sun's shadow map, whose texels are traced on demand. `tap` turns how far a texel's
/// occluder is above the receiver into visibility.
fn filtered(fixture: &Fixture, half_width: i32, tap: impl Fn(f32) -> f32) -> Vec<f32> {
    const HEIGHT: f32 = 30.0;
    let world_from_light = Mat3::from_quat(Quat::from_rotation_arc(Vec3::NEG_Z, fixture.light.direction));
    let mut map = std::collections::HashMap::new();
    let mut stored_height = |texel: IVec2| {
        *map.entry(texel).or_insert_with(|| {
            let start = world_from_light * ((texel.as_vec2() + 0.5) * TEXEL).extend(HEIGHT);
            fixture.tracer.cast(start, fixture.light.direction).map_or(-HEIGHT, |hit| HEIGHT - hit.distance)
        })
    };
    let side = -half_width..=half_width;
    let kernel: Vec<IVec2> = side.clone().flat_map(|y| side.clone().map(move |x| IVec2::new(x, y))).collect();
    let visibility = |pixel| {
        let Some(point) = fixture.tracer.surface_point(&fixture.view, pixel) else { return 1.0 };
        let in_light = world_from_light.transpose() * point.position;
        let centre = (in_light.xy() / TEXEL).floor().as_ivec2();
        kernel.iter().map(|offset| tap(stored_height(centre + offset) - in_light.z)).sum::<f32>() / kernel.len() as f32
    };
    (0..fixture.view.pixel_count()).map(visibility).collect()
}

fn biased(bias: f32) -> impl Fn(f32) -> f32 {
    move |above| f32::from(above <= bias)
}

fn band(fixture: &Fixture, truth: &Truth, radius: f32) -> EdgeBand {
    let mut band = EdgeBand::untraced(truth);
    band.trace(&fixture.tracer, truth, |_| Some(radius), NEVER_CANCEL).continue_value().unwrap();
    band
}

fn error(scene: &Scene, half_width: i32, tap: impl Fn(f32) -> f32) -> ErrorShares {
    let fixture = Fixture::new(scene, 80);
    let truth = fixture.truth(0.0);
    let band = band(&fixture, &truth, (Vec2::splat(half_width as f32).length() + 1.0) * TEXEL);
    Score::new(&filtered(&fixture, half_width, tap), &truth, &band).error.unwrap()
}

fn on_a_floor(name: &str, shape: Shape) -> Builder {
    let mut scene = Builder::default();
    scene.add("Floor", Shape::quad(Vec2::splat(12.0)), &Arc::default()).add(name, shape, &Arc::default());
    scene
}

/// A plate whose shadow under [`SUN`] covers -1 to 1 in x and z.
fn floating_plate() -> Builder {
    on_a_floor("Plate", Shape::quad(Vec2::splat(2.0)).at(-SUN * 2.0))
}

#[test]
fn the_first_class_that_fits_takes_the_pixel() {
    let judge = |visibility, occluder_distance, in_band| {
        let truth = TruthPixel { visibility: 0.5, occluder_distance, camera_distance: 10.0, kind: PixelKind::Scored };
        PixelError::new(visibility, &truth, in_band)
    };
    assert_eq!(judge(0.5, 0.1, true), PixelError::Correct);
    assert_eq!(judge(0.75, 0.49, true), PixelError::Wrong(ErrorClass::Detachment, 0.25));
    assert_eq!(judge(0.75, 0.51, true), PixelError::Wrong(ErrorClass::Edge, 0.25));
    assert_eq!(judge(0.25, 0.49, true), PixelError::Wrong(ErrorClass::Edge, 0.25));
    assert_eq!(judge(0.25, 0.49, false), PixelError::Wrong(ErrorClass::Acne, 0.25));
    assert_eq!(judge(0.75, 0.51, false), PixelError::Wrong(ErrorClass::Leak, 0.25));
    assert_eq!(judge(f32::NAN, 0.51, false), PixelError::Wrong(ErrorClass::Acne, 0.5));
}

#[test]
fn figures_are_means_over_their_own_pixels_or_none() {
    let scene = floating_plate().camera(Vec3::Y, Vec3::ZERO, 40.0).sun(SUN, 1.0).build();
    let score = |kinds: [PixelKind; 4]| {
        let mut truth = Arc::unwrap_or_clone(Fixture::new(&scene, 2).truth(0.0));
        truth.pixels.iter_mut().zip(kinds).for_each(|(pixel, kind)| pixel.kind = kind);
        Score::new(&[0.5, 0.0, 0.25, 1.0], &truth, &EdgeBand::untraced(&truth))
    };
    let mixed = score([PixelKind::Scored, PixelKind::Scored, PixelKind::Terminator, PixelKind::Unscored]);
    let error = Some(ErrorShares { leak: 25.0, ..ErrorShares::default() });
    assert_eq!(mixed, Score { error, terminator: Some(75.0), scored_share: Some(50.0) });
    assert_eq!(score([PixelKind::Unscored; 4]), Score { error: None, terminator: None, scored_share: Some(0.0) });
    assert_eq!(score([PixelKind::Background; 4]), Score { error: None, terminator: None, scored_share: None });
}

#[test]
fn well_biased_wide_pcf_has_only_edge_error_wherever_the_edge_is() {
    let mut hidden = floating_plate();
    let screen = Shape::quad(Vec2::new(0.08, 0.6)).at(vec3(1.0, 0.1, 0.0));
    hidden.add("Screen", screen, &Arc::default());
    for (name, mut scene, eye, target, fov) in [
        ("in view", floating_plate(), vec3(3.0, 5.0, 4.0), Vec3::ZERO, 50.0),
        ("off screen, from the light", floating_plate(), vec3(1.3, 1.0, 0.0), Vec3::X * 1.3, 30.0),
        ("off screen, from the shadow", floating_plate(), vec3(0.7, 1.0, 0.0), Vec3::X * 0.7, 30.0),
        ("behind something", hidden, vec3(1.0, 1.0, 0.0), Vec3::X, 30.0),
        ("behind the plate", floating_plate(), vec3(-1.6, 6.0, -0.6), Vec3::ZERO, 40.0),
    ] {
        let error = error(&scene.camera(eye, target, fov).sun(SUN, 1.0).build(), 4, biased(0.2));
        assert!(error.edge > 0.1 && (error.acne, error.leak) == (0.0, 0.0), "{name}: {error:?}");
    }
}

#[test]
fn the_foot_of_an_unscored_face_is_an_edge() {
    // The sun is overhead, so the box casts no shadow that a camera could see.
    let mut scene = on_a_floor("Box", Shape::cuboid(Vec3::ONE).at(Vec3::Y / 2.0));
    let error = error(&scene.camera(Vec3::splat(2.0), Vec3::ZERO, 50.0).sun(Vec3::NEG_Y, 1.0).build(), 4, biased(0.01));
    assert!(error.edge > 0.1 && error.total() == error.edge, "{error:?}");
}

#[test]
fn too_little_bias_is_acne_on_flat_curved_and_concave_ground() {
    let hills = Shape::height_field(Vec2::splat(12.0), [200, 200], |xz| 1.0 + 0.2 * (2.0 * xz.x).sin() * xz.y.cos());
    let wall = Shape::cuboid(vec3(1.0, 12.0, 12.0)).at(Vec3::X * 1.5);
    for (mut scene, least) in
        [(floating_plate(), 0.9), (on_a_floor("Hills", hills), 1.0), (on_a_floor("Wall", wall), 1.0)]
    {
        let error = error(&scene.camera(vec3(-3.0, 4.0, 1.0), Vec3::ZERO, 40.0).sun(SUN, 1.0).build(), 1, biased(0.0));
        assert!(error.acne > 20.0 && error.acne >= least * error.total(), "{error:?}");
    }
}

#[test]
fn too_much_bias_is_detachment() {
    let mut scene = on_a_floor("Wall", Shape::cuboid(vec3(0.02, 1.0, 3.0)).at(Vec3::Y / 2.0));
    let scene = scene.camera(vec3(4.0, 6.0, 0.0), Vec3::ZERO, 20.0).sun(SUN, 1.0).build();
    let [fair, excessive] = [0.03, 0.3].map(|bias| error(&scene, 0, biased(bias)));
    assert!(excessive.detachment > 5.0 * fair.detachment && excessive.detachment > 0.7 * excessive.total());
}

#[test]
fn a_low_exponent_is_a_leak() {
    let scene = floating_plate().camera(vec3(3.0, 5.0, 4.0), Vec3::ZERO, 30.0).sun(SUN, 1.0).build();
    let [low, high] = [0.5_f32, 5.0].map(|exponent| error(&scene, 1, |above| (-exponent * above).exp().min(1.0)));
    assert!(low.leak > 0.6 * low.total() && low.leak > 100.0 * high.leak, "{low:?} {high:?}");
}

#[test]
fn the_band_is_the_radius_carried_onto_the_receiver_beyond_the_penumbra() {
    const RADIUS: f32 = 0.15;
    // The light comes in at 60 degrees, which doubles every width, past an edge 4 units from the origin.
    let to_light = vec3(-0.75_f32.sqrt(), 0.5, 0.0);
    let mut scene = on_a_floor("Sheet", Shape::quad(Vec2::splat(20.0)).at(to_light * 4.0 + Vec3::X * 10.0));
    scene.camera(Vec3::Y, Vec3::ZERO, 90.0).sun(-to_light, 1.0);
    let fixture = Fixture::new(&scene.build(), 96);
    for sun_radius in [0.0, 0.02] {
        let half_width = 2.0 * (RADIUS + 4.0 * sun_radius);
        let band = band(&fixture, &fixture.truth(sun_radius), RADIUS);
        for pixel in 0..fixture.view.pixel_count() {
            let (in_band, distance) = (band.holds(pixel), fixture.position(pixel).unwrap().x.abs());
            assert!(in_band == (distance < half_width) || (distance - half_width).abs() < 0.02, "{distance}");
        }
    }
}

#[test]
fn a_lamps_band_is_measured_at_the_receiver() {
    const RADIUS: f32 = 0.2;
    let mut scene = on_a_floor("Sheet", Shape::quad(Vec2::splat(20.0)).at(vec3(10.0, 6.0, 0.0)));
    let fixture = Fixture::new(&scene.camera(Vec3::Y, Vec3::ZERO, 60.0).point(Vec3::Y * 8.0, 1.0).build(), 96);
    let band = band(&fixture, &fixture.truth(0.0), RADIUS);
    for pixel in 0..fixture.view.pixel_count() {
        let (in_band, distance) = (band.holds(pixel), fixture.position(pixel).unwrap().x.abs());
        assert!(in_band == (distance < RADIUS) || (distance - RADIUS).abs() < 0.005, "{distance}");
    }
}
