//! Choosing the rows of an accessor that are worth reading.
//!
//! Exporters often let many primitives index into one large vertex table. Reading it whole for
//! each would take time and memory by the square of the scene.

/// Some rows of a table, in rising order. A row's *slot* is its place among them.
#[derive(Debug, PartialEq)]
pub enum Rows {
    First(usize),
    Listed(Vec<u32>),
}

impl Rows {
    /// The rows that `indices` name. Each index is rewritten as its row's slot.
    ///
    /// Fails with the highest index if that is not below `row_count`.
    pub fn used_by(indices: &mut [u32], row_count: usize) -> Result<Self, u32> {
        let (lowest, highest) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        if indices.is_empty() {
            return Ok(Self::First(0));
        } else if highest as usize >= row_count {
            return Err(highest);
        }

        if (highest - lowest) as usize / 64 > indices.len() {
            return Ok(Self::used_by_scattered(indices));
        }

        // One bit for each row from the lowest to the highest.
        let locate = |index: u32| ((index - lowest) as usize / 64, 1u64 << ((index - lowest) % 64));
        let mut used = vec![0u64; locate(highest).0 + 1];
        for &index in indices.iter() {
            let (word, bit) = locate(index);
            used[word] |= bit;
        }
        let mut total = 0;
        let mut used_before = Vec::with_capacity(used.len());
        for word in &used {
            used_before.push(total);
            total += word.count_ones();
        }
        if total == highest + 1 {
            return Ok(Self::First(total as usize));
        }

        let mut rows = vec![0; total as usize];
        for index in indices {
            let (word, bit) = locate(*index);
            let slot = used_before[word] + (used[word] & (bit - 1)).count_ones();
            rows[slot as usize] = std::mem::replace(index, slot);
        }
        Ok(Self::Listed(rows))
    }

    /// Sorting is quicker than marking when the indices are few and far apart.
    fn used_by_scattered(indices: &mut [u32]) -> Self {
        let mut rows = indices.to_vec();
        rows.sort_unstable();
        rows.dedup();
        for index in indices {
            *index = rows.partition_point(|row| row < index) as u32;
        }
        Self::Listed(rows)
    }

    /// The rows in `slots` of these.
    pub fn narrowed_to(&self, slots: &Self) -> Self {
        Self::Listed((0..slots.len()).map(|slot| self.row_in(slots.row_in(slot)) as u32).collect())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::First(count) => *count,
            Self::Listed(rows) => rows.len(),
        }
    }

    /// The length that a table needs to have them all.
    pub fn end(&self) -> usize {
        self.len().checked_sub(1).map_or(0, |last| self.row_in(last) + 1)
    }

    #[inline]
    pub fn row_in(&self, slot: usize) -> usize {
        match self {
            Self::First(_) => slot,
            Self::Listed(rows) => rows[slot] as usize,
        }
    }

    pub fn slot_of(&self, row: u32) -> Option<usize> {
        match self {
            Self::First(count) => Some(row as usize).filter(|row| row < count),
            Self::Listed(rows) => rows.binary_search(&row).ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn rewritten_indices_lead_to_the_same_rows() {
        let mut random = fastrand::Rng::with_seed(1);
        for span in (1..300).chain([10_000, 4_000_000_000]) {
            let first = random.u32(0..3) * 50;
            let original: Vec<_> = (0..random.usize(1..200)).map(|_| first + random.u32(0..span)).collect();
            let mut slots = original.clone();
            let rows = Rows::used_by(&mut slots, u32::MAX as usize).unwrap();

            assert_eq!(rows.len(), original.iter().collect::<BTreeSet<_>>().len());
            for (&row, &slot) in original.iter().zip(&slots) {
                assert_eq!((rows.row_in(slot as usize), rows.slot_of(row)), (row as usize, Some(slot as usize)));
            }
        }
    }

    #[test]
    fn a_fully_used_table_needs_no_list() {
        assert_eq!(Rows::used_by(&mut [2, 0, 1, 2], 3), Ok(Rows::First(3)));
    }

    #[test]
    fn an_index_past_the_table_is_reported() {
        assert_eq!(Rows::used_by(&mut [0, 3, 1], 3), Err(3));
    }
}
