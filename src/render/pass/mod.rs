//! The passes, each a [`Stage`](super::cache::Stage) with shaders of the same name in `shaders/pass/`.

mod census;
mod depth;
mod depth_tiles;
mod diagram;
mod irregular;
mod map_view;
mod prefilter;
mod probe;
mod scratch;
mod screen;
mod shaded;
mod supersampled;
mod surface;
mod triangle_table;
mod visibility;

pub use census::{Census, Length};
pub use depth::DepthPass;
pub use depth_tiles::DepthTiles;
pub use diagram::{Diagram, DiagramPass};
pub use irregular::IrregularPass;
pub use map_view::MapViewPass;
pub use prefilter::PrefilterPass;
pub use probe::{Probe, ProbeSample, ProbeTap};
pub use screen::{Screen, Source};
pub use shaded::ShadedPass;
pub use supersampled::SupersampledPass;
pub use surface::{SurfacePass, Surfaces, TriangleIdPass};
pub use triangle_table::TriangleTable;
pub use visibility::{ForwardVisibilityPass, VisibilityPass};
