//! The scene's geometry in one texture, from which a shader can fetch any triangle by its ID.
//!
//! It is a list of four-word entries, row by row. Instances come first, with four entries each: the
//! rows of the transform, then where the mesh's triangles start, their count and whether it is cut
//! out. A triangle holds the places of its vertices. `shaders/lib/triangles.glsl` reads it.

use glam::{Mat4, UVec2};

use crate::gl::{Format, Target, TargetShape};
use crate::render::cache::Stage;
use crate::render::{RenderError, Renderer};
use crate::scene::{Batch, Blocking};
use crate::study::SceneRef;

/// Entries in a row.
const WIDTH: usize = 4096;
const ENTRIES_PER_INSTANCE: usize = 4;

#[derive(Clone, PartialEq)]
pub struct TriangleTable(pub SceneRef);

impl TriangleTable {
    fn instance_entries(&self) -> usize {
        ENTRIES_PER_INSTANCE * self.0.batches.iter().map(|batch| batch.instances.len()).sum::<usize>()
    }
}

fn mesh_entries(batch: &Batch) -> usize {
    batch.geometry.triangles.len() + batch.geometry.positions.len()
}

impl Stage for TriangleTable {
    fn shape(&self) -> TargetShape {
        let entries = self.instance_entries() + self.0.batches.iter().map(mesh_entries).sum::<usize>();
        TargetShape::color(UVec2::new(WIDTH as u32, entries.div_ceil(WIDTH).max(1) as u32), Format::Rgba32Ui)
    }

    fn draw(&self, _: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        let length = target.shape().size.element_product() as usize;
        let mut entries: Vec<[u32; 4]> = Vec::with_capacity(length);
        let mut first_triangle = self.instance_entries();
        for batch in &self.0.batches {
            let is_cut_out = matches!(batch.material.blocking(), Blocking::CutOut(_));
            for instance in &batch.instances {
                let matrix = Mat4::from(instance.world_from_model);
                entries.extend([0, 1, 2].map(|row| matrix.row(row).to_array().map(f32::to_bits)));
                entries.push([first_triangle as u32, batch.geometry.triangles.len() as u32, is_cut_out.into(), 0]);
            }
            first_triangle += mesh_entries(batch);
        }
        for Batch { geometry, .. } in &self.0.batches {
            let first = (entries.len() + geometry.triangles.len()) as u32;
            entries.extend(geometry.triangles.iter().map(|&[a, b, c]| [first + a, first + b, first + c, 0]));
            entries.extend(geometry.positions.iter().map(|point| point.extend(1.0).to_array().map(f32::to_bits)));
        }
        entries.resize(length, [0; 4]);
        target.color(0).fill(0, bytemuck::cast_slice(&entries));
        Ok(())
    }
}
