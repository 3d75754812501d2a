//! `shadowlab tune`

use std::path::PathBuf;

use serde_json::json;

use super::options::{StudyOptions, non_negative, output_extension};
use super::{BadUsage, print, print_json};
use crate::measure::{ErrorClass, Faults, Improvement, TuneOptions, Tuned, Viewpoint, tune};

#[derive(clap::Args)]
pub struct Tune {
    #[command(flatten)]
    options: StudyOptions,
    /// Keep a key at its value
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    lock: Vec<String>,
    /// Also tune for the camera and light that these changes give
    #[arg(long, value_name = "'KEY=VALUE ...'")]
    also: Vec<String>,
    /// Leave out the two nearby cameras and lights
    #[arg(long)]
    no_nearby: bool,
    /// Raise the bias amounts by this much above the best clean ones
    #[arg(long, value_name = "PERCENT", value_parser = non_negative, default_value_t = 100.0 * TuneOptions::default().margin)]
    margin: f64,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Save the study with the tuned values
    #[arg(short, long, value_name = "STUDY.toml")]
    output: Option<PathBuf>,
}

impl Tune {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.as_deref().map(|path| output_extension(path, &["toml"])).transpose()?;
        let mut opened = self.options.open(self.options.study(|_| {})?)?;
        let study = &opened.study;
        if let Some(key) = self.lock.iter().find(|key| study.find(key).is_none()) {
            let keys = TuneOptions::lockable_keys(study.active(), opened.shot.light.emitter.kind).join(", ");
            return Err(BadUsage(format!("--lock: `{key}` is not in use; tuning would change {keys}")).into());
        }
        let viewpoint = |assignments: &String| {
            let mut changed = study.clone();
            changed.set_all(assignments, &study.library(crate::technique::Library::built_in()))?;
            let viewpoint = Viewpoint::of(&changed);
            (changed.camera, changed.light) = (study.camera.clone(), study.light.clone());
            anyhow::ensure!(changed == *study, BadUsage("--also takes only camera.* and light.* keys".to_owned()));
            Ok(viewpoint)
        };
        let options = TuneOptions {
            locked: self.lock.iter().cloned().collect(),
            nearby: !self.no_nearby,
            views: self.also.iter().map(viewpoint).collect::<anyhow::Result<_>>()?,
            margin: self.margin / 100.0,
        };

        let tuned = opened.work(|task| Ok(tune(task, &options)?))?;
        if self.json { print_json(&json(&tuned)) } else { print(&text(&tuned)) }?;
        *opened.study.active_mut() = tuned.variant;
        self.output.map_or(Ok(()), |path| Ok(opened.study.save(&path)?))
    }
}

fn figures(faults: Faults) -> impl Iterator<Item = (&'static str, f64)> {
    let classes = ErrorClass::ALL.map(|class| (class.name(), faults.error.of(class)));
    [("error", faults.error.total())].into_iter().chain(classes).chain([("speckle", faults.speckle)])
}

fn json(tuned: &Tuned) -> serde_json::Value {
    let view = |view: Improvement| {
        let [before, after] = [view.before, view.after].map(|faults| figures(faults).collect::<serde_json::Value>());
        json!({ "before": before, "after": after })
    };
    json!({
        "clean": tuned.is_clean,
        "changes": tuned.changes,
        "own_view": view(tuned.own_view),
        "unseen_view": tuned.unseen_view.map(view),
        "findings": tuned.findings,
        "trials": tuned.trials,
    })
}

fn text(tuned: &Tuned) -> String {
    let mut text: String = tuned
        .changes
        .iter()
        .map(|change| format!("{}={}  (was {})\n", change.key, change.after, change.before))
        .collect();
    text += &format!("\n{:<22}", "percent");
    text.extend(figures(tuned.own_view.after).map(|(name, _)| format!("{name:>12}")));
    for (name, view) in [("this view", Some(tuned.own_view)), ("unseen view", tuned.unseen_view)] {
        for (moment, faults) in view.into_iter().flat_map(|view| [("before", view.before), ("after", view.after)]) {
            text += &format!("\n{name:<14}{moment:<8}");
            text.extend(figures(faults).map(|(_, figure)| format!("{figure:>12.3}")));
        }
    }
    format!("{}\n\n{}", text.trim_start(), tuned.findings.join("\n"))
}
