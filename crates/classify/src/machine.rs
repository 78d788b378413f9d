use std::{ops::Range, sync::Arc};

use protmetric_kernel::Terms;
use rayon::prelude::*;

use crate::{Error, NamedKernel, item::Sealed};

/// The memory that one model may take for tables that speed up long runs.
pub(crate) const CACHE_BYTES: usize = 1 << 30;
/// Thresholds rest on the highest scores. So of many unrelated items, only this share of the
/// highest estimates is scored exactly, but at least so many.
const EXACT_SHARE: usize = 6;
const LEAST_EXACT: usize = 20;

/// One fitted SVM.
#[derive(Clone, Debug)]
pub struct Function {
    /// Positions among its machine's items, with their coefficients.
    pub terms: Terms,
    /// Under a language model, the weight of each of its features. They stand in for the terms.
    pub weights: Vec<f64>,
    pub bias: f64,
    pub window: Option<usize>,
}

/// Fitted SVMs that share their work on a new item.
#[derive(Debug)]
pub struct Machine<T: Sealed> {
    pub items: Arc<[T]>,
    pub functions: Vec<Function>,
    pub sum: T::Sum,
    /// Whether it scores every window, even if it has estimates, as release 0.1.0 did.
    pub is_exhaustive: bool,
}

/// The best window of an item.
#[derive(Clone, Debug)]
pub struct Best {
    pub decision: f64,
    pub window: Range<usize>,
    /// How far the window could slide, in its own widths.
    pub travel: f64,
    /// While it is only an estimate: the start of the next best window, or else its own.
    pub rival: Option<usize>,
}

/// An item's best window under each function for which it was wanted and could be scored.
pub type Row = Vec<Option<Best>>;

impl<T: Sealed> Machine<T> {
    /// It may widen windows to hold a k-mer, and draw on a budget of bytes.
    pub fn new(
        kernel: &NamedKernel<T>,
        items: &Arc<[T]>,
        mut functions: Vec<Function>,
        budget: &mut usize,
    ) -> Result<Self, Error> {
        let mut own = functions.clone();
        let support = compact(items, &mut own);
        let sum = T::sum(kernel, &support, own, budget)?;
        for width in functions.iter_mut().filter_map(|function| function.window.as_mut()) {
            *width = T::word_length(&sum).max(*width);
        }
        Ok(Self { items: items.clone(), functions, sum, is_exhaustive: false })
    }

    /// Machines for all the functions of a model, in order.
    pub fn all(
        kernel: &NamedKernel<T>,
        items: &Arc<[T]>,
        functions: &[Function],
    ) -> Result<Vec<Self>, Error> {
        let (shares, mut budget) = (functions.chunks(T::functions_at_once(kernel)), CACHE_BYTES);
        shares.map(|functions| Self::new(kernel, items, functions.into(), &mut budget)).collect()
    }

    /// Scores items for a calibration. `label(item, function)` is `None` for a pair that is not
    /// wanted, and otherwise tells members from the rest, most of whom get only an estimate.
    pub fn survey(
        &self,
        items: &[&T],
        label: impl Fn(usize, usize) -> Option<bool> + Sync,
    ) -> Result<Vec<Row>, Error> {
        let mut rows = T::scan(self, items, &|item, function| label(item, function).is_some())?;
        let cut = |function: usize| {
            let others = (0..rows.len()).filter(|&item| label(item, function) == Some(false));
            let others = others.filter_map(|item| rows[item][function].as_ref());
            let mut values = Vec::from_iter(others.map(|best| best.decision));
            match (values.len() / EXACT_SHARE).max(LEAST_EXACT) {
                rank if rank >= values.len() => f64::MIN,
                rank => *values.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1,
            }
        };
        let cuts = Vec::from_iter((0..self.functions.len()).map(cut));
        rows.par_iter_mut().enumerate().try_for_each(|(item, row)| {
            T::refine(self, items[item], row, &|function, best| {
                best.decision >= cuts[function] || label(item, function) == Some(true)
            })
        })?;
        Ok(rows)
    }
}

/// The items that support any of the functions, in order. The terms are renumbered to match.
pub fn compact<'a, T>(items: &'a [T], functions: &mut [Function]) -> Vec<&'a T> {
    let (mut is_used, mut support) = (vec![false; items.len()], Vec::new());
    functions.iter().flat_map(|function| &function.terms).for_each(|term| is_used[term.0] = true);
    let mut numbers = Vec::with_capacity(items.len());
    for (item, is_used) in items.iter().zip(is_used) {
        numbers.push(support.len());
        support.extend(is_used.then_some(item));
    }
    functions.iter_mut().flat_map(|x| &mut x.terms).for_each(|term| term.0 = numbers[term.0]);
    support
}
