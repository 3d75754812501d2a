//! `shadowlab info`

use std::path::PathBuf;

use super::options::load_scene;
use super::{print, print_json};
use crate::export::printable;
use crate::study::Input;
use crate::technique::{Library, Value};

#[derive(clap::Args)]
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
        let mut text = String::new();
        for (name, value) in toml::Table::try_from(&summary)?.iter().filter(|(name, _)| *name != "warnings") {
            text += &format!(
                "{:<12}{}\n",
                name.replace('_', " "),
                printable(&Value::text_of_toml(value)).replace(',', ", ")
            );
        }
        text.extend(summary.warnings.iter().map(|warning| format!("{:<12}{}\n", "warning", printable(warning))));
        print(&text)
    }
}
