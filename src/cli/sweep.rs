//! `shadowlab sweep`

use std::path::PathBuf;

use serde_json::json;

use super::BadUsage;
use super::options::StudyOptions;
use super::output::{check_output, note, print, print_json, save_measures};
use crate::export::{Report, Table, json_row};
use crate::measure::{self, SweepPlan, SweepPoint};

const EXAMPLES: &str = "\
Examples:
  shadowlab sweep courtyard constant.depth=0..0.02 --set bias=constant  # from acne to detachment
  shadowlab sweep dunes map.size=256..4096 --steps 5 -o sizes.html      # what a larger map buys";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    #[command(flatten)]
    options: StudyOptions,
    /// A numeric key and its range; a key alone takes its whole range
    #[arg(value_name = "KEY=FROM..TO")]
    range: String,
    /// How many values to try
    #[arg(long, default_value_t = SweepPlan::STEPS, value_parser = clap::value_parser!(u32).range(2..=1000))]
    steps: u32,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write a report, or the table
    #[arg(short, long, value_name = "OUT.html|OUT.csv")]
    output: Option<PathBuf>,
}

impl Sweep {
    pub fn run(self) -> anyhow::Result<()> {
        check_output(self.output.as_deref(), &["html", "csv"])?;
        let (key, ends) = parse_range(&self.range)?;
        let study = self.options.study()?;
        let plan = SweepPlan::new(&study, key, ends, self.steps)?;
        let opened = self.options.load(study)?;
        let place = opened.study.find(key);
        let kind = opened.shot.light.emitter.kind;
        if let Some(reason) = place.and_then(|(section, index)| opened.study.active().idle_reason(section, index, kind))
        {
            note(&format!("warning: {key} has no effect: {reason}"));
        }
        opened.work(|task| {
            let sweep = plan.run(task, &opened.scene)?;
            let (renderer, readings) = (task.renderer.gl().info().renderer.clone(), sweep.readings());
            let table = Table { renderer: &renderer, readings: &readings };
            if self.json {
                print_json(&json(&sweep))?;
            } else {
                print(&(table.text() + &sweep.finding().unwrap_or_default()))?;
            }
            save_measures(self.output.as_deref(), &table, task, None, || Report::sweep(&opened.study, &sweep))
        })
    }
}

fn json(sweep: &measure::Sweep) -> serde_json::Value {
    let row = |point: &SweepPoint| {
        let mut row = json_row(&point.reading);
        row["value"] = json!(point.value);
        row
    };
    let points: Vec<_> = sweep.points.iter().map(row).collect();
    json!({ "key": sweep.key, "best": sweep.best().map(|best| &best.value), "points": points })
}

fn parse_range(text: &str) -> Result<(&str, Option<[f64; 2]>), BadUsage> {
    let Some((key, range)) = text.split_once('=') else { return Ok((text, None)) };
    let ends = range.split_once("..").and_then(|(from, to)| Some([from.trim().parse().ok()?, to.trim().parse().ok()?]));
    ends.map(|ends| (key, Some(ends)))
        .ok_or_else(|| BadUsage(format!("a sweep takes KEY=FROM..TO, such as constant.depth=0..0.01, not `{text}`")))
}
