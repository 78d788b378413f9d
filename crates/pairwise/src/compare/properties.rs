use std::ops::RangeInclusive;

use crate::Sense;

/// What a job may need to know about a measure.
///
/// ```
/// use protmetric_pairwise::{Properties, Sense};
///
/// let shared_3_mers = Properties::similarity().within(0.0..=1.0).reaching(Some(3));
/// assert_eq!((shared_3_mers.sense, shared_3_mers.is_symmetric), (Sense::Similarity, true));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Properties {
    /// Whether a small or a large score means alike.
    pub sense: Sense,
    /// Whether a pair scores the same in both directions.
    pub is_symmetric: bool,
    /// Whether the scores are inner products, as an SVM needs.
    pub is_kernel: bool,
    /// Bounds that no score passes.
    pub range: RangeInclusive<f64>,
    /// For a measure that only counts k-mers, and skips those with an X: the residues that one spans.
    /// A tree's bootstrap then keeps k-mers from forming across its blocks. `None` is always safe.
    pub reach: Option<usize>,
}

impl Properties {
    /// A symmetric distance, about which nothing else is known.
    pub fn distance() -> Self {
        let (sense, range) = (Sense::Distance, f64::NEG_INFINITY..=f64::INFINITY);
        Self { sense, is_symmetric: true, is_kernel: false, range, reach: None }
    }

    /// A symmetric similarity.
    pub fn similarity() -> Self {
        Self { sense: Sense::Similarity, ..Self::distance() }
    }

    /// A similarity that is an inner product.
    pub fn kernel() -> Self {
        Self { is_kernel: true, ..Self::similarity() }
    }

    /// Says that the score depends on the direction.
    #[must_use]
    pub fn directed(self) -> Self {
        Self { is_symmetric: false, ..self }
    }

    /// Sets the [range](Self::range).
    #[must_use]
    pub fn within(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// Sets the [reach](Self::reach).
    #[must_use]
    pub fn reaching(self, reach: Option<usize>) -> Self {
        Self { reach, ..self }
    }
}
