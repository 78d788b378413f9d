use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use rayon::prelude::*;

use crate::{Error, KernelSum, Projection, Terms, WindowScorer, Windows};

/// An SVM's decision function without its bias: f(x) = Σ weight · K(support, x).
///
/// A word kernel keeps it as tables of word weights, so a query takes time linear in its length,
/// whatever the number of support sequences.
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_kernel::KernelSum;
///
/// let kernel_sum: KernelSum = "spectrum.2".parse()?;
/// let support = [Sequence::new("GPSGK")?, Sequence::new("DEAHW")?];
/// let function = kernel_sum.expansion(&support, &[2.0, -1.0])?;
/// assert_eq!(function.value(&support[0])?, Some(2.0));
/// assert_eq!(function.windows(&"DEAHWGPSGK".parse()?, 5, &[0, 5])?, [Some(-1.0), Some(2.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expansion(Expansions);

/// Several [decision functions](Expansion) that share the work on a sequence.
#[derive(Clone)]
pub struct Expansions {
    parts: Arc<[(f64, Box<dyn WindowScorer>)]>,
    normalised: bool,
    count: usize,
}

impl KernelSum {
    /// Builds the decision function of weighted support sequences.
    ///
    /// # Errors
    ///
    /// If there is not one finite weight for each sequence, there is none, some are not
    /// [`usable`](Self::usable), or they would not fit in memory.
    pub fn expansion<S: AsRef<Sequence>>(
        &self,
        support: &[S],
        weights: &[f64],
    ) -> Result<Expansion, Error> {
        check_weights(support.len(), weights)?;
        let terms = weights.iter().copied().enumerate().collect();
        self.expansions(support, &[terms], &mut { usize::MAX }).map(Expansion)
    }

    /// Builds several decision functions on the same support. Caches that speed up long runs are
    /// taken from a budget of bytes.
    ///
    /// # Errors
    ///
    /// If a term names no sequence or its weight is not finite, some sequences are not
    /// [`usable`](Self::usable), or they would not fit in memory.
    pub fn expansions<S: AsRef<Sequence>>(
        &self,
        support: &[S],
        functions: &[Terms],
        budget: &mut usize,
    ) -> Result<Expansions, Error> {
        let is_bad = |term: &(usize, f64)| term.0 >= support.len() || !term.1.is_finite();
        if let Some(terms) = functions.iter().find(|terms| terms.iter().any(is_bad)) {
            return Err(Error::Support { sequences: support.len(), weights: terms.len() });
        }
        self.usable(support).require_all()?;
        let (support, normalised) =
            (Vec::from_iter(support.iter().map(S::as_ref)), self.is_normalised());
        let parts = self.parts().map(|(share, kernel)| {
            let norm = |x: &&Sequence| Ok(if normalised { kernel.own(x)?.sqrt() } else { 1.0 });
            let norms = support.par_iter().map(norm).collect::<Result<Vec<_>, Error>>()?;
            let scaled = |terms: &Terms| terms.iter().map(|&(i, w)| (i, w / norms[i])).collect();
            let scaled = Vec::from_iter(functions.iter().map(scaled));
            let mut scorer = kernel.clone().window_scorer(&support, &scaled)?;
            scorer.reserve(budget);
            Ok((share, scorer))
        });
        let parts = parts.collect::<Result<_, Error>>()?;
        Ok(Expansions { parts, normalised, count: functions.len() })
    }
}

pub(crate) fn check_weights(sequences: usize, weights: &[f64]) -> Result<(), Error> {
    let fit = sequences > 0 && sequences == weights.len() && weights.iter().all(|w| w.is_finite());
    fit.then_some(()).ok_or(Error::Support { sequences, weights: weights.len() })
}

impl Expansion {
    /// The value for a whole sequence, or `None` if it is not [usable](KernelSum::usable).
    ///
    /// # Errors
    ///
    /// If the sequence does not suit the kernel, or the value is not finite.
    pub fn value(&self, x: &Sequence) -> Result<Option<f64>, Error> {
        Ok(self.windows(x, x.len(), &[0])?[0])
    }

    /// The value for each window of `width` residues at `starts`, as if it stood alone.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), or if the starts do not ascend or a window runs past the end.
    pub fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Option<f64>>, Error> {
        self.0.values(x, &[Windows { function: 0, width, starts: starts.into() }])
    }
}

impl Expansions {
    /// The value of each wanted window, in order, or `None` where it has no features.
    ///
    /// # Errors
    ///
    /// As for [`Expansion::windows`], or if there is no such function.
    pub fn values(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Option<f64>>, Error> {
        self.check(x, wanted)?;
        let parts = self.parts.iter().map(|part| part.1.windows(x, wanted));
        self.sum(parts.collect::<Result<_, _>>()?)
    }

    /// Rough [`values`](Self::values) for far less work, if every kernel has
    /// [such](WindowScorer::estimates).
    ///
    /// # Errors
    ///
    /// As for [`values`](Self::values).
    pub fn estimates(
        &self,
        x: &Sequence,
        wanted: &[Windows],
    ) -> Result<Option<Vec<Option<f64>>>, Error> {
        self.check(x, wanted)?;
        let parts = self.parts.iter().map(|part| part.1.estimates(x, wanted));
        parts.collect::<Option<_>>().map(|parts| self.sum(parts)).transpose()
    }

    fn check(&self, x: &Sequence, wanted: &[Windows]) -> Result<(), Error> {
        wanted.iter().try_for_each(|&Windows { function, width, ref starts }| {
            let end = starts.last().map_or(0, |last| last.saturating_add(width));
            match function < self.count {
                true if starts.is_sorted() && end <= x.len() => Ok(()),
                true => Err(Error::Windows { width, length: x.len() }),
                false => Err(Error::Function { function, count: self.count }),
            }
        })
    }

    fn sum(&self, parts: Vec<Vec<Projection>>) -> Result<Vec<Option<f64>>, Error> {
        let mut values = vec![Some(0.0); parts[0].len()];
        for ((share, _), windows) in self.parts.iter().zip(parts) {
            for (value, window) in values.iter_mut().zip(windows) {
                let norm = if self.normalised { window.own.sqrt() } else { 1.0 };
                *value = value.filter(|_| window.own != 0.0).map(|v| v + share * window.sum / norm);
            }
        }
        values.iter().flatten().all(|v| v.is_finite()).then_some(values).ok_or(Error::NotFinite)
    }

    /// The shortest window that every feature fits in.
    pub fn word_length(&self) -> usize {
        self.parts.iter().map(|part| part.1.word_length()).fold(1, usize::max)
    }

    /// The windows of `width` residues that scan a sequence of `length` at the kernel's density.
    pub fn scan(&self, function: usize, length: usize, width: usize) -> Windows {
        let per_width = self.parts.iter().map(|part| part.1.windows_per_width()).min();
        let (step, last) = (width / per_width.unwrap_or(1).max(1), length.saturating_sub(width));
        Windows { function, width, starts: (0..last).step_by(step.max(1)).chain([last]).collect() }
    }
}

impl fmt::Debug for Expansions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expansions").field("count", &self.count).finish_non_exhaustive()
    }
}
