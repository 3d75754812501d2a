//! `shadowlab recommend`

use std::iter::once;
use std::path::PathBuf;

use serde_json::json;

use super::BadUsage;
use super::options::{StudyOptions, non_negative};
use super::output::{check_output, has_extension, print, print_json, save_measures};
use crate::export::{ExportError, Report, Table, aligned, json_row};
use crate::measure::{Candidate, CostAxis, RecommendOptions, Recommendation, recommend};
use crate::scene::LightKind;
use crate::technique::Role;

const EXAMPLES: &str = "\
Examples:
  shadowlab recommend courtyard --softness 1 -o front.toml     # the best for a soft sun
  shadowlab recommend room --filters pcf,evsm,msm --max-mb 32  # a choice within a budget";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Recommend {
    #[command(flatten)]
    options: StudyOptions,
    /// The look wanted, as a sun's angular radius in degrees or a lamp's radius [default: the study's]
    #[arg(long, value_name = "SIZE", value_parser = non_negative)]
    softness: Option<f64>,
    /// The most shimmer under a small camera motion
    #[arg(long, value_name = "PERCENT", value_parser = non_negative)]
    max_shimmer: Option<f64>,
    /// The most time for all passes, at --size
    #[arg(long, value_name = "MS", value_parser = non_negative)]
    max_ms: Option<f64>,
    /// The most memory for the maps
    #[arg(long, value_name = "MB", value_parser = non_negative)]
    max_mb: Option<f64>,
    /// What the Pareto front is drawn for [default: time, or fetches on a software renderer]
    #[arg(long)]
    cost: Option<CostAxis>,
    /// The sides of the maps to try
    #[arg(long, value_name = "SIDE,...", value_delimiter = ',', default_values_t = RecommendOptions::default().map_sizes)]
    map_sizes: Vec<u32>,
    /// The filters to try [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    filters: Vec<String>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write a report, the table, or a study of the Pareto front with the best variant active
    #[arg(short, long, value_name = "OUT.html|OUT.csv|STUDY.toml")]
    output: Option<PathBuf>,
}

impl Recommend {
    pub fn run(self) -> anyhow::Result<()> {
        check_output(self.output.as_deref(), &["html", "csv", "toml"])?;
        let opened = self.options.open()?;
        let library = opened.study.library(&self.options.changes.library()?);
        let is_filter = |name: &&String| library.with_role(Role::Filter).any(|filter| filter.name == **name);
        if let Some(name) = self.filters.iter().find(|name| !is_filter(name)) {
            return Err(BadUsage(format!("--filters: `{name}` is not {}", library.valid_stacks(Role::Filter))).into());
        }
        // These options stand for keys, whose declarations say what is valid.
        let size_key = if opened.shot.light.emitter.kind == LightKind::Sun { "light.angle" } else { "light.radius" };
        let sizes = self.map_sizes.iter().map(|&side| ("map.size", f64::from(side)));
        for (key, value) in sizes.chain(self.softness.map(|softness| (size_key, softness))) {
            opened.study.clone().set(key, &value.to_string(), &library)?;
        }
        let study_path = self.output.as_deref().filter(|path| has_extension(path, "toml"));
        let options = RecommendOptions {
            softness: self.softness,
            max_shimmer: self.max_shimmer,
            max_ms: self.max_ms,
            max_megabytes: self.max_mb,
            resolution: None,
            axis: self.cost,
            map_sizes: self.map_sizes,
            filters: self.filters.into_iter().collect(),
            measures_front: self.json || (self.output.is_some() && study_path.is_none()),
            times_all: false,
        };
        opened.work(|task| {
            let found = recommend(task, &library, &options)?;
            let renderer = task.renderer.gl().info().renderer.clone();
            if self.json { print_json(&json(&found, &renderer)) } else { print(&text(&found)) }?;
            if let Some(path) = study_path {
                return Ok(found.study_of_front().ok_or(ExportError::NoCandidate)?.save(path)?);
            }
            let table = Table { renderer: &renderer, readings: &found.readings() };
            save_measures(self.output.as_deref(), &table, task, None, || Report::recommendation(&found))
        })
    }
}

fn json(found: &Recommendation, renderer: &str) -> serde_json::Value {
    let row = |candidate: &Candidate| {
        let mut row = json_row(&candidate.reading);
        row["cost"] = json!(candidate.cost);
        row["pareto"] = json!(candidate.is_on_front);
        row["objection"] = json!(candidate.objection);
        row["settings"] = candidate.variant.assignments().into_iter().collect();
        row
    };
    json!({
        "renderer": renderer,
        "cost": found.axis.label(),
        "best": found.best().map(|best| best.variant.title()),
        "candidates": found.candidates.iter().map(row).collect::<Vec<_>>(),
        "findings": found.findings,
    })
}

fn text(found: &Recommendation) -> String {
    let mut rows = vec![["candidate", "error %", found.axis.label()].map(str::to_owned).to_vec()];
    for Candidate { variant, error, cost, .. } in &found.candidates {
        rows.push(vec![variant.title(), format!("{error:.3}"), format!("{cost:.2}")]);
    }
    let remarks = once("").chain(found.candidates.iter().map(Candidate::remark));
    let line = |(figures, remark)| format!("{figures}  {remark}").trim_end().to_owned();
    let lines: Vec<_> = aligned(&rows).into_iter().zip(remarks).map(line).collect();
    format!("{}\n\n{}", lines.join("\n"), found.findings.join("\n"))
}
