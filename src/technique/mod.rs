//! Techniques as GLSL files: finding them, reading their declarations and composing shaders.

mod condition;
mod configured;
mod declaration;
mod glsl;
mod header;
mod library;
mod link;
mod parameter;
mod prune;
mod range;
mod section;
mod value;

pub use condition::{Circumstance, Condition};
pub use configured::Configured;
pub use declaration::{Encoding, GlslVersion, Hook, Need, Role, Technique, TexelFormat};
pub use header::TechniqueError;
pub use library::Library;
pub use link::{Constant, LinkedShader, link, link_portable};
pub use parameter::{Kind, Parameter, Tuning, Unit};
pub use range::Range;
pub use section::Section;
pub use value::{Value, significant};
