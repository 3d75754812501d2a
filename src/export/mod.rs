//! What the user takes away: screenshots, tables, reports, GLSL and engine modules.

mod code;
mod engine;
mod error;
mod labels;
mod plot;
mod report;
mod screenshot;
mod table;
mod template;

pub use code::{Export, ExportFile};
pub(crate) use engine::{settings_reader, shadow_camera};
pub use error::ExportError;
use plot::Plot;
pub use report::Report;
pub use screenshot::Screenshot;
pub use table::{COLUMNS, Column, Table, printable};
pub(crate) use table::{aligned, json_row};
