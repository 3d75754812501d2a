//! `shadowlab sweep`

use std::path::PathBuf;

use super::options::{StudyOptions, output_extension};
use super::{BadUsage, note, print, print_json, save_measures};
use crate::export::{Report, Table};
use crate::measure::SweepPlan;

#[derive(clap::Args)]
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
        self.output.as_deref().map(|path| output_extension(path, &["html", "csv"])).transpose()?;
        let (key, ends) = parse_range(&self.range)?;
        let study = self.options.study(|_| {})?;
        let plan = SweepPlan::new(&study, key, ends, self.steps)?;
        let opened = self.options.open(study)?;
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
                let mut points = table.json()["variants"].take();
                for (index, point) in sweep.points.iter().enumerate() {
                    points[index]["value"] = serde_json::json!(point.value);
                }
                print_json(
                    &serde_json::json!({ "key": key, "best": sweep.best().map(|best| &best.value), "points": points }),
                )?;
            } else {
                let best = sweep.best().map(|best| format!("The least error is at {}.", best.reading.name));
                print(&(table.text() + &best.unwrap_or_default()))?;
            }
            save_measures(self.output.as_deref(), &table, task, None, || Report::sweep(&opened.study, &sweep))
        })
    }
}

fn parse_range(text: &str) -> Result<(&str, Option<[f64; 2]>), BadUsage> {
    let Some((key, range)) = text.split_once('=') else { return Ok((text, None)) };
    let ends = range.split_once("..").and_then(|(from, to)| Some([from.trim().parse().ok()?, to.trim().parse().ok()?]));
    ends.map(|ends| (key, Some(ends)))
        .ok_or_else(|| BadUsage(format!("a sweep takes KEY=FROM..TO, such as constant.depth=0..0.01, not `{text}`")))
}
