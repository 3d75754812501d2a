//! `shadowlab bench`

use std::path::PathBuf;
use std::time::Instant;

use super::options::{Opened, StudyOptions};
use super::output::{print, print_json};
use crate::disk;
use crate::export::Screenshot;
use crate::gl::Gl;
use crate::measure::{self, Interaction};

const EXAMPLES: &str = "\
Examples:
  shadowlab bench courtyard                           # the default preset
  shadowlab bench scene.glb --set filter=pcss --json  # another filter, for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    #[command(flatten)]
    options: StudyOptions,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Save two successive timed frames of each interaction in this folder
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let study = self.options.study()?;
        let gl = Gl::offscreen()?;
        let mut bench = measure::Bench::new(&gl, &study)?;

        let start = Instant::now();
        let Opened { study, shot, .. } = self.options.load(study)?;
        bench.frame(&study, &shot)?;
        let mut figures = vec![("load", start.elapsed().as_secs_f64() * 1e3)];

        for drag in bench.drag(Interaction::ALL, &study, &shot)? {
            let name = drag.interaction.name();
            figures.push((name, drag.timing().median));
            let Some(folder) = &self.dump else { continue };
            disk::make_folder(folder)?;
            for (index, (study, image)) in drag.pictures.into_iter().enumerate() {
                Screenshot { study, image }.save(&folder.join(format!("{name}-{index}.png")))?;
            }
        }

        let renderer = gl.info().renderer.as_str();
        if self.json {
            let figures = figures.into_iter().map(|(name, ms)| (name, serde_json::Value::from(ms)));
            print_json(&figures.chain([("renderer", renderer.into())]).collect::<serde_json::Value>())
        } else {
            let lines: String = figures.iter().map(|(name, ms)| format!("{name:<8}{ms:>9.1} ms\n")).collect();
            print(&format!("{lines}\nTimes are from {renderer}, at {}x{}.", study.picture.width, study.picture.height))
        }
    }
}
