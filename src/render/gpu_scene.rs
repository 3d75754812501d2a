//! A posed scene's meshes and textures on the GPU.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, UVec2};
use image::imageops;
use rayon::prelude::*;

use super::clusters::{Cluster, clusters_of};
use super::material::{Features, texture_slots};
use super::merge::{Crowds, merged};
use super::solid::is_solid;
use crate::gl::{Format, Gl, GlError, Mesh, Texture, TextureShape, Vertices};
use crate::scene::{Batch, Bounds, Geometry, Image, Instance, Material};
use crate::study::SceneRef;

/// How many merged meshes are made at a time, which bounds the memory that they take on the way.
const MERGES_AT_ONCE: usize = 32;

/// Addresses identify geometry and images, and stay valid because `posed` holds them.
pub struct GpuScene {
    pub posed: SceneRef,
    /// What is drawn: the posed scene's batches, with crowds of small ones merged.
    pub batches: Vec<GpuBatch>,
    /// The clusters of each of the posed scene's batches.
    pub clusters: Vec<Rc<[Cluster]>>,
    meshes: HashMap<*const Geometry, Rc<GpuMesh>>,
    textures: HashMap<(*const Image, Format), Rc<Texture>>,
}

pub struct GpuBatch {
    pub mesh: Rc<GpuMesh>,
    pub material: Arc<Material>,
    pub features: Features,
    /// In the order of [`texture_slots`].
    pub textures: [Option<Rc<Texture>>; 5],
    pub instances: Vec<GpuInstance>,
}

pub struct GpuInstance {
    pub world_from_model: Affine3A,
    /// In world space.
    pub bounds: Bounds,
    pub id: u32,
    pub mirrored: bool,
    pub casts: bool,
}

pub struct GpuMesh {
    pub mesh: Mesh,
    pub clusters: Rc<[Cluster]>,
    pub is_solid: bool,
}

impl GpuScene {
    /// Uploads `posed`, apart from what `previous` already holds.
    pub fn new(gl: &Gl, posed: &SceneRef, previous: Option<Rc<Self>>) -> Result<Self, GlError> {
        let (meshes, textures) = Default::default();
        let mut scene = Self { posed: posed.clone(), batches: Vec::new(), clusters: Vec::new(), meshes, textures };
        let previous = previous.as_deref();
        let with_first_ids = || {
            posed
                .batches
                .iter()
                .scan(0, |next, batch| Some((batch, mem::replace(next, *next + batch.instances.len() as u32))))
        };
        let mut crowds = Crowds::default();
        with_first_ids().for_each(|(batch, id)| crowds.offer(batch, id));
        let groups = crowds.groups();
        let merged_ids: HashSet<u32> = groups.iter().flatten().map(|member| member.id).collect();

        for (batch @ Batch { geometry, instances, .. }, first_id) in with_first_ids() {
            if merged_ids.contains(&first_id) {
                scene.clusters.push(clusters_of(geometry).into());
                continue;
            }
            let mesh = shared(&mut scene.meshes, previous.map(|scene| &scene.meshes), Arc::as_ptr(geometry), || {
                GpuMesh::new(gl, geometry, &[], is_solid(geometry))
            })?;
            scene.clusters.push(mesh.clusters.clone());
            let instances = (first_id..).zip(instances).map(|(id, instance)| GpuInstance::new(geometry, instance, id));
            scene.push(gl, batch, mesh, instances.collect(), previous)?;
        }
        for groups in groups.chunks(MERGES_AT_ONCE) {
            let meshes: Vec<_> = groups.par_iter().map(|members| (members[0].batch, merged(members))).collect();
            for (like, (geometry, ids)) in meshes {
                let in_place = Instance { world_from_model: Affine3A::IDENTITY, ..like.instances[0] };
                let mesh = Rc::new(GpuMesh::new(gl, &geometry, &ids, false)?);
                scene.push(gl, like, mesh, vec![GpuInstance::new(&geometry, &in_place, 0)], previous)?;
            }
        }
        Ok(scene)
    }

    /// Adds a batch with the material and the attributes of `like`.
    fn push(
        &mut self,
        gl: &Gl,
        like: &Batch,
        mesh: Rc<GpuMesh>,
        instances: Vec<GpuInstance>,
        previous: Option<&Self>,
    ) -> Result<(), GlError> {
        let mut textures = [const { None }; 5];
        for (uploaded, slot) in textures.iter_mut().zip(texture_slots(&like.material)) {
            if let Some(texture) = slot.texture {
                let key = (Arc::as_ptr(&texture.image), slot.format);
                let upload = || upload_image(gl, &texture.image, slot.format);
                *uploaded = Some(shared(&mut self.textures, previous.map(|scene| &scene.textures), key, upload)?);
            }
        }
        self.batches.push(GpuBatch {
            mesh,
            material: like.material.clone(),
            features: Features::of(like),
            textures,
            instances,
        });
        Ok(())
    }
}

impl GpuInstance {
    fn new(geometry: &Geometry, &Instance { world_from_model, casts, .. }: &Instance, id: u32) -> Self {
        let (bounds, mirrored) =
            (geometry.bounds.transformed(&world_from_model), world_from_model.matrix3.determinant() < 0.0);
        Self { world_from_model, bounds, id, mirrored, casts }
    }
}

impl GpuMesh {
    fn new(gl: &Gl, geometry: &Geometry, ids: &[[u32; 2]], is_solid: bool) -> Result<Self, GlError> {
        let Geometry { positions, normals, uvs: [uv0, uv1], colors, triangles, .. } = geometry;
        let mesh = Mesh::new(gl, &Vertices { positions, normals, uvs: [uv0, uv1], colors, ids }, triangles)?;
        Ok(Self { mesh, clusters: clusters_of(geometry).into(), is_solid })
    }
}

fn shared<K: Eq + std::hash::Hash, V>(
    own: &mut HashMap<K, Rc<V>>,
    previous: Option<&HashMap<K, Rc<V>>>,
    key: K,
    upload: impl FnOnce() -> Result<V, GlError>,
) -> Result<Rc<V>, GlError> {
    match own.entry(key) {
        Entry::Occupied(entry) => Ok(entry.get().clone()),
        Entry::Vacant(entry) => {
            let inherited = previous.and_then(|previous| previous.get(entry.key())).cloned();
            Ok(entry.insert(inherited.map_or_else(|| upload().map(Rc::new), Ok)?).clone())
        }
    }
}

fn upload_image(gl: &Gl, image: &Image, format: Format) -> Result<Texture, GlError> {
    let size = UVec2::from(image.dimensions()).min(UVec2::splat(gl.info().max_texture_side));
    let image = if size == image.dimensions().into() {
        Cow::Borrowed(image)
    } else {
        Cow::Owned(imageops::thumbnail(image, size.x, size.y))
    };
    let texture = Texture::new(gl, TextureShape { format, size, layers: None, mipmaps: true })?;
    texture.fill(image.as_raw());
    Ok(texture)
}
