//! Compiles a user's technique before it replaces one that works.

use std::sync::Arc;

use glam::UVec2;

use super::{RenderError, Renderer};
use crate::study::{Shot, Study, Variant};
use crate::technique::Technique;

/// The side of the map and of the picture that a technique is tried on.
const SIDE: u32 = 32;

impl Renderer {
    /// Draws a tiny picture with `technique` alone, and with each of `study`'s variants that hold an
    /// older version of it. A compile error names its file and line.
    pub fn vet(&mut self, study: &Study, shot: &Shot, technique: &Arc<Technique>) -> Result<(), RenderError> {
        let mut alone = Variant::default();
        alone.choose(technique.role, std::slice::from_ref(technique));
        let is_user =
            |variant: &&Variant| variant.techniques().iter().any(|used| used.technique().name == technique.name);
        for mut variant in study.variants().iter().filter(is_user).cloned().chain([alone]) {
            variant.rebind(technique);
            variant.map.size = Some(SIDE);
            let shadow = self.shadow(shot, &variant, UVec2::splat(SIDE))?;
            self.visibility(shot, &shadow, UVec2::splat(SIDE))?;
        }
        Ok(())
    }
}
