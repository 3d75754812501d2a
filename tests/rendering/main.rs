//! Drawing, measuring and the commands, on real OpenGL. Without it these tests fail; none skips.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod articles;
mod cache;
mod captures;
mod casters;
mod classes;
mod commands;
mod extremes;
mod files;
mod geometry;
mod lab;
mod lookup;
mod scenes;
mod techniques;
mod textures;
