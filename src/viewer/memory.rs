//! What the window remembers between runs: its settings, the last study, and recovery copies.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::SystemTime;

use etcetera::BaseStrategy as _;
use serde::{Deserialize, Serialize};

use super::place::Place;
use super::workspace::SavedFile;
use crate::disk;
use crate::study::{Input, Study};
use crate::technique::Library;

const RECOVERY_FOLDER: &str = "autosaves";
const LAST_STUDY: &str = "last-study.toml";
/// Starts the comment that names the last study's file. The name is kept with the study, not in the
/// settings, so that two windows cannot leave one's study with the other's file.
const FILE_COMMENT: &str = "# The working copy of ";
const RECENT_FILES: usize = 10;
/// Each study that is edited gets a recovery copy of its own, so that no other study, run or window
/// writes over unsaved work. This many are kept.
const KEPT_STUDIES: usize = 20;

/// The user's preferences.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// In points.
    pub window_size: [u32; 2],
    pub zoom: f32,
    /// Newest first.
    pub recent_files: Vec<PathBuf>,
    /// Where screenshots go, if not in the working folder.
    pub screenshot_folder: Option<PathBuf>,
    /// The user's own techniques.
    pub technique_folder: Option<PathBuf>,
    /// Whether the card for newcomers shows.
    pub shows_start: bool,
    /// Whether the table has every column.
    pub shows_all_scores: bool,
    /// The step that the last study belongs to.
    pub lesson: Option<Place>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window_size: [1280, 720],
            zoom: 1.0,
            recent_files: Vec::new(),
            screenshot_folder: None,
            technique_folder: None,
            shows_start: true,
            shows_all_scores: false,
            lesson: None,
        }
    }
}

/// A path, and what to write there.
type FileText = (PathBuf, String);

/// The remembered state, which is written on a thread of its own so that a slow disk costs no frame.
pub struct Memory {
    pub(super) settings: Settings,
    written_settings: Settings,
    folder: PathBuf,
    /// The studies of earlier runs, newest first.
    earlier: Vec<PathBuf>,
    /// The name of each one's scene, read when it is first wanted.
    earlier_scenes: OnceCell<Vec<String>>,
    /// Tells this run's recovery copies from those of others.
    run: String,
    writer: Option<(Sender<FileText>, JoinHandle<()>)>,
    failures: std::sync::mpsc::Receiver<String>,
}

impl Memory {
    /// The memory in the user's configuration folder.
    pub fn of_user() -> Self {
        let home =
            etcetera::choose_base_strategy().map_or_else(|_| std::env::temp_dir(), |folders| folders.config_dir());
        Self::in_folder(&home.join("shadowlab"))
    }

    /// The memory in `folder`, which need not exist yet.
    pub fn in_folder(folder: &Path) -> Self {
        let text = std::fs::read_to_string(folder.join("settings.toml")).unwrap_or_default();
        let mut settings: Settings = toml::from_str(&text).unwrap_or_default();
        settings.window_size = settings.window_size.map(|side| side.clamp(400, 8192));
        settings.zoom = if (0.5..=3.0).contains(&settings.zoom) { settings.zoom } else { 1.0 };

        settings.lesson = settings.lesson.filter(|&place| Place::all().any(|known| known == place));

        let studies = folder.join(RECOVERY_FOLDER);
        let files = std::fs::read_dir(&studies).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut earlier: Vec<_> =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
        earlier.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
        for old in earlier.split_off(earlier.len().min(KEPT_STUDIES - 1)) {
            std::fs::remove_file(old).ok();
        }
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let run = format!("{started}-{}", std::process::id());

        let ((sender, receiver), (failure, failures)) = (channel::<FileText>(), channel());
        let writer = std::thread::spawn(move || {
            for (path, text) in receiver {
                if let Err(error) = disk::make_folder(&studies).and_then(|()| disk::write(&path, text)) {
                    failure.send(format!("Unsaved work may not survive a crash: {error}")).ok();
                }
            }
        });
        Self {
            written_settings: settings.clone(),
            settings,
            folder: folder.to_owned(),
            earlier,
            earlier_scenes: OnceCell::new(),
            run,
            writer: Some((sender, writer)),
            failures,
        }
    }

    /// The study that was open when the window last closed, and its file. A file that has changed
    /// since is left out, so that saving does not write over newer work unasked.
    pub fn last_study(&self, library: &Library) -> Option<(Study, Option<SavedFile>)> {
        let read = |path: &Path| Input::open(path, library).ok().map(Input::into_study);
        let last = self.folder.join(LAST_STUDY);
        let file = named_file(&last).filter(|path| modified(path) <= modified(&last));
        Some((read(&last)?, file.and_then(|path| Some(SavedFile { study: read(&path)?, path }))))
    }

    /// The recovery copies of earlier runs, newest first.
    pub(super) fn earlier_studies(&self) -> &[PathBuf] {
        &self.earlier
    }

    /// Each recovery copy, with its scene and its age in words.
    pub(super) fn describe_earlier_studies(&self, library: &Library) -> Vec<(PathBuf, String)> {
        let scene = |path: &PathBuf| {
            Input::open(path, library).map_or("unreadable".to_owned(), |input| input.into_study().source.name())
        };
        let scenes = self.earlier_scenes.get_or_init(|| self.earlier.iter().map(scene).collect());
        self.earlier
            .iter()
            .zip(scenes)
            .map(|(path, scene)| (path.clone(), format!("{scene}, {} ago", age(path))))
            .collect()
    }

    pub(super) fn note_opened(&mut self, path: &Path) {
        let (recent, path) =
            (&mut self.settings.recent_files, std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        if !self.earlier.contains(&path) && path.to_str().is_some() {
            recent.retain(|other| *other != path);
            recent.insert(0, path);
            recent.truncate(RECENT_FILES);
        }
    }

    /// Keeps `study` and the name of its `file` for the next run, and as the recovery copy of a `document`
    /// with unsaved edits.
    pub(super) fn keep(&self, study: &Study, file: Option<&Path>, document: Option<usize>) {
        // No folder is given, so that the scene's path is written in full.
        let text = study.to_toml(Path::new(""));
        if let Some(document) = document {
            self.write(self.folder.join(RECOVERY_FOLDER).join(format!("{}-{document}.toml", self.run)), text.clone());
        }
        let name = file.and_then(|path| serde_json::to_string(&std::path::absolute(path).ok()?).ok());
        let comment = name.map(|name| format!("{FILE_COMMENT}{name}\n")).unwrap_or_default();
        self.write(self.folder.join(LAST_STUDY), comment + &text);
    }

    /// Writes the settings if they have changed, and returns any failure to write since the last call.
    pub(super) fn sync(&mut self) -> Option<String> {
        if self.settings != self.written_settings {
            self.written_settings = self.settings.clone();
            self.write(self.folder.join("settings.toml"), toml::to_string(&self.settings).ok()?);
        }
        self.failures.try_iter().last()
    }

    fn write(&self, path: PathBuf, text: String) {
        if let Some((sender, _)) = &self.writer {
            sender.send((path, text)).ok();
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            writer.join().ok();
        }
    }
}

/// The file that the first line of the `last` study names.
fn named_file(last: &Path) -> Option<PathBuf> {
    serde_json::from_str(std::fs::read_to_string(last).ok()?.lines().next()?.strip_prefix(FILE_COMMENT)?).ok()
}

fn age(path: &Path) -> String {
    match modified(path).and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs() / 60 {
        0..2 => "a moment".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes"),
        minutes @ 120..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
