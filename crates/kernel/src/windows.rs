use std::{ops::Range, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Block, Prepared};

use crate::{Error, Kernel};

/// One decision function: the position of each of its support sequences, with a weight.
pub type Terms = Vec<(usize, f64)>;

/// Windows of a sequence, to be scored under one decision function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Windows {
    /// The function's position.
    pub function: usize,
    /// The residues in each.
    pub width: usize,
    /// Where they start, ascending.
    pub starts: Vec<usize>,
}

impl Windows {
    /// The function and the residues of every window in a list, in order.
    pub fn each(all: &[Self]) -> impl Iterator<Item = (usize, Range<usize>)> {
        all.iter().flat_map(|x| x.starts.iter().map(|&start| (x.function, start..start + x.width)))
    }
}

/// One [`Kernel`]'s part of [`Expansions`](crate::Expansions): it scores windows of a new sequence
/// against weighted support sequences.
pub trait WindowScorer: Send + Sync {
    /// Scores [each](Windows::each) window. They lie within the sequence.
    ///
    /// # Errors
    ///
    /// If the sequence does not suit the kernel.
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error>;

    /// The same roughly, if that is far quicker. A classifier then scores only the likeliest windows.
    fn estimates(&self, _x: &Sequence, _wanted: &[Windows]) -> Option<Vec<Projection>> {
        None
    }

    /// The shortest window that all its features fit in. Motifs have this length.
    fn word_length(&self) -> usize {
        8
    }

    /// How densely to scan a long sequence: successive windows start 1/N of a width apart.
    fn windows_per_width(&self) -> usize {
        4
    }

    /// Takes bytes from a budget, if it has them, for a cache that speeds up long runs.
    fn reserve(&mut self, _budget: &mut usize) {}
}

/// One window's raw score against weighted support sequences, and its self-score for normalising.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projection {
    /// Σ weight · K(support, window).
    pub sum: f64,
    /// K(window, window), which is 0 if the window has no features.
    pub own: f64,
}

/// Scores each window against every support sequence of its function.
pub(crate) struct AgainstSupport<K: ?Sized> {
    kernel: Arc<K>,
    functions: Vec<(Arc<dyn Prepared<Sequence>>, Terms)>,
}

impl<K: Kernel + ?Sized> AgainstSupport<K> {
    pub fn new(kernel: Arc<K>, support: &[&Sequence], functions: &[Terms]) -> Result<Self, Error> {
        let index = |terms: &Terms| {
            let support = Vec::from_iter(terms.iter().map(|term| support[term.0]));
            Ok((kernel.clone().index(&support)?, terms.clone()))
        };
        Ok(Self { functions: functions.iter().map(index).collect::<Result<_, Error>>()?, kernel })
    }
}

impl<K: Kernel + ?Sized> WindowScorer for AgainstSupport<K> {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error> {
        let project = |(function, residues): (usize, _)| {
            let (window, (support, terms)) =
                (x.region(residues).unwrap_or_default(), &self.functions[function]);
            if !self.kernel.has_features(&window) {
                return Ok(Projection::default());
            }
            let (gram, mut values) =
                (support.clone().scorer(Some(&[&window]))?, vec![0.0; terms.len()]);
            gram.filler().fill(&Block { rows: 0..1, columns: 0..values.len() }, &mut values);
            gram.failure().map_or(Ok(()), Err)?;
            let sum = values.iter().zip(terms).map(|(value, term)| value * term.1).sum();
            Ok(Projection { sum, own: gram.self_scores()?.rows[0] })
        };
        Windows::each(wanted).map(project).collect()
    }
}
