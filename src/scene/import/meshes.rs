//! The meshes that a scene uses, with each distinct geometry decoded once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::error::{Result, lookup};
use super::primitive::{Decoded, Recipe};
use super::progress::Tally;
use super::schema::Document;
use super::source::Source;
use crate::scene::{Material, Mesh, Primitive};

/// A primitive before decoding.
struct Part {
    /// An index into [`MeshPlan::recipes`].
    recipe: usize,
    material: Option<usize>,
}

/// What must be decoded for a set of meshes.
pub struct MeshPlan<'a> {
    recipes: Vec<Recipe<'a>>,
    /// Each mesh's index in the file, with its parts.
    meshes: Vec<(usize, Vec<Part>)>,
    skipped_primitives: usize,
}

impl<'a> MeshPlan<'a> {
    pub fn new(document: &'a Document, used: &[usize]) -> Result<Self> {
        let mut numbers = HashMap::new();
        let mut meshes = Vec::with_capacity(used.len());
        let mut skipped_primitives = 0;
        for &index in used {
            let primitives = &lookup(&document.meshes, index, "mesh")?.primitives;
            let mut parts = Vec::with_capacity(primitives.len());
            for primitive in primitives {
                let Some(recipe) = Recipe::of(primitive)? else {
                    skipped_primitives += 1;
                    continue;
                };
                let next = numbers.len();
                let recipe = *numbers.entry(recipe).or_insert(next);
                parts.push(Part { recipe, material: primitive.material });
            }
            meshes.push((index, parts));
        }
        let mut recipes: Vec<_> = numbers.into_iter().collect();
        recipes.sort_unstable_by_key(|&(_, number)| number);
        Ok(Self { recipes: recipes.into_iter().map(|(recipe, _)| recipe).collect(), meshes, skipped_primitives })
    }

    pub fn geometry_count(&self) -> usize {
        self.recipes.len()
    }

    /// The materials that the meshes use. None stands for glTF's default material.
    pub fn materials(&self) -> BTreeSet<Option<usize>> {
        self.meshes.iter().flat_map(|(_, parts)| parts).map(|part| part.material).collect()
    }

    pub fn decode(&self, source: &Source<'_>, tally: &Tally<'_>) -> Result<Vec<Decoded>> {
        let decode = |recipe: &Recipe<'_>| {
            let decoded = recipe.decode(source)?;
            tally.finish_one().map(|()| decoded)
        };
        self.recipes.par_iter().map(decode).collect()
    }

    pub fn assemble(
        self,
        document: &Document,
        decoded: &[Decoded],
        materials: &BTreeMap<Option<usize>, Arc<Material>>,
        warnings: &mut Vec<String>,
    ) -> Vec<Mesh> {
        let skipped = self.skipped_primitives;
        if skipped > 0 {
            warnings.push(format!("Primitives skipped for being points or lines, or having no positions: {skipped}."));
        }
        let dropped: u64 = decoded.iter().map(|decoded| decoded.dropped_triangles).sum();
        if dropped > 0 {
            warnings.push(format!("Triangles dropped for having no area or a corner that is not finite: {dropped}."));
        }

        let assemble = |(index, parts): (usize, Vec<Part>)| {
            let mut mesh = Mesh {
                primitives: Vec::with_capacity(parts.len()),
                morph_weights: document.meshes[index].weights.clone(),
                dropped_triangles: 0,
            };
            for part in parts {
                let Decoded { geometry, rig, dropped_triangles } = &decoded[part.recipe];
                mesh.dropped_triangles += dropped_triangles;
                if !geometry.triangles.is_empty() {
                    let material = materials[&part.material].clone();
                    mesh.primitives.push(Primitive { geometry: geometry.clone(), material, rig: rig.clone() });
                }
            }
            mesh
        };
        self.meshes.into_iter().map(assemble).collect()
    }
}
