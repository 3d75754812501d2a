//! Any bytes are refused, or load as a sound scene.

#![no_main]

#[path = "../../tests/import/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(scene) = shadowlab::scene::load_bytes("fuzz.glb", bytes, None) {
        invariants::check(&scene);
    }
});
