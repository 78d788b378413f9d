//! The largest amount by which a frequency of x exceeds that of y, times both totals.

use fearless_simd::Simd;

use super::{Algorithm, Cost, Scatter};
use crate::{
    Pair, Row,
    lanes::{self, Fold, Job, Panel},
    number::Number,
};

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
        let mut largest = [0.0; L];
        for lane in 0..L {
            largest[lane] = x.largest_unmatched * panel.totals[lane];
        }
        for (count, columns) in x.ranked().levels() {
            for &column in columns {
                let (cells, mut open) = (&panel.cells[column as usize], 0_u64);
                for lane in 0..L {
                    let most = count.real() * panel.totals[lane];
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
}
