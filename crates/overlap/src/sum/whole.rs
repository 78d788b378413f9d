//! Exact sums of counts, in the narrowest accumulator that is sure to hold them.

use fearless_simd::{dispatch, prelude::*, u8x64};

use super::{Algorithm, Cost, Scatter};
use crate::{
    Moments, Pair, Row,
    lanes::{self, Fold, Job, LANES, Panel},
    number::{Number, Whole},
    postings::{Others, Sides},
};

/// A term that is y, up to a cap, times a weight. Both follow from x.
pub(super) trait Term: Send + Sync {
    const IS_SYMMETRIC: bool = true;
    fn cap(x: u32) -> u32;

    #[inline(always)]
    fn weight(_x: u32) -> u32 {
        1
    }

    /// The square of a bound on the sum and on each x, given a bound on Σ y².
    #[inline(always)]
    fn squared_bound(x: Moments, _y_squares: f64) -> f64 {
        x.total * x.total
    }
}

pub(super) struct Product;
pub(super) struct Minimum;
pub(super) struct Presence;
pub(super) struct Covered;

impl Term for Product {
    #[inline(always)]
    fn cap(_: u32) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn weight(x: u32) -> u32 {
        x
    }

    #[inline(always)]
    fn squared_bound(x: Moments, y_squares: f64) -> f64 {
        x.squares * y_squares
    }
}

impl Term for Minimum {
    #[inline(always)]
    fn cap(x: u32) -> u32 {
        x
    }
}

impl Term for Presence {
    #[inline(always)]
    fn cap(_: u32) -> u32 {
        1
    }
}

impl Term for Covered {
    const IS_SYMMETRIC: bool = false;

    #[inline(always)]
    fn cap(_: u32) -> u32 {
        1
    }

    #[inline(always)]
    fn weight(x: u32) -> u32 {
        x
    }
}

pub(super) struct Exact<T>(pub(super) T);

impl<T: Term> Exact<T> {
    /// Rows are refused unless their sums are exact as reals.
    #[inline(always)]
    fn term(x: u32, y: u32) -> f64 {
        T::weight(x).real() * y.min(T::cap(x)).real()
    }

    #[inline(always)]
    fn add<A: Whole, C: Number, const L: usize>(sums: &mut [A; L], x: u32, cells: &[C; L]) {
        let (weight, cap) = (A::of_count(T::weight(x)), A::of_count(T::cap(x)));
        for lane in 0..L {
            sums[lane] = sums[lane].plus(weight.times(A::of_count(cells[lane].count()).min(cap)));
        }
    }

    /// Adds columns in which x has one count. Their cells are summed as bytes, a run at a time.
    #[inline(always)]
    fn add_level<A: Whole, C: Number, const L: usize>(
        simd: impl Simd,
        sums: &mut [A; L],
        (x, columns): (u32, &[u32]),
        panel: &Panel<'_, C, L>,
    ) {
        let (weight, cap) = (A::of_count(T::weight(x)), T::cap(x).min(255) as u8);
        let cells: &[[u8; LANES]] = bytemuck::cast_slice(panel.cells.as_flattened());
        let (all, run) = (columns, panel.run.max(254 / usize::from(cap)));
        for (first, columns) in (0..).step_by(run).zip(all.chunks(run)) {
            let mut bytes = u8x64::splat(simd, 0);
            for (place, &column) in (first..).zip(columns) {
                panel.fetch_ahead(all, place);
                bytes =
                    bytes.saturating_add(u8x64::simd_from(simd, cells[column as usize]).min(cap));
            }
            if !bytes.simd_eq(u8::MAX).any_true() {
                let bytes: [u8; LANES] = bytes.into();
                for lane in 0..L {
                    sums[lane] = sums[lane].plus(weight.times(A::of_count(bytes[lane].into())));
                }
            } else {
                for &column in columns {
                    Self::add(sums, x, &panel.cells[column as usize]);
                }
            }
        }
    }

    #[inline(always)]
    fn fold_in<A: Whole, C: Number, const L: usize>(
        simd: impl Simd,
        x: &Row,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let mut sums = [A::default(); L];
        if size_of::<C>() == 1 && L == LANES && panel.run >= 8 {
            let ranked = x.ranked();
            for &(column, x) in &ranked.few {
                Self::add(&mut sums, x, &panel.cells[column as usize]);
            }
            for level in ranked.long_levels() {
                Self::add_level(simd, &mut sums, level, panel);
            }
        } else {
            for (column, x) in x.entries() {
                Self::add(&mut sums, x, &panel.cells[column]);
            }
        }
        let mut reals = [0.0; L];
        for lane in 0..L {
            reals[lane] = sums[lane].real();
        }
        reals
    }
}

impl<T: Term> Algorithm<u32> for Exact<T> {
    fn cost(&self) -> Cost {
        Cost { other: 2.0, lane: 0.04 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        pair.shared.iter().fold(0.0, |sum, &[x, y]| sum + Self::term(x, y))
    }

    fn scatter(&self) -> Option<&dyn Scatter<u32>> {
        Some(self)
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        // Unreversed, a panel's sums are neighbours in the block.
        job.reversed &= !T::IS_SYMMETRIC;
        lanes::fill_counts(self, job);
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl<T: Term> Scatter<u32> for Exact<T> {
    fn add_others(&self, others: &Others<u32>, sides: Sides<'_>, sums: &mut [f64]) {
        dispatch!(sides.level, _ => others.add(sums, #[inline(always)] |own, theirs| {
            let is_reversed = sides.reversed && !T::IS_SYMMETRIC;
            if is_reversed { Self::term(theirs, own) } else { Self::term(own, theirs) }
        }));
    }

    fn add_ones(&self, ones: &[u32], sides: Sides<'_>, sums: &mut [f64]) {
        dispatch!(sides.level, _ => for (sum, &ones) in sums.iter_mut().zip(ones) {
            *sum += ones.real();
        });
    }

    fn reads_totals(&self) -> bool {
        false
    }
}

impl<T: Term> Fold<u32> for Exact<T> {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(
        &self,
        simd: impl Simd,
        x: &Row,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let bound = T::squared_bound(x.moments, panel.squares);
        if size_of::<C>() == 1 && bound < f64::from(u16::MAX).powi(2) {
            Self::fold_in::<u16, C, L>(simd, x, panel)
        } else if bound < f64::from(u32::MAX).powi(2) {
            Self::fold_in::<u32, C, L>(simd, x, panel)
        } else {
            Self::fold_in::<u64, C, L>(simd, x, panel)
        }
    }
}
