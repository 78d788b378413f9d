//! The route for sparse rows: an inverted index, summed into one row of results.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Row, Value};

/// For each column, the references that have it, in order, each with its value.
#[derive(Clone, Debug)]
pub(crate) struct Postings<V> {
    starts: Vec<usize>,
    entries: Vec<(u32, V)>,
}

/// How many rows have each column.
pub(crate) fn column_sizes<V: Value>(rows: &[Row<V>], width: usize) -> Vec<u32> {
    let mut sizes = vec![0; width];
    let share = columns_per_thread(width);
    sizes.par_chunks_mut(share).enumerate().for_each(|(part, sizes)| {
        for row in rows {
            let columns = &row.columns[within(row, part * share..(part + 1) * share)];
            columns.iter().for_each(|&column| sizes[column as usize - part * share] += 1);
        }
    });
    sizes
}

/// Threads build an index by each taking a range of its columns.
fn columns_per_thread(width: usize) -> usize {
    width.div_ceil(rayon::current_num_threads()).max(1)
}

fn within<V>(row: &Row<V>, columns: Range<usize>) -> Range<usize> {
    let find = |bound| row.columns.partition_point(|&column| (column as usize) < bound);
    find(columns.start)..find(columns.end)
}

impl<V: Value> Postings<V> {
    pub(crate) fn new(rows: &[Row<V>], sizes: &[u32]) -> Self {
        let total = sizes.iter().map(|&size| size as usize).sum();
        let (mut starts, mut entries) = (vec![0; sizes.len() + 1], vec![(0, V::default()); total]);
        let share = columns_per_thread(sizes.len());

        // `starts[column + 1]` begins as the column's start, and is advanced to its end.
        let (mut rest, mut parts, mut start) = (&mut entries[..], Vec::new(), 0);
        for (cursors, sizes) in starts[1..].chunks_mut(share).zip(sizes.chunks(share)) {
            let origin = start;
            for (cursor, &size) in cursors.iter_mut().zip(sizes) {
                *cursor = start;
                start += size as usize;
            }
            let (part, later) = rest.split_at_mut(start - origin);
            parts.push((cursors, origin, part));
            rest = later;
        }
        parts.into_par_iter().enumerate().for_each(|(index, (cursors, origin, part))| {
            for (reference, row) in (0..).zip(rows) {
                let own = within(row, index * share..(index + 1) * share);
                for (&column, &value) in row.columns[own.clone()].iter().zip(&row.values[own]) {
                    let cursor = &mut cursors[column as usize - index * share];
                    part[*cursor - origin] = (reference, value);
                    *cursor += 1;
                }
            }
        });
        Self { starts, entries }
    }

    #[inline(always)]
    pub(crate) fn list(&self, column: usize) -> &[(u32, V)] {
        &self.entries[self.starts[column]..self.starts[column + 1]]
    }

    /// Calls `visit(j, x, y)` for each column that `row` shares with the `j`th of `references`.
    /// Each reference meets its columns in order.
    #[inline(always)]
    pub(crate) fn for_each_shared(
        &self,
        row: &Row<V>,
        references: &Range<usize>,
        mut visit: impl FnMut(usize, V, V),
    ) {
        const BATCH: usize = 32;
        for (columns, values) in row.columns.chunks(BATCH).zip(row.values.chunks(BATCH)) {
            // Touching a batch of lists first lets their cache misses overlap.
            let first =
                |&column: &u32| self.entries.get(self.starts[column as usize]).map_or(0, |e| e.0);
            std::hint::black_box(columns.iter().map(first).fold(0, u32::wrapping_add));
            for (&column, &x) in columns.iter().zip(values) {
                self.for_each_in(column as usize, references, |j, y| visit(j, x, y));
            }
        }
    }

    /// Calls `visit(j, y)` if the `j`th of `references` has a column.
    #[inline(always)]
    pub(crate) fn for_each_in(
        &self,
        column: usize,
        references: &Range<usize>,
        mut visit: impl FnMut(usize, V),
    ) {
        let mut list = self.list(column);
        if references.start > 0 {
            list = &list[list.partition_point(|entry| (entry.0 as usize) < references.start)..];
        }
        for &(reference, y) in list {
            if reference as usize >= references.end {
                break;
            }
            visit(reference as usize - references.start, y);
        }
    }
}
