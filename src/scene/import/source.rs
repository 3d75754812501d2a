//! A parsed file with access to its binary data, which is fetched and decompressed on first use.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::error::{Fault, Result, lookup, require};
use super::files::{self, Files};
use super::limits::Budget;
use super::schema::Document;

/// Bytes that the first thread to need them produces.
type Lazy = OnceLock<Result<Vec<u8>>>;

/// Everything that the decoders read from. Threads share it.
pub struct Source<'a> {
    pub document: &'a Document,
    pub budget: &'a Budget,
    pub files: &'a Files<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<Lazy>,
    decompressed_views: BTreeMap<usize, Lazy>,
}

impl<'a> Source<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        files: &'a Files<'a>,
        budget: &'a Budget,
    ) -> Self {
        let buffers = vec![Lazy::new(); document.buffers.len()];
        let decompressed_views = (document.buffer_views.iter().enumerate())
            .filter(|(_, view)| view.extensions.meshopt.is_some())
            .map(|(index, _)| (index, Lazy::new()))
            .collect();
        Self { document, budget, files, binary_chunk, buffers, decompressed_views }
    }

    /// The bytes of a buffer view. A compressed view's fallback buffer is never touched.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        let stored = |buffer, offset, length| {
            let bytes = self.buffer(buffer)?;
            let range = range_within(bytes, offset, length);
            range
                .map(|range| &bytes[range])
                .ok_or_else(|| Fault::Invalid(format!("buffer view {index} runs past the end of its buffer")))
        };

        match &view.extensions.meshopt {
            None => stored(view.buffer, view.byte_offset, view.byte_length),
            Some(compression) => force(&self.decompressed_views[&index], || {
                let encoded = stored(compression.buffer, compression.byte_offset, compression.byte_length)?;
                self.budget.spend_on_geometry::<u8>(compression.decoded_length())?;
                let decoded = compression.decode(encoded);
                decoded.ok_or_else(|| Fault::Invalid(format!("the meshopt data of buffer view {index} is damaged")))
            }),
        }
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = lookup(&self.document.buffers, index, "buffer")?;
        let Some(uri) = &buffer.uri else {
            require!(index == 0 && self.binary_chunk.is_some(), "buffer {index} has no data");
            return Ok(self.binary_chunk.unwrap_or_default());
        };
        force(&self.buffers[index], || {
            let name = || files::label(Some(uri), index);
            let cause = match self.files.fetch(uri, self.budget) {
                Ok(bytes) if bytes.len() as u64 >= buffer.byte_length.0 => return Ok(bytes),
                Ok(_) => Fault::Truncated,
                Err(Fault::NotFound) => return Err(Fault::MissingBuffer(name())),
                Err(cause) => cause,
            };
            Err(Fault::Buffer { name: name(), cause: Box::new(cause) })
        })
    }
}

/// The range of `length` bytes from `offset`, if `bytes` holds it all.
pub fn range_within(bytes: &[u8], offset: u64, length: u64) -> Option<Range<usize>> {
    offset.checked_add(length).filter(|&end| end <= bytes.len() as u64).map(|end| offset as usize..end as usize)
}

/// `produce` must not use rayon: a thread that waits there may take up a task that needs this very cell.
fn force(cell: &Lazy, produce: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    cell.get_or_init(produce).as_deref().map_err(Fault::clone)
}
