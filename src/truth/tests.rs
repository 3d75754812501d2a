//! The tracer against closed forms and properties.

use std::f32::consts::PI;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec3Swizzles as _, Vec4, vec2, vec3};

use super::fixture::{Fixture, NEVER_CANCEL};
use super::*;
use crate::scene::{
    AlphaMode, Builder, Builtin, Geometry, Image, Material, Pose, Projection, Scene, Shape, Texture, Wrap,
};

const SOFT: f32 = 0.03;

fn clay() -> Arc<Material> {
    Arc::default()
}

/// A floor, and a camera half a unit above it that sees about -1 to 1 in x and z.
fn floor() -> Builder {
    let mut scene = Builder::default();
    scene.add("Floor", Shape::quad(Vec2::splat(8.0)), &clay()).camera(Vec3::Y * 0.5, Vec3::ZERO, 127.0);
    scene
}

/// The floor under an overhead sun, and a sheet one unit up, which is node 3.
fn under(sheet: impl Into<Geometry>, material: Material) -> Scene {
    let mut scene = floor();
    let mesh = scene.sun(Vec3::NEG_Y, 1.0).mesh([(sheet, &Arc::new(material))]);
    scene.place("Sheet", mesh, Affine3A::from_translation(Vec3::Y)).build()
}

fn wide_sheet() -> Shape {
    Shape::quad(Vec2::splat(4.0))
}

fn mean_visibility(fixture: &Fixture, light_size: f32) -> f32 {
    let points = fixture.points(light_size);
    points.iter().map(|(_, pixel)| pixel.visibility).sum::<f32>() / points.len() as f32
}

/// The share of the unit disc that lies before a line at `offset` from its centre.
fn disc_before(offset: f32) -> f32 {
    let offset = offset.clamp(-1.0, 1.0);
    0.5 + (offset.asin() + offset * (1.0 - offset * offset).sqrt()) / PI
}

fn assert_matches(points: &[(Vec3, TruthPixel)], expected: impl Fn(Vec3) -> f32) {
    let errors: Vec<f32> = points.iter().map(|(at, pixel)| (pixel.visibility - expected(*at)).abs()).collect();
    let (mean, worst) = (errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max));
    assert!(mean < 0.004 && worst < 0.04, "mean error {mean}, worst {worst}");
}

#[test]
fn a_suns_penumbra_is_its_disc_cut_by_a_line() {
    let scene = under(wide_sheet().at(Vec3::X * 2.0), Material::default());
    assert_matches(&Fixture::new(&scene, 48).points(0.5), |at| disc_before(-at.x / 0.5_f32.tan()));
}

#[test]
fn a_lamps_penumbra_is_its_disc_cut_by_a_line() {
    let (lamp, radius) = (Vec3::Y * 3.0, 0.6);
    let scene = floor().add("Sheet", wide_sheet().at(vec3(2.0, 1.0, 0.0)), &clay()).point(lamp, 1.0).build();
    assert_matches(&Fixture::new(&scene, 48).points(radius), |at| {
        // The plane through the point and the sheet's edge cuts the disc, which faces the point.
        let lit_side = Vec3::Z.cross(Vec3::Y - at);
        disc_before(lit_side.dot(lamp - at) / lit_side.reject_from(lamp - at).length() / radius)
    });
}

#[test]
fn a_disc_eclipses_its_share_of_the_sun_however_finely_it_is_meshed() {
    for sides in [64, 8192] {
        let scene = under(Shape::lathe(&[[0.4, 0.0], [0.2, 0.0], [0.0, 0.0]], sides), Material::default());
        let mut points = Fixture::new(&scene, 32).points(PI / 4.0);
        points.retain(|(at, _)| at.xz().length() < 0.6);
        assert!(points.len() > 100 && points.iter().all(|(_, pixel)| (pixel.visibility - 0.84).abs() < 0.03));
        let mean = points.iter().map(|(_, pixel)| pixel.visibility).sum::<f32>() / points.len() as f32;
        assert!((mean - 0.84).abs() < 0.002, "{mean}");
    }
}

#[test]
fn the_same_rays_are_blocked_by_two_triangles_as_by_many_thousands() {
    // It runs through the floor and past the lamp, and its alpha rises across it.
    let image = Arc::new(Image::from_fn(1, 2, |_, y| [0, 0, 0, 255 * y as u8].into()));
    let texture = Some(Texture::new(image));
    let material =
        Arc::new(Material { alpha_mode: AlphaMode::Blend, base_color_texture: texture, ..Material::default() });
    let truth_of = |cells| {
        let sheet = Shape::height_field(Vec2::splat(4.0), [cells; 2], |_| 0.0).turned(Quat::from_rotation_z(1.0));
        let mut scene = floor();
        let mesh = scene.point(Vec3::Y * 2.0, 1.0).mesh([(sheet, &material)]);
        let mut fixture = Fixture::new(&scene.place("Sheet", mesh, Affine3A::from_translation(Vec3::Y)).build(), 24);
        let floor_alone = Fixture::new(&floor().sun(Vec3::NEG_Y, 1.0).build(), 24);
        fixture.view.triangle_ids = floor_alone.view.triangle_ids;
        fixture.truth(1.0)
    };
    let (coarse, fine) = (truth_of(1), truth_of(128));
    let partly_lit = coarse.pixels.iter().filter(|pixel| pixel.visibility > 0.05 && pixel.visibility < 0.95);
    assert!(partly_lit.count() > 100);
    let difference: f32 =
        coarse.pixels.iter().zip(&fine.pixels).map(|(a, b)| (a.visibility - b.visibility).abs()).sum();
    assert!(difference < 0.02, "{difference}");
}

#[test]
fn a_wire_takes_its_share_of_the_light() {
    // Light is conserved, so the blurred shadow sums to the wire's width: 0.01 of about 2.
    let scene = under(Shape::quad(vec2(0.01, 8.0)), Material::default());
    let shadow = 1.0 - mean_visibility(&Fixture::new(&scene, 64), 0.4);
    assert!((shadow / 0.005 - 1.0).abs() < 0.05, "{shadow}");
}

#[test]
fn the_part_of_a_light_below_the_horizon_does_not_count() {
    let scene = floor().sun(vec3(1.0, -0.1, 0.0), 1.0).build();
    assert_eq!(mean_visibility(&Fixture::new(&scene, 16), 0.4), 1.0);
}

#[test]
fn what_lies_beyond_a_lamp_casts_no_shadow() {
    let scene = floor().add("Ceiling", wide_sheet().at(Vec3::Y * 3.2), &clay()).point(Vec3::Y * 3.0, 1.0).build();
    for size in [0.0, 0.1] {
        assert_eq!(mean_visibility(&Fixture::new(&scene, 16), size), 1.0);
    }
}

fn skewed(scale: f32) -> Affine3A {
    let rotation = Quat::from_scaled_axis(vec3(0.3, 0.5, 0.2));
    Affine3A::from_scale_rotation_translation(vec3(1.0, 0.6, 1.7) * scale, rotation, vec3(3.0, -2.0, 1.0) * scale)
}

#[test]
fn no_ray_slips_through_the_edges_or_vertices_of_a_closed_mesh() {
    let mut rng = fastrand::Rng::with_seed(7);
    for (shape, scale) in
        [(Shape::sphere(1.0, 24), 1e-3), (Shape::sphere(1.0, 24), 1e3), (Shape::cuboid(Vec3::ONE), 1.0)]
    {
        for file_from_model in [Affine3A::IDENTITY, skewed(scale)] {
            let mut scene = Builder::default();
            let mesh = scene.mesh([(shape.clone(), &clay())]);
            let posed = Arc::new(scene.place("Solid", mesh, file_from_model).build().pose(&Pose::default()));
            let tracer = Tracer::new(posed.clone());
            let (batch, instance) = posed.instances().next().unwrap();
            for _ in 0..5_000 {
                let corners = batch.geometry.corners(rng.usize(..batch.geometry.triangles.len()));
                let on_edge = corners[rng.usize(..3)].lerp(corners[rng.usize(..3)], rng.f32());
                let inside = (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5) * f32::from(rng.bool());
                let [from, to] = [0.8 * inside, on_edge].map(|at| instance.world_from_model.transform_point3(at));
                let hit = tracer.cast(from, to - from).expect("a leak");
                assert!(hit.position.distance(to) < 1e-3 * from.distance(to) && hit.normal.dot(to - from) < 0.0);
            }
        }
    }
}

#[test]
fn no_light_enters_a_closed_room() {
    let walls = Arc::new(Material { double_sided: true, ..Material::default() });
    let room = Shape::cuboid(Vec3::splat(4.0)).turned(Quat::from_rotation_y(0.4));
    let mut scene = Builder::default();
    scene.add("Room", room, &walls).camera(Vec3::ONE, Vec3::NEG_ONE, 90.0).sun(vec3(1.0, -1.0, 0.3), 1.0);
    let mut fixture = Fixture::new(&scene.build(), 96);
    // A rasteriser may give a pixel a triangle that its centre misses, as turning the camera does.
    fixture.view.camera.rotation *= Quat::from_rotation_y(0.02);
    for size in [0.0, SOFT] {
        assert!(fixture.points(size).iter().any(|(_, pixel)| pixel.kind == PixelKind::Scored));
        assert_eq!(mean_visibility(&fixture, size), 0.0);
    }
}

#[test]
fn a_ray_never_hits_its_own_surface() {
    let slivers = Shape::height_field(Vec2::splat(4.0), [400, 2], |_| 0.0);
    for shape in [Shape::sphere(1.0, 32), Shape::cuboid(Vec3::ONE), slivers] {
        for scale in [1e-3, 1.0, 1e3] {
            let (mut scene, centre) = (Builder::default(), Vec3::from(skewed(scale).translation));
            let mesh = scene.mesh([(shape.clone(), &clay())]);
            // The speck keeps the solid far from world space's origin.
            scene.add("Speck", Shape::cuboid(Vec3::splat(scale)).at(Vec3::NEG_Y * 200.0 * scale), &clay());
            scene.place("Solid", mesh, skewed(scale)).camera(centre + vec3(0.0, 3.0, 3.0) * scale, centre, 40.0);
            let fixture = Fixture::new(&scene.sun(vec3(-1.0, -0.1, -0.4), 1.0).build(), 64);
            for size in [0.0, SOFT] {
                let mut points = fixture.points(size);
                points.retain(|(_, pixel)| pixel.kind == PixelKind::Scored);
                assert!(points.len() > 50 && points.iter().all(|(_, pixel)| pixel.visibility == 1.0), "{scale} {size}");
            }
        }
    }
}

#[test]
fn the_answer_is_the_same_at_any_scale() {
    let truth_at = |builtin: Builtin, scale: f32, size: f32| {
        let mut scene = builtin.build();
        for node in &mut scene.nodes {
            node.parent_from_node = Affine3A::from_scale(Vec3::splat(scale)).as_daffine3() * node.parent_from_node;
        }
        let mut fixture = Fixture::new(&scene, 1);
        let mut camera = fixture.view.camera;
        camera.lens.near = 0.0;
        fixture.view = fixture.tracer.view(camera, [64, 48]);
        fixture.truth(if builtin == Builtin::Room { size * scale } else { size })
    };
    for (builtin, size) in [(Builtin::Courtyard, 0.0), (Builtin::Courtyard, SOFT), (Builtin::Room, 0.1)] {
        let reference = truth_at(builtin, 1.0, size);
        for scale in [1e-3, 1e3] {
            let scaled = truth_at(builtin, scale, size);
            let pairs = reference.pixels.iter().zip(&scaled.pixels);
            let difference: f32 = pairs.map(|(a, b)| (a.visibility - b.visibility).abs()).sum();
            assert!(difference < 1.5, "{builtin:?} at {scale} differs by {difference} pixels");
        }
    }
}

#[test]
fn a_cut_out_casts_the_shadow_of_its_texture() {
    // Alpha rises from 0 at x = -1 to 1 at x = 1, the centres of the two texels.
    let image = Arc::new(Image::from_fn(2, 1, |x, _| [0, 0, 0, 255 * x as u8].into()));
    for (alpha_mode, shift, edge) in [
        (AlphaMode::Mask(0.75), 0.0, 0.5),
        (AlphaMode::Blend, 0.0, 0.0),
        (AlphaMode::Blend, 0.125, -0.5),
        (AlphaMode::Opaque, 0.0, -2.0),
    ] {
        let image_from_uv = Affine2::from_translation(Vec2::X * shift);
        let texture = Texture { image_from_uv, wrap: [Wrap::Clamp; 2], ..Texture::new(image.clone()) };
        let material = Material { alpha_mode, base_color_texture: Some(texture), ..Material::default() };
        let fixture = Fixture::new(&under(wide_sheet(), material), 32);
        assert_matches(&fixture.points(0.0), |at| f32::from(at.x < edge));
        assert_matches(&fixture.points(0.3), |at| disc_before((edge - at.x) / 0.3_f32.tan()));
    }
}

#[test]
fn the_blocking_rule_decides_what_casts() {
    let blend =
        |alpha| Material { alpha_mode: AlphaMode::Blend, base_color: Vec4::splat(alpha), ..Material::default() };
    let faded = |alpha| Geometry { colors: vec![Vec4::splat(alpha); 4], ..wide_sheet().into() };
    let facing_down = wide_sheet().turned(Quat::from_rotation_x(PI));
    for (name, scene, expected) in [
        ("front", under(wide_sheet(), Material::default()), 0.0),
        ("back", under(facing_down, Material::default()), 0.0),
        ("double-sided", under(wide_sheet(), Material { double_sided: true, ..Material::default() }), 0.0),
        ("glass", under(wide_sheet(), Material { transmission: 0.5, ..Material::default() }), 1.0),
        ("frosted glass", under(wide_sheet(), Material { transmission: 0.4, ..Material::default() }), 0.0),
        ("half blended", under(faded(0.5), blend(1.0)), 0.0),
        ("thinly blended", under(wide_sheet(), blend(0.4)), 1.0),
        ("faded by its vertices", under(faded(0.6), blend(0.6)), 1.0),
    ] {
        for size in [0.0, SOFT] {
            assert_eq!(mean_visibility(&Fixture::new(&scene, 8), size), expected, "{name}");
        }
    }
}

#[test]
fn the_obstruction_is_named_and_goes_when_it_stops_casting() {
    let scene = under(wide_sheet().at(Vec3::X * 1.5), Material::default());
    let obstruction = |fixture: &Fixture| fixture.tracer.obstruction(&fixture.view, &fixture.light).unwrap();
    assert_eq!(obstruction(&Fixture::new(&scene, 32)), Obstruction { lit_share: 0.25, main_blocker: Some((3, 0.75)) });

    let mut posed = scene.pose(&Pose::default());
    posed.batches[1].instances[0].casts = false;
    let fixture = Fixture::posed(posed, 32);
    assert_eq!(obstruction(&fixture), Obstruction { lit_share: 1.0, main_blocker: None });
    assert_eq!(mean_visibility(&fixture, SOFT), 1.0);
}

#[test]
fn mirrored_and_double_sided_surfaces_face_the_viewer_and_cast() {
    let both_sides = Arc::new(Material { double_sided: true, ..Material::default() });
    for (scale, material) in [(vec3(-1.0, 1.0, 1.0), clay()), (vec3(1.0, -1.0, 1.0), both_sides)] {
        let mut scene = Builder::default();
        let mesh = scene.mesh([(wide_sheet(), &material)]);
        scene.place("Floor", mesh, Affine3A::from_scale(scale));
        scene.place("Sheet", mesh, Affine3A::from_translation(vec3(2.0, 1.0, 0.0)) * Affine3A::from_scale(scale));
        let fixture = Fixture::new(&scene.camera(Vec3::Y * 0.5, Vec3::ZERO, 127.0).sun(Vec3::NEG_Y, 1.0).build(), 16);
        let point = fixture.tracer.surface_point(&fixture.view, 0).unwrap();
        assert!(point.face_normal.abs_diff_eq(Vec3::Y, 1e-6) && point.vertex_normal.abs_diff_eq(Vec3::Y, 1e-6));
        assert_matches(&fixture.points(0.0), |at| f32::from(at.x < 0.0));
    }
}

#[test]
fn distances_are_to_the_camera_and_the_nearest_occluder() {
    let sheets: Shape = [2.0, 0.0, 1.0].into_iter().map(|y| wide_sheet().at(vec3(2.0, y, 0.0))).collect();
    for (at, pixel) in Fixture::new(&under(sheets, Material::default()), 32).points(0.0) {
        assert!((pixel.camera_distance - at.distance(Vec3::Y * 0.5)).abs() < 1e-5);
        assert!(if at.x > 0.0 {
            (pixel.occluder_distance - 1.0).abs() < 1e-4
        } else {
            pixel.occluder_distance.is_infinite()
        });
    }
    let scene = under(wide_sheet().at(Vec3::X * 2.0), Material::default());
    for (_, pixel) in Fixture::new(&scene, 32).points(0.3).into_iter().filter(|(_, pixel)| pixel.visibility < 1.0) {
        assert!((0.999..1.0 / 0.3_f32.cos()).contains(&pixel.occluder_distance));
    }
}

#[test]
fn pixels_are_scored_inside_the_cone_and_where_both_normals_face_the_light() {
    let scene = floor().spot(Vec3::Y, Vec3::ZERO, 30.0, 1.0).build();
    for (at, pixel) in Fixture::new(&scene, 32).points(0.0) {
        let expected = if at.length() < (PI / 6.0).tan() { PixelKind::Scored } else { PixelKind::Unscored };
        assert_eq!((pixel.kind, pixel.visibility), (expected, 1.0));
    }
    for (vertex_normal, rise, expected) in [
        (Vec3::X, 0.5, (PixelKind::Scored, 1.0)),
        (Vec3::X, 0.04, (PixelKind::Terminator, 1.0)),
        (Vec3::X, -0.1, (PixelKind::Terminator, 0.0)),
        (Vec3::NEG_X, 0.5, (PixelKind::Unscored, 1.0)),
        (Vec3::Y, -0.5, (PixelKind::Unscored, 0.0)),
    ] {
        let mut scene = Builder::default();
        scene.add("Floor", Geometry { normals: vec![vertex_normal; 4], ..wide_sheet().into() }, &clay());
        let scene = scene.camera(Vec3::Y, Vec3::ZERO, 40.0).sun(-vec3(1.0, rise, 0.0), 1.0).build();
        let pixel = Fixture::new(&scene, 1).truth(0.0).pixels[0];
        assert_eq!((pixel.kind, pixel.visibility), expected);
    }
}

#[test]
fn an_orthographic_view_starts_at_its_top_left() {
    let mut fixture = Fixture::new(&floor().sun(Vec3::NEG_Y, 1.0).build(), 1);
    let mut camera = fixture.view.camera;
    camera.lens.projection = Projection::Orthographic { half_height: 1.0 };
    fixture.view = fixture.tracer.view(camera, [4, 2]);
    assert!(fixture.position(0).unwrap().abs_diff_eq(vec3(-1.5, 0.0, -0.5), 1e-5));
    assert!(fixture.position(7).unwrap().abs_diff_eq(vec3(1.5, 0.0, 0.5), 1e-5));
}

#[test]
fn a_trace_converges_in_steps_and_survives_being_cancelled() {
    let fixture = Fixture::new(&Builtin::Courtyard.build(), 48);
    let mut trace = fixture.trace(SOFT);
    let mut snapshots = Vec::new();
    while !snapshots.last().is_some_and(|truth: &Arc<Truth>| truth.is_converged()) {
        let calls = AtomicUsize::new(0);
        let impatient = || {
            if calls.fetch_add(1, Ordering::Relaxed) < 4 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        assert!(trace.refine(&impatient).is_break());
        snapshots.push(trace.refine(NEVER_CANCEL).continue_value().unwrap());
    }
    assert!(snapshots.len() > 1 && snapshots.is_sorted_by(|a, b| a.convergence < b.convergence));
    assert_eq!(snapshots[0].pixels, fixture.truth(0.0).pixels);
    assert_eq!(snapshots.last().unwrap().pixels, fixture.truth(SOFT).pixels);
}

#[test]
fn another_pose_reuses_the_trees() {
    let scene = under(wide_sheet(), Material::default());
    let first = Tracer::new(Arc::new(scene.pose(&Pose::default())));
    let mut moved = scene.pose(&Pose::default());
    moved.batches[1].instances[0].world_from_model.translation.x += 10.0;
    let second = first.reposed(Arc::new(moved));
    assert!(Arc::ptr_eq(&first.placements[1].triangles, &second.placements[1].triangles));
    assert!(first.cast(Vec3::Y * 0.1, Vec3::Y).is_some() && second.cast(Vec3::Y * 0.1, Vec3::Y).is_none());
}

#[test]
fn empty_scenes_and_stale_identifiers_give_background() {
    let nothing = Builder::default().camera(Vec3::ONE, Vec3::ZERO, 40.0).sun(Vec3::NEG_Y, 1.0).build();
    for scene in [nothing, floor().sun(Vec3::NEG_Y, 1.0).build()] {
        let mut fixture = Fixture::new(&scene, 2);
        fixture.view.triangle_ids = Arc::new(vec![[0, 0], [9, 0], [1, 9]]);
        let pixels = &fixture.truth(SOFT).pixels;
        assert!(pixels.len() == 4 && pixels.iter().all(|pixel| pixel.kind == PixelKind::Background));
        assert_eq!(fixture.tracer.obstruction(&fixture.view, &fixture.light), None);
        assert!(fixture.tracer.cast(Vec3::Y, Vec3::ZERO).is_none());
        assert!(Fixture::new(&scene, 0).truth(SOFT).pixels.is_empty());
    }
}

#[test]
fn degenerate_and_extreme_input_gives_visibility_in_range() {
    let collapsed = Geometry { triangles: vec![[0, 0, 3]; 300], ..wide_sheet().into() };
    let huge = Geometry::from(Shape::cuboid(Vec3::ONE).scaled(Vec3::splat(1e12)));
    for sheet in [collapsed, huge] {
        let fixture = Fixture::new(&under(sheet, Material::default()), 8);
        for size in [0.0, 1e-30, SOFT, PI / 2.0] {
            assert!(fixture.truth(size).pixels.iter().all(|pixel| (0.0..=1.0).contains(&pixel.visibility)));
        }
    }
}
