//! Getting bytes from paths and URIs. Only regular files and `data:` URIs are ever read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read as _};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::error::{Fault, Result};
use super::limits::Budget;

/// The bytes read between reports of progress.
const CHUNK: u64 = 32 << 20;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Reads a whole regular file, telling `on_progress` the share that is done.
pub fn read(path: &Path, budget: &Budget, on_progress: impl Fn(f32) -> Result<()>) -> Result<Vec<u8>> {
    // Asked before opening, because opening a pipe blocks.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Fault::NotRegular);
    }
    let length = metadata.len();
    budget.spend_on_file(length)?;

    let mut file = File::open(path)?.take(length);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
    while file.by_ref().take(CHUNK).read_to_end(&mut bytes)? > 0 {
        on_progress(bytes.len() as f32 / length as f32)?;
    }
    if is_lfs_pointer(&bytes) { Err(Fault::LfsPointer) } else { Ok(bytes) }
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::NotFound } else { Self::Unreadable(error.to_string()) }
    }
}

/// Resolves a scene's URIs, and remembers the files that they name.
pub struct Files<'a> {
    /// Without one, only `data:` URIs resolve.
    folder: Option<&'a Path>,
    looked_for: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Files<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self { folder, looked_for: Mutex::default() }
    }

    pub fn fetch(&self, uri: &str, budget: &Budget) -> Result<Vec<u8>> {
        if let Some(data) = strip_scheme(uri, "data:") {
            return decode_data(data);
        }
        let relative = local_path(uri)?;
        let path = self.folder.ok_or(Fault::NotFound)?.join(relative);
        self.looked_for.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        read(&path, budget, |_| Ok(()))
    }

    pub fn looked_for(self) -> BTreeSet<PathBuf> {
        self.looked_for.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How messages name the buffer or image with this URI and index.
pub fn label(uri: Option<&str>, index: usize) -> String {
    match uri.filter(|uri| strip_scheme(uri, "data:").is_none()) {
        Some(uri) => format!("\"{}\"", percent_decode_str(uri).decode_utf8_lossy()),
        None => index.to_string(),
    }
}

fn strip_scheme<'a>(uri: &'a str, scheme: &str) -> Option<&'a str> {
    uri.split_at_checked(scheme.len()).filter(|(start, _)| start.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let damaged = || Fault::Invalid("its data URI is not valid base64".into());
    let (_, payload) = data.split_once(";base64,").ok_or_else(damaged)?;
    BASE64.decode(payload).map_err(|_| damaged())
}

fn local_path(uri: &str) -> Result<String> {
    let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    // Windows has a drive letter where other systems have the root.
    let path = strip_scheme(&path, if cfg!(windows) { "file:///" } else { "file://" }).unwrap_or(&path);
    // Two leading slashes name a network share.
    if path.contains("://") || path.starts_with("//") { Err(Fault::Remote) } else { Ok(path.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uris_become_local_paths() {
        for (uri, path) in [
            ("a b.bin", "a b.bin"),
            ("a%20b%E2%9D%A4.bin", "a b\u{2764}.bin"),
            ("..\\textures\\wood.png", "../textures/wood.png"),
            ("100%.png", "100%.png"),
            ("%ff.png", "\u{fffd}.png"),
        ] {
            assert_eq!(local_path(uri).unwrap(), path);
        }
    }

    #[test]
    fn network_addresses_are_not_paths() {
        for uri in ["https://example.invalid/a.bin", "//example.invalid/a.bin", "%5C%5Cexample.invalid\\a.bin"] {
            assert!(matches!(local_path(uri), Err(Fault::Remote)), "{uri}");
        }
    }

    #[test]
    fn data_uris_decode_with_or_without_padding() {
        for data in ["application/octet-stream;base64,AQI=", ";base64,AQI"] {
            assert_eq!(decode_data(data).unwrap(), [1, 2]);
        }
    }
}
