//! Shadowlab compares shadow techniques on a glTF scene and scores them against ray-traced truth.
//!
//! `docs/architecture.md` describes how the modules fit together.

pub mod cli;
pub mod disk;
pub mod export;
pub mod gl;
pub mod jobs;
pub mod measure;
pub mod render;
pub mod scene;
pub mod study;
pub mod technique;
pub mod truth;
pub mod viewer;
