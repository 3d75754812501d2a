//! Context creation and owning wrappers over glow. This is the only module with `unsafe`.
//!
//! Every wrapper holds a [`Gl`], which keeps its context alive and cannot leave the thread on
//! which that context is current. That is the invariant behind each "see the module's docs"
//! below. Only OpenGL 3.3 core entry points are called, apart from those for images, which check
//! the version first.
#![expect(unsafe_code, reason = "OpenGL is a C API")]

mod context;
mod device;
mod mesh;
mod program;
mod raster;
mod target;
mod texture;
mod timer;
mod window;

pub use context::SpareContext;
pub use device::{DeviceInfo, Gl, GlError};
pub use mesh::{InstanceBuffer, InstanceRecord, Mesh, Stream};
pub use program::{CompileError, Program, ShaderStage, Uniform};
pub use raster::{Cull, DepthTest, Raster};
pub use target::{Rect, Target, TargetShape};
pub use texture::{Filtering, Format, Sampling, Texture, TextureShape};
pub use timer::time_on_gpu;
pub use window::GlWindow;
