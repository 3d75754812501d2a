//! `shadowlab compare`

use std::path::PathBuf;

use super::options::{StudyOptions, non_negative};
use super::output::{check_output, note, print, print_json, save_measures};
use crate::export::{Report, Table};
use crate::measure::{Reading, coarse_map_warning, lineup};
use crate::study::Study;

const EXAMPLES: &str = "\
Examples:
  shadowlab compare room --variant filter=pcf --variant 'filter=pcf pcf.size=7'  # two setups side by side
  shadowlab compare dunes --lineup -o report.html                                # the standard ones, as a page
  shadowlab compare study.toml --max-error 1                                     # a limit for CI";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
        check_output(self.output.as_deref(), &["html", "csv"])?;
        let mut opened = self.options.open()?;
        if self.lineup {
            add_lineup(&mut opened.study);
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

fn add_lineup(study: &mut Study) {
    for variant in lineup(study.active()) {
        if study.variants().iter().all(|own| own.assignments() != variant.assignments()) {
            study.add_variant(variant);
        }
    }
}

fn check_errors(readings: &[Reading], limit: f64) -> anyhow::Result<()> {
    let failure = |reading: &Reading| match reading.error() {
        Some(error) if error <= limit => None,
        Some(error) => Some(format!("{}: {error:.3}% error is above the limit of {limit}%", reading.name)),
        None => Some(format!("{}: nothing in view is lit, so there is no error to hold to the limit", reading.name)),
    };
    let failures: Vec<_> = readings.iter().filter_map(failure).collect();
    anyhow::ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}
