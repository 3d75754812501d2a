//! What the window remembers between runs: its settings, and each run's last study.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::SystemTime;

use etcetera::BaseStrategy as _;
use serde::{Deserialize, Serialize};

use crate::study::{Study, write_atomically};

const RECENT_FILES: usize = 10;
/// Each run keeps its study in a file of its own, so that neither a later run nor a second window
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
}

impl Default for Settings {
    fn default() -> Self {
        Self { window_size: [1280, 720], zoom: 1.0, recent_files: Vec::new(), screenshot_folder: None }
    }
}

/// The remembered state, which is written on a thread of its own so that a slow disk costs no frame.
pub struct Memory {
    pub(super) settings: Settings,
    written_settings: Settings,
    folder: PathBuf,
    /// The studies of earlier runs, newest first.
    earlier: Vec<PathBuf>,
    own_study: PathBuf,
    writer: Option<(Sender<(PathBuf, String)>, JoinHandle<()>)>,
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

        let studies = folder.join("autosaves");
        let files = std::fs::read_dir(&studies).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut earlier: Vec<_> =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
        earlier.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
        for old in earlier.split_off(earlier.len().min(KEPT_STUDIES - 1)) {
            std::fs::remove_file(old).ok();
        }
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let own_study = studies.join(format!("{started}-{}.toml", std::process::id()));

        let ((sender, receiver), (failure, failures)) = (channel::<(PathBuf, String)>(), channel());
        let writer = std::thread::spawn(move || {
            for (path, text) in receiver {
                if let Err(error) =
                    std::fs::create_dir_all(&studies).and_then(|()| write_atomically(&path, text.as_bytes()))
                {
                    failure.send(format!("Cannot keep a recovery copy in {}: {error}", studies.display())).ok();
                }
            }
        });
        Self {
            written_settings: settings.clone(),
            settings,
            folder: folder.to_owned(),
            earlier,
            own_study,
            writer: Some((sender, writer)),
            failures,
        }
    }

    /// The studies of earlier runs, newest first.
    pub fn earlier_studies(&self) -> &[PathBuf] {
        &self.earlier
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

    /// Keeps `study` for the next run, and against a crash.
    pub(super) fn keep(&self, study: &Study) {
        // No folder is given, so that the scene's path is written in full.
        self.write(self.own_study.clone(), study.to_toml(Path::new("")));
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

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
