//! Tuning, sweeps, exports and users' techniques, on real OpenGL. Without it these tests fail; none skips.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod commands;
mod engines;
mod fixture;
mod forward;
mod glsl;
mod own;
mod report;
mod sweep;
mod tune;
