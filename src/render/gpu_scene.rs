//! A planned scene's meshes and textures on the GPU, and their upload.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::iter::successors;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use image::imageops;

use super::material::{Features, texture_slots};
use super::mipmaps::halved;
use super::plan::{MeshFacts, PlacedInstance, PlannedBatch, ScenePlan, Survey};
use crate::gl::{Format, Gl, GlError, Mesh, Stream, Texture, TextureShape};
use crate::scene::{Geometry, Image, Material, address};

pub struct GpuScene {
    pub survey: Survey,
    pub batches: Vec<GpuBatch>,
    /// By the addresses of their sources, which stay valid because the survey's scene holds them.
    meshes: HashMap<usize, Rc<Mesh>>,
    textures: HashMap<(usize, Format), Rc<Texture>>,
}

pub struct GpuBatch {
    pub mesh: Rc<Mesh>,
    pub facts: MeshFacts,
    pub material: Arc<Material>,
    pub features: Features,
    /// In the order of [`texture_slots`].
    pub textures: [Option<Rc<Texture>>; 5],
    pub instances: Vec<PlacedInstance>,
}

/// A scene on its way to the GPU, a texture or one stream of a mesh at a time, so that frames can be drawn between.
pub struct Upload {
    gl: Gl,
    scene: GpuScene,
    waiting: VecDeque<PlannedBatch>,
    /// The next batch's mesh, and how many of its streams it has.
    unfinished: Option<(Mesh, usize)>,
    /// Whatever this one shares with the new scene is not uploaded again.
    previous: Option<Rc<GpuScene>>,
}

impl Upload {
    pub(super) fn new(gl: &Gl, ScenePlan { survey, batches }: ScenePlan, previous: Option<Rc<GpuScene>>) -> Self {
        let scene = GpuScene { survey, batches: Vec::new(), meshes: HashMap::new(), textures: HashMap::new() };
        Self { gl: gl.clone(), scene, waiting: batches.into(), unfinished: None, previous }
    }

    /// Uploads one piece, and then more until `budget` is spent. A texture or mesh that fails stays the next.
    pub fn advance(&mut self, budget: Duration) -> Result<(), GlError> {
        let start = Instant::now();
        while self.step()? && start.elapsed() < budget {}
        Ok(())
    }

    /// Whether nothing is left.
    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The share of the batches that are on the GPU.
    pub fn share(&self) -> f32 {
        let done = self.scene.batches.len();
        done as f32 / (done + self.waiting.len()).max(1) as f32
    }

    /// Uploads whatever is left.
    pub(super) fn finish(mut self) -> Result<GpuScene, GlError> {
        while self.step()? {}
        Ok(self.scene)
    }

    /// Uploads the next batch's first missing texture, or else more of its mesh. Returns whether there was one.
    fn step(&mut self) -> Result<bool, GlError> {
        let Some(next) = self.waiting.front() else { return Ok(false) };
        let (geometry, material) = (next.geometry.clone(), next.material.clone());
        let mut textures = [const { None }; 5];
        for (resident, slot) in textures.iter_mut().zip(texture_slots(&material)) {
            let Some(texture) = slot.texture else { continue };
            *resident = self.scene.textures.get(&(address(&texture.image), slot.format)).cloned();
            if resident.is_none() {
                return self.add_texture(&texture.image, slot.format).map(|()| true);
            }
        }
        // Nothing holds a merged mesh's geometry afterwards, so its address cannot be a key.
        let key = next.merged_ids.is_empty().then(|| address(&geometry));
        let resident = |key| self.scene.meshes.get(&key).or_else(|| self.previous.as_ref()?.meshes.get(&key)).cloned();
        let mesh = match key.and_then(resident) {
            Some(mesh) => mesh,
            None => match self.add_stream()? {
                Some(whole) => Rc::new(whole),
                None => return Ok(true),
            },
        };
        self.scene.meshes.extend(key.map(|key| (key, mesh.clone())));
        if let Some(PlannedBatch { facts, instances, .. }) = self.waiting.pop_front() {
            let features = Features::of(&geometry, &material);
            self.scene.batches.push(GpuBatch { mesh, facts, material, features, textures, instances });
        }
        Ok(true)
    }

    fn add_texture(&mut self, image: &Arc<Image>, format: Format) -> Result<(), GlError> {
        let key = (address(image), format);
        let texture = match self.previous.as_ref().and_then(|previous| previous.textures.get(&key)) {
            Some(inherited) => inherited.clone(),
            None => Rc::new(upload_image(&self.gl, image, format)?),
        };
        self.scene.textures.insert(key, texture);
        Ok(())
    }

    /// Uploads one more stream of the next batch's mesh, and returns the mesh if that was the last.
    fn add_stream(&mut self) -> Result<Option<Mesh>, GlError> {
        let streams = streams_of(&self.waiting[0]);
        let (mut mesh, done) = self.unfinished.take().map_or_else(|| Mesh::new(&self.gl).map(|mesh| (mesh, 0)), Ok)?;
        mesh.add(streams[done])?;
        self.unfinished = Some((mesh, done + 1));
        Ok(self.unfinished.take_if(|(_, done)| *done == streams.len()).map(|(mesh, _)| mesh))
    }
}

fn streams_of(batch: &PlannedBatch) -> [Stream<'_>; 7] {
    let Geometry { positions, normals, uvs, colors, triangles, .. } = &*batch.geometry;
    [
        Stream::Positions(positions),
        Stream::Normals(normals),
        Stream::FirstUvs(&uvs[0]),
        Stream::SecondUvs(&uvs[1]),
        Stream::Colors(colors),
        Stream::Ids(&batch.merged_ids),
        Stream::Triangles(triangles),
    ]
}

fn upload_image(gl: &Gl, image: &Image, format: Format) -> Result<Texture, GlError> {
    let size = UVec2::from(image.dimensions()).min(UVec2::splat(gl.info().max_texture_side));
    let image = if size == image.dimensions().into() {
        Cow::Borrowed(image)
    } else {
        Cow::Owned(imageops::thumbnail(image, size.x, size.y))
    };
    let texture = Texture::new(gl, TextureShape { format, size, layers: None, mipmaps: true })?;
    for (level, image) in (0..).zip(successors(Some(image), |image| halved(image, format).map(Cow::Owned))) {
        texture.fill(level, image.as_raw());
    }
    gl.check().map(|()| texture)
}
