//! The window: a thin front on the same calls as the commands.
//!
//! [`App`] is the whole interface and needs only a context, so tests drive it without a window.

mod app;
mod canvas;
mod capture;
mod command;
mod controls;
mod frame_log;
mod guide;
mod help;
mod inspector;
mod loading;
mod memory;
mod notices;
mod outliner;
mod panel;
mod path_dialog;
mod place;
mod scores;
mod theme;
mod tools;
mod widgets;
mod window;
mod workspace;

pub use app::{App, Launch};
pub use guide::start::welcome_study;
pub use memory::Memory;
pub use window::{WindowError, run};
pub use workspace::SavedFile;
