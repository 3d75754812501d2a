//! `shadowlab [INPUT]`

use std::path::PathBuf;

use super::options::Changes;
use crate::study::Input;
use crate::viewer::{self, Launch, Memory, WindowError, welcome_study};

#[derive(clap::Args)]
pub struct Open {
    /// A .gltf or .glb file, a built-in scene's name, a .toml study or a screenshot [default: the last study]
    input: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    /// Append a line of JSON for each frame: its time, its latency and where its widgets are
    #[arg(long, value_name = "FILE")]
    frame_log: Option<PathBuf>,
}

impl Open {
    pub fn run(self) -> anyhow::Result<()> {
        let (library, memory) = (self.changes.library()?, Memory::of_user());
        let (mut study, last_file) = match &self.input {
            Some(path) => (Input::open(path, &library)?.into_study(), None),
            None => memory.last_study(&library).unwrap_or_else(|| (welcome_study(), None)),
        };
        self.changes.apply(&mut study, &library)?;
        // A name that quotes its settings would soon be false in a window that edits them.
        for variant in study.variants_mut().iter_mut().filter(|variant| self.changes.has_named(variant)) {
            variant.name.clear();
        }
        let launch = Launch {
            study,
            path: self.input.clone(),
            last_file,
            library,
            technique_folder: self.changes.techniques,
            memory,
        };
        viewer::run(launch, self.frame_log.as_deref()).map_err(|error| {
            let WindowError::NoDisplay = error else { return error.into() };
            let input =
                self.input.map_or_else(|| welcome_study().source.name(), |path| path.to_string_lossy().into_owned());
            anyhow::anyhow!(
                "{error}. This saves a picture without one:\n    shadowlab render {} -o picture.png",
                shlex::try_quote(&input).unwrap_or_default()
            )
        })
    }
}
