//! `shadowlab export`

use std::path::PathBuf;

use super::options::StudyOptions;
use super::output::{note, print};
use crate::gl::Gl;
use crate::render::Renderer;

const EXAMPLES: &str = "\
Examples:
  shadowlab export courtyard --set filter=pcf -o shadow  # GLSL for your own renderer
  shadowlab export scene.glb --preset three -o shadow    # also a module for three.js";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    #[command(flatten)]
    options: StudyOptions,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.options.open()?;
        let export = crate::export::Export::new(&mut Renderer::new(&Gl::offscreen()?), &opened.study, &opened.shot)?;
        export.save(&self.output)?;
        if let Some(warning) = export.leftovers(&self.output) {
            note(&format!("warning: {warning}"));
        }
        let names: Vec<_> = export.files.iter().map(|file| file.name.as_str()).collect();
        print(&format!("Wrote {}.\n{}", names.join(", "), export.notes.join("\n")))
    }
}
