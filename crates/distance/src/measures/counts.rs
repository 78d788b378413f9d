use crate::{Formula, Measure, Sum};

/// `s1`: the share of both sequences' k-mers that is common, 2 Σ min(x, y) / (Tx + Ty). It is a
/// similarity.
pub fn s1() -> impl Measure {
    Formula::new([Sum::minimum()], |x, y, [common]| 2.0 * common / (x.total + y.total))
        .similarity()
        .strangers_tie()
        .within(0.0..=1.0)
}

/// `s2`: the share of the shorter sequence's k-mers that is common, Σ min(x, y) / min(Tx, Ty). It
/// is a similarity.
pub fn s2() -> impl Measure {
    Formula::new([Sum::minimum()], |x, y, [common]| common / x.total.min(y.total))
        .similarity()
        .strangers_tie()
        .within(0.0..=1.0)
}

/// `braycurtis`: the Bray-Curtis dissimilarity, 1 − [`s1`].
pub fn bray_curtis() -> impl Measure {
    Formula::new([Sum::minimum()], |x, y, [common]| 1.0 - 2.0 * common / (x.total + y.total))
        .strangers_tie()
        .within(0.0..=1.0)
}

/// `google`: the normalised Google distance, 1 − Σ min(x, y) / max(Tx, Ty).
pub fn google() -> impl Measure {
    Formula::new([Sum::minimum()], |x, y, [common]| 1.0 - common / x.total.max(y.total))
        .strangers_tie()
        .within(0.0..=1.0)
}
