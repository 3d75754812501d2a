//! A posed scene's meshes and textures on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use glam::UVec2;
use image::imageops;

use super::clusters::{Cluster, clusters_of};
use super::material::{Features, texture_slots};
use crate::gl::{Format, Gl, GlError, Mesh, Texture, TextureShape, Vertices};
use crate::scene::{Bounds, Geometry, Image};
use crate::study::SceneRef;

/// Addresses identify geometry and images, and stay valid because `posed` holds them.
pub struct GpuScene {
    pub posed: SceneRef,
    /// One for each of the posed scene's batches.
    pub batches: Vec<GpuBatch>,
    meshes: HashMap<*const Geometry, Rc<GpuMesh>>,
    textures: HashMap<(*const Image, Format), Rc<Texture>>,
}

pub struct GpuBatch {
    pub mesh: Rc<GpuMesh>,
    pub features: Features,
    /// In the order of [`texture_slots`].
    pub textures: [Option<Rc<Texture>>; 5],
    /// Each instance's box in world space.
    pub instance_bounds: Vec<Bounds>,
    /// The identifier of its first instance.
    pub first_id: u32,
}

pub struct GpuMesh {
    pub mesh: Mesh,
    pub clusters: Vec<Cluster>,
}

impl GpuScene {
    /// Uploads `posed`, apart from what `previous` already holds.
    pub fn new(gl: &Gl, posed: &SceneRef, previous: Option<Rc<Self>>) -> Result<Self, GlError> {
        let mut scene =
            Self { posed: posed.clone(), batches: Vec::new(), meshes: HashMap::new(), textures: HashMap::new() };
        let previous = previous.as_deref();
        let mut first_id = 0;
        for batch in &posed.batches {
            let geometry = &batch.geometry;
            let mesh = shared(&mut scene.meshes, previous.map(|scene| &scene.meshes), Arc::as_ptr(geometry), || {
                upload_mesh(gl, geometry)
            })?;
            let mut textures = [const { None }; 5];
            for (uploaded, slot) in textures.iter_mut().zip(texture_slots(&batch.material)) {
                if let Some(texture) = slot.texture {
                    let key = (Arc::as_ptr(&texture.image), slot.format);
                    let upload = || upload_image(gl, &texture.image, slot.format);
                    *uploaded = Some(shared(&mut scene.textures, previous.map(|scene| &scene.textures), key, upload)?);
                }
            }
            let instance_bounds = batch
                .instances
                .iter()
                .map(|instance| geometry.bounds.transformed(&instance.world_from_model))
                .collect();
            scene.batches.push(GpuBatch { mesh, features: Features::of(batch), textures, instance_bounds, first_id });
            first_id += batch.instances.len() as u32;
        }
        Ok(scene)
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

fn upload_mesh(gl: &Gl, geometry: &Geometry) -> Result<GpuMesh, GlError> {
    let Geometry { positions, normals, uvs: [uv0, uv1], colors, triangles, .. } = geometry;
    let mesh = Mesh::new(gl, &Vertices { positions, normals, uvs: [uv0, uv1], colors }, triangles)?;
    Ok(GpuMesh { mesh, clusters: clusters_of(geometry) })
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
