//! Sums of real terms, added in column order.

use fearless_simd::dispatch;

use super::{Cost, Entry, Kernel};
use crate::{
    Pair, Route, Row, Value,
    index::Job,
    lanes::{self, Fold, Panel, WIDEST},
    number::Number,
    postings::Postings,
};

/// Adds each term of a sum that is the same in both directions to its pair's result.
#[inline(always)]
pub(super) fn scatter<V: Value>(
    postings: &Postings<V>,
    job: &mut Job<'_, V>,
    term: impl Fn(V, V) -> f64,
) {
    for (row, out) in job.rows.iter().zip(job.out.chunks_exact_mut(job.columns.len())) {
        out.fill(0.0);
        postings.for_each_shared(row, &job.references, |j, x, y| out[j] += term(x, y));
    }
}

/// Σ x·y of reals.
pub(super) struct RealProduct;

impl Kernel<f64> for RealProduct {
    fn cost(&self) -> Cost {
        Cost { posting: 3.0, lane: 0.4 }
    }

    fn pair(&self, pair: &Pair<f64>) -> f64 {
        pair.shared.iter().fold(0.0, |sum, [x, y]| sum + x * y)
    }

    fn by_postings(&self, postings: &Postings<f64>, job: &mut Job<'_, f64>) {
        scatter(postings, job, |x, y| x * y);
    }

    fn by_lanes(&self, job: &mut Job<'_, f64>) {
        job.reversed = false;
        match job.width {
            ..=1024 => lanes::fill::<_, 32>(self, job),
            1025..=WIDEST => lanes::fill::<_, 16>(self, job),
            _ => lanes::fill::<_, 1>(self, job),
        }
    }
}

impl Fold<f64> for RealProduct {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(&self, x: &Row<f64>, panel: &Panel<'_, C, L>) -> [f64; L] {
        let mut sums = [0.0; L];
        for (column, x) in x.entries() {
            let cells = &panel.cells[column];
            for lane in 0..L {
                sums[lane] += x * cells[lane].real();
            }
        }
        sums
    }
}

/// Σ term(x, y) of counts.
///
/// In sparse rows most shared counts are 1 and 1, whose term depends only on the totals. Postings
/// therefore count those, and evaluate that term once for the pair.
pub(super) struct Terms<F>(pub(super) F);

impl<F: Fn(Entry, Entry) -> f64> Terms<F> {
    pub(super) fn pair_sum(&self, pair: &Pair) -> f64 {
        let [x_total, y_total] = pair.moments.map(|moments| moments.total);
        let term = |x, y| self.0(entry(x, x_total), entry(y, y_total));
        let is_counted = |counts: &&[u32; 2]| pair.route == Route::Postings && **counts == [1, 1];
        let others = pair.shared.iter().filter(|counts| !is_counted(counts));
        let sum = others.fold(0.0, |sum, &[x, y]| sum + term(x, y));
        with_ones(sum, pair.shared.iter().filter(is_counted).count() as u32, term(1, 1))
    }

    pub(super) fn scatter(&self, postings: &Postings<u32>, job: &mut Job<'_, u32>) {
        if job.reversed {
            scatter_grouped(
                postings,
                job,
                #[inline(always)]
                |x, y| self.0(y, x),
            );
        } else {
            scatter_grouped(
                postings,
                job,
                #[inline(always)]
                |x, y| self.0(x, y),
            );
        }
    }
}

#[inline(always)]
pub(super) fn entry(count: u32, total: f64) -> Entry {
    Entry { count: count.into(), total }
}

#[inline(always)]
fn with_ones(sum: f64, ones: u32, term: f64) -> f64 {
    sum + if ones > 0 { f64::from(ones) * term } else { 0.0 }
}

fn scatter_grouped(
    postings: &Postings<u32>,
    job: &mut Job<'_, u32>,
    term: impl Fn(Entry, Entry) -> f64,
) {
    const STRIDE: usize = 64;
    let totals = job.totals;
    let ones = job.scratch.zeros::<u32>(totals.len());
    for (row, out) in job.rows.iter().zip(job.out.chunks_exact_mut(totals.len())) {
        let total = row.moments.total;
        out.fill(0.0);
        postings.for_each_shared(
            row,
            &job.references,
            #[inline(always)]
            |j, x, y| match x | y {
                1 => ones[j] += 1,
                _ => out[j] += term(entry(x, total), entry(y, totals[j])),
            },
        );
        let pieces = out.chunks_mut(STRIDE).zip(ones.chunks_mut(STRIDE)).zip(totals.chunks(STRIDE));
        dispatch!(job.level, _ => for ((out, ones), totals) in pieces {
            if ones.iter().fold(0, |any, ones| any | ones) > 0 {
                for ((sum, ones), &other) in out.iter_mut().zip(ones).zip(totals) {
                    *sum = with_ones(*sum, std::mem::take(ones), term(entry(1, total), entry(1, other)));
                }
            }
        });
    }
}

impl<F: Fn(Entry, Entry) -> f64 + Send + Sync> Kernel<u32> for Terms<F> {
    fn cost(&self) -> Cost {
        Cost { posting: 8.0, lane: 0.8 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        self.pair_sum(pair)
    }

    fn by_postings(&self, postings: &Postings<u32>, job: &mut Job<'_, u32>) {
        self.scatter(postings, job);
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        lanes::fill_counts(self, job);
    }
}

impl<F: Fn(Entry, Entry) -> f64> Fold<u32> for Terms<F> {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(&self, x: &Row, panel: &Panel<'_, C, L>) -> [f64; L] {
        let mut sums = [0.0; L];
        for (column, count) in x.entries() {
            let (x, cells) = (entry(count, x.moments.total), &panel.cells[column]);
            for lane in 0..L {
                let y = Entry { count: cells[lane].real(), total: panel.totals[lane] };
                let term = self.0(x, y);
                sums[lane] += if y.count > 0.0 { term } else { 0.0 };
            }
        }
        sums
    }
}
