//! Why a file was refused.

use std::path::{Path, PathBuf};

/// A refusal. It displays as a sentence or two that name the file, the cause and any remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("Cannot open {}: {fault}.", path.display())]
pub struct LoadError {
    pub(super) path: PathBuf,
    pub(super) fault: Fault,
}

impl LoadError {
    /// A failure to open `path` whose `cause` is not the importer's to name.
    pub fn new(path: &Path, cause: &impl ToString) -> Self {
        Self { path: path.to_owned(), fault: Fault::Unreadable(cause.to_string()) }
    }

    /// The file that was being opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the scene's own file does not exist, as opposed to one that it refers to.
    pub fn is_not_found(&self) -> bool {
        matches!(self.fault, Fault::NotFound)
    }

    /// Whether the caller stopped the load.
    pub fn is_cancelled(&self) -> bool {
        matches!(self.fault, Fault::Cancelled)
    }
}

/// A cause, worded to follow a file's name and a colon.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("there is no such file")]
    NotFound,
    #[error("loading was cancelled")]
    Cancelled,
    #[error("{0}")]
    Unreadable(String),
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it is a network address, and those are never fetched")]
    Remote,
    #[error("the file is empty")]
    Empty,
    #[error("it is a Git LFS pointer, not the data itself. Fetch the data with `git lfs pull`")]
    LfsPointer,
    #[error("it is neither binary glTF nor glTF JSON in UTF-8. Export the scene as .glb or .gltf")]
    NotGltf,
    #[error("the file is cut short. Download or export it again")]
    Truncated,
    #[error("it needs glTF {0}, and only glTF 2.0 is supported. Export or convert it to 2.0")]
    Version(String),
    #[error("it requires the unsupported extension {0}. Export it again without that extension")]
    Extension(String),
    #[error("it refers to {kind} {index}, which does not exist")]
    Dangling { kind: &'static str, index: usize },
    #[error("{0}")]
    Invalid(String),
    #[error("it exceeds the limit of {limit} {unit}")]
    Limit { limit: u64, unit: &'static str },
    #[error("its buffer {0} is missing. Copy that file along with the scene, or export a single .glb")]
    MissingBuffer(String),
    #[error("its buffer {name} cannot be read: {cause}")]
    Buffer { name: String, cause: Box<Fault> },
}

pub type Result<T> = std::result::Result<T, Fault>;

/// Returns [`Fault::Invalid`] with a formatted message unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::scene::import::error::Fault::Invalid(format!($($message)+)));
        }
    };
}
pub(super) use require;

/// Follows an index that the file gives.
pub fn lookup<'a, T>(items: &'a [T], index: usize, kind: &'static str) -> Result<&'a T> {
    items.get(index).ok_or(Fault::Dangling { kind, index })
}

/// Runs another crate's decoder on the file's bytes, so that a panic in it is only a fault of the file.
pub fn contain<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Fault::Invalid("its compressed data is damaged".into())))
}
