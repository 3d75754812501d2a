//! A current context and what its driver offers.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext as _;
use glutin::display::{Display, GlDisplay as _};

use super::Sampling;

/// Why OpenGL could not do what was asked.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GlError {
    /// No usable context.
    #[error(
        "Shadowlab needs OpenGL 3.3 or later, which is not available here ({0}). Update the graphics driver, or install Mesa to draw in software."
    )]
    Unavailable(String),
    /// An allocation failed.
    #[error("the GPU ran out of memory; try a smaller shadow map or picture, or fewer variants")]
    OutOfMemory,
    /// A texture is past the driver's limit.
    #[error("{side} texels is more than this driver's limit of {limit} for the side of a texture")]
    TooLarge {
        /// What was asked for.
        side: u32,
        /// What the driver allows.
        limit: u32,
    },
    /// Any other refusal.
    #[error("OpenGL error: {0}")]
    Driver(String),
}

/// What the driver says of itself.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// The GPU's name.
    pub renderer: String,
    /// The driver's version string.
    pub driver: String,
    /// The OpenGL version, as major and minor.
    pub version: (u32, u32),
    /// The longest side of a texture.
    pub max_texture_side: u32,
    /// The highest anisotropy; 1 without the extension.
    pub max_anisotropy: u32,
}

impl DeviceInfo {
    /// Whether the CPU does the drawing, so that times say little about a GPU.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"]
            .iter()
            .any(|name| self.renderer.contains(name))
    }
}

/// A handle to the context that is current on this thread. A thread has at most one context:
/// share it by cloning this.
#[derive(Clone)]
pub struct Gl(Rc<Device>);

struct Device {
    api: Arc<glow::Context>,
    info: DeviceInfo,
    /// Core profiles refuse to draw without a vertex array, even with no attributes.
    no_vertices: glow::VertexArray,
    samplers: RefCell<HashMap<Sampling, glow::Sampler>>,
    _context: Rc<dyn Any>,
}

impl Gl {
    /// Wraps the context that `context` owns, which the caller has just made current.
    pub(super) fn load(display: &Display, context: Rc<dyn Any>) -> Result<Self, GlError> {
        // SAFETY: the context is current, and `Device` keeps it alive.
        unsafe {
            let api = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let driver = api.get_parameter_string(glow::VERSION);
            let version = (api.version().major, api.version().minor);
            if version < (3, 3) || api.version().is_embedded {
                return Err(GlError::Unavailable(format!("the driver offers {driver}")));
            }
            let anisotropic =
                api.supported_extensions().iter().any(|name| name.ends_with("_texture_filter_anisotropic"));
            let info = DeviceInfo {
                renderer: api.get_parameter_string(glow::RENDERER),
                driver,
                version,
                max_texture_side: api.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32,
                max_anisotropy: if anisotropic {
                    api.get_parameter_f32(glow::MAX_TEXTURE_MAX_ANISOTROPY) as u32
                } else {
                    1
                },
            };
            let no_vertices = api.create_vertex_array().map_err(GlError::Driver)?;
            let api = Arc::new(api);
            Ok(Self(Rc::new(Device { api, info, no_vertices, samplers: RefCell::default(), _context: context })))
        }
    }

    /// The raw interface, for wrappers and for libraries that draw.
    pub fn api(&self) -> &Arc<glow::Context> {
        &self.0.api
    }

    /// What the driver says of itself.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// Starts the work queued so far, without waiting for it.
    pub fn flush(&self) {
        // SAFETY: see the module's docs.
        unsafe { self.api().flush() }
    }

    /// Waits for the work queued so far.
    pub fn finish(&self) {
        // SAFETY: see the module's docs.
        unsafe { self.api().finish() }
    }

    /// Makes what shaders have written to images visible to everything that follows.
    pub fn finish_image_writes(&self) {
        if self.has_images() {
            // SAFETY: see the module's docs. The version is checked above.
            unsafe { self.api().memory_barrier(glow::ALL_BARRIER_BITS) }
        }
    }

    pub(super) fn has_images(&self) -> bool {
        self.info().version >= (4, 2)
    }

    /// Reports an error raised since the last check, and clears any others, or they would fail the next.
    pub fn check(&self) -> Result<(), GlError> {
        /// A driver has a flag for each kind of error, and a lost context may never stop reporting.
        const MAX_FLAGS: usize = 8;
        // SAFETY: see the module's docs.
        let flags = std::iter::repeat_with(|| unsafe { self.api().get_error() }).take(MAX_FLAGS);
        match flags.take_while(|&code| code != glow::NO_ERROR).max_by_key(|&code| code == glow::OUT_OF_MEMORY) {
            None => Ok(()),
            Some(glow::OUT_OF_MEMORY) => Err(GlError::OutOfMemory),
            Some(code) => Err(GlError::Driver(format!("code {code:#06x}"))),
        }
    }

    /// Draws `count` vertices as triangles that the vertex shader makes from `gl_VertexID`.
    pub fn draw_generated(&self, count: u32) {
        // SAFETY: see the module's docs. No attribute is enabled, so no buffer is read.
        unsafe {
            self.api().bind_vertex_array(Some(self.0.no_vertices));
            self.api().draw_arrays(glow::TRIANGLES, 0, count as i32);
        }
    }

    /// The sampler object for `sampling`, made on first use.
    pub(super) fn sampler(&self, sampling: Sampling) -> Option<glow::Sampler> {
        let mut samplers = self.0.samplers.borrow_mut();
        let sampler = samplers.get(&sampling).copied().or_else(|| sampling.create(self))?;
        samplers.insert(sampling, sampler);
        Some(sampler)
    }
}
