//! `shadowlab info`

use std::path::PathBuf;

use super::options::load_scene;
use super::output::{print, print_json};
use crate::export::printable;
use crate::study::Input;
use crate::technique::{Library, significant};

const EXAMPLES: &str = "\
Examples:
  shadowlab info scene.glb         # counts, bounds and warnings
  shadowlab info courtyard --json  # the same for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    /// A .gltf or .glb file, a built-in scene's name, a .toml study or a screenshot
    input: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> anyhow::Result<()> {
        let summary = load_scene(&Input::open(&self.input, Library::built_in())?.into_study())?.summary();
        if self.json {
            return print_json(&summary);
        }
        let line = |name: &str, value: &str| format!("{:<12}{}\n", name.replace('_', " "), printable(value));
        let mut figures = toml::Table::try_from(&summary)?;
        figures.remove("warnings");
        let figures = figures.iter().map(|(name, value)| line(name, &text_of(value)));
        print(&figures.chain(summary.warnings.iter().map(|warning| line("warning", warning))).collect::<String>())
    }
}

fn text_of(figure: &toml::Value) -> String {
    match figure {
        toml::Value::Array(figures) => figures.iter().map(text_of).collect::<Vec<_>>().join(", "),
        // Vertices are `f32`s, so further digits are noise.
        toml::Value::Float(number) => significant(*number, 7).to_string(),
        count => count.to_string(),
    }
}
