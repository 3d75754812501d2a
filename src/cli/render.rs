//! `shadowlab render`

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::options::{Opened, StudyOptions, output_extension};
use crate::export::Screenshot;
use crate::gl::Gl;
use crate::measure::uninterrupted;
use crate::render::Renderer;
use crate::study::{Layout, Study, View};
use crate::truth::Tracer;

#[derive(clap::Args)]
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
        output_extension(&self.output, &["png"])?;
        let Opened { study, shot, .. } = self.options.open(self.options.study(|study| self.choose_view(study))?)?;
        let mut renderer = Renderer::new(&Gl::offscreen()?);
        let screenshot = Screenshot::take(
            &mut renderer,
            &study,
            &shot,
            || Arc::new(Tracer::new(shot.scene.0.clone())),
            &uninterrupted,
        )?;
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
