//! The sums, each written for one pair, for postings and for lanes.

mod excess;
mod log_product;
mod terms;
mod whole;

use std::{any::TypeId, fmt, sync::Arc};

use crate::{
    Pair,
    lanes::Job,
    postings::{Others, Sides},
};

/// A sum over the k-mers (columns) that two vectors x and y both have, such as their dot product.
///
/// Closures given to it run in the innermost loops: mark them `#[inline(always)]`, and keep to
/// arithmetic, comparisons and [`math`](crate::math), so that they become vector code.
#[derive(Clone)]
pub struct Sum<V = u32> {
    pub(crate) kernel: Arc<dyn Algorithm<V>>,
    pub(crate) reversed: bool,
    /// The kernel's type, if it has no parameters and so is the same wherever it was made.
    kind: Option<TypeId>,
}

/// One vector's count of a k-mer, and that vector's total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// The count.
    pub count: f64,
    /// The sum of all the row's counts.
    pub total: f64,
}

impl<V> Sum<V> {
    fn new<K: Algorithm<V> + 'static>(kernel: K) -> Self {
        let kind = (size_of::<K>() == 0).then(TypeId::of::<K>);
        Self { kernel: Arc::new(kernel), reversed: false, kind }
    }

    /// Whether it is known to be the same as another, either way round.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kernel, &other.kernel) || self.kind.is_some() && self.kind == other.kind
    }

    /// Whether it is 0 for vectors that share no k-mer, so that an inverted index can compute it.
    pub fn is_over_shared(&self) -> bool {
        self.kernel.scatter().is_some()
    }

    pub(crate) fn scatter(&self) -> &dyn Scatter<V> {
        self.kernel.scatter().expect("postings are used only for sums over shared columns")
    }

    /// The same sum, with x and y exchanged.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { reversed: !self.reversed, ..self }
    }
}

impl Sum {
    /// The dot product, Σ x·y.
    pub fn product() -> Self {
        Self::new(whole::Exact(whole::Product))
    }

    /// Σ min(x, y).
    pub fn minimum() -> Self {
        Self::new(whole::Exact(whole::Minimum))
    }

    /// The number of shared k-mers.
    pub fn presence() -> Self {
        Self::new(whole::Exact(whole::Presence))
    }

    /// Σ x over the shared k-mers: the part of x's total that y covers.
    pub fn covered() -> Self {
        Self::new(whole::Exact(whole::Covered))
    }

    /// Σ term(x, y), for any function of the two counts.
    pub fn of_terms(term: impl Fn(Entry, Entry) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(terms::Terms(term))
    }

    /// Σ x·log₂ factor(y, rate(x, total of y)), with one logarithm for all the columns.
    ///
    /// `factor` must lie between 2⁻⁶⁰ and 2⁶⁰, and be 1 where y is 0.
    pub fn log_product(
        rate: impl Fn(Entry, f64) -> f64 + Send + Sync + 'static,
        factor: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::new(log_product::LogProduct { rate, factor })
    }

    /// The largest x·Ty − y·Tx, where T is a total, or 0. It alone looks at all of x's columns.
    pub fn largest_excess() -> Self {
        Self::new(excess::Excess)
    }
}

impl Sum<f64> {
    /// The dot product of real vectors.
    pub fn real_product() -> Self {
        Self::new(terms::RealProduct)
    }
}

impl<V> fmt::Debug for Sum<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sum").field("reversed", &self.reversed).finish_non_exhaustive()
    }
}

pub(crate) trait Algorithm<V>: Send + Sync {
    fn cost(&self) -> Cost;
    fn pair(&self, pair: &Pair<V>) -> f64;
    fn scatter(&self) -> Option<&dyn Scatter<V>>;
    fn by_lanes(&self, job: &mut Job<'_, V>);

    /// Whether both routes give the same bits.
    fn is_exact(&self) -> bool {
        false
    }
}

/// A sum of what postings find for one row. It adds to a sum for each reference.
pub(crate) trait Scatter<V> {
    fn add_others(&self, others: &Others<V>, sides: Sides<'_>, sums: &mut [f64]);
    /// Adds so many terms of two ones.
    fn add_ones(&self, ones: &[u32], sides: Sides<'_>, sums: &mut [f64]);
    /// Whether those need the references' totals.
    fn reads_totals(&self) -> bool;
}

/// Rough cycles for one column of one pair. They are constants, not the machine's own, so that
/// every machine chooses the same route and so gets the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// By postings, unless both counts are 1.
    pub(crate) other: f64,
    pub(crate) lane: f64,
}
