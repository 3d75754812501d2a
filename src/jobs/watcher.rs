//! Notices when files change on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};

use super::Wake;
use crate::disk::folder_of;

/// An exporter has finished once it has written nothing for this long.
const QUIET: Duration = Duration::from_millis(300);

/// Watches until it is dropped.
pub struct Watcher {
    has_changed: Arc<AtomicBool>,
    _debouncer: Debouncer<RecommendedWatcher>,
}

impl Watcher {
    /// Watches files, and the files directly in folders. Returns none if the system cannot.
    pub fn new(paths: &[PathBuf], wake: &Wake) -> Option<Self> {
        // Programs save by renaming a new file over the old, so it is the folder that must be watched.
        let resolved = |path: &PathBuf| {
            path.canonicalize().unwrap_or_else(|_| folder_of(path).join(path.file_name().unwrap_or_default()))
        };
        let paths: BTreeSet<_> = paths.iter().map(resolved).collect();
        let folders: BTreeSet<_> =
            paths.iter().map(|path| if path.is_dir() { path.clone() } else { folder_of(path) }).collect();
        let has_changed = Arc::new(AtomicBool::new(false));
        let (flag, wake) = (has_changed.clone(), wake.clone());
        let on_events = move |batch: DebounceEventResult| {
            let is_relevant = match batch {
                Ok(DebouncedEventBatch::Events(events)) => {
                    let mut settled = events.iter().filter(|event| event.kind == DebouncedEventKind::Any);
                    settled.any(|event| event.path.ancestors().take(2).any(|path| paths.contains(path)))
                }
                other => other.is_ok(),
            };
            if is_relevant {
                flag.store(true, Ordering::Relaxed);
                wake();
            }
        };
        let mut debouncer = new_debouncer(QUIET, on_events).ok()?;
        let watched = folders
            .iter()
            .filter(|folder| debouncer.watcher().watch(folder, RecursiveMode::NonRecursive).is_ok())
            .count();
        (watched > 0).then_some(Self { has_changed, _debouncer: debouncer })
    }

    /// Whether anything has changed since the last call.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}
