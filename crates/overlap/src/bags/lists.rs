//! For each column, its references in order, each as often as it has the column.

use fearless_simd::{dispatch, prelude::*, u32x16};
use protmetric_pairwise::Pages;

use super::{Job, rows::Rows};
use crate::{Error, prefetch::prefetch};

/// Lists up to this length are copied whole, with whatever follows, since the end of a loop over
/// each would be mispredicted.
const SHORT: usize = 16;
/// The columns that are looked up together, so that their cache misses overlap.
const BATCH: usize = 64;

#[derive(Debug)]
pub(super) struct Lists {
    starts: Pages<u32>,
    references: Pages<u32>,
}

/// One thread's working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gathered {
    counts: Vec<u32>,
    short_lists: Vec<u32>,
}

impl Lists {
    /// Also gives each row's dot product with itself.
    pub(super) fn new(rows: &Rows, width: usize) -> Result<(Self, Vec<u64>), Error> {
        // `starts[c + 1]` is the size of column `c`, then its start, and at last its end.
        let mut starts = Pages::<u32>::zeros(width as u128 + 1)?;
        let cursors = &mut starts[1..];
        let count = |row| {
            let (columns, mut before) = (rows.row(row), 0);
            for &column in columns {
                before += u64::from(cursors[column as usize]);
                cursors[column as usize] += 1;
            }
            // A column that stands n times adds 1 + 2 + … + n to the difference.
            let after: u64 =
                columns.iter().map(|&column| u64::from(cursors[column as usize])).sum();
            2 * (after - before) - columns.len() as u64
        };
        let squares = (0..rows.count()).map(count).collect();
        cursors.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));

        let mut pages = Pages::<u32>::zeros((rows.all().len() + SHORT) as u128)?;
        let (references, mut places) = (&mut pages[..], Vec::new());
        for row in 0..rows.count() {
            places.extend(rows.row(row).iter().map(|&column| {
                cursors[column as usize] += 1;
                cursors[column as usize] - 1
            }));
            places.iter().for_each(|&place| prefetch(references, place as usize));
            places.drain(..).for_each(|place| references[place as usize] = row as u32);
        }
        Ok((Self { starts, references: pages }, squares))
    }

    /// The entries that a pair of so many references has in common, on average.
    pub(super) fn sharing(&self, references: usize) -> f64 {
        let sizes = self.starts.windows(2).map(|starts| u64::from(starts[1] - starts[0]));
        sizes.map(|size| size * size).sum::<u64>() as f64 / (references as f64).powi(2)
    }

    /// Counts the references before `end` in the lists of a batch of columns.
    #[inline(always)]
    fn count(
        &self,
        simd: impl Simd,
        columns: &[u32],
        end: usize,
        Gathered { counts, short_lists }: &mut Gathered,
    ) {
        let (starts, references, counts) =
            (&self.starts[..], &self.references[..], &mut counts[..]);
        let (mut bounds, short_lists) = ([[0; 2]; BATCH], &mut short_lists[..]);
        for (bounds, &column) in bounds.iter_mut().zip(columns) {
            bounds.copy_from_slice(&starts[column as usize..][..2]);
            prefetch(references, bounds[0] as usize);
            prefetch(references, bounds[0] as usize + SHORT - 1);
        }
        let (mut gathered, mut long, mut longs) = (0, [[0; 2]; BATCH], 0);
        for &[start, stop] in &bounds[..columns.len()] {
            let (start, stop) = (start as usize, stop as usize);
            let head = u32x16::from_slice(simd, &references[start..][..SHORT]);
            head.store_slice(&mut short_lists[gathered..][..SHORT]);
            let before_end = head.simd_lt(end as u32).to_bitmask();
            let taken = (before_end & ((1 << SHORT.min(stop - start)) - 1)).count_ones() as usize;
            gathered += taken;
            long[longs % BATCH] = [start + SHORT, stop];
            longs += usize::from(taken == SHORT);
        }
        for &reference in &short_lists[..gathered] {
            counts[reference as usize] = counts[reference as usize].wrapping_add(1);
        }
        // Counts before the block are never read, and may wrap.
        for &[start, stop] in &long[..longs] {
            for &reference in references[start..stop].iter().take_while(|&&r| (r as usize) < end) {
                counts[reference as usize] = counts[reference as usize].wrapping_add(1);
            }
        }
    }
}

/// Adds what the lists hold, a row at a time.
pub(super) fn add(job: &Job<'_>, gathered: &mut Gathered, out: &mut [f64]) {
    let (index, references) = (job.index, &job.references);
    gathered.short_lists.resize(SHORT * BATCH, 0);
    gathered.counts.resize(index.squares.len().max(gathered.counts.len()), 0);
    gathered.counts[references.clone()].fill(0);
    let most_batches = i32::MAX as u64 / (BATCH as u64 * index.most_equal.max(1));
    for (row, out) in job.rows.clone().zip(out.chunks_exact_mut(references.len())) {
        let mut settle = |gathered: &mut Gathered| {
            dispatch!(index.level, _ => job.settle(&mut gathered.counts[references.clone()], out));
        };
        let mut batches = 0;
        for (part, rows) in job.parts() {
            let starts = &part.lists.starts[..];
            let next = if row + 1 < job.rows.end { rows.row(row + 1) } else { &[] };
            let mut next = next.chunks(BATCH);
            for columns in rows.row(row).chunks(BATCH) {
                dispatch!(index.level, simd => part.lists.count(simd, columns, references.end, gathered));
                next.next().unwrap_or_default().iter().for_each(|&c| prefetch(starts, c as usize));
                batches += 1;
                if batches == most_batches {
                    settle(gathered);
                    batches = 0;
                }
            }
        }
        settle(gathered);
    }
}
