//! Exact sums of counts, in the narrowest accumulator that is sure to hold them.

use super::{Cost, Kernel, terms::scatter};
use crate::{
    Moments, Pair, Row,
    index::Job,
    lanes::{self, Fold, Panel},
    number::{Number, Whole},
    postings::Postings,
};

/// A term that is 0 where y is, the same in both directions, and never above x·y.
pub(super) trait Term: Send + Sync {
    fn term<A: Whole>(x: A, y: A) -> A;

    /// The square of a bound on the sum and on each x, given a bound on Σ y².
    #[inline(always)]
    fn squared_bound(x: Moments, _y_squares: f64) -> f64 {
        x.total * x.total
    }
}

pub(super) struct Product;
pub(super) struct Minimum;
pub(super) struct Presence;

impl Term for Product {
    #[inline(always)]
    fn term<A: Whole>(x: A, y: A) -> A {
        x.times(y)
    }

    #[inline(always)]
    fn squared_bound(x: Moments, y_squares: f64) -> f64 {
        x.squares * y_squares
    }
}

impl Term for Minimum {
    #[inline(always)]
    fn term<A: Whole>(x: A, y: A) -> A {
        x.min(y)
    }
}

impl Term for Presence {
    #[inline(always)]
    fn term<A: Whole>(_: A, y: A) -> A {
        y.min(A::of_count(1))
    }
}

pub(super) struct Exact<T>(pub(super) T);

impl<T: Term> Exact<T> {
    #[inline(always)]
    fn wide(x: u32, y: u32) -> f64 {
        T::term(u64::from(x), u64::from(y)) as i64 as f64
    }

    #[inline(always)]
    fn fold_in<A: Whole, C: Number, const L: usize>(x: &Row, panel: &Panel<'_, C, L>) -> [f64; L] {
        let mut sums = [A::default(); L];
        for (column, x) in x.entries() {
            let (x, cells) = (A::of_count(x), &panel.cells[column]);
            for lane in 0..L {
                sums[lane] = sums[lane].plus(T::term(x, A::of_count(cells[lane].count())));
            }
        }
        let mut reals = [0.0; L];
        for lane in 0..L {
            reals[lane] = sums[lane].real();
        }
        reals
    }
}

impl<T: Term> Kernel<u32> for Exact<T> {
    fn cost(&self) -> Cost {
        Cost { posting: 3.0, lane: 0.08 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        pair.shared.iter().map(|&[x, y]| T::term(u64::from(x), u64::from(y))).sum::<u64>() as f64
    }

    fn by_postings(&self, postings: &Postings<u32>, job: &mut Job<'_, u32>) {
        scatter(postings, job, Self::wide);
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        // Unreversed, a panel's sums are neighbours in the block.
        job.reversed = false;
        lanes::fill_counts(self, job);
    }
}

impl<T: Term> Fold<u32> for Exact<T> {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(&self, x: &Row, panel: &Panel<'_, C, L>) -> [f64; L] {
        let bound = T::squared_bound(x.moments, panel.squares);
        if size_of::<C>() == 1 && bound < f64::from(u16::MAX).powi(2) {
            Self::fold_in::<u16, C, L>(x, panel)
        } else if bound < f64::from(u32::MAX).powi(2) {
            Self::fold_in::<u32, C, L>(x, panel)
        } else {
            Self::fold_in::<u64, C, L>(x, panel)
        }
    }
}
