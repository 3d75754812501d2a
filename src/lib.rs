//! Shadowlab compares shadow techniques on a glTF scene and scores them against ray-traced truth.
//!
//! `docs/architecture.md` describes how the modules fit together.

pub mod measure;
pub mod scene;
pub mod truth;
