//! Measures how loading and posing scale, and prints the table in `docs/scenes.md`.
//!
//! Each generated file is loaded by fresh copies of this program, so that peak memory is its own.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/import/builder.rs"]
mod builder;

use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};
use builder::Gltf;
use serde_json::json;
use shadowlab::scene::{self, Pose};

const RUNS: usize = 7;
const MIB: f64 = (1 << 20) as f64;

/// Milliseconds to load and to pose, then MiB at the peak and of decoded geometry.
type Figures = [f64; 4];

fn main() -> Result<()> {
    if let Some(path) = env::args_os().nth(1) {
        println!("{}", json!(measure(path.as_ref())?));
        return Ok(());
    }
    println!("| Scene | Load (ms) | Pose (ms) | Peak memory (MiB) | Decoded geometry (MiB) |\n|---|---|---|---|---|");
    print_row("1M triangles in one mesh", &terrain(708))?;
    print_row("10M triangles in one mesh", &terrain(2237))?;
    print_row("1,000 nodes that share a mesh", &scattered(1_000, 1))?;
    print_row("100,000 nodes that share a mesh", &scattered(100_000, 1))?;
    print_row("1,000 nodes, each with its own mesh", &scattered(1_000, 1_000))?;
    print_row("100,000 nodes, each with its own mesh", &scattered(100_000, 100_000))
}

fn print_row(name: &str, gltf: &Gltf) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, gltf.to_glb())?;
    let mut runs = Vec::<Figures>::new();
    for _ in 0..RUNS {
        let output = Command::new(env::current_exe()?).arg(file.path()).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        runs.push(serde_json::from_slice(&output.stdout)?);
    }
    let [load, pose, peak, geometry] = std::array::from_fn(|column| {
        runs.sort_by(|a, b| a[column].total_cmp(&b[column]));
        runs[RUNS / 2][column]
    });
    println!("| {name} | {load:.1} | {pose:.2} | {peak:.0} | {geometry:.1} |");
    Ok(())
}

fn measure(path: &Path) -> Result<Figures> {
    let start = Instant::now();
    let scene = scene::load(path, None, &|_, _| ControlFlow::Continue(()))?;
    let loaded = Instant::now();
    let posed = scene.pose(&Pose::default());
    let [load, pose] = [loaded - start, loaded.elapsed()].map(|time| time.as_secs_f64() * 1000.0);

    let status = fs::read_to_string("/proc/self/status").context("peak memory is read the Linux way")?;
    let peak_kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let peak_kib: f64 = peak_kib.context("no peak memory is reported")?.trim().parse()?;
    let geometry: usize = posed.batches.iter().map(|batch| batch.geometry.byte_size()).sum();
    Ok([load, pose, peak_kib / 1024.0, geometry as f64 / MIB])
}

/// A bumpy grid of `side` by `side` vertices, with normals and UVs.
fn terrain(side: u32) -> Gltf {
    let uvs: Vec<_> = (0..side * side).map(|vertex| [vertex % side, vertex / side].map(|step| step as f32)).collect();
    let mut gltf = Gltf::with_positions(&uvs.iter().map(|&[u, v]| [u, (u * v).sin(), v]).collect::<Vec<_>>());
    gltf.attribute("NORMAL", &vec![[0.0f32, 1.0, 0.0]; uvs.len()]);
    gltf.attribute("TEXCOORD_0", &uvs);
    let cells = (0..side * (side - 1)).filter(|corner| corner % side != side - 1);
    gltf.indices(
        &cells.flat_map(|corner| [0, side, 1, 1, side, side + 1].map(|step| corner + step)).collect::<Vec<_>>(),
    );
    gltf
}

/// `node_count` turned copies of `mesh_count` meshes of 98 triangles.
fn scattered(node_count: usize, mesh_count: usize) -> Gltf {
    let mut gltf = terrain(8);
    let (bytes, views, accessors) =
        (gltf.binary.clone(), gltf.json["bufferViews"].clone(), gltf.json["accessors"].clone());
    for _ in 1..mesh_count {
        let start = gltf.store(&bytes) as u64;
        let [positions, normals, uvs, indices] = std::array::from_fn(|index| {
            let (mut view, mut accessor) = (views[index].clone(), accessors[index].clone());
            view["byteOffset"] = view["byteOffset"].as_u64().map(|offset| start + offset).into();
            accessor["bufferView"] = gltf.push("bufferViews", view).into();
            gltf.push("accessors", accessor)
        });
        let attributes = json!({"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs});
        gltf.push("meshes", json!({"primitives": [{"attributes": attributes, "indices": indices}]}));
    }
    gltf.json["scenes"][0]["nodes"] = (0..node_count).collect();
    gltf.json["nodes"] = (0..node_count)
        .map(|node| {
            let (sine, cosine) = (node as f64).sin_cos();
            let translation = [node % 300 * 10, 0, node / 300 * 10];
            json!({"mesh": node % mesh_count, "translation": translation, "rotation": [0, sine, 0, cosine]})
        })
        .collect();
    gltf
}
