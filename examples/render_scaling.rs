//! Measures drawing on large scenes and over long sessions, for `docs/performance.md`.
//!
//! With arguments, it runs only the parts whose names they are.

use std::sync::Arc;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context as _, Result};
use glam::{Affine3A, DQuat, DVec3, Vec2, Vec3, vec3};
use shadowlab::export::Screenshot;
use shadowlab::gl::Gl;
use shadowlab::measure::{Bench, Interaction, Timing, uninterrupted};
use shadowlab::render::Renderer;
use shadowlab::scene::{Builder, Builtin, Clip, Curve, Interpolation, Material, Scene, Shape, Track};
use shadowlab::study::{SceneSource, Shot, Study};
use shadowlab::technique::Library;
use shadowlab::truth::Tracer;

type Part = fn(&Gl) -> Result<()>;

const PARTS: [(&str, Part); 5] =
    [("scenes", scenes), ("animation", animation), ("variants", variants), ("captures", captures), ("memory", memory)];

fn main() -> Result<()> {
    let (gl, chosen) = (Gl::offscreen()?, env::args().skip(1).collect::<Vec<_>>());
    println!("{}", gl.info().renderer);
    let mut parts = PARTS.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name));
    parts.try_for_each(|(_, part)| part(&gl))
}

fn study(keys: &str) -> Result<Study> {
    let mut study = Study::new(SceneSource::default());
    study.set_all(keys, Library::built_in())?;
    Ok(study)
}

fn with_four_variants(mut study: Study) -> Result<Study> {
    let edited = study.active().clone();
    for keys in ["filter=esm", "filter=pcf pcf.size=5", "bias=receiver-plane filter=hard"] {
        let mut variant = edited.clone();
        variant.set_all(keys, Library::built_in())?;
        study.add_variant(variant);
    }
    study.activate(0);
    Ok(study)
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn terrain() -> Scene {
    let hills = Shape::height_field(Vec2::splat(100.0), [2237; 2], |xz| 2.0 * (0.3 * xz.x).sin() * (0.2 * xz.y).cos());
    Builder::default().add("Hills", hills, &Material::painted(0xb0a080, 0.9)).build()
}

/// A square town of boxes, which share one mesh or have one each.
fn town(count: u32, distinct: bool) -> Scene {
    let (mut builder, clay, side) = (Builder::default(), Material::painted(0xc87850, 0.8), count.isqrt());
    let shared = builder.mesh([(Shape::cuboid(Vec3::ONE), &clay)]);
    for index in 0..count {
        let mesh = if distinct { builder.mesh([(Shape::cuboid(Vec3::ONE), &clay)]) } else { shared };
        let place = 2.0 * vec3((index % side) as f32, 0.0, (index / side) as f32);
        builder.place("Box", mesh, Affine3A::from_translation(place));
    }
    builder.build()
}

fn scenes(gl: &Gl) -> Result<()> {
    println!("\n| Scene | First frame | Light | Camera | Slider |\n|---|---|---|---|---|");
    let builders = [
        ("10M triangles in one mesh", terrain as fn() -> Scene),
        ("100,000 instances of a box", || town(100_000, false)),
        ("100,000 distinct boxes", || town(100_000, true)),
    ];
    for (name, build) in builders {
        let study = study("bias=constant filter=pcf")?;
        let (shot, mut bench) = (Shot::of(&study, &build()), Bench::new(gl, &study)?);
        print!("| {name} | {:.0} ms |", milliseconds(|| Ok(bench.frame(&study, &shot)?))?);
        for drag in bench.drag(Interaction::ALL, &study, &shot)? {
            print!(" {:.0} ms |", drag.timing().median);
        }
        println!();
    }
    Ok(())
}

fn animation(gl: &Gl) -> Result<()> {
    println!("\n| Every node moving | Pose | Frame |\n|---|---|---|");
    for (name, distinct) in [("10,000 instances of a box", false), ("10,000 distinct boxes", true)] {
        let mut scene = town(10_000, distinct);
        let swell = Curve::new(Interpolation::Linear, vec![0.0, 9.0], vec![1.0, 1.0, 1.0, 1.0, 3.0, 1.0], 3);
        let tracks = scene.nodes.iter().enumerate().map(|(index, node)| {
            let rest = (DVec3::ONE, DQuat::IDENTITY, node.parent_from_node.translation);
            (index, Track { rest, scale: swell.clone(), rotation: None, translation: None, morph_weights: None })
        });
        scene.clips = vec![Clip { name: "Swell".to_owned(), duration: 9.0, tracks: tracks.collect() }];
        scene.known_extent = Some(scene.extent());
        let (mut bench, mut poses, mut frames) = (Bench::new(gl, &study("")?)?, Vec::new(), Vec::new());
        for second in 1..=9 {
            let (study, start) = (study(&format!("scene.time={second}"))?, Instant::now());
            let shot = Shot::of(&study, &scene);
            poses.push(start.elapsed());
            bench.frame(&study, &shot)?;
            frames.push(start.elapsed());
        }
        println!("| {name} | {:.1} ms | {:.0} ms |", Timing::of(poses).median, Timing::of(frames).median);
    }
    Ok(())
}

fn variants(gl: &Gl) -> Result<()> {
    println!("\n| Dragging a bias | Frame |\n|---|---|");
    let (scene, keys) = (Builtin::Courtyard.build(), "bias=constant filter=pcf");
    for (name, study) in [
        ("One variant", study(keys)?),
        (
            "One of four in a grid of the same window",
            with_four_variants(study(&format!("{keys} display.layout=grid"))?)?,
        ),
        ("One of four, wiped against another", with_four_variants(study(&format!("{keys} display.layout=wipe"))?)?),
    ] {
        let [drag] = Bench::new(gl, &study)?.drag([Interaction::Slider], &study, &Shot::of(&study, &scene))?;
        println!("| {name} | {:.1} ms |", drag.timing().median);
    }
    Ok(())
}

fn captures(gl: &Gl) -> Result<()> {
    println!("\n| Capture at 3840x2160 | Drawing | Encoding | Cached afterwards |\n|---|---|---|---|");
    let (scene, size) = (Builtin::Courtyard.build(), "picture.width=3840 picture.height=2160");
    for (name, study) in [
        ("One variant", study(size)?),
        (
            "Four variants, 2x2 samples",
            with_four_variants(study(&format!("{size} display.layout=grid display.supersample=2"))?)?,
        ),
    ] {
        let (mut renderer, shot, start) = (Renderer::new(gl), Shot::of(&study, &scene), Instant::now());
        let tracer = || Arc::new(Tracer::new(shot.scene.0.clone()));
        let screenshot = Screenshot::take(&mut renderer, &study, &shot, tracer, &uninterrupted)?;
        let drawing = start.elapsed().as_millis();
        let encoding = milliseconds(|| Ok(screenshot.png(&env::temp_dir()).map(drop)?))?;
        println!("| {name} | {drawing} ms | {encoding:.0} ms | {} MiB |", renderer.cached_bytes() >> 20);
    }
    Ok(())
}

fn resident_mib() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status").context("memory is read the Linux way")?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    Ok(kib.context("no resident memory is reported")?.trim().parse::<u64>()? >> 10)
}

/// Pictures and maps are small here, so that a leak of anything else stands out.
fn memory(gl: &Gl) -> Result<()> {
    println!("\n| Resident MiB after | 20% | 40% | 60% | 80% | 100% |\n|---|---|---|---|---|---|");
    let mut study = study("picture.width=64 picture.height=48 map.size=64")?;
    let (mut bench, mut shot) = (Bench::new(gl, &study)?, Shot::of(&study, &Builtin::Room.build()));
    for (name, steps, reloads) in [("10,000 changes of a setting", 10_000, false), ("1,000 reloads", 1000, true)] {
        print!("| {name} |");
        for step in 1..=steps {
            let change = match step % 50 {
                0 => format!("filter={}", ["pcf", "esm", "hard"][step / 50 % 3]),
                1 => format!("map.size={}", 32 + step % 97),
                2 => format!("camera.fov={}", 30 + step % 37),
                3 => format!("display.view={}", ["shaded", "mask", "texels"][step / 50 % 3]),
                _ => format!("bias=constant constant.depth={}", step as f64 * 1e-6),
            };
            study.set_all(&change, Library::built_in())?;
            shot = if reloads { Shot::of(&study, &Builtin::Foliage.build()) } else { Shot::new(&study, shot.scene.0) };
            bench.frame(&study, &shot)?;
            if step % (steps / 5) == 0 {
                print!(" {} |", resident_mib()?);
            }
        }
        println!();
    }
    Ok(())
}
