//! `shadowlab render`

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::options::{Opened, StudyOptions};
use super::output::check_output;
use crate::export::Screenshot;
use crate::gl::Gl;
use crate::measure::uninterrupted;
use crate::render::Renderer;
use crate::study::{Layout, Study, View};
use crate::truth::Tracer;

const EXAMPLES: &str = "\
Examples:
  shadowlab render courtyard -o shaded.png                          # as the window shows it
  shadowlab render dunes -o acne.png --set bias=none --view error   # where it is wrong, and why
  shadowlab render room -o soft.png --preset soft --size 3840x2160  # soft shadows in 4K";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[command(flatten)]
    options: StudyOptions,
    /// The PNG file to write, which also carries the study
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What to show; mask and truth are the visibility term alone, as linear grey
    #[arg(long, value_parser = PossibleValuesParser::new(View::ALL.iter().map(|view| view.name())))]
    view: Option<String>,
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        check_output(Some(&self.output), &["png"])?;
        let Opened { study, shot, .. } =
            self.options.load(self.options.study_after(|study| self.choose_view(study))?)?;
        let mut renderer = Renderer::new(&Gl::offscreen()?);
        let tracer = || Arc::new(Tracer::new(shot.scene.0.clone()));
        let screenshot = Screenshot::take(&mut renderer, &study, &shot, tracer, &uninterrupted)?;
        Ok(screenshot.save(&self.output)?)
    }

    fn choose_view(&self, study: &mut Study) {
        let Some(&view) = View::ALL.iter().find(|view| Some(view.name()) == self.view.as_deref()) else { return };
        study.display.view = view;
        // These two are data, so a saved layout does not apply to them, though `--set` still can.
        if matches!(view, View::Mask | View::Truth) {
            (study.display.layout, study.picture.labels) = (Layout::Single, None);
        }
    }
}
