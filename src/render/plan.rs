//! How a posed scene will be drawn. It takes no OpenGL, so a large scene can be planned on any thread.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use glam::Affine3A;
use rayon::prelude::*;

use super::clusters::{Cluster, clusters_of};
use super::merge::{Crowds, Member, merged};
use super::solid::is_solid;
use crate::scene::{Batch, Bounds, Geometry, Instance, Material, address};
use crate::study::SceneRef;

/// Fewer meshes than this are not worth a task of their own, unless they are all that there is.
const MESHES_PER_TASK: usize = 8;

/// A posed scene with its meshes examined, and with crowds of small ones merged.
pub struct ScenePlan {
    pub(super) survey: Survey,
    pub(super) batches: Vec<PlannedBatch>,
}

/// What is known of a posed scene's own meshes, which its next pose mostly shares.
pub struct Survey {
    pub posed: SceneRef,
    /// The clusters of each of the posed scene's batches.
    pub clusters: Vec<Arc<[Cluster]>>,
    /// By address, which stays valid because `posed` holds the geometry.
    facts: HashMap<usize, MeshFacts>,
}

/// What culling knows of a mesh.
#[derive(Clone)]
pub struct MeshFacts {
    pub clusters: Arc<[Cluster]>,
    pub is_solid: bool,
}

pub struct PlannedBatch {
    pub geometry: Arc<Geometry>,
    /// For a merged mesh, each vertex's instance and where that one's triangles start. Else it is empty.
    pub merged_ids: Vec<[u32; 2]>,
    pub facts: MeshFacts,
    pub material: Arc<Material>,
    pub instances: Vec<PlacedInstance>,
}

pub struct PlacedInstance {
    pub world_from_model: Affine3A,
    /// In world space.
    pub bounds: Bounds,
    pub id: u32,
    pub mirrored: bool,
    pub casts: bool,
}

impl ScenePlan {
    /// Plans a scene of which nothing is known yet.
    pub fn new(posed: &SceneRef) -> Self {
        Self::following(posed, None)
    }

    /// Plans `posed` without examining again the meshes that `previous` has.
    pub(super) fn following(posed: &SceneRef, previous: Option<&Survey>) -> Self {
        let with_first_ids = || {
            let first_id = |next: &mut u32, batch: &Batch| mem::replace(next, *next + batch.instances.len() as u32);
            posed.batches.iter().scan(0, move |next, batch| Some((batch, first_id(next, batch))))
        };
        let mut crowds = Crowds::default();
        with_first_ids().for_each(|(batch, id)| crowds.offer(batch, id));
        let groups = crowds.groups();
        let merged_ids: HashSet<u32> = groups.iter().flatten().map(|member| member.id).collect();
        let apart: Vec<_> = with_first_ids().filter(|(_, id)| !merged_ids.contains(id)).collect();

        let survey = Survey::new(posed, apart.iter().map(|(batch, _)| &batch.geometry), previous);
        let mut batches: Vec<_> = apart
            .into_iter()
            .map(|(batch, first_id)| {
                PlannedBatch::new(batch, first_id, survey.facts[&address(&batch.geometry)].clone())
            })
            .collect();
        batches.par_extend(groups.par_iter().map(|members| PlannedBatch::merged(members)));
        Self { survey, batches }
    }
}

impl Survey {
    /// Examines the meshes that are drawn `apart`. The others are small, and need only their clusters.
    fn new<'a>(posed: &SceneRef, apart: impl Iterator<Item = &'a Arc<Geometry>>, previous: Option<&Self>) -> Self {
        let distinct: HashMap<_, _> = apart.map(|geometry| (address(geometry), geometry)).collect();
        let examine = |(address, geometry): (usize, &Arc<Geometry>)| {
            let known = previous.and_then(|previous| previous.facts.get(&address)).cloned();
            let examined = || MeshFacts { clusters: clusters_of(geometry).into(), is_solid: is_solid(geometry) };
            (address, known.unwrap_or_else(examined))
        };
        let facts: HashMap<_, _> =
            Vec::from_iter(distinct).into_par_iter().with_min_len(MESHES_PER_TASK).map(examine).collect();
        let clusters = |Batch { geometry, .. }: &Batch| match facts.get(&address(geometry)) {
            Some(facts) => facts.clusters.clone(),
            None => clusters_of(geometry).into(),
        };
        Self { posed: posed.clone(), clusters: posed.batches.iter().map(clusters).collect(), facts }
    }
}

impl PlannedBatch {
    fn new(Batch { geometry, material, instances }: &Batch, first_id: u32, facts: MeshFacts) -> Self {
        let instances = (first_id..).zip(instances).map(|(id, instance)| PlacedInstance::new(geometry, instance, id));
        Self {
            geometry: geometry.clone(),
            merged_ids: Vec::new(),
            facts,
            material: material.clone(),
            instances: instances.collect(),
        }
    }

    fn merged(members: &[Member<'_>]) -> Self {
        let (first, (geometry, merged_ids)) = (members[0].batch, merged(members));
        let in_place = Instance { world_from_model: Affine3A::IDENTITY, ..first.instances[0] };
        Self {
            facts: MeshFacts { clusters: clusters_of(&geometry).into(), is_solid: false },
            instances: vec![PlacedInstance::new(&geometry, &in_place, 0)],
            geometry: Arc::new(geometry),
            merged_ids,
            material: first.material.clone(),
        }
    }
}

impl PlacedInstance {
    fn new(geometry: &Geometry, &Instance { world_from_model, casts, .. }: &Instance, id: u32) -> Self {
        let (bounds, mirrored) =
            (geometry.bounds.transformed(&world_from_model), world_from_model.matrix3.determinant() < 0.0);
        Self { world_from_model, bounds, id, mirrored, casts }
    }
}
