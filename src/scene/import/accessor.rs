//! The one reader of typed data. Opening an accessor checks all of its bounds, once.

use gltf_json::accessor::ComponentType;
use rayon::prelude::*;

use super::error::{Fault, Result, lookup, require};
use super::limits::Budget;
use super::rows::Rows;
use super::schema::known;
use super::source::{Source, range_within};

/// Fewer rows than this are done sooner than another thread is woken.
pub const ROWS_PER_TASK: usize = 1 << 16;

/// What an accessor without a buffer view holds. A 4x4 matrix of floats is the longest row.
static ZERO_ROW: [u8; 64] = [0; 64];

/// A table of numbers, of which every row is known to lie inside its bytes.
pub struct Accessor<'a> {
    /// Its index in the file, for messages.
    index: usize,
    format: Format,
    count: usize,
    bytes: &'a [u8],
    stride: usize,
    /// The rows that sparse storage replaces, each with its bytes.
    replaced: Vec<(u32, &'a [u8])>,
    budget: &'a Budget,
}

/// How one row is stored.
#[derive(Clone, Copy)]
pub struct Format {
    pub component: ComponentType,
    pub width: usize,
    pub normalized: bool,
}

impl<'a> Accessor<'a> {
    pub fn open(source: &'a Source<'_>, index: usize) -> Result<Self> {
        let json = lookup(&source.document.accessors, index, "accessor")?;
        let unknown_type = || Fault::Invalid(format!("accessor {index} has an unknown type"));
        let format = Format {
            component: known(&json.component_type).ok_or_else(unknown_type)?.0,
            width: known(&json.kind).ok_or_else(unknown_type)?.multiplicity(),
            normalized: json.normalized,
        };
        let table = |view: usize, offset: u64, count: u64, stride: usize, row_size: usize| {
            let bytes = source.view(view)?;
            let length = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(row_size as u64));
            range_within(bytes, offset, length).map(|range| &bytes[range]).ok_or_else(|| {
                Fault::Invalid(format!("accessor {index}, of {count} elements, runs past the end of its buffer view"))
            })
        };

        let row_size = format.row_size();
        let (bytes, stride) = match json.buffer_view {
            None => (&ZERO_ROW[..], 0),
            Some(view) => {
                let stated = lookup(&source.document.buffer_views, view, "buffer view")?.byte_stride;
                let stride = if stated == 0 { row_size } else { stated };
                require!(stride >= row_size, "accessor {index} has elements longer than its stride");
                (table(view, json.byte_offset, json.count, stride, row_size)?, stride)
            }
        };
        let count = u32::try_from(json.count)
            .map_err(|_| Fault::Invalid(format!("accessor {index} has an impossible count")))?;

        let mut replaced = Vec::new();
        if let Some(sparse) = &json.sparse {
            let component = known(&sparse.indices.component_type).ok_or_else(unknown_type)?.0;
            let (indices, values, size) = (&sparse.indices, &sparse.values, component.size());
            let rows = table(indices.buffer_view.value(), indices.byte_offset.0, sparse.count.0, size, size)?;
            let values = table(values.buffer_view.value(), values.byte_offset.0, sparse.count.0, row_size, row_size)?;
            source.budget.spend_on_geometry::<(u32, &[u8])>(rows.len() / size)?;
            replaced
                .extend(rows.chunks_exact(size).map(|row| unsigned(component, row)).zip(values.chunks_exact(row_size)));
            require!(replaced.iter().all(|&(row, _)| row < count), "accessor {index} has a sparse index out of range");
        }
        Ok(Self { index, format, count: count as usize, bytes, stride, replaced, budget: source.budget })
    }

    /// Stands in for accessor `index`, with tightly packed rows that a decompressor produced.
    pub fn over(bytes: &'a [u8], format: Format, index: usize, budget: &'a Budget) -> Self {
        let stride = format.row_size();
        Self {
            index,
            format,
            count: bytes.len().checked_div(stride).unwrap_or(0),
            bytes,
            stride,
            replaced: Vec::new(),
            budget,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The numbers in a row.
    pub fn width(&self) -> usize {
        self.format.width
    }

    pub fn all_rows(&self) -> Rows {
        Rows::First(self.count)
    }

    /// Reads integers as fractions of their range, whatever the file says.
    pub fn normalized(self) -> Self {
        Self { format: Format { normalized: true, ..self.format }, ..self }
    }

    /// Reads `rows` of `N` numbers of any component type.
    pub fn floats<const N: usize, T: Send>(
        &self,
        rows: &Rows,
        convert: impl Fn([f32; N]) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.require_width(N)?;
        let Format { component, normalized, .. } = self.format;
        if component == ComponentType::F32 {
            // Nearly all data comes this way, so it skips the choice of type for each number.
            return self.read(rows, |row| {
                let numbers = &row.as_chunks().0[..N];
                convert(std::array::from_fn(|lane| f32::from_le_bytes(numbers[lane])))
            });
        }
        self.read(rows, |row| {
            convert(std::array::from_fn(|lane| float(component, normalized, &row[lane * component.size()..])))
        })
    }

    /// Reads every row as an index.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.require_width(1)?;
        let rows = &self.all_rows();
        // An arm for each type keeps that choice out of the loop.
        match self.format.component {
            ComponentType::U8 => self.read(rows, |row| unsigned(ComponentType::U8, row)),
            ComponentType::U16 => self.read(rows, |row| unsigned(ComponentType::U16, row)),
            ComponentType::U32 => self.read(rows, |row| unsigned(ComponentType::U32, row)),
            _ => Err(Fault::Invalid(format!("accessor {} holds indices, but not as unsigned integers", self.index))),
        }
    }

    fn require_width(&self, width: usize) -> Result<()> {
        let found = self.format.width;
        require!(
            found == width,
            "accessor {} has {found} numbers in each element where {width} are needed",
            self.index
        );
        Ok(())
    }

    fn read<T: Send>(&self, rows: &Rows, decode: impl Fn(&[u8]) -> T + Sync) -> Result<Vec<T>> {
        require!(
            rows.end() <= self.count,
            "accessor {} has {} elements where {} are needed",
            self.index,
            self.count,
            rows.end()
        );
        self.budget.spend_on_geometry::<T>(rows.len())?;
        let mut values: Vec<T> = (0..rows.len())
            .into_par_iter()
            .with_min_len(ROWS_PER_TASK)
            .map(|slot| decode(&self.bytes[rows.row_in(slot) * self.stride..]))
            .collect();
        for &(row, bytes) in &self.replaced {
            if let Some(slot) = rows.slot_of(row) {
                values[slot] = decode(bytes);
            }
        }
        Ok(values)
    }
}

impl Format {
    pub fn row_size(self) -> usize {
        self.component.size() * self.width
    }
}

/// The first component of `bytes`, as its raw bits.
#[inline(always)]
fn unsigned(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        ComponentType::I8 | ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 | ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 | ComponentType::F32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

/// The first component of `bytes`, as the number that it stands for.
#[inline]
fn float(component: ComponentType, normalized: bool, bytes: &[u8]) -> f32 {
    let bits = unsigned(component, bytes);
    let (value, largest): (f32, f32) = match component {
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bits as f32, u8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U16 => (bits as f32, u16::MAX.into()),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
        ComponentType::F32 => return f32::from_bits(bits),
    };
    if normalized { (value / largest).max(-1.0) } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_read_by_their_type() {
        for (component, bytes, plain, normalized) in [
            (ComponentType::I8, &[0x80][..], -128.0, -1.0),
            (ComponentType::I8, &[0x7f], 127.0, 1.0),
            (ComponentType::U8, &[51], 51.0, 0.2),
            (ComponentType::I16, &[0x01, 0x80], -32767.0, -1.0),
            (ComponentType::U16, &[0xff, 0xff], 65535.0, 1.0),
            (ComponentType::U32, &[0; 4], 0.0, 0.0),
            (ComponentType::F32, &(-2.5f32).to_le_bytes(), -2.5, -2.5),
        ] {
            assert_eq!([false, true].map(|flag| float(component, flag, bytes)), [plain, normalized]);
        }
    }
}
