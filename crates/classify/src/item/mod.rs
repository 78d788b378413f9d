//! What differs between classifying sequences and classifying vectors.

mod sequence;
pub(crate) mod unrelated;
mod vector;

use std::{fmt::Debug, hash::Hash};

use protmetric_kernel::{Features, Terms};
use protmetric_pairwise::{BoxedError, Run};

use crate::{
    Error, NamedKernel, Window,
    machine::{Best, Function, Machine, Row},
};

/// What a classifier can be trained on: a [`Sequence`](protmetric_alphabet::Sequence) or a
/// [`Vector`](protmetric_dense::Vector).
pub trait Classifiable: Sealed {}

impl<T: Sealed> Classifiable for T {}

pub trait Sealed: Clone + Debug + AsRef<Self> + Send + Sync + 'static {
    /// What model files and messages call such items.
    const KIND: &str;
    /// Σ coefficient · K(support, x) for each function, in the form that is quickest to evaluate.
    type Sum: Debug + Send + Sync;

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

    /// For each item, the number of its group of close relatives, if such items have relatives.
    fn relatives(_run: Run<'_>, _items: &[&Self]) -> Result<Option<Vec<usize>>, Error> {
        Ok(None)
    }

    /// Does beforehand what the kernel would repeat, for some items and perhaps the [`sample`](Self::sample).
    fn remember(
        _kernel: &NamedKernel<Self>,
        _run: Run<'_>,
        _items: &[&Self],
        _and_sample: bool,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// A function's [weights](Function::weights).
    fn weights(_kernel: &NamedKernel<Self>, _items: &[Self], _terms: &Terms) -> Vec<f64> {
        Vec::new()
    }

    /// Vectors whose inner products are the kernel, if it has such.
    fn features(kernel: &NamedKernel<Self>, items: &[&Self]) -> Option<Features>;

    /// The most functions that one machine should have.
    fn functions_at_once(_kernel: &NamedKernel<Self>) -> usize {
        usize::MAX
    }

    /// Prepares the sums. It may draw on a budget of bytes.
    fn sum(
        kernel: &NamedKernel<Self>,
        support: &[&Self],
        functions: Vec<Function>,
        budget: &mut usize,
    ) -> Result<Self::Sum, Error>;

    /// The narrowest window.
    fn word_length(_sum: &Self::Sum) -> usize {
        0
    }

    /// The best windows, or estimates of them, where `is_wanted(item, function)`.
    fn scan(
        machine: &Machine<Self>,
        items: &[&Self],
        is_wanted: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Vec<Row>, Error>;

    /// Replaces the estimates for which `is_wanted(function, estimate)` with exact scores.
    fn refine(
        _machine: &Machine<Self>,
        _item: &Self,
        _row: &mut Row,
        _is_wanted: &dyn Fn(usize, &Best) -> bool,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Built-in items to set thresholds on, if there are any for the kernel.
    fn sample(_kernel: &NamedKernel<Self>) -> Vec<&'static Self> {
        Vec::new()
    }

    /// Whether those are of the same kind as a class.
    fn suits_sample(_members: &[&Self]) -> bool {
        false
    }

    /// The scores of those of them that are no relatives of a class.
    fn unrelated(scored: Vec<(&Self, Best)>, _members: &[&Self]) -> Result<Vec<Best>, Error> {
        Ok(scored.into_iter().map(|scored| scored.1).collect())
    }
}
