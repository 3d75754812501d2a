//! Long work, off the window's thread, with progress and cancel.

mod crash;
mod job;
mod scores;
mod scoring;
mod watcher;
mod worker;

pub use crash::Crash;
pub use job::{Job, Reporter, Wake};
pub use scores::{Request, Scores};
pub use watcher::Watcher;
pub use worker::{Tracers, Workbench, Worker};
