//! The user's own techniques: a folder of GLSL files, and their place in a study.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{STACK_KEYS, SceneSource, Study};
use crate::disk::{self, WriteError};
use crate::technique::{Library, Technique, TechniqueError};

/// The longest technique that is read: a hundred times the longest built-in one.
const MAX_TECHNIQUE_BYTES: u64 = 1 << 20;

/// Why a technique could not be started.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Its name is not valid, or is taken.
    #[error(transparent)]
    Name(#[from] TechniqueError),
    /// Its file could not be made.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A folder of the user's techniques, and the last version of each that worked.
#[derive(Clone, Debug)]
pub struct TechniqueFolder {
    path: PathBuf,
    working: BTreeMap<String, Arc<Technique>>,
}

impl TechniqueFolder {
    /// The folder at `path`, with nothing read yet.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), working: BTreeMap::new() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads each `.glsl` file, and passes each one that has changed to `compile`. A file that either
    /// refuses keeps its last working version, and is reported.
    pub fn reload(&mut self, mut compile: impl FnMut(&Arc<Technique>) -> Result<(), String>) -> Vec<TechniqueError> {
        let files = match self.files() {
            Ok(files) => files,
            Err(error) => {
                return vec![TechniqueError { file: self.path.display().to_string(), cause: error.to_string() }];
            }
        };
        self.working.retain(|name, _| files.contains_key(name));
        let mut load = |name: String, path: &Path| {
            let refused = |cause: String| TechniqueError { file: format!("{name}.glsl"), cause };
            check_not_built_in(&name)?;
            let technique = own_technique(&name, &read(path).map_err(|error| refused(error.to_string()))?)?;
            if self.working.get(&name) != Some(&technique) {
                compile(&technique).map_err(refused)?;
                self.working.insert(name, technique);
            }
            Ok(())
        };
        files.into_iter().filter_map(|(name, path)| load(name, &path).err()).collect()
    }

    /// The built-in techniques and this folder's.
    pub fn library(&self) -> Library {
        let mut library = Library::built_in().clone();
        self.working.values().for_each(|technique| library.insert(technique.clone()));
        library
    }

    /// Starts the technique `name` as a copy of `original`, and returns its file. It never replaces one.
    pub fn start_from(&self, original: &Technique, name: &str) -> Result<PathBuf, StartError> {
        let title = original.text.lines().find(|line| line.starts_with("title"));
        let text =
            title.map_or(original.text.clone(), |line| original.text.replacen(line, &format!("title = {name:?}"), 1));
        check_not_built_in(name)?;
        own_technique(name, &text)?;
        Ok(disk::write_new(&self.path, [format!("{name}.glsl")], text)?)
    }

    /// Each technique's file by its name. Editors keep their own copies in hidden files.
    fn files(&self) -> io::Result<BTreeMap<String, PathBuf>> {
        let named = |path: PathBuf| {
            let name = path.file_name()?.to_string_lossy().strip_suffix(".glsl")?.to_owned();
            (!name.starts_with('.') && path.is_file()).then_some((name, path))
        };
        std::fs::read_dir(&self.path)?.filter_map(|entry| entry.map(|entry| named(entry.path())).transpose()).collect()
    }
}

impl Study {
    /// The techniques that its variants hold values for, apart from the built-in ones.
    pub(super) fn own_techniques(&self) -> BTreeMap<&str, &Arc<Technique>> {
        let held = self.variants.iter().flat_map(|variant| variant.techniques().iter().chain(variant.shelved()));
        let own = held.map(|held| held.technique()).filter(|technique| !is_built_in(technique));
        own.map(|technique| (technique.name.as_str(), technique)).collect()
    }

    /// `library` with this study's own techniques, which is what its keys can name.
    pub fn library(&self, library: &Library) -> Library {
        let mut whole = library.clone();
        self.own_techniques().into_values().for_each(|technique| whole.insert(technique.clone()));
        whole
    }

    /// Moves every variant to the versions of the user's techniques in `library`. Values that the user
    /// changed are kept where they are still valid, and the rest follow the new defaults.
    pub fn rebind(&mut self, library: &Library) {
        for technique in library.all().filter(|technique| !is_built_in(technique)) {
            self.variants.iter_mut().for_each(|variant| variant.rebind(technique));
        }
    }
}

/// Reads a technique of the user's, whose name must not be taken for another kind of key.
pub(super) fn own_technique(name: &str, text: &str) -> Result<Arc<Technique>, TechniqueError> {
    let study = Study::new(SceneSource::default());
    let sections = study.sections().into_iter().chain(study.active().map_sections());
    let mut taken = sections.map(|section| section.name()).chain(STACK_KEYS.map(|(key, _)| key)).chain(["name"]);
    if taken.any(|taken| taken == name) {
        let cause = format!("`{name}` already names some keys; give the file another name");
        return Err(TechniqueError { file: format!("{name}.glsl"), cause });
    }
    Technique::parse(name, text).map(Arc::new)
}

fn is_built_in(technique: &Arc<Technique>) -> bool {
    Library::built_in().find(&technique.name) == Some(technique)
}

fn check_not_built_in(name: &str) -> Result<(), TechniqueError> {
    if Library::built_in().find(name).is_some() {
        let cause = format!("`{name}` is built in; give the file another name");
        return Err(TechniqueError { file: format!("{name}.glsl"), cause });
    }
    Ok(())
}

fn read(path: &Path) -> io::Result<String> {
    if path.metadata()?.len() > MAX_TECHNIQUE_BYTES {
        return Err(io::Error::other("it is larger than the limit of 1 MiB"));
    }
    std::fs::read_to_string(path)
}
