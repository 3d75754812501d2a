//! What the user takes away: screenshots and tables.

mod labels;
mod screenshot;
mod table;

pub use screenshot::Screenshot;
pub use table::{COLUMNS, Column, Table, printable};
