//! Whatever is done to a valid file, it is refused by name or loads as a sound scene.

use std::fs;
use std::ops::ControlFlow;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use shadowlab::scene;

use crate::builder::Gltf;
use crate::{invariants, samples};

const MUTANTS_PER_SAMPLE: u64 = 400;

/// Tries seeded mutants of every sample. Some must load and some not, or little was tested.
fn try_mutants(mutate: impl Fn(Gltf, &mut Rng) -> Vec<u8>) {
    let (mut loaded, mut refused) = (0, 0);
    for (number, sample) in samples::all().into_iter().enumerate() {
        for seed in 0..MUTANTS_PER_SAMPLE {
            let bytes = mutate(sample.clone(), &mut Rng::with_seed(seed));
            let outcome =
                catch_unwind(|| scene::load_bytes("mutant.glb", &bytes, None).map(|scene| invariants::check(&scene)));
            match outcome.unwrap_or_else(|_| panic!("sample {number}, seed {seed}: {}", bytes.escape_ascii())) {
                Ok(()) => loaded += 1,
                Err(error) => {
                    assert!(error.to_string().contains("mutant.glb"));
                    refused += 1;
                }
            }
        }
    }
    assert!(loaded > MUTANTS_PER_SAMPLE && refused > MUTANTS_PER_SAMPLE / 4, "{loaded} loaded, {refused} refused");
}

/// The JSON pointer of every value under `value`.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (format!("{prefix}/{index}"), item)).collect()
        }
        Value::Object(members) => members.iter().map(|(key, member)| (format!("{prefix}/{key}"), member)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(pointer, child)| pointers(child, &pointer).into_iter().chain([pointer])).collect()
}

/// Also leaves the samples in `target/tmp/import-seeds`, where the fuzzer starts from.
#[test]
fn every_sample_loads_cleanly_from_disk() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("import-seeds");
    fs::create_dir_all(&folder).unwrap();
    for (number, sample) in samples::all().into_iter().enumerate() {
        let path = folder.join(format!("{number}.glb"));
        fs::write(&path, sample.to_glb()).unwrap();
        let scene = scene::load(&path, None, &|_, _| ControlFlow::Continue(())).unwrap();
        assert!(scene.warnings.is_empty(), "sample {number}: {:?}", scene.warnings);
    }
}

#[test]
fn changed_json_values() {
    let indices = json!([0, 1, 2, 3, 4, 5, 6, 12, 255, 5120, 5121, 5122, 5123, 5125, 5126, 65_536, u32::MAX, u64::MAX]);
    let reals = json!([-1, 0.0, 0.5, 1e-160, 1e-42, 1e-20, 1e11, 1e38, -1e300]);
    let others = json!([null, true, "", "VEC4", "MAT4", "CUBICSPLINE", "scale", "COLOR", [], [0, 0, 0], {}]);
    try_mutants(|mut gltf, random| {
        for _ in 0..random.u8(1..=2) {
            // Mostly a number for a number, since a wrong type gets no further than the parser.
            let pool = random.choice([&indices, &indices, &reals, &others]).unwrap();
            let mut targets = pointers(&gltf.json, "");
            targets.retain(|target| pool == &others || gltf.json.pointer(target).unwrap().is_number());
            let value = random.choice(pool.as_array().unwrap()).unwrap().clone();
            *gltf.json.pointer_mut(&random.choice(targets).unwrap()).unwrap() = value;
        }
        gltf.to_glb()
    });
}

#[test]
fn changed_binary_words() {
    let awkward = [0.0, -1.0, 1e-42, 1e-20, 1e14, 1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    try_mutants(|mut gltf, random| {
        for _ in 0..random.u8(1..=4) {
            let word = if random.bool() { random.choice(awkward).unwrap().to_bits() } else { random.u32(..) };
            *random.choice(gltf.binary.as_chunks_mut().0).unwrap() = word.to_le_bytes();
        }
        gltf.to_glb()
    });
}

#[test]
fn flipped_bits_anywhere() {
    try_mutants(|gltf, random| {
        let mut bytes = gltf.to_glb();
        for _ in 0..random.u8(1..=3) {
            *random.choice(&mut bytes).unwrap() ^= 1 << random.u8(0..8);
        }
        bytes
    });
}
