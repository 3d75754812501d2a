//! Scenes as plain data: what a file holds, and that content posed at one instant.
//!
//! Three spaces appear. *Model* space is a mesh's own. *File* space is the scene as its author
//! placed it, in `f64`. *World* space is file space moved so that the scene surrounds the origin,
//! which is what lets everything downstream work in `f32`. All are right-handed with +Y up.

mod animation;
mod bounds;
mod builtin;
mod camera;
mod extent;
mod focus;
mod geometry;
mod graph;
mod ground;
mod import;
mod layout;
mod light;
mod material;
mod pose;
mod rig;
pub(crate) mod srgb;
mod summary;

pub use animation::{Clip, Curve, Interpolation, Track};
pub use bounds::Bounds;
pub use builtin::{Builder, Builtin, MeshId, Shape};
pub use camera::{Camera, Lens, Projection};
pub use extent::Extent;
pub use geometry::Geometry;
pub use graph::{Mesh, Node, Primitive, Scene};
pub use import::{LoadError, LoadStage, Progress, load, load_bytes};
pub use light::{Emitter, Light, LightKind};
pub use material::{AlphaMode, Blocking, Image, Material, Texture, Wrap};
pub use pose::{Batch, Instance, Pose, PosedScene, address};
pub use rig::{Influences, Joint, MorphTarget, Rig, Skin};
pub use summary::Summary;
