//! What the user can open: a scene, or a study that is saved alone or inside a screenshot.

use std::fs::File;
use std::io::{BufReader, Read as _};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{Study, StudyFileError};
use crate::disk::{folder_of, real_folder_of};
use crate::scene::{self, Builtin, LoadError, LoadStage, Scene};
use crate::technique::Library;

/// The keyword of the PNG text chunk that holds a screenshot's study.
pub const PNG_KEYWORD: &str = "shadowlab-study";

/// The longest study that is read.
const MAX_STUDY_BYTES: usize = 16 << 20;

/// Where a study's scene comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SceneSource {
    /// The program.
    Builtin(Builtin),
    /// A glTF file, by its absolute path.
    File(PathBuf),
}

impl Default for SceneSource {
    fn default() -> Self {
        Self::Builtin(Builtin::ALL[0])
    }
}

impl SceneSource {
    /// The glTF file at `path`. Its own name is kept even if it is a link, since its textures lie beside that.
    pub fn file(path: &Path) -> Self {
        Self::File(folder_of(path).join(path.file_name().unwrap_or_default()))
    }

    /// A short name, for titles and for naming files.
    pub fn name(&self) -> String {
        match self {
            Self::Builtin(builtin) => builtin.name().to_owned(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    /// Builds or reads the scene at `index`, or the default one.
    pub fn load(
        &self,
        index: Option<u32>,
        progress: &(dyn Fn(LoadStage, f32) -> ControlFlow<()> + Sync),
    ) -> Result<Scene, LoadError> {
        match self {
            Self::Builtin(builtin) => Ok(builtin.build()),
            Self::File(path) => scene::load(path, index.map(|index| index as usize), progress),
        }
    }
}

/// Something that the user asked to open.
#[derive(Clone, Debug)]
pub enum Input {
    /// A scene, with no opinion on shadows.
    Scene(SceneSource),
    /// A whole study.
    Study(Box<Study>),
}

/// Why a study or a screenshot could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct InputError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Png(#[from] png::DecodingError),
    #[error(transparent)]
    Study(#[from] StudyFileError),
    #[error("this picture holds no study; it was not saved by Shadowlab, or an editor removed the study")]
    NoStudy,
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {} MiB for a study", MAX_STUDY_BYTES >> 20)]
    TooLarge,
    #[error("there is no such file, and the built-in scenes are {}", Builtin::ALL.map(Builtin::name).join(", "))]
    UnknownName,
}

impl Input {
    /// Reads a study or a screenshot, or recognises a scene. A scene itself is not read yet.
    pub fn open(path: &Path, library: &Library) -> Result<Self, InputError> {
        let study = |text: String| Ok(Self::Study(Box::new(Study::from_toml(&text, &real_folder_of(path), library)?)));
        let input = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("toml") => read_text(path).and_then(study),
            Some("png") => read_chunk(path).and_then(study),
            None if !path.is_file() => {
                let builtin = path.to_str().and_then(Builtin::from_name);
                builtin.map(|builtin| Self::Scene(SceneSource::Builtin(builtin))).ok_or(if path.exists() {
                    Cause::NotAFile
                } else {
                    Cause::UnknownName
                })
            }
            _ => Ok(Self::Scene(SceneSource::file(path))),
        };
        input.map_err(|cause| InputError { path: path.to_owned(), cause })
    }

    /// The study that it holds, or a new one of its scene.
    pub fn into_study(self) -> Study {
        match self {
            Self::Scene(source) => Study::new(source),
            Self::Study(study) => *study,
        }
    }
}

fn open_regular(path: &Path) -> Result<File, Cause> {
    if path.metadata()?.is_file() { Ok(File::open(path)?) } else { Err(Cause::NotAFile) }
}

fn read_text(path: &Path) -> Result<String, Cause> {
    let (mut file, mut text) = (open_regular(path)?, String::new());
    if file.metadata()?.len() > MAX_STUDY_BYTES as u64 {
        return Err(Cause::TooLarge);
    }
    file.read_to_string(&mut text)?;
    Ok(text)
}

fn read_chunk(path: &Path) -> Result<String, Cause> {
    let reader = png::Decoder::new(BufReader::new(open_regular(path)?)).read_info()?;
    let mut chunk =
        reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD).ok_or(Cause::NoStudy)?.clone();
    chunk.decompress_text_with_limit(MAX_STUDY_BYTES)?;
    Ok(chunk.get_text()?)
}
