//! The largest amount by which a frequency of x exceeds that of y, times both totals.

use fearless_simd::Simd;

use super::{Algorithm, Cost, Scatter};
use crate::{
    Pair, Row,
    lanes::{self, Fold, Job, Panel},
    number::Number,
};

/// The lanes that end together. A row that is like x keeps its group going to the last column.
const GROUP: usize = 8;

pub(super) struct Excess;

impl Algorithm<u32> for Excess {
    /// A few columns settle most pairs, however sparse the rows are.
    fn cost(&self) -> Cost {
        Cost { other: 1.0, lane: 0.0 }
    }

    fn pair(&self, pair: &Pair) -> f64 {
        let [x_total, y_total] = pair.moments.map(|moments| moments.total);
        let excess = |&[x, y]: &[u32; 2]| x.real() * y_total - y.real() * x_total;
        pair.shared.iter().map(excess).fold(pair.largest_alone[0] * y_total, f64::max)
    }

    /// Postings cannot tell which columns are not shared.
    fn scatter(&self) -> Option<&dyn Scatter<u32>> {
        None
    }

    fn by_lanes(&self, job: &mut Job<'_, u32>) {
        lanes::fill_counts(self, job);
    }
}

impl Fold<u32> for Excess {
    #[inline(always)]
    fn fold<C: Number, const L: usize>(
        &self,
        _: impl Simd,
        x: &Row,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L] {
        let (lanes, mut all) = (L.min(GROUP), [0.0; L]);
        for first in (0..panel.live.min(L)).step_by(lanes) {
            all[first..][..lanes].copy_from_slice(&largest(x, panel, first)[..lanes]);
        }
        all
    }
}

/// That of a group of lanes, from `first` on.
#[inline(always)]
fn largest<C: Number, const L: usize>(
    x: &Row,
    panel: &Panel<'_, C, L>,
    first: usize,
) -> [f64; GROUP] {
    let (lanes, mut largest) = (L.min(GROUP), [0.0; GROUP]);
    let totals = &panel.totals[first..][..lanes];
    for lane in 0..lanes {
        largest[lane] = x.largest_unmatched * totals[lane];
    }
    for (count, columns) in x.ranked().levels() {
        for (place, &column) in columns.iter().enumerate() {
            panel.fetch_ahead(columns, place);
            let (cells, mut open) = (&panel.cells[column as usize][first..][..lanes], 0_u64);
            for lane in 0..lanes {
                let most = count.real() * totals[lane];
                let excess = most - cells[lane].real() * x.moments.total;
                largest[lane] = if excess > largest[lane] { excess } else { largest[lane] };
                open |= (most - largest[lane]).max(0.0).to_bits();
            }
            // Counts only fall from here, so no later column can do better.
            if open == 0 {
                return largest;
            }
        }
    }
    largest
}
