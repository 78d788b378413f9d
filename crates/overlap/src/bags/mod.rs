//! Dot products of rows that are given as bags: a column's code for each occurrence, in any order.
//!
//! Nothing is sorted or tallied, which is most of the time of an [`Index`](crate::Index) where
//! each sequence is counted under dozens of patterns.

mod lists;
mod panels;
mod rows;

use std::ops::Range;

use fearless_simd::Level;
use protmetric_pairwise::Tile;
use rayon::prelude::*;

pub(crate) use self::lists::Gathered;
pub use self::rows::Bags;
use self::{lists::Lists, panels::Panels, rows::Rows};
use crate::{Error, Scratch, columns::Columns};

/// Each repeat in a bag meets every other, so the mean number of equal codes must stay small.
const MOST_REPEATS: u64 = 8;
/// Lists meet each shared code singly, so that a collection of near copies needs bitmaps.
const MOST_SHARED: f64 = 24.0;
/// With a code for more than one column in so many, lanes are faster.
const DENSEST: usize = 8;

/// Reference bags, each in several parts with columns of their own, prepared for dot products.
///
/// ```
/// use protmetric_overlap::{BagIndex, Scratch};
///
/// let bags = [vec![4, 0, 4], vec![8, 4]];
/// let index = BagIndex::new(&[99], 2, 5, |_, row, codes| codes.extend(&bags[row]))?.unwrap();
/// let mut out = [0.0; 4];
/// index.add(1.0, (index.references(), 0..2), 0..2, &mut Scratch::default(), &mut out);
/// assert_eq!(out, [5.0, 2.0, 2.0, 2.0]);
/// # Ok::<(), protmetric_overlap::Error>(())
/// ```
#[derive(Debug)]
pub struct BagIndex {
    parts: Vec<Part>,
    references: Bags,
    squares: Vec<u64>,
    /// No reference has more equal codes.
    most_equal: u64,
    level: Level,
}

/// With panels, the lists hold only the repeats.
#[derive(Debug)]
struct Part {
    columns: Columns,
    panels: Option<Panels>,
    lists: Lists,
}

impl Part {
    /// Also gives the rows, and the dot product of each with itself.
    fn new(
        dimension: usize,
        (count, entries): (usize, usize),
        bag: impl Fn(usize, &mut Vec<usize>),
    ) -> Result<(Self, (Rows, Vec<u64>)), Error> {
        let columns = Columns::new(dimension, entries, |all| (0..count).for_each(|i| bag(i, all)))?;
        let (rows, width) = (Rows::new(&columns, (count, entries), bag)?, columns.width());
        if !Panels::suit(&rows, width) {
            let (lists, squares) = Lists::new(&rows, width)?;
            return Ok((Self { columns, panels: None, lists }, (rows, squares)));
        }
        let (panels, repeats) = Panels::new(&rows, width)?;
        let (lists, mut squares) = Lists::new(&repeats, width)?;
        // A count n has n − 1 repeats, and n² = (n − 1)² + (n − 1) + n.
        for (i, square) in squares.iter_mut().enumerate() {
            *square += (repeats.row(i).len() + rows.row(i).len()) as u64;
        }
        Ok((Self { columns, panels: Some(panels), lists }, (rows, squares)))
    }
}

impl BagIndex {
    /// The size of block that is filled fastest.
    pub const TILE: Tile = Tile::whole_rows(256);

    /// Indexes `count` references, of which each part has one of `dimensions` and at most `entries`
    /// codes in all. `bag(part, reference, codes)` appends some.
    ///
    /// It is `None` where codes repeat so much, in one bag or across them, that an [`Index`](crate::Index) is faster.
    ///
    /// # Errors
    ///
    /// If the codes are more than was said, too many to number, or do not fit in memory.
    pub fn new(
        dimensions: &[usize],
        count: usize,
        entries: usize,
        bag: impl Fn(usize, usize, &mut Vec<usize>) + Sync,
    ) -> Result<Option<Self>, Error> {
        u32::try_from(count).map_err(|_| Error::TooMany)?;
        if dimensions.iter().any(|&dimension| entries > dimension.saturating_mul(count) / DENSEST) {
            return Ok(None);
        }
        let part = |(part, &dimension)| {
            Part::new(dimension, (count, entries), |row, codes| bag(part, row, codes))
        };
        let parts = dimensions.par_iter().enumerate().with_max_len(1).map(part);
        let (parts, (rows, own)): (Vec<_>, (Vec<_>, Vec<_>)) = parts.collect::<Result<_, _>>()?;
        let repeats = own.iter().any(|own| own.iter().sum::<u64>() > MOST_REPEATS * entries as u64);
        // A few references cost little however much they share.
        let is_crowded = |part: &Part| count > 256 && part.lists.sharing(count) > MOST_SHARED;
        if repeats || parts.first().is_some_and(is_crowded) {
            return Ok(None);
        }
        let most_equal = own.iter().flatten().max().map_or(0, |largest| largest.isqrt());
        let squares = (0..count).map(|i| own.iter().map(|own| own[i]).sum()).collect();
        Ok(Some(Self { parts, references: Bags(rows), squares, most_equal, level: Level::new() }))
    }

    /// Uses another SIMD level than the processor's best.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The references.
    pub fn references(&self) -> &Bags {
        &self.references
    }

    /// The dot product of each reference with itself.
    pub fn squares(&self) -> &[u64] {
        &self.squares
    }

    /// Makes other bags, given as for [`new`](Self::new), to compare with the references.
    ///
    /// # Errors
    ///
    /// As for `new`.
    pub fn queries(
        &self,
        count: usize,
        entries: usize,
        bag: impl Fn(usize, usize, &mut Vec<usize>) + Sync,
    ) -> Result<Bags, Error> {
        let rows = self.parts.par_iter().enumerate().map(|(number, part)| {
            Rows::new(&part.columns, (count, entries), |row, codes| bag(number, row, codes))
        });
        Ok(Bags(rows.collect::<Result<_, _>>()?))
    }

    /// Adds to `out` `weight` times the dot product of some bags with some references, row after row.
    ///
    /// # Panics
    ///
    /// If `out` has another length, a row or reference does not exist, or the bags are another
    /// index's.
    pub fn add(
        &self,
        weight: f64,
        (bags, rows): (&Bags, Range<usize>),
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        assert_eq!(out.len(), rows.len() * references.len(), "one result for each pair");
        if out.is_empty() {
            return;
        }
        let job = Job { index: self, weight, bags, rows, references };
        panels::add(&job, scratch, out);
        lists::add(&job, &mut scratch.gathered, out);
    }
}

struct Job<'a> {
    index: &'a BagIndex,
    weight: f64,
    bags: &'a Bags,
    rows: Range<usize>,
    references: Range<usize>,
}

impl Job<'_> {
    fn parts(&self) -> impl Iterator<Item = (&Part, &Rows)> {
        self.index.parts.iter().zip(&self.bags.0)
    }

    /// Adds counts, which are below 2³¹, to `out`, and leaves zeros in their place.
    #[inline(always)]
    fn settle(&self, counts: &mut [u32], out: &mut [f64]) {
        for (out, count) in out.iter_mut().zip(counts) {
            *out += self.weight * f64::from(std::mem::take(count) as i32);
        }
    }
}
