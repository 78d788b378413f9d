//! Dai and Wang's generalised relative entropy, and the measures that they build on it.
//!
//! Where f = g each factor rounds to exactly 2, and so the distances to 0.

use super::{
    at_least_zero,
    presence::{by_distinct, distinct, in_only_one},
};
use crate::{Formula, Measure, Sum};

/// `gre`: the generalised relative entropy, Σ f log₂(2f / (f + g)) over the k-mers of X. It is
/// asymmetric.
pub fn gre() -> impl Measure {
    Formula::new([growth()], |x, _, [growth]| at_least_zero(1.0 - growth / x.total))
        .directed()
        .strangers_tie()
        .within(0.0..=1.0)
}

/// `js`: the Jensen-Shannon divergence in bits, which is the mean of [`gre`] in both directions.
pub fn jensen_shannon() -> impl Measure {
    Formula::new([growth(), growth().reversed()], |x, y, [forward, backward]| {
        at_least_zero(1.0 - (forward / x.total + backward / y.total) / 2.0)
    })
    .strangers_tie()
    .within(0.0..=1.0)
}

/// `gsm`: Dai and Wang's main measure, [`gre`] summed
/// over the shared k-mers, plus 1 for each k-mer in only one sequence.
///
/// It is an asymmetric dissimilarity, and being mostly that count, it tracks length.
pub fn gsm() -> impl Measure {
    Formula::new([growth(), Sum::covered(), Sum::presence()], |x, y, [growth, covered, both]| {
        at_least_zero(in_only_one(x, y, both) + (covered - growth) * x.per_total)
    })
    .with_own(distinct)
    .strangers_by(by_distinct)
    .directed()
    .within(0.0..=f64::INFINITY)
}

/// `gdis`: a metric made of [`gsm`]. It is 0 if f = g, else (gsm(X, Y) + gsm(Y, X)) / n + 2.
///
/// Its values crowd just above 2, where single precision cannot tell them apart.
pub fn gdis() -> impl Measure {
    let (growth, covered) = (growth(), Sum::covered());
    let (back, back_covered) = (growth.clone().reversed(), covered.clone().reversed());
    Formula::new(
        [growth, covered, back, back_covered, Sum::presence(), Sum::product()],
        #[inline(always)]
        |x, y, [growth, covered, back, back_covered, both, dot]| {
            let shared = (covered - growth) * x.per_total + (back_covered - back) * y.per_total;
            let gsm_both_ways = 2.0 * in_only_one(x, y, both) + shared;
            if x.has_same_frequencies(y, dot) {
                0.0
            } else {
                at_least_zero(gsm_both_ways) / x.dimension + 2.0
            }
        },
    )
    .with_own(distinct)
    .strangers_by(by_distinct)
    .within(0.0..=f64::INFINITY)
}

/// Σ x log₂(1 + g/f).
fn growth() -> Sum {
    Sum::log_product(
        |x, y_total| x.total / (x.count * y_total),
        |y, g_over_f_per_y| 1.0 + y * g_over_f_per_y,
    )
}
