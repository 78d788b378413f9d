//! Sums of real terms, added in column order.

use fearless_simd::{Simd, dispatch};

use super::{Algorithm, Cost, Entry, Scatter};
use crate::{
    Pair, Route, Row,
    lanes::{self, Fold, IN_REGISTERS, Job, Panel, WIDEST},
    number::Number,
    postings::{Others, Sides},
};

/// Σ x·y of reals.
pub(super) struct RealProduct;

impl Algorithm<f64> for RealProduct {
    fn cost(&self) -> Cost {
        Cost { other: 2.0, lane: 0.4 }
    }

    fn pair(&self, pair: &Pair<f64>) -> f64 {
        pair.shared.iter().fold(0.0, |sum, [x, y]| sum + x * y)
    }

    fn scatter(&self) -> Option<&dyn Scatter<f64>> {
        Some(self)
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

impl Scatter<f64> for RealProduct {
    fn add_others(&self, others: &Others<f64>, _: Sides<'_>, sums: &mut [f64]) {
        others.add(sums, |x, y| x * y);
    }

    /// No real is taken for a one.
    fn add_ones(&self, _: &[u32], _: Sides<'_>, _: &mut [f64]) {}

    fn reads_totals(&self) -> bool {
        false
    }
}

impl Fold<f64> for RealProduct {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(
        &self,
        _: impl Simd,
        x: &Row<f64>,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let mut sums = [0.0; L];
        for (place, (column, value)) in x.entries().enumerate() {
            panel.fetch_ahead(&x.columns, place);
            let cells = &panel.cells[column];
            for lane in 0..L {
                sums[lane] += value * cells[lane].real();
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
    #[inline(always)]
    fn term(&self, own: Entry, theirs: Entry, reversed: bool) -> f64 {
        let (x, y) = if reversed { (theirs, own) } else { (own, theirs) };
        self.0(x, y)
    }

    pub(super) fn pair_sum(&self, pair: &Pair) -> f64 {
        let [x_total, y_total] = pair.moments.map(|moments| moments.total);
        let term = |x, y| self.0(entry(x, x_total), entry(y, y_total));
        let is_counted = |counts: &&[u32; 2]| pair.route == Route::Postings && **counts == [1, 1];
        let others = pair.shared.iter().filter(|counts| !is_counted(counts));
        let sum = others.fold(0.0, |sum, &[x, y]| sum + term(x, y));
        with_ones(sum, pair.shared.iter().filter(is_counted).count() as u32, term(1, 1))
    }
}

impl<F: Fn(Entry, Entry) -> f64> Scatter<u32> for Terms<F> {
    fn add_others(&self, others: &Others<u32>, sides: Sides<'_>, sums: &mut [f64]) {
        dispatch!(sides.level, _ => others.add_with(sides.totals, sums, #[inline(always)] |own, theirs, total| {
            self.term(entry(own, sides.total), entry(theirs, total), sides.reversed)
        }));
    }

    fn add_ones(&self, ones: &[u32], sides: Sides<'_>, sums: &mut [f64]) {
        const STRIDE: usize = 64;
        let pieces =
            sums.chunks_mut(STRIDE).zip(ones.chunks(STRIDE)).zip(sides.totals.chunks(STRIDE));
        dispatch!(sides.level, _ => for ((sums, ones), totals) in pieces {
            if ones.iter().fold(0, |any, ones| any | ones) > 0 {
                for ((sum, &ones), &total) in sums.iter_mut().zip(ones).zip(totals) {
                    let term = self.term(entry(1, sides.total), entry(1, total), sides.reversed);
                    *sum = with_ones(*sum, ones, term);
                }
            }
        });
    }

    fn reads_totals(&self) -> bool {
        true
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

impl<F: Fn(Entry, Entry) -> f64 + Send + Sync> Algorithm<u32> for Terms<F> {
    fn cost(&self) -> Cost {
        Cost { other: 3.0, lane: 0.8 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        self.pair_sum(pair)
    }

    fn scatter(&self) -> Option<&dyn Scatter<u32>> {
        Some(self)
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        lanes::fill_counts(self, job);
    }
}

impl<F: Fn(Entry, Entry) -> f64> Fold<u32> for Terms<F> {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(
        &self,
        _: impl Simd,
        x: &Row,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let mut sums = [0.0; L];
        let lanes = L.min(IN_REGISTERS);
        for first in (0..panel.live.min(L)).step_by(lanes) {
            let (totals, mut group) = (&panel.totals[first..][..lanes], [0.0; IN_REGISTERS]);
            for (place, (column, count)) in x.entries().enumerate() {
                panel.fetch_ahead(&x.columns, place);
                let (x, cells) =
                    (entry(count, x.moments.total), &panel.cells[column][first..][..lanes]);
                for lane in 0..lanes {
                    let y = Entry { count: cells[lane].real(), total: totals[lane] };
                    let term = self.0(x, y);
                    group[lane] += if y.count > 0.0 { term } else { 0.0 };
                }
            }
            sums[first..][..lanes].copy_from_slice(&group[..lanes]);
        }
        sums
    }
}
