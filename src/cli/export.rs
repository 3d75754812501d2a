//! `shadowlab export`

use std::path::PathBuf;

use super::options::StudyOptions;
use super::print;
use crate::gl::Gl;
use crate::render::Renderer;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    options: StudyOptions,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.options.open(self.options.study(|_| {})?)?;
        let export = crate::export::Export::new(&mut Renderer::new(&Gl::offscreen()?), &opened.study, &opened.shot)?;
        export.save(&self.output)?;
        let names: Vec<_> = export.files.iter().map(|file| file.name.as_str()).collect();
        print(&format!("Wrote {}.\n{}", names.join(", "), export.notes.join("\n")))
    }
}
