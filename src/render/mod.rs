//! Draws a study.
//!
//! Each pass is a [`Stage`](cache::Stage): a plain value that holds every input of the pass,
//! including the stages that it reads. A stage is both the recipe for a picture and its key in the
//! cache, so equal work is shared and a cached frame cannot differ from a fresh one.

mod cache;
mod clusters;
mod draw_list;
mod fit;
mod frame;
mod frustum;
mod gpu_scene;
mod layout;
mod legend;
mod lighting;
mod material;
mod merge;
mod mipmaps;
mod pass;
mod plan;
mod portable;
mod programs;
mod readback;
mod reference;
mod renderer;
mod shadow;
mod solid;
mod vetting;
mod viewport;

pub use fit::{Layer, MapFit, MapProjection};
pub use frame::{Frame, References};
pub use gpu_scene::Upload;
pub use layout::{Arrangement, Content, Placement};
pub use legend::{Legend, Swatch};
pub use pass::{Census, Length, Probe, ProbeSample, ProbeTap};
pub use plan::ScenePlan;
pub use portable::{Portable, PortableProgram};
pub use readback::{PassTimes, Visibility};
pub use reference::{Reference, ReferencePixel};
pub use renderer::{RenderError, Renderer};
pub use shadow::Shadow;
pub use viewport::Viewport;
