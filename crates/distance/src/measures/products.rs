use std::f64::consts::{LN_2, SQRT_2};

use super::at_least_zero;
use crate::{Formula, Measure, Summary, math::ln_of_close_ratio};

/// `ed`: the squared Euclidean distance of the frequencies, Σ (f − g)².
pub fn euclidean() -> impl Measure {
    Formula::of_dot_product(
        #[inline(always)]
        |x, y, [dot]| {
            let distance =
                squared_norm(x) + squared_norm(y) - 2.0 * dot * (x.per_total * y.per_total);
            if x.is_parallel(y, dot) { 0.0 } else { at_least_zero(distance) }
        },
    )
    .strangers_by(squared_norm)
    .within(0.0..=2.0)
}

/// Σ f².
#[inline(always)]
fn squared_norm(x: Summary) -> f64 {
    x.squares * x.per_total * x.per_total
}

/// `cos`: the cosine distance −ln((1 + cosine) / 2), from 0 to ln 2.
pub fn cosine() -> impl Measure {
    Formula::of_dot_product(
        #[inline(always)]
        |x, y, [dot]| {
            let cosine = dot * (x.per_norm * y.per_norm);
            let distance = at_least_zero(LN_2 / 2.0 - ln_of_close_ratio(1.0 + cosine, SQRT_2));
            let distance = if dot == 0.0 { LN_2 } else { distance };
            if x.is_parallel(y, dot) { 0.0 } else { distance }
        },
    )
    .strangers_tie()
    .within(0.0..=LN_2)
}

/// `pearson`: 1 − the correlation of the frequencies, over all n k-mers. A constant vector is at 1
/// from every other.
pub fn pearson() -> impl Measure {
    Formula::of_dot_product(
        #[inline(always)]
        |x, y, [dot]| {
            let n = x.dimension;
            let spread = |x: Summary| n * x.squares - x.total * x.total;
            let spreads = spread(x) * spread(y);
            let r =
                if spreads > 0.0 { (n * dot - x.total * y.total) / spreads.sqrt() } else { 0.0 };
            if x.is_parallel(y, dot) { 0.0 } else { at_least_zero(1.0 - r) }
        },
    )
    .within(0.0..=2.0)
}
