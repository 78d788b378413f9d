//! Dai and Wang's generalised relative entropy, and the measures that they build on it.
//!
//! Where f = g each factor rounds to exactly 2, or to exactly 1, and so the distances to 0.

use super::{
    at_least_zero,
    presence::{distinct, in_only_one},
};
use crate::{Entry, Formula, Measure, Sum};

/// `gre`: Σ over the words of X of f log₂(2f / (f + g)). It is asymmetric.
pub fn gre() -> impl Measure {
    Formula::new([growth()], |x, _, [growth]| at_least_zero(1.0 - growth / x.total)).directed()
}

/// `js`: the Jensen-Shannon divergence in bits, which is the mean of [`gre`] in both directions.
pub fn jensen_shannon() -> impl Measure {
    Formula::new([growth(), growth().reversed()], |x, y, [forward, backward]| {
        at_least_zero(1.0 - (forward / x.total + backward / y.total) / 2.0)
    })
}

/// `gsm`: the sum of [`gre`] over shared words, plus 1 for each word in only one sequence.
///
/// It is an asymmetric dissimilarity, and being mostly that count, it tracks length.
pub fn gsm() -> impl Measure {
    Formula::new([shared_growth(), Sum::presence()], |x, y, [growth, both]| {
        at_least_zero(in_only_one(x, y, both) - growth * x.per_total)
    })
    .with_own(distinct)
    .directed()
}

/// `gdis`: 0 if f = g, else (gsm(X, Y) + gsm(Y, X)) / n + 2. It is a metric.
///
/// Its values crowd just above 2, where single precision cannot tell them apart.
pub fn gdis() -> impl Measure {
    let sums = [shared_growth(), shared_growth().reversed(), Sum::presence(), Sum::product()];
    Formula::new(
        sums,
        #[inline(always)]
        |x, y, [forward, backward, both, dot]| {
            let gsm_both_ways =
                2.0 * in_only_one(x, y, both) - (forward * x.per_total + backward * y.per_total);
            if x.has_same_frequencies(y, dot) {
                0.0
            } else {
                at_least_zero(gsm_both_ways) / x.dimension + 2.0
            }
        },
    )
    .with_own(distinct)
}

/// Σ x log₂(1 + g/f).
fn growth() -> Sum {
    Sum::log_product(g_over_f_per_count, |y, rate| 1.0 + y * rate)
}

/// Σ over shared words of x log₂((1 + g/f) / 2).
fn shared_growth() -> Sum {
    let rate = |x, y_total| g_over_f_per_count(x, y_total) / 2.0;
    Sum::log_product(rate, |y, rate| if y > 0.0 { 0.5 + y * rate } else { 1.0 })
}

#[inline(always)]
fn g_over_f_per_count(x: Entry, y_total: f64) -> f64 {
    x.total / (x.count * y_total)
}
