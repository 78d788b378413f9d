//! One row through the postings, for any number of sums at once.

use std::ops::Range;

use fearless_simd::Level;
use protmetric_pairwise::prefetch;

use super::{
    Lists, Postings, ones_in,
    others::{Adder, Sides},
    others_in,
};
use crate::{Row, Sum, Value, bits::Planes};

/// Marks a count of ones whose pair shares other columns too.
const HAS_OTHERS: u32 = 1 << 31;

/// One thread's working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walk {
    /// For each reference, the columns in which both have a 1. Zeros between rows.
    ones: Vec<u32>,
    /// For each sum and reference, the terms of the other columns. Zeros between rows.
    others: Vec<f64>,
    met: Vec<u32>,
    listed_ones: Vec<u32>,
    listed_totals: Vec<f64>,
    bitmaps: Vec<u32>,
    planes: Vec<Planes>,
}

/// The sums of a row with a range of references.
pub(crate) struct Query<'a, V> {
    pub(crate) sums: &'a [Sum<V>],
    pub(crate) row: &'a Row<V>,
    pub(crate) references: Range<usize>,
    /// The totals of those references.
    pub(crate) totals: &'a [f64],
    pub(crate) level: Level,
}

impl<V: Value> Query<'_, V> {
    fn sides<'a>(&self, totals: &'a [f64]) -> Sides<'a> {
        Sides { total: self.row.moments.total, totals, reversed: false, level: self.level }
    }

    fn add_ones(&self, ones: &[u32], totals: &[f64], out: &mut [impl AsMut<[f64]>]) {
        for (sum, out) in self.sums.iter().zip(out) {
            let sides = Sides { reversed: sum.reversed, ..self.sides(totals) };
            sum.scatter().add_ones(ones, sides, out.as_mut());
        }
    }
}

impl<V: Value> Postings<V> {
    /// Overwrites each of `out` with the values of one sum.
    pub(crate) fn fill(&self, query: &Query<'_, V>, walk: &mut Walk, out: &mut [&mut [f64]]) {
        let (Walk { ones, bitmaps, planes, .. }, references) = (walk, &query.references);
        let ones = at_least(ones, references.len());
        out.iter_mut().for_each(|out| out.fill(0.0));
        bitmaps.clear();
        let mut adder = Adder::new(query.sums, query.sides(query.totals), out);
        self.lists().for_each_column(query.row, |column, x, list, others| {
            if !x.is_one() {
                adder.extend(x, ones_in(list, references).map(|j| (j, V::of_count(1))));
            } else if let Some(number) = self.bitmaps.number(column, list.len()) {
                bitmaps.push(number);
            } else {
                count(ones, list, references.start);
            }
            adder.extend(x, others_in(others, references));
        });
        adder.flush();
        self.bitmaps.count(bitmaps, references, (query.level, planes), ones);
        query.add_ones(ones, query.totals, out);
        ones.fill(0);
    }

    /// Lists the references that share a column with the row, and each sum's values for those.
    pub(crate) fn list(
        &self,
        query: &Query<'_, V>,
        walk: &mut Walk,
        (listed, out): (&mut Vec<u32>, &mut [Vec<f64>]),
    ) {
        let Walk { ones, others, met, listed_ones, listed_totals, .. } = walk;
        let (references, width) = (&query.references, query.references.len());
        let (ones, met) = (at_least(ones, width), at_least(met, width + 1));
        let mut dense: Vec<_> =
            at_least(others, width * out.len()).chunks_mut(width.max(1)).collect();
        let (mut adder, mut count) =
            (Adder::new(query.sums, query.sides(query.totals), &mut dense), 0);
        self.lists().for_each_column(query.row, |_, x, list, others| {
            if x.is_one() {
                count = meet(ones, (met, count), ones_in(list, references), |ones| ones + 1);
            } else {
                count =
                    meet(ones, (met, count), ones_in(list, references), |ones| ones | HAS_OTHERS);
                adder.extend(x, ones_in(list, references).map(|j| (j, V::of_count(1))));
            }
            if !others.is_empty() {
                let listed = others_in(others, references).map(|entry| entry.0);
                count = meet(ones, (met, count), listed, |ones| ones | HAS_OTHERS);
                adder.extend(x, others_in(others, references));
            }
        });
        adder.flush();

        let met = &met[..count];
        listed_ones.clear();
        listed_ones.extend(met.iter().map(|&j| std::mem::take(&mut ones[j as usize])));
        for out in out.iter_mut() {
            out.clear();
            out.resize(count, 0.0);
        }
        for (place, ones) in listed_ones.iter_mut().enumerate().filter(|ones| *ones.1 >= HAS_OTHERS)
        {
            *ones -= HAS_OTHERS;
            for (out, dense) in out.iter_mut().zip(&mut dense) {
                out[place] = std::mem::take(&mut dense[met[place] as usize]);
            }
        }
        listed_totals.clear();
        if query.sums.iter().any(|sum| sum.scatter().reads_totals()) {
            listed_totals.extend(met.iter().map(|&j| query.totals[j as usize]));
        }
        query.add_ones(listed_ones, listed_totals, out);
        listed.clear();
        listed.extend(met.iter().map(|j| j + references.start as u32));
    }
}

/// The hottest loop, kept apart so that all it needs stays in registers.
#[inline(never)]
fn count(ones: &mut [u32], list: &[u32], first: usize) {
    ones_in(list, &(first..first + ones.len())).for_each(|j| ones[j] += 1);
}

/// Updates the counts of some references, and adds the new ones to the `count` that have been met.
#[inline(never)]
fn meet(
    ones: &mut [u32],
    (met, mut count): (&mut [u32], usize),
    references: impl Iterator<Item = usize>,
    update: impl Fn(u32) -> u32,
) -> usize {
    for j in references {
        // Whether a reference is new is a coin toss, so nothing branches on it.
        let before = ones[j];
        (ones[j], met[count]) = (update(before), j as u32);
        count += usize::from(before == 0);
    }
    count
}

impl<'a, V: Value> Lists<'a, V> {
    /// Shows `visit` each column of a row, with its value, its ones and its others.
    #[inline(always)]
    fn for_each_column(
        self,
        row: &Row<V>,
        mut visit: impl FnMut(usize, V, &'a [u32], &'a [[V; 2]]),
    ) {
        /// Lists are fetched so many columns before their turn, and their starts twice as many.
        const AHEAD: usize = 8;
        let column = |place: usize| row.columns.get(place).map(|&column| column as usize);
        for step in 0..row.columns.len() + 2 * AHEAD {
            if let Some(column) = column(step) {
                prefetch(self.starts, column);
            }
            if let Some(column) = column(step.wrapping_sub(AHEAD)) {
                let (ones, others) = (self.ones(column), self.others(column));
                // The processor itself follows a list that is longer than these lines.
                let last = ones.len().saturating_sub(1);
                [0, 16, 32].into_iter().for_each(|place| prefetch(ones, last.min(place)));
                prefetch(others, 0);
            }
            let place = step.wrapping_sub(2 * AHEAD);
            if let Some(column) = column(place) {
                visit(column, row.values[place], self.ones(column), self.others(column));
            }
        }
    }
}

fn at_least<T: Clone + Default>(zeros: &mut Vec<T>, count: usize) -> &mut [T] {
    if zeros.len() < count {
        *zeros = vec![T::default(); count.next_power_of_two()];
    }
    &mut zeros[..count]
}
