//! What the user takes away: screenshots, tables, reports, GLSL and engine modules.

mod code;
mod engine;
mod labels;
mod plot;
mod report;
mod screenshot;
mod table;
mod template;

pub use code::{Export, ExportError, ExportFile};
use plot::Plot;
pub use report::Report;
pub use screenshot::Screenshot;
pub use table::{COLUMNS, Column, Table, printable};
