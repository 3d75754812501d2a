//! `shadowlab compare`

use std::path::PathBuf;

use super::options::{StudyOptions, non_negative, output_extension};
use super::{note, print, print_json, save_measures};
use crate::export::{Report, Table};
use crate::measure::{Reading, coarse_map_warning, lineup};

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    options: StudyOptions,
    /// Also score a standard set of techniques, on the active variant's map
    #[arg(long)]
    lineup: bool,
    /// Exit with status 1 if any variant's error is above this, or cannot be measured
    #[arg(long, value_name = "PERCENT", value_parser = non_negative)]
    max_error: Option<f64>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write a report, or the table
    #[arg(short, long, value_name = "OUT.html|OUT.csv")]
    output: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.as_deref().map(|path| output_extension(path, &["html", "csv"])).transpose()?;
        let mut opened = self.options.open(self.options.study(|_| {})?)?;
        for variant in if self.lineup { lineup(opened.study.active()) } else { Vec::new() } {
            if opened.study.variants().iter().all(|own| own.assignments() != variant.assignments()) {
                opened.study.add_variant(variant);
            }
        }
        opened.work(|task| {
            let (readings, judge) = Reading::of_variants(task)?;
            for variant in task.study.variants() {
                let shadow = task.renderer.shadow(task.shot, variant, judge.size())?;
                if let Some(warning) = coarse_map_warning(&task.shot.scene, shadow.fit()) {
                    note(&format!("warning: {}: {warning}", variant.title()));
                }
            }
            let renderer = task.renderer.gl().info().renderer.clone();
            let table = Table { renderer: &renderer, readings: &readings };
            if self.json { print_json(&table.json()) } else { print(&table.text()) }?;
            let report = || Report::comparison(&opened.study, readings.clone());
            save_measures(self.output.as_deref(), &table, task, Some(judge), report)?;
            self.max_error.map_or(Ok(()), |limit| check_errors(&readings, limit))
        })
    }
}

fn check_errors(readings: &[Reading], limit: f64) -> anyhow::Result<()> {
    let failure = |reading: &Reading| match reading.score.error.map(|error| error.total()) {
        Some(error) if error <= limit => None,
        Some(error) => Some(format!("{}: {error:.3}% error is above the limit of {limit}%", reading.name)),
        None => Some(format!("{}: nothing in view is lit, so there is no error to hold to the limit", reading.name)),
    };
    let failures: Vec<_> = readings.iter().filter_map(failure).collect();
    anyhow::ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}
