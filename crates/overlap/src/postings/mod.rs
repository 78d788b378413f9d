//! The route for sparse rows: an inverted index.
//!
//! In sparse rows nearly every count is 1. So those are kept apart, as bare references, and where
//! both rows have a 1 the column is merely counted. A sum looks at the few other columns singly.

pub(crate) mod bitmaps;
mod build;
mod others;
mod walk;

use std::ops::Range;

pub(crate) use build::{Builder, Sharing, Sizes};
pub(crate) use others::{Others, Sides};
use protmetric_pairwise::Pages;
pub(crate) use walk::{Query, Walk};

use self::bitmaps::Bitmaps;
use crate::Value;

/// For each column, the references that have it, in order.
#[derive(Debug)]
pub(crate) struct Postings<V> {
    /// Where each column starts in `ones` and in `others`, and then where the last ends.
    starts: Pages<[u32; 2]>,
    /// The references that have a count of 1.
    ones: Pages<u32>,
    /// Each reference that has another value, and that value.
    others: Pages<[V; 2]>,
    bitmaps: Bitmaps,
}

/// The tables of [`Postings`], borrowed once for many columns.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'a, V> {
    starts: &'a [[u32; 2]],
    ones: &'a [u32],
    others: &'a [[V; 2]],
}

impl<V: Value> Postings<V> {
    pub(crate) fn lists(&self) -> Lists<'_, V> {
        Lists { starts: &self.starts, ones: &self.ones, others: &self.others }
    }
}

impl<'a, V: Value> Lists<'a, V> {
    /// The references that have a 1 in a column.
    #[inline(always)]
    pub(crate) fn ones(self, column: usize) -> &'a [u32] {
        &self.ones[self.starts[column][0] as usize..self.starts[column + 1][0] as usize]
    }

    /// The references that have another value in a column, and those values.
    #[inline(always)]
    pub(crate) fn others(self, column: usize) -> &'a [[V; 2]] {
        &self.others[self.starts[column][1] as usize..self.starts[column + 1][1] as usize]
    }
}

/// The place among `references` of each entry of a list that is one of them.
#[inline(always)]
pub(crate) fn ones_in(list: &[u32], references: &Range<usize>) -> impl Iterator<Item = usize> {
    within(list, references, |&reference| reference).map(|entry| entry.0)
}

/// As [`ones_in`], with each value.
#[inline(always)]
pub(crate) fn others_in<V: Value>(
    list: &[[V; 2]],
    references: &Range<usize>,
) -> impl Iterator<Item = (usize, V)> {
    within(list, references, |entry| entry[0].count()).map(|(j, entry)| (j, entry[1]))
}

#[inline(always)]
fn within<'a, T>(
    list: &'a [T],
    references: &Range<usize>,
    reference: impl Fn(&T) -> u32,
) -> impl Iterator<Item = (usize, &'a T)> {
    let (start, count) = (references.start, references.len());
    let first = if start == 0 {
        0
    } else {
        list.partition_point(|entry| (reference(entry) as usize) < start)
    };
    let places = list[first..].iter().map(move |entry| (reference(entry) as usize - start, entry));
    places.take_while(move |entry| entry.0 < count)
}
