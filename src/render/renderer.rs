//! The owner of everything that drawing keeps between frames.

use std::rc::Rc;

use super::cache::{Cache, Memo, Stage};
use super::fit::{FitInputs, MapFit, Tile};
use super::gpu_scene::{GpuScene, Upload};
use super::pass::DepthTiles;
use super::plan::ScenePlan;
use super::programs::Programs;
use crate::gl::{Gl, GlError, Target};
use crate::study::{SceneRef, Shader, Shot};
use crate::technique::GlslVersion;

/// Why a picture could not be drawn.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RenderError {
    /// OpenGL refused.
    #[error(transparent)]
    Gl(#[from] GlError),
    /// The driver's messages, each led by the file and line at fault.
    #[error("a shader does not compile:\n{0}")]
    Shader(String),
    /// Something asks for GLSL 450 where only 330 is in use.
    #[error("{0} needs OpenGL 4.5 and GLSL 450")]
    NeedsNewerGl(String),
    /// The maps of one variant are past the limit on memory.
    #[error("these shadow maps would take {} MiB, and the limit is {} MiB; use a smaller map.size or fewer cascades", bytes >> 20, limit >> 20)]
    MapTooLarge {
        /// What they would take.
        bytes: usize,
        /// What they may take.
        limit: usize,
    },
}

/// Draws studies with one context, and redoes only what has changed.
pub struct Renderer {
    pub(super) gl: Gl,
    pub(super) programs: Programs,
    pub(super) cache: Cache,
    pub(super) fits: Memo<FitInputs, Rc<MapFit>>,
    pub(super) depth_tiles: Memo<DepthTiles, Rc<[Tile]>>,
    scene: Option<Rc<GpuScene>>,
}

impl Renderer {
    /// A renderer with nothing cached.
    pub fn new(gl: &Gl) -> Self {
        Self {
            gl: gl.clone(),
            programs: Programs::new(gl),
            cache: Cache::new(gl),
            fits: Memo::new(),
            depth_tiles: Memo::new(),
            scene: None,
        }
    }

    /// Its context.
    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    /// The memory that cached pictures and maps take.
    pub fn cached_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// How many passes it has drawn, which stands still while everything asked for is cached.
    pub fn passes_drawn(&self) -> u64 {
        self.cache.misses()
    }

    /// Drops every cached picture and map, but keeps the shaders and the scene.
    pub fn forget_pictures(&mut self) {
        (self.cache, self.fits, self.depth_tiles) = (Cache::new(&self.gl), Memo::new(), Memo::new());
    }

    /// The GLSL version that `shot` is drawn with.
    pub fn glsl(&self, shot: &Shot) -> Result<GlslVersion, RenderError> {
        match (shot.glsl, self.gl.info().version >= (4, 5)) {
            (Some(Shader::Glsl330), _) | (None, false) => Ok(GlslVersion::V330),
            (_, true) => Ok(GlslVersion::V450),
            (Some(Shader::Glsl450), false) => Err(RenderError::NeedsNewerGl("display.glsl=450".to_owned())),
        }
    }

    /// Begins to upload a scene ahead of its first frame, which would otherwise do so all at once.
    pub fn start_upload(&self, plan: ScenePlan) -> Upload {
        Upload::new(&self.gl, plan, None)
    }

    /// Drops the last scene that was drawn, and then uploads whatever is left of the next.
    pub fn finish_upload(&mut self, upload: Upload) -> Result<(), GlError> {
        self.scene = None;
        self.scene = Some(Rc::new(upload.finish()?));
        Ok(())
    }

    /// What `stage` draws, from the cache if it is there.
    pub(super) fn output(&mut self, stage: &impl Stage) -> Result<Rc<Target>, RenderError> {
        if let Some(target) = self.cache.find(stage) {
            return Ok(target);
        }
        let target = self.cache.allocate(stage.shape())?;
        stage.draw(self, &target)?;
        self.gl.check()?;
        // The GPU draws this stage while the next is allocated, compiled and listed.
        self.gl.flush();
        self.cache.insert(stage.clone(), target.clone());
        Ok(target)
    }

    /// `scene` on the GPU. Only the latest is kept, and it hands on whatever the next one shares.
    pub(super) fn scene(&mut self, scene: &SceneRef) -> Result<Rc<GpuScene>, GlError> {
        let uploaded = match self.scene.take() {
            Some(current) if current.survey.posed == *scene => current,
            previous => {
                let plan = ScenePlan::following(scene, previous.as_ref().map(|previous| &previous.survey));
                Rc::new(Upload::new(&self.gl, plan, previous).finish()?)
            }
        };
        Ok(self.scene.insert(uploaded).clone())
    }
}
