//! `shadowlab new-technique`

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::output::{check_extension, print};
use crate::disk::folder_of;
use crate::study::TechniqueFolder;
use crate::technique::Library;

const EXAMPLES: &str = "\
Examples:
  shadowlab new-technique own/blur.glsl --from pcf  # start a filter named blur
  shadowlab --techniques own --set filter=blur      # see it change as you edit it";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct NewTechnique {
    /// The file to make; its name becomes the technique's
    #[arg(value_name = "DIR/NAME.glsl")]
    file: PathBuf,
    /// The built-in technique to copy
    #[arg(long, value_name = "NAME", value_parser = built_in_names())]
    from: String,
}

impl NewTechnique {
    pub fn run(self) -> anyhow::Result<()> {
        check_extension(&self.file, &["glsl"])?;
        let original = Library::built_in().find(&self.from).expect("clap accepts only the library's names");
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let path = TechniqueFolder::new(&folder_of(&self.file)).start_from(original, &name)?;
        print(&path.display().to_string())
    }
}

fn built_in_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Library::built_in().all().map(|technique| technique.name.as_str()))
}
