//! Sums of logarithms, as logarithms of products.
//!
//! Σ x·log factor is the logarithm of Π factorˣ. Going down from x's largest count, a running
//! product takes in the factors of each count, and is multiplied into the result once for each
//! step. So one logarithm serves the whole pair, and a column costs a few multiplications.

use std::cmp::Reverse;

use fearless_simd::Simd;
use protmetric_pairwise::prefetch;

use super::{
    Algorithm, Cost, Entry, Scatter,
    terms::{Terms, entry},
};
use crate::{
    Pair, Route, Row,
    lanes::{self, Fold, IN_REGISTERS, Job, Panel},
    math::{log2, log2_scaled, split},
    number::Number,
    postings::{Others, Sides},
};

/// So many factors below 2⁶⁰ cannot overflow. Then the exponent is moved out, which is exact.
const FACTORS: usize = 16;

/// Counts above this take a logarithm of their own, in place of so many steps.
const STEPS: u32 = 100;

/// A number in each lane, as mantissa × 2^exponent.
#[derive(Clone, Copy)]
struct Scaled<const L: usize> {
    mantissas: [f64; L],
    exponents: [f64; L],
}

impl<const L: usize> Scaled<L> {
    const ONE: Self = Self { mantissas: [1.0; L], exponents: [0.0; L] };

    /// Multiplies by a power of a normalised number.
    #[inline(always)]
    fn multiply(&mut self, by: &Self, power: u32) {
        for _ in 0..power {
            for lane in 0..L {
                self.mantissas[lane] *= by.mantissas[lane];
                self.exponents[lane] += by.exponents[lane];
            }
        }
    }

    #[inline(always)]
    fn add_logarithm(&self, weight: f64, sums: &mut [f64; L]) {
        for lane in 0..L {
            sums[lane] += weight * log2_scaled(self.exponents[lane], self.mantissas[lane]);
        }
    }
}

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

    /// The sum in each lane, given x's columns by their counts, from the largest down.
    #[inline(always)]
    fn sum<'a, T: 'a, C: Number, const L: usize>(
        &self,
        (x_total, totals, live): (f64, &[f64; L], usize),
        levels: impl Iterator<Item = (u32, &'a [T])>,
        cells: impl Fn(&'a T) -> &'a [C; L],
    ) -> [f64; L] {
        let (mut sums, mut running, mut result, mut above) =
            ([0.0; L], Scaled::ONE, Scaled::ONE, 0_u32);
        for (count, columns) in levels {
            result.multiply(&running, above.saturating_sub(count));
            let mut rates = [0.0; L];
            for lane in 0..L {
                rates[lane] = (self.rate)(entry(count, x_total), totals[lane]);
            }
            for (number, part) in columns.chunks(FACTORS).enumerate() {
                let next = columns.iter().skip((number + 1) * FACTORS).take(FACTORS);
                next.for_each(|column| prefetch(cells(column), 0));
                for first in (0..live.min(L)).step_by(IN_REGISTERS) {
                    self.take_in((&mut running, &rates), first, part.iter().map(&cells));
                }
            }
            if count > STEPS {
                std::mem::replace(&mut running, Scaled::ONE).add_logarithm(count.into(), &mut sums);
            } else {
                above = count;
            }
        }
        result.multiply(&running, above);
        result.add_logarithm(1.0, &mut sums);
        sums
    }

    /// Multiplies the lanes from `first` on by their factors in some columns, and normalises them.
    #[inline(always)]
    fn take_in<'a, C: Number, const L: usize>(
        &self,
        (running, all_rates): (&mut Scaled<L>, &[f64; L]),
        first: usize,
        columns: impl Iterator<Item = &'a [C; L]>,
    ) {
        let (mut products, mut rates) = ([0.0; IN_REGISTERS], [0.0; IN_REGISTERS]);
        let lanes = L.min(IN_REGISTERS);
        products[..lanes].copy_from_slice(&running.mantissas[first..][..lanes]);
        rates[..lanes].copy_from_slice(&all_rates[first..][..lanes]);
        for cells in columns {
            let cells = &cells[first..][..lanes];
            for lane in 0..lanes {
                products[lane] *= (self.factor)(cells[lane].real(), rates[lane]);
            }
        }
        for lane in 0..lanes {
            let (exponent, mantissa) = split(products[lane]);
            running.exponents[first + lane] += exponent;
            running.mantissas[first + lane] = mantissa;
        }
    }
}

impl<R, F> Algorithm<u32> for LogProduct<R, F>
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
        let mut shared = pair.shared.clone();
        shared.sort_by_key(|counts| Reverse(counts[0]));
        let levels = shared.chunk_by(|a, b| a[0] == b[0]).map(|level| (level[0][0], level));
        let totals = (pair.moments[0].total, &[pair.moments[1].total], 1);
        self.sum(totals, levels, |counts| std::array::from_ref(&counts[1]))[0]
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
        let totals = (x.moments.total, &panel.totals, panel.live);
        self.sum(
            totals,
            x.ranked().levels(),
            #[inline(always)]
            |&column| &panel.cells[column as usize],
        )
    }
}
