//! The CPU ray tracer that shadow techniques are scored against.
//!
//! A [`Tracer`] holds the trees for one pose. A [`View`] says which triangle each pixel shows, and a
//! [`Trace`] refines it into a [`Truth`]. Pictures are stored top row first, and positions are in
//! world space. `docs/measures.md` defines what is computed.

mod alpha;
mod beam;
#[cfg(test)]
pub(crate) mod fixture;
mod footprint;
mod obstruction;
mod pattern;
mod pixels;
mod ray;
mod shaft;
mod surface;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;
mod tree;
mod walker;

pub(crate) use beam::{Beam, Occluders};
pub use obstruction::Obstruction;
pub(crate) use pattern::Pattern;
pub use pixels::Checkpoint;
pub use ray::Hit;
pub use surface::{SurfacePoint, View};
pub use trace::{MIN_COSINE, PixelKind, Trace, Truth, TruthPixel};
pub use tracer::{Tracer, TriangleId};
