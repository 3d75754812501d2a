//! Reading glTF 2.0 into a [`Scene`].
//!
//! The file is untrusted and the result is not: every index in a loaded scene is in range. A fault
//! in the structure refuses the file, while one that only changes its look is a warning. Only what
//! the chosen scene uses is read and decoded. `docs/scenes.md` says what is supported.

mod accessor;
mod attributes;
mod container;
mod draco;
mod error;
mod files;
mod hierarchy;
mod images;
mod integers;
mod limits;
mod materials;
mod meshes;
mod meshopt;
mod motion;
mod nodes;
mod primitive;
mod progress;
mod rows;
mod schema;
mod source;
mod specular;
mod textures;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

pub use error::LoadError;
pub use progress::{LoadStage, Progress};

use self::error::Result;
use self::files::Files;
use self::hierarchy::Hierarchy;
use self::limits::Budget;
use self::meshes::MeshPlan;
use self::progress::{Tally, report};
use self::source::Source;
use self::textures::Textures;
use super::{Mesh, Scene};

/// Loads one scene of a `.gltf` or `.glb` file: the one at `scene_index`, or else the file's default.
pub fn load(path: &Path, scene_index: Option<usize>, progress: Progress<'_>) -> std::result::Result<Scene, LoadError> {
    let budget = Budget::default();
    let files = Files::new(path.parent());
    let mut scene = report(progress, LoadStage::Reading, 0.0)
        .and_then(|()| files::read(path, &budget, |fraction| report(progress, LoadStage::Reading, fraction)))
        .and_then(|bytes| import(&bytes, &files, &budget, scene_index, progress))
        .map_err(|fault| LoadError { path: path.to_owned(), fault })?;
    scene.files = std::iter::once(path.to_owned()).chain(files.looked_for()).collect();
    Ok(scene)
}

/// Loads one scene of a self-contained file in memory, which errors call `name`. It reads no files.
pub fn load_bytes(name: &str, bytes: &[u8], scene_index: Option<usize>) -> std::result::Result<Scene, LoadError> {
    let budget = Budget::default();
    (budget.spend_on_file(bytes.len() as u64))
        .and_then(|()| import(bytes, &Files::new(None), &budget, scene_index, &|_, _| ControlFlow::Continue(())))
        .map_err(|fault| LoadError { path: name.into(), fault })
}

fn import(
    bytes: &[u8],
    files: &Files<'_>,
    budget: &Budget,
    scene_index: Option<usize>,
    progress: Progress<'_>,
) -> Result<Scene> {
    let (document, binary_chunk) = container::parse(bytes)?;
    let source = Source::new(&document, binary_chunk, files, budget);
    let hierarchy = Hierarchy::new(&document, scene_index)?;
    let used_meshes = hierarchy.used(|node| document.nodes[node].mesh);
    let used_skins = hierarchy.used(|node| document.nodes[node].skin);
    let mut warnings: Vec<_> = container::warnings(&document).collect();

    let meshes = decode_meshes(&source, &used_meshes, progress, &mut warnings)?;

    report(progress, LoadStage::Assembling, 0.0)?;
    let mut scene = Scene {
        nodes: nodes::build(&source, &hierarchy, &used_meshes, &used_skins, &mut warnings)?,
        meshes,
        skins: used_skins.iter().map(|&skin| motion::skin(&source, &hierarchy, skin)).collect::<Result<_>>()?,
        clips: motion::clips(&source, &hierarchy, &mut warnings)?,
        scene_names: scene_names(&document),
        scene_index: hierarchy.scene_index,
        ..Scene::default()
    };
    limits::INSTANCES.check(scene.sum_over_copies(|mesh| mesh.primitives.len() as u64))?;
    limits::TRIANGLES.check(scene.sum_over_copies(Mesh::stored_triangles))?;
    motion::check_deformation(&scene, budget)?;

    // Measuring poses the scene, so the buffers and the document are released first to keep the peak low.
    drop(source);
    drop(document);
    let extent = scene.extent();
    if extent.bounds.is_empty() {
        warnings.push("The scene has no triangles to show.".into());
    }
    scene.known_extent = Some(extent);
    scene.warnings = condense(warnings);
    report(progress, LoadStage::Assembling, 1.0)?;
    Ok(scene)
}

/// Decodes the `used` meshes and their materials, geometry and images side by side.
fn decode_meshes(
    source: &Source<'_>,
    used: &[usize],
    progress: Progress<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Mesh>> {
    let plan = MeshPlan::new(source.document, used)?;
    let used_materials = plan.materials();
    let used_textures = materials::textures_of(source.document, &used_materials)?;

    let tally = Tally::start(progress, plan.geometry_count() + used_textures.len())?;
    let (geometry, textures) =
        rayon::join(|| plan.decode(source, &tally), || Textures::decode(source, &used_textures, &tally));
    let geometry = geometry?;
    let materials = materials::build(source.document, &used_materials, &textures?, source.budget, warnings)?;
    Ok(plan.assemble(source.document, &geometry, &materials, warnings))
}

fn scene_names(document: &schema::Document) -> Vec<String> {
    let name = |index: usize| document.scenes.get(index)?.name.clone().filter(|name| !name.is_empty());
    (0..document.scenes.len().max(1)).map(|index| name(index).unwrap_or_else(|| format!("Scene {index}"))).collect()
}

/// Removes repeats, and counts those that nobody would read.
fn condense(mut warnings: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    if let Some(further @ 1..) = warnings.len().checked_sub(limits::WARNINGS) {
        warnings.truncate(limits::WARNINGS);
        warnings.push(format!("Further warnings: {further}."));
    }
    warnings
}
