//! Sums of logarithms, as logarithms of products.
//!
//! All the columns in which x has one count share a weight, so their factors are multiplied and
//! one logarithm serves them all. A column then costs a few multiplications.

use std::cmp::Reverse;

use fearless_simd::Simd;

use super::{
    Cost, Entry, Kernel, Scatter,
    terms::{Terms, entry},
};
use crate::{
    Pair, Route, Row,
    lanes::{self, Fold, Job, Panel},
    math::{log2, log2_scaled, split},
    number::Number,
    postings::{Others, Sides},
};

/// So many factors below 2⁶⁰ cannot overflow. Then the exponent is moved out, which is exact.
const FACTORS: usize = 16;

pub(super) struct LogProduct<R, F> {
    pub(super) rate: R,
    pub(super) factor: F,
}

impl<R: Fn(Entry, f64) -> f64, F: Fn(f64, f64) -> f64> LogProduct<R, F> {
    fn terms(&self) -> Terms<impl Fn(Entry, Entry) -> f64> {
        Terms(
            #[inline(always)]
            |x: Entry, y: Entry| x.count * log2((self.factor)(y.count, (self.rate)(x, y.total))),
        )
    }

    /// Adds the terms of `columns`, in all of which x has the same count, to each lane.
    #[inline(always)]
    fn add_level<'a, T, C: Number, const L: usize>(
        &self,
        sums: &mut [f64; L],
        (x, totals): (Entry, &[f64; L]),
        columns: &'a [T],
        cells: impl Fn(&'a T) -> &'a [C; L],
    ) {
        let (mut rates, mut products, mut exponents) = ([0.0; L], [1.0; L], [0.0; L]);
        for lane in 0..L {
            rates[lane] = (self.rate)(x, totals[lane]);
        }
        for (index, columns) in columns.chunks(FACTORS).enumerate() {
            if index > 0 {
                for lane in 0..L {
                    let (exponent, mantissa) = split(products[lane]);
                    exponents[lane] += exponent;
                    products[lane] = mantissa;
                }
            }
            // The lanes outnumber the registers, so each load of a product serves four columns.
            let (fours, rest) = columns.as_chunks::<4>();
            for [a, b, c, d] in fours {
                let (a, b, c, d) = (*cells(a), *cells(b), *cells(c), *cells(d));
                for lane in 0..L {
                    let factor = |cells: &[C; L]| (self.factor)(cells[lane].real(), rates[lane]);
                    products[lane] =
                        products[lane] * factor(&a) * factor(&b) * factor(&c) * factor(&d);
                }
            }
            for column in rest {
                let cells = *cells(column);
                for lane in 0..L {
                    products[lane] *= (self.factor)(cells[lane].real(), rates[lane]);
                }
            }
        }
        for lane in 0..L {
            sums[lane] += x.count * log2_scaled(exponents[lane], products[lane]);
        }
    }
}

impl<R, F> Kernel<u32> for LogProduct<R, F>
where
    R: Fn(Entry, f64) -> f64 + Send + Sync,
    F: Fn(f64, f64) -> f64 + Send + Sync,
{
    fn cost(&self) -> Cost {
        Cost { other: 9.0, lane: 0.45 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        if pair.route == Route::Postings {
            return self.terms().pair_sum(pair);
        }
        let mut shared: Vec<_> = pair.shared.iter().map(|&[x, y]| (x, [y])).collect();
        shared.sort_by_key(|counts| Reverse(counts.0));
        let mut sum = [0.0];
        for level in shared.chunk_by(|a, b| a.0 == b.0) {
            let x = entry(level[0].0, pair.moments[0].total);
            self.add_level(&mut sum, (x, &[pair.moments[1].total]), level, |counts| &counts.1);
        }
        sum[0]
    }

    fn scatter(&self) -> Option<&dyn Scatter<u32>> {
        Some(self)
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        lanes::fill_counts(self, job);
    }
}

impl<R: Fn(Entry, f64) -> f64, F: Fn(f64, f64) -> f64> Scatter<u32> for LogProduct<R, F> {
    fn add_others(&self, others: &Others<u32>, sides: Sides<'_>, sums: &mut [f64]) {
        self.terms().add_others(others, sides, sums);
    }

    fn add_ones(&self, ones: &[u32], sides: Sides<'_>, sums: &mut [f64]) {
        self.terms().add_ones(ones, sides, sums);
    }

    fn reads_totals(&self) -> bool {
        true
    }
}

impl<R: Fn(Entry, f64) -> f64, F: Fn(f64, f64) -> f64> Fold<u32> for LogProduct<R, F> {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(
        &self,
        _: impl Simd,
        x: &Row,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let mut sums = [0.0; L];
        for (count, columns) in x.ranked().levels() {
            let level = (entry(count, x.moments.total), &panel.totals);
            self.add_level(&mut sums, level, columns, |&column| &panel.cells[column as usize]);
        }
        sums
    }
}
