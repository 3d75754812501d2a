//! `shadowlab compare`

use std::path::PathBuf;

use super::options::{Opened, StudyOptions, output_extension};
use super::{note, print, print_json, written};
use crate::export::Table;
use crate::gl::Gl;
use crate::measure::{Judge, Reading, lineup, uninterrupted};
use crate::render::Renderer;
use crate::study::write_atomically;

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    options: StudyOptions,
    /// Also score a standard set of techniques, on the active variant's map
    #[arg(long)]
    lineup: bool,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write the table to a file
    #[arg(short, long, value_name = "OUT.csv")]
    output: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.as_deref().map(|path| output_extension(path, &["csv"])).transpose()?;
        let Opened { study, shot } = self.options.open(self.options.study(|_| {})?)?;
        let mut variants = study.variants().to_vec();
        if self.lineup {
            let is_new = |variant: &crate::study::Variant| {
                study.variants().iter().all(|own| own.assignments() != variant.assignments())
            };
            variants.extend(lineup(study.active()).into_iter().filter(is_new));
        }

        let mut renderer = Renderer::new(&Gl::offscreen()?);
        note("tracing the truth");
        let mut judge = Judge::converged(&mut renderer, &shot, study.picture.size())?;
        let mut readings = Vec::new();
        for (number, variant) in (1..).zip(&variants) {
            note(&format!("measuring {number} of {}: {}", variants.len(), variant.title()));
            readings.push(Reading::complete(&mut judge, &mut renderer, variant, &uninterrupted)?);
        }

        let table = Table { renderer: &renderer.gl().info().renderer, readings: &readings };
        if self.json { print_json(&table.json()) } else { print(&table.text()) }?;
        self.output.map_or(Ok(()), |path| written(&path, write_atomically(&path, &table.csv()?)))
    }
}
