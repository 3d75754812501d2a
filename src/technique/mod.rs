//! Techniques as GLSL files: finding them, reading their declarations and composing shaders.

mod configured;
mod declaration;
mod glsl;
mod header;
mod library;
mod link;
mod parameter;
mod prune;
mod value;

pub use configured::Configured;
pub use declaration::{Encoding, GlslVersion, Hook, Need, Role, Technique, TexelFormat};
pub use header::TechniqueError;
pub use library::Library;
pub use link::{Constant, LinkedShader, link, link_portable};
pub use parameter::{Circumstance, Condition, Kind, Parameter, Range, Section, Tuning, Unit};
pub use value::{Value, significant};
