//! Every file that the program writes goes through here.
//!
//! The bytes go to a temporary file beside the target, which takes the target's name only once it is
//! whole and on the disk. So a full disk, a read-only folder or a crash harms no existing file. Only
//! pipes and devices are written directly.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// The longest chain of symbolic links that is followed, as in Linux.
const MAX_LINKS: usize = 40;

/// Why a file or a folder could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    /// Names `path` in a failure to write it, for `map_err`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

/// Makes a folder, and any that lead to it.
pub fn make_folder(path: &Path) -> Result<(), WriteError> {
    fs::create_dir_all(path).map_err(WriteError::at(path))
}

/// Writes a file, in place of any there. That one's permissions are kept, and a link is followed.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    write_all([(path.to_owned(), bytes)])
}

/// Writes files that belong together, as [`write()`] does. None is replaced until all are on the disk.
pub fn write_all(files: impl IntoIterator<Item = (PathBuf, impl AsRef<[u8]>)>) -> Result<(), WriteError> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            // A pipe or a device has no contents to protect, and a folder is refused here.
            fs::write(&path, bytes).map_err(WriteError::at(&path))?;
        } else {
            drafts.push((replacement(&path, bytes.as_ref()).map_err(WriteError::at(&path))?, path));
        }
    }
    for (draft, path) in drafts {
        draft.persist(follow_links(&path)).map_err(|failure| WriteError { path, cause: failure.error })?;
    }
    Ok(())
}

/// Writes a file in `folder`, which is made if need be, under the first of `names` that is free.
/// It never replaces a file, and returns the path that it took.
pub fn write_new(
    folder: &Path,
    names: impl IntoIterator<Item = String>,
    bytes: impl AsRef<[u8]>,
) -> Result<PathBuf, WriteError> {
    make_folder(folder)?;
    let mut taken = folder.to_owned();
    for path in names.into_iter().map(|name| folder.join(name)) {
        if path.symlink_metadata().is_err() {
            let draft = draft(folder, None, bytes.as_ref()).map_err(WriteError::at(&path))?;
            match draft.persist_noclobber(&path) {
                Ok(()) => return Ok(path),
                // Another process took the name in the meantime.
                Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(failure) => return Err(WriteError { path, cause: failure.error }),
            }
        }
        taken = path;
    }
    Err(WriteError { path: taken, cause: io::Error::new(io::ErrorKind::AlreadyExists, "it already exists") })
}

/// The folder that holds `path`, with links to folders resolved so that `..` leads where it seems to.
pub fn folder_of(path: &Path) -> PathBuf {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// The folder that holds the file which `path` leads to, and so the same by whichever link it is reached.
pub fn real_folder_of(path: &Path) -> PathBuf {
    folder_of(&follow_links(path))
}

/// Where `path` leads. Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// A draft that can be renamed over whatever `path` leads to.
fn replacement(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // A rename needs leave to change only the folder, so this asks whether the file may be changed too.
    let existing = match File::options().write(true).open(path) {
        Ok(file) => Some(file.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    draft(&real_folder_of(path), existing, bytes)
}

/// A whole file in `folder` under a hidden name, which is removed when dropped.
fn draft(folder: &Path, model: Option<fs::Metadata>, bytes: &[u8]) -> io::Result<TempPath> {
    // The crate's own files are private to their owner, whereas these should follow the umask.
    let (mut file, path) = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
    if let Some(model) = model {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt as _, fchown};
            // Only root may give a file away. Anyone else becomes its owner, but can keep a group of theirs.
            fchown(&file, None, Some(model.gid())).ok();
            fchown(&file, Some(model.uid()), None).ok();
        }
        file.set_permissions(model.permissions())?;
    }
    file.write_all(bytes)?;
    // Some file systems find only now that they are full.
    file.sync_all()?;
    Ok(path)
}
