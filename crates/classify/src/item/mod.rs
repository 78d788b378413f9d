//! What differs between classifying sequences and classifying vectors.

mod sequence;
mod unrelated;
mod vector;

use std::{fmt::Debug, hash::Hash, ops::Range, sync::Arc};

use protmetric_pairwise::{BoxedError, Run};

use crate::{Error, NamedKernel, Window};

/// The memory that one model may take for tables that speed up long runs.
pub(crate) const CACHE_BYTES: usize = 1 << 30;

/// What a classifier can be trained on: a [`Sequence`](protmetric_alphabet::Sequence) or a
/// [`Vector`](protmetric_dense::Vector).
pub trait Item: Sealed {}

impl<T: Sealed> Item for T {}

pub trait Sealed: Clone + Debug + AsRef<Self> + Send + Sync + 'static {
    /// What model files and messages call such items.
    const KIND: &str;
    /// Σ coefficient · K(support, x), in the form that is quickest to evaluate.
    type Sum: Clone + Debug + Send + Sync;

    /// What copies of an item have in common.
    fn key(&self) -> impl Hash + Eq;

    fn to_text(&self) -> String;

    fn from_text(text: &str) -> Result<Self, BoxedError>;

    /// The kernel without normalising, if it has such a form.
    fn raw(kernel: NamedKernel<Self>) -> NamedKernel<Self> {
        kernel
    }

    /// The width of the windows for a class with these members.
    fn window(_setting: Window, _members: &[&Self]) -> Option<usize> {
        None
    }

    /// Prepares the sum. It may widen the window to hold a k-mer, and draw on a budget of bytes.
    fn sum(
        kernel: &NamedKernel<Self>,
        terms: (&[Self], &[f64]),
        window: &mut Option<usize>,
        budget: &mut usize,
    ) -> Result<Self::Sum, Error>;

    /// For each item, the number of its group of close relatives, if such items have relatives.
    fn relatives(_run: Run<'_>, _items: &[&Self]) -> Result<Option<Vec<usize>>, Error> {
        Ok(None)
    }

    /// The best window of each item that the kernel can score.
    fn scan(machine: &Machine<Self>, items: &[&Self]) -> Result<Vec<Option<Best>>, Error>;

    /// The best windows of built-in items that are unrelated to a class, if there are any such.
    fn unrelated(_machine: &Machine<Self>, _members: &[&Self]) -> Result<Option<Vec<Best>>, Error> {
        Ok(None)
    }
}

/// A fitted SVM, ready to score new items.
#[derive(Clone, Debug)]
pub struct Machine<T: Sealed> {
    pub support: Arc<[T]>,
    pub coefficients: Arc<[f64]>,
    pub bias: f64,
    pub window: Option<usize>,
    pub sum: T::Sum,
}

impl<T: Sealed> Machine<T> {
    pub fn new(
        kernel: &NamedKernel<T>,
        terms: Vec<(T, f64)>,
        bias: f64,
        mut window: Option<usize>,
        budget: &mut usize,
    ) -> Result<Self, Error> {
        let (support, coefficients): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        let sum = T::sum(kernel, (&support, &coefficients), &mut window, budget)?;
        Ok(Self { support: support.into(), coefficients: coefficients.into(), bias, window, sum })
    }
}

/// The best window of an item.
#[derive(Clone, Debug)]
pub struct Best {
    pub decision: f64,
    pub window: Range<usize>,
    /// How far the window could slide, in its own widths.
    pub travel: f64,
}
