//! `shadowlab tune`

use std::iter::once;
use std::path::PathBuf;

use serde_json::json;

use super::BadUsage;
use super::options::{StudyOptions, non_negative};
use super::output::{check_output, note, print, print_json};
use crate::export::aligned;
use crate::measure::{Change, ErrorClass, Faults, Improvement, TuneOptions, Tuned, Viewpoint, tune};
use crate::study::Study;
use crate::technique::Library;

const EXAMPLES: &str = "\
Examples:
  shadowlab tune street --set bias=normal-offset,constant -o tuned.toml  # amounts for these two biases
  shadowlab tune scene.glb --preset three -o tuned.toml                  # bias and normalBias for three.js
  shadowlab tune dunes --preset babylon --also light.elevation=10        # values that hold at dusk too";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
        check_output(self.output.as_deref(), &["toml"])?;
        let mut opened = self.options.open()?;
        let study = &opened.study;
        if let Some(key) = self.lock.iter().find(|key| study.find(key).is_none()) {
            let keys = TuneOptions::lockable_keys(study.active(), opened.shot.light.emitter.kind).join(", ");
            return Err(BadUsage(format!("--lock: `{key}` is not in use; tuning would change {keys}")).into());
        }
        let options = TuneOptions {
            locked: self.lock.iter().cloned().collect(),
            nearby: !self.no_nearby,
            views: self.also.iter().map(|assignments| viewpoint(study, assignments)).collect::<anyhow::Result<_>>()?,
            margin: self.margin / 100.0,
        };

        let tuned = opened.work(|task| Ok(tune(task, &options)?))?;
        if self.json { print_json(&json(&tuned)) } else { print(&text(&tuned)) }?;
        *opened.study.active_mut() = tuned.variant;
        if let Some(path) = self.output {
            opened.study.save(&path)?;
            let name = path.to_string_lossy();
            note(&format!("Saved. To take it home: shadowlab export {} -o shadow", shlex::try_quote(&name)?));
        }
        Ok(())
    }
}

/// The camera and the light that `assignments` give `study`.
fn viewpoint(study: &Study, assignments: &str) -> anyhow::Result<Viewpoint> {
    let mut changed = study.clone();
    changed.set_all(assignments, &study.library(Library::built_in()))?;
    let viewpoint = Viewpoint::of(&changed);
    (changed.camera, changed.light) = (study.camera.clone(), study.light.clone());
    anyhow::ensure!(changed == *study, BadUsage("--also takes only camera.* and light.* keys".to_owned()));
    Ok(viewpoint)
}

fn figures(faults: Faults) -> impl Iterator<Item = (&'static str, f64)> {
    let classes = ErrorClass::ALL.map(|class| (class.name(), faults.error.of(class)));
    once(("error", faults.error.total())).chain(classes).chain([("speckle", faults.speckle)])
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
    let line = |Change { key, before, after }: &Change| format!("{key}={after}  (was {before})\n");
    let changes: String = tuned.changes.iter().map(line).collect();

    let headings = figures(tuned.own_view.after).map(|(name, _)| name);
    let mut rows = vec![once("percent").chain(headings).map(str::to_owned).collect()];
    let mut add = |name: String, faults| {
        rows.push(once(name).chain(figures(faults).map(|(_, figure)| format!("{figure:.3}"))).collect());
    };
    for (name, view) in [("this view", Some(tuned.own_view)), ("unseen view", tuned.unseen_view)] {
        match view {
            Some(view) if tuned.changes.is_empty() => add(name.to_owned(), view.before),
            Some(view) => {
                add(format!("{name}, before"), view.before);
                add(format!("{name}, after"), view.after);
            }
            None => {}
        }
    }
    let text = format!("{changes}\n{}\n\n{}", aligned(&rows).join("\n"), tuned.findings.join("\n"));
    text.trim_start().to_owned()
}
