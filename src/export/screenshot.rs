//! A picture that carries the study that made it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;

use super::labels::draw_labels;
use crate::disk::{self, WriteError};
use crate::measure::{Judge, MeasureError};
use crate::render::{Arrangement, Frame, Legend, References, Renderer};
use crate::study::{PNG_KEYWORD, Shot, Study};
use crate::truth::{Checkpoint, Tracer};

/// A study and its picture.
#[derive(Clone, Debug)]
pub struct Screenshot {
    /// What was drawn.
    pub study: Study,
    /// The picture, at the study's size.
    pub image: RgbaImage,
}

impl Screenshot {
    /// Draws `study`. If it shows the truth, that is traced in full with the tracer that `tracer` gives.
    pub fn take(
        renderer: &mut Renderer,
        study: &Study,
        shot: &Shot,
        tracer: impl FnOnce() -> Arc<Tracer>,
        checkpoint: Checkpoint,
    ) -> Result<Self, MeasureError> {
        let arrangement = Arrangement::new(study, study.picture.size());
        let mut references = References::default();
        if study.shows_truth() {
            let mut judge = Judge::start(renderer, shot, arrangement.pane_size, tracer(), checkpoint)?;
            judge.converge(checkpoint)?;
            references = judge.references(renderer, study, checkpoint)?;
        }
        let mut image = renderer.capture(Frame { study, shot, references: &references }, study.picture.size())?;
        let legend = Legend::for_frame(renderer, study, shot, arrangement.pane_size)?;
        if study.picture.labels.unwrap_or(arrangement.placements.len() > 1 || legend.is_some()) {
            draw_labels(&mut image, study, &arrangement, legend.as_ref());
        }
        Ok(Self { study: study.clone(), image })
    }

    /// Saves it as `path`, in place of any file there.
    pub fn save(&self, path: &Path) -> Result<(), WriteError> {
        disk::write(path, self.png(&disk::real_folder_of(path)).map_err(WriteError::at(path))?)
    }

    /// Saves it in `folder` under a name that no file has yet, and returns that path.
    pub fn save_new(&self, folder: &Path) -> Result<PathBuf, WriteError> {
        disk::make_folder(folder)?;
        let png = folder.canonicalize().and_then(|folder| self.png(&folder)).map_err(WriteError::at(folder))?;
        let scene = self.study.source.name();
        disk::write_new(folder, (1..).map(|number| format!("{scene}-{number:03}.png")), png)
    }

    /// The bytes of a PNG file that will lie in `folder`.
    pub fn png(&self, folder: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.image.width(), self.image.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.add_itxt_chunk(PNG_KEYWORD.to_owned(), self.study.to_toml(folder))?;
        let rgb: Vec<[u8; 3]> =
            self.image.pixels().map(|&image::Rgba([red, green, blue, _])| [red, green, blue]).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgb.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
