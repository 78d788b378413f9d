use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Block, Prepared};

use crate::{Error, Kernel, KernelSum};

/// One [`Kernel`]'s part of an [`Expansion`]: it scores windows of a new sequence against weighted
/// support sequences.
pub trait WindowScorer: Send + Sync {
    /// Scores the windows of `width` residues at `starts`, which ascend and lie within the
    /// sequence.
    ///
    /// # Errors
    ///
    /// If the sequence does not suit the kernel.
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error>;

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

/// Scores each window against every support sequence.
pub(crate) struct AgainstSupport<K: ?Sized> {
    pub(crate) kernel: Arc<K>,
    pub(crate) support: Arc<dyn Prepared<Sequence>>,
    pub(crate) weights: Vec<f64>,
}

impl<K: Kernel + ?Sized> WindowScorer for AgainstSupport<K> {
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error> {
        let mut values = vec![0.0; self.weights.len()];
        let project = |&start: &usize| {
            let window = x.region(start..start + width).unwrap_or_default();
            if !self.kernel.has_features(&window) {
                return Ok(Projection::default());
            }
            let gram = self.support.clone().scorer(Some(&[&window]))?;
            gram.filler().fill(&Block { rows: 0..1, columns: 0..values.len() }, &mut values);
            gram.failure().map_or(Ok(()), Err)?;
            let sum = values.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum();
            Ok(Projection { sum, own: gram.self_scores()?.rows[0] })
        };
        starts.iter().map(project).collect()
    }
}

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
#[derive(Clone)]
pub struct Expansion {
    parts: Arc<[(f64, Box<dyn WindowScorer>)]>,
    normalised: bool,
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
        self.expansion_within(support, weights, &mut { usize::MAX })
    }

    /// As [`expansion`](Self::expansion), with its caches taken from a budget of bytes.
    ///
    /// # Errors
    ///
    /// As for [`expansion`](Self::expansion).
    pub fn expansion_within<S: AsRef<Sequence>>(
        &self,
        support: &[S],
        weights: &[f64],
        budget: &mut usize,
    ) -> Result<Expansion, Error> {
        check_weights(support.len(), weights)?;
        self.usable(support).require_all()?;
        let (support, normalised) =
            (Vec::from_iter(support.iter().map(S::as_ref)), self.is_normalised());
        let parts = self.parts().map(|(share, kernel)| {
            let scaled = support.iter().zip(weights).map(|(x, weight)| {
                Ok(if normalised { weight / kernel.own(x)?.sqrt() } else { *weight })
            });
            let scaled = scaled.collect::<Result<Vec<_>, Error>>()?;
            let mut scorer = kernel.clone().window_scorer(&support, &scaled)?;
            scorer.reserve(budget);
            Ok((share, scorer))
        });
        Ok(Expansion { parts: parts.collect::<Result<_, Error>>()?, normalised })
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
        let Some(last) = starts.last() else { return Ok(Vec::new()) };
        if !starts.is_sorted() || last.saturating_add(width) > x.len() {
            return Err(Error::Windows { width, length: x.len() });
        }
        let mut values = vec![Some(0.0); starts.len()];
        for (share, scorer) in &*self.parts {
            for (value, window) in values.iter_mut().zip(scorer.windows(x, width, starts)?) {
                let norm = if self.normalised { window.own.sqrt() } else { 1.0 };
                *value = value.filter(|_| window.own != 0.0).map(|v| v + share * window.sum / norm);
            }
        }
        if values.iter().flatten().all(|v| v.is_finite()) {
            Ok(values)
        } else {
            Err(Error::NotFinite)
        }
    }

    /// The shortest window that every feature fits in.
    pub fn word_length(&self) -> usize {
        self.parts.iter().map(|part| part.1.word_length()).fold(1, usize::max)
    }

    /// Where to start windows of `width` residues, to scan a sequence of `length` at the kernel's
    /// density.
    pub fn starts(&self, length: usize, width: usize) -> Vec<usize> {
        let per_width = self.parts.iter().map(|part| part.1.windows_per_width()).min();
        let (step, last) = (width / per_width.unwrap_or(1).max(1), length.saturating_sub(width));
        (0..last).step_by(step.max(1)).chain([last]).collect()
    }
}

impl fmt::Debug for Expansion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expansion").field("parts", &self.parts.len()).finish_non_exhaustive()
    }
}
