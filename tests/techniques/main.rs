//! Each technique's known strength and known artifact, by number, and the faults that engines' users report.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

#[path = "../rendering/lab.rs"]
#[allow(dead_code, reason = "it is shared with the rendering tests")]
mod lab;
#[path = "../rendering/scenes.rs"]
#[allow(dead_code, reason = "it is shared with the rendering tests")]
mod scenes;

mod biases;
mod common;
mod complaints;
mod exact;
mod fitting;
mod moments;
mod pcf;
mod soft;
mod stability;
