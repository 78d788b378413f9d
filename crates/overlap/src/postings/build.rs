//! Postings from batches of rows, in two passes: one sizes the lists, and one fills them.

use std::ops::Range;

use protmetric_pairwise::{Pages, prefetch};
use rayon::prelude::*;

use super::{Postings, bitmaps::Bitmaps};
use crate::{Error, Row, Value};

/// How many rows have a 1, and how many another value, in each column.
pub(crate) struct Sizes {
    /// The sizes of column `c` stand at `c + 1`, where its end will.
    sizes: Pages<[u32; 2]>,
    /// Each thread works on its own range of columns.
    shares: Vec<Range<usize>>,
}

/// What a pair of references shares on average.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sharing {
    /// The columns of one row.
    pub(crate) columns: f64,
    /// The shared columns in which both have a 1.
    pub(crate) ones: f64,
    /// The other shared columns.
    pub(crate) others: f64,
}

impl Sizes {
    /// No rows yet. A `sample` of them tells how to share the columns between the threads.
    pub(crate) fn new<V: Value>(width: usize, sample: &[Row<V>]) -> Result<Self, Error> {
        const ENOUGH: usize = 2000;
        let mut columns: Vec<_> = Vec::new();
        for row in sample {
            columns.extend(row.columns.iter().step_by(row.columns.len() / 50 + 1));
            if columns.len() >= ENOUGH {
                break;
            }
        }
        columns.sort_unstable();
        let threads = rayon::current_num_threads();
        let bound = |share: usize| match share {
            0 => 0,
            _ => columns.get(share * columns.len() / threads).map_or(width, |&c: &u32| c as usize),
        };
        let shares = (0..threads).map(|share| bound(share)..bound(share + 1)).collect();
        Ok(Self { sizes: Pages::zeros(width as u128 + 1)?, shares })
    }

    pub(crate) fn add<V: Value>(&mut self, rows: &[Row<V>]) {
        let parts = split(&mut self.sizes[1..], self.shares.iter().map(Range::len));
        parts.into_par_iter().zip(&self.shares).for_each(|(sizes, share)| {
            for row in rows {
                let (columns, values) = row.part(share);
                for (place, (&column, value)) in columns.iter().zip(values).enumerate() {
                    fetch_ahead(sizes, columns, place, share);
                    sizes[column as usize - share.start][usize::from(!value.is_one())] += 1;
                }
            }
        });
    }

    pub(crate) fn sharing(&self, rows: usize) -> Sharing {
        let add = |sums: [u64; 3], &[ones, others]: &[u32; 2]| {
            let (ones, all) = (u64::from(ones), u64::from(ones) + u64::from(others));
            [sums[0] + all, sums[1].saturating_add(ones * ones), sums[2].saturating_add(all * all)]
        };
        let [entries, ones, all] = self.sizes.iter().fold([0; 3], add).map(|sum| sum as f64);
        let rows = rows.max(1) as f64;
        let pairs = rows * rows;
        Sharing { columns: entries / rows, ones: ones / pairs, others: (all - ones) / pairs }
    }
}

/// Postings that are being filled.
pub(crate) struct Builder<V> {
    postings: Postings<V>,
    /// Each thread's columns, and its part of the ones and of the others.
    shares: Vec<(Range<usize>, [Range<usize>; 2])>,
    rows: u32,
}

impl<V: Value> Builder<V> {
    pub(crate) fn new(Sizes { sizes: mut starts, shares }: Sizes) -> Result<Self, Error> {
        // `starts[c + 1]` begins as the start of column `c`, and filling advances it to the end.
        let mut end = [0_usize; 2];
        let shares = shares.into_iter().map(|share| {
            let start = end;
            for sizes in &mut starts[share.start + 1..share.end + 1] {
                let size = std::mem::replace(sizes, end.map(|end| end as u32));
                end = [end[0] + size[0] as usize, end[1] + size[1] as usize];
            }
            (share, [start[0]..end[0], start[1]..end[1]])
        });
        let shares = shares.collect();
        u32::try_from(end[0].max(end[1])).map_err(|_| Error::TooMany)?;
        let [ones, others] = end.map(|end| end as u128);
        let (ones, others) = (Pages::zeros(ones)?, Pages::zeros(others)?);
        let postings = Postings { starts, ones, others, bitmaps: Bitmaps::default() };
        Ok(Self { postings, shares, rows: 0 })
    }

    /// Adds the next of the rows that were sized.
    pub(crate) fn add(&mut self, rows: &[Row<V>]) {
        let (Postings { starts, ones, others, .. }, shares) = (&mut self.postings, &self.shares);
        let sizes = |kind: usize| shares.iter().map(move |share| share.1[kind].len());
        let cursors = split(&mut starts[1..], shares.iter().map(|share| share.0.len()));
        let (ones, others) = (split(ones, sizes(0)), split(others, sizes(1)));
        (shares, cursors, ones, others).into_par_iter().for_each(
            |((share, parts), cursors, ones, others)| {
                // A row's ones are written after all their places have been asked for.
                let (mut places, origin) = (Vec::new(), parts[0].start);
                for (reference, row) in (self.rows..).zip(rows) {
                    let (columns, values) = row.part(share);
                    for (place, (&column, &value)) in columns.iter().zip(values).enumerate() {
                        fetch_ahead(cursors, columns, place, share);
                        let cursors = &mut cursors[column as usize - share.start];
                        if value.is_one() {
                            prefetch(ones, cursors[0] as usize - origin);
                            places.push(cursors[0] as usize - origin);
                            cursors[0] += 1;
                        } else {
                            others[cursors[1] as usize - parts[1].start] =
                                [V::of_count(reference), value];
                            cursors[1] += 1;
                        }
                    }
                    places.drain(..).for_each(|place| ones[place] = reference);
                }
            },
        );
        self.rows += rows.len() as u32;
    }

    /// The lists alone.
    pub(crate) fn finish(self) -> Postings<V> {
        self.postings
    }

    /// The lists, and bitmaps of the longest.
    pub(crate) fn finish_with_bitmaps(mut self) -> Result<Postings<V>, Error> {
        self.postings.bitmaps = Bitmaps::new(self.postings.lists(), self.rows as usize)?;
        Ok(self.postings)
    }
}

/// Fetches the entry of a column that comes somewhat after `place`.
#[inline(always)]
fn fetch_ahead<T>(table: &[T], columns: &[u32], place: usize, share: &Range<usize>) {
    if let Some(&column) = columns.get(place + 24) {
        prefetch(table, column as usize - share.start);
    }
}

fn split<T>(mut all: &mut [T], sizes: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    sizes.filter_map(|size| all.split_off_mut(..size)).collect()
}
