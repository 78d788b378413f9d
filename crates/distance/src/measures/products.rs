use super::at_least_zero;
use crate::{Formula, Measure, Summary, math::ln};

/// `ed`: Σ (f − g)², with no square root.
pub fn euclidean() -> impl Measure {
    Formula::of_dot_product(
        #[inline(always)]
        |x, y, [dot]| {
            let own = |x: Summary| x.squares * x.per_total * x.per_total;
            let distance = own(x) + own(y) - 2.0 * dot * (x.per_total * y.per_total);
            if x.is_parallel(y, dot) { 0.0 } else { at_least_zero(distance) }
        },
    )
}

/// `cos`: −ln((1 + cosine) / 2).
pub fn cosine() -> impl Measure {
    Formula::of_dot_product(
        #[inline(always)]
        |x, y, [dot]| {
            let cosine = dot * (x.per_norm * y.per_norm);
            let distance = at_least_zero(-ln((1.0 + cosine) / 2.0));
            if x.is_parallel(y, dot) { 0.0 } else { distance }
        },
    )
}

/// `pearson`: 1 − r(f, g), over all n words. A constant vector is at 1 from every other.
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
}
