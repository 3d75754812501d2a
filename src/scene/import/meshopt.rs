//! Buffer views compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::Deserialize;

/// The extension's object on a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compression {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compression {
    pub fn decoded_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The view's bytes, or none if the data is damaged. The library aborts on a stride or count
    /// that the extension forbids, so only permitted ones reach it.
    pub fn decode(&self, encoded: &[u8]) -> Option<Vec<u8>> {
        let count = self.count;
        match (self.mode, self.byte_stride) {
            _ if count == 0 => None,
            (Mode::Attributes, stride) if stride.is_multiple_of(4) => {
                let mut words = decode_vertices(encoded, count, stride / 4)?;
                self.unfilter(&mut words)?;
                Some(bytes_of(&words))
            }
            (Mode::Triangles, _) if !count.is_multiple_of(3) => None,
            (Mode::Triangles, 2) => meshopt::decode_index_buffer::<u16>(encoded, count).ok().as_deref().map(bytes_of),
            (Mode::Triangles, 4) => meshopt::decode_index_buffer::<u32>(encoded, count).ok().as_deref().map(bytes_of),
            (Mode::Indices, 2) => meshopt::decode_index_sequence::<u16>(encoded, count).ok().as_deref().map(bytes_of),
            (Mode::Indices, 4) => meshopt::decode_index_sequence::<u32>(encoded, count).ok().as_deref().map(bytes_of),
            _ => None,
        }
    }

    fn unfilter(&self, words: &mut [u32]) -> Option<()> {
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
            (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
            (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
            (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
            _ => return None,
        }
        Some(())
    }
}

fn bytes_of<T: Pod>(values: &[T]) -> Vec<u8> {
    cast_slice(values).to_vec()
}

/// The safe binding takes the stride from a type, so each permitted stride gets one.
fn decode_vertices(encoded: &[u8], count: usize, words_per_vertex: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    fn decode<const WORDS: usize>(encoded: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(encoded, count).ok()?;
        Some(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
    }

    macro_rules! dispatch {
        ($($words:literal)+) => {
            match words_per_vertex {
                $($words => decode::<$words>(encoded, count),)+
                _ => None,
            }
        };
    }
    dispatch!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
