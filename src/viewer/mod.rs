//! The window: a thin front on the same calls as the commands.
//!
//! [`App`] is the whole interface and needs only a context, so tests drive it without a window.

mod app;
mod canvas;
mod capture;
mod controls;
mod files;
mod frame_log;
mod help;
mod inspector;
mod lessons;
mod memory;
mod notices;
mod outliner;
mod panel;
mod path_dialog;
mod scores;
mod theme;
mod toolbar;
mod tools;
mod window;
mod workspace;

pub use app::{App, Launch};
pub use memory::Memory;
pub use window::{WindowError, run};

use crate::study::{Layout, SceneSource, Study, Variant};
use crate::technique::Library;

/// What a newcomer sees first: the default scene, with the default shadows beside a naive setup.
pub fn welcome_study() -> Study {
    let (mut study, mut naive) = (Study::new(SceneSource::default()), Variant::default());
    naive
        .set_all("bias=constant filter=hard map.fit=scene map.size=512 constant.depth=0.004", Library::built_in())
        .expect("the welcome study is tested");
    study.add_variant(naive);
    study.display.layout = Layout::Wipe;
    study
}
