//! `shadowlab recommend`

use std::path::PathBuf;

use serde_json::json;

use super::options::{StudyOptions, non_negative, output_extension};
use super::{BadUsage, print, print_json, save_measures};
use crate::export::{Report, Table};
use crate::measure::{CostAxis, RecommendOptions, Recommendation, recommend};
use crate::scene::LightKind;
use crate::technique::Role;

#[derive(clap::Args)]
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
        let extension =
            self.output.as_deref().map(|path| output_extension(path, &["html", "csv", "toml"])).transpose()?;
        let opened = self.options.open(self.options.study(|_| {})?)?;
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
        let options = RecommendOptions {
            softness: self.softness,
            max_shimmer: self.max_shimmer,
            max_ms: self.max_ms,
            max_megabytes: self.max_mb,
            resolution: None,
            axis: self.cost,
            map_sizes: self.map_sizes,
            filters: self.filters.into_iter().collect(),
            measures_front: true,
        };
        opened.work(|task| {
            let found = recommend(task, &library, &options)?;
            let readings: Vec<_> = found.candidates.iter().map(|candidate| candidate.reading.clone()).collect();
            let renderer = task.renderer.gl().info().renderer.clone();
            let table = Table { renderer: &renderer, readings: &readings };
            if self.json { print_json(&json(&found, &table)) } else { print(&text(&found)) }?;
            match self.output.as_deref() {
                Some(path) if extension == Some("toml") => Ok(found.study_of_front().save(path)?),
                path => save_measures(path, &table, task, None, || Report::recommendation(&found)),
            }
        })
    }
}

fn json(found: &Recommendation, table: &Table<'_>) -> serde_json::Value {
    let mut candidates = table.json()["variants"].take();
    for (index, candidate) in found.candidates.iter().enumerate() {
        let entry = &mut candidates[index];
        (entry["cost"], entry["pareto"]) = (json!(candidate.cost), json!(candidate.is_on_front));
        entry["objection"] = json!(candidate.objection);
        entry["settings"] = candidate.variant.assignments().into_iter().collect();
    }
    let best = found.best().map(|best| best.variant.title());
    json!({ "renderer": table.renderer, "cost": found.axis.label(), "best": best, "candidates": candidates, "findings": found.findings })
}

fn text(found: &Recommendation) -> String {
    let mut text = format!("{:<28}{:>9}{:>20}\n", "candidate", "error %", found.axis.label());
    for candidate in &found.candidates {
        let remark = candidate.objection.as_deref().unwrap_or(if candidate.is_on_front { "Pareto front" } else { "" });
        let line =
            format!("{:<28}{:>9.3}{:>20.2}  {remark}", candidate.variant.title(), candidate.error, candidate.cost);
        text.extend([line.trim_end(), "\n"]);
    }
    format!("{text}\n{}", found.findings.join("\n"))
}
