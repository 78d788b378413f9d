//! For each column, its references in order, each as often as it has the column.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x16};
use protmetric_pairwise::{Pages, prefetch};

use super::{Job, rows::Rows};
use crate::Error;

/// Lists up to this length are copied whole, with whatever follows, since the end of a loop over
/// each would be mispredicted.
const SHORT: usize = 16;
/// The columns whose lists are gathered before any is counted.
const BATCH: usize = 64;
/// A list is fetched so many columns before its turn, and its bounds as many before that.
const AHEAD: usize = 32;
/// In lists, every two equal codes meet singly. Counts would cost as much as so many meetings for
/// each code, and for each pair of rows.
const PER_CODE: f64 = 40.0;
const PER_PAIR: f64 = 24.0;

#[derive(Debug)]
pub(super) struct Lists {
    starts: Pages<u32>,
    references: Pages<u32>,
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

    /// Whether lists are slower than counts, for so many rows of so many codes, in each of so many bags.
    pub(super) fn is_crowded(&self, lengths: &[usize], bags: usize) -> bool {
        let sizes = self.starts.windows(2).map(|starts| u64::from(starts[1] - starts[0]));
        let meetings = sizes.map(|size| size * size).sum::<u64>() as f64 / bags as f64;
        let (rows, codes) = (lengths.len() as f64, lengths.iter().sum::<usize>() as f64);
        meetings > PER_CODE * codes + PER_PAIR * rows * rows
    }

    /// Adds to one row of a block the lists of the first `length` columns. The rest come next.
    pub(super) fn add(&self, job: &Job<'_>, (length, columns): (usize, &[u32]), out: &mut [f64]) {
        dispatch!(job.level, simd => for first in (0..length).step_by(BATCH) {
            self.add_batch(simd, job, (BATCH.min(length - first), &columns[first..]), out);
        });
    }

    #[inline(always)]
    fn add_batch(
        &self,
        simd: impl Simd,
        job: &Job<'_>,
        (length, columns): (usize, &[u32]),
        out: &mut [f64],
    ) {
        let (starts, references) = (&self.starts[..], &self.references[..]);
        let (Range { start: first, end }, weight) = (job.references.clone(), job.weight);
        let (mut short_lists, mut gathered) = ([0; SHORT * BATCH], 0);
        let (mut long, mut longs) = ([[0; 2]; BATCH], 0);
        for (i, &column) in columns[..length].iter().enumerate() {
            if let Some(&later) = columns.get(i + 2 * AHEAD) {
                prefetch(starts, later as usize);
                let start = starts[columns[i + AHEAD] as usize] as usize;
                prefetch(references, start);
                prefetch(references, start + SHORT - 1);
            }
            let (start, stop) =
                (starts[column as usize] as usize, starts[column as usize + 1] as usize);
            let head = u32x16::from_slice(simd, &references[start..][..SHORT]);
            head.store_slice(&mut short_lists[gathered..][..SHORT]);
            let before_end = head.simd_lt(end as u32).to_bitmask();
            let taken = (before_end & ((1 << SHORT.min(stop - start)) - 1)).count_ones() as usize;
            gathered += taken;
            long[longs % BATCH] = [start + SHORT, stop];
            longs += usize::from(taken == SHORT);
        }
        let mut add = |&reference: &u32| {
            if let Some(sum) = out.get_mut((reference as usize).wrapping_sub(first)) {
                *sum += weight;
            }
        };
        short_lists[..gathered].iter().for_each(&mut add);
        for &[start, stop] in &long[..longs] {
            references[start..stop].iter().take_while(|&&r| (r as usize) < end).for_each(&mut add);
        }
    }
}
