//! Frequencies are compared as x·Ty and y·Tx, which are whole numbers, so equal ones stay equal.

use super::presence::{by_distinct, distinct, in_only_one};
use crate::{Formula, Measure, Sum};

/// `manhattan`: Σ |f − g|, which is 2 − 2 Σ min(f, g).
pub fn manhattan() -> impl Measure {
    /// No true distance is smaller until Tx·Ty passes 10¹⁰, and sums round only past 10¹⁵.
    const ROUNDING: f64 = 1e-10;
    let minimum = Sum::of_terms(
        #[inline(always)]
        |x, y| {
            let (f, g) = (x.count * y.total, y.count * x.total);
            if f < g { f } else { g }
        },
    );
    Formula::new([minimum], |x, y, [common]| {
        let scale = x.total * y.total;
        let distance = 2.0 * (scale - common) / scale;
        if distance < ROUNDING { 0.0 } else { distance }
    })
    .strangers_tie()
    .within(0.0..=2.0)
}

/// `chebyshev`: max |f − g|.
pub fn chebyshev() -> impl Measure {
    let sums = [Sum::largest_excess(), Sum::largest_excess().reversed()];
    Formula::new(sums, |x, y, [above, below]| above.max(below) / (x.total * y.total))
        .within(0.0..=1.0)
}

/// `canberra`: Σ |f − g| / (f + g), over the words that either sequence has.
pub fn canberra() -> impl Measure {
    let ratios = Sum::of_terms(
        #[inline(always)]
        |x, y| {
            let (f, g) = (x.count * y.total, y.count * x.total);
            (f - g).abs() / (f + g)
        },
    );
    Formula::new([ratios, Sum::presence()], |x, y, [ratios, both]| ratios + in_only_one(x, y, both))
        .with_own(distinct)
        .strangers_by(by_distinct)
        .within(0.0..=f64::INFINITY)
}
