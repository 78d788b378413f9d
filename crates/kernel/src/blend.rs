use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    Scorer, Selection,
    adapt::{self, SelfScores},
};

use crate::{Error, Gram, Kernel, Prepared};

/// Up to here a float holds every whole number.
pub(crate) const EXACT: f64 = (1_u64 << 53) as f64;

/// One kernel, or a weighted sum of several, ready for use.
///
/// Each part is normalised to K(x,y) / √(K(x,x) K(y,y)), and the weights are scaled to sum to 1,
/// unless it is made [`raw`](Self::raw). It parses from, and prints as, [names](crate::by_name)
/// with `+` between them, each with an optional weight.
///
/// ```
/// use protmetric_kernel::Blend;
///
/// let blend: Blend = "3*spectrum.1 + spectrum.2".parse()?;
/// assert_eq!(blend.to_string(), "3*spectrum.1+spectrum.2");
/// assert_eq!(blend.between(&"MKVL".parse()?, &"LVKM".parse()?)?, 0.75);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blend {
    parts: Vec<(f64, Arc<dyn Kernel>)>,
    normalised: bool,
}

impl Blend {
    /// One kernel, normalised.
    pub fn new(kernel: impl Kernel) -> Self {
        Self { parts: vec![(1.0, Arc::new(kernel))], normalised: true }
    }

    /// The weighted mean of normalised kernels.
    ///
    /// # Errors
    ///
    /// If there is none, or a weight is not a number above 0.
    pub fn weighted(parts: Vec<(f64, Arc<dyn Kernel>)>) -> Result<Self, Error> {
        if parts.is_empty() || !parts.iter().all(|part| (1e-100..=1e100).contains(&part.0)) {
            return Err(Error::Weights);
        }
        Ok(Self { parts, normalised: true })
    }

    /// The same with nothing normalised: Σ weight · K(x,y).
    #[must_use]
    pub fn raw(self) -> Self {
        Self { normalised: false, ..self }
    }

    /// Whether it is not [`raw`](Self::raw).
    pub fn is_normalised(&self) -> bool {
        self.normalised
    }

    /// Each kernel, with the factor that its values get in the sum.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (f64, &Arc<dyn Kernel>)> {
        let total = if self.normalised { self.parts.iter().map(|part| part.0).sum() } else { 1.0 };
        self.parts.iter().map(move |(weight, kernel)| (weight / total, kernel))
    }

    /// The value for one pair, with nothing prepared.
    ///
    /// # Errors
    ///
    /// If a sequence is not [`usable`](Self::usable), or a raw whole number is past 2⁵³.
    pub fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        self.checked(&[x, y])?;
        self.parts().try_fold(0.0, |sum, (weight, kernel)| {
            let value = kernel.between(x, y)?;
            if self.normalised {
                return Ok(sum + weight * (value / (kernel.own(x)? * kernel.own(y)?).sqrt()));
            }
            check_exact(&**kernel, value)?;
            Ok(sum + weight * value)
        })
    }

    /// Whether every part finds something to count in a sequence.
    pub fn has_features(&self, sequence: &Sequence) -> bool {
        self.parts.iter().all(|part| part.1.has_features(sequence))
    }

    /// Parts the sequences that can be compared from those that are too short or all unknown.
    pub fn usable<S: AsRef<Sequence>>(&self, sequences: &[S]) -> Selection {
        sequences.iter().map(|sequence| self.has_features(sequence.as_ref())).collect()
    }

    /// Counts and indexes references, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// If some are not [`usable`](Self::usable), or they would not fit in memory.
    pub fn prepare<S: AsRef<Sequence>>(&self, references: &[S]) -> Result<References, Error> {
        let references = self.checked(references)?;
        let parts = self.parts.iter().map(|part| part.1.clone().prepare(&references));
        Ok(References { blend: self.clone(), parts: parts.collect::<Result<_, _>>()? })
    }

    pub(crate) fn checked<'a, S: AsRef<Sequence>>(
        &self,
        all: &'a [S],
    ) -> Result<Vec<&'a Sequence>, Error> {
        match self.usable(all).left_out() {
            [] => Ok(all.iter().map(S::as_ref).collect()),
            positions => Err(Error::NoWords { positions: positions.to_vec() }),
        }
    }
}

fn check_exact(kernel: &dyn Kernel, value: f64) -> Result<(), Error> {
    if kernel.is_whole() && value >= EXACT {
        return Err(Error::Inexact { kernel: kernel.name(), value });
    }
    Ok(())
}

impl fmt::Display for Blend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.parts.iter().map(|(weight, kernel)| match weight {
            1.0 => kernel.name(),
            _ => format!("{weight}*{}", kernel.name()),
        });
        f.pad(&terms.collect::<Vec<_>>().join("+"))
    }
}

/// Prepared sequences, which make scorers. Clones share them, and any thread may use them.
#[derive(Clone)]
pub struct References {
    blend: Blend,
    parts: Arc<[Box<dyn Prepared>]>,
}

impl References {
    /// The Gram matrix of the references, as a scorer.
    ///
    /// # Errors
    ///
    /// If a raw whole number could be past 2⁵³.
    pub fn all_pairs(&self) -> Result<Box<dyn Scorer>, Error> {
        Ok(self.gram(None)?.scores)
    }

    /// A scorer with a row for each query and a column for each reference.
    ///
    /// # Errors
    ///
    /// If some queries are not [usable](Blend::usable), they would not fit in memory, or a raw
    /// whole number could be past 2⁵³.
    pub fn against<S: AsRef<Sequence>>(&self, queries: &[S]) -> Result<Box<dyn Scorer>, Error> {
        Ok(self.gram(Some(&self.blend.checked(queries)?))?.scores)
    }

    /// The induced distance √(K(x,x) − 2 K(x,y) + K(y,y)) between the references.
    ///
    /// # Errors
    ///
    /// As for [`all_pairs`](Self::all_pairs).
    pub fn distances(&self) -> Result<Box<dyn Scorer>, Error> {
        let Gram { scores, own } = self.gram(None)?;
        Ok(Box::new(adapt::induced_distance(scores, own)?))
    }

    /// The induced distance of each query to each reference.
    ///
    /// # Errors
    ///
    /// As for [`against`](Self::against).
    pub fn distances_from<S: AsRef<Sequence>>(
        &self,
        queries: &[S],
    ) -> Result<Box<dyn Scorer>, Error> {
        let Gram { scores, own } = self.gram(Some(&self.blend.checked(queries)?))?;
        Ok(Box::new(adapt::induced_distance(scores, own)?))
    }

    fn gram(&self, queries: Option<&[&Sequence]>) -> Result<Gram, Error> {
        let mut total = SelfScores { rows: Vec::new(), columns: Vec::new() };
        let mut parts = Vec::new();
        for ((weight, kernel), prepared) in self.blend.parts().zip(&*self.parts) {
            let Gram { mut scores, own } = prepared.gram(queries)?;
            for (total, own) in [(&mut total.rows, &own.rows), (&mut total.columns, &own.columns)] {
                total.resize(own.len(), 0.0);
                for (total, own) in total.iter_mut().zip(own) {
                    *total += weight * if self.blend.normalised { 1.0 } else { *own };
                }
            }
            if self.blend.normalised {
                scores = Box::new(adapt::normalise(scores, own)?);
            } else {
                let largest = |own: &[f64]| own.iter().copied().fold(0.0, f64::max);
                check_exact(&**kernel, (largest(&own.rows) * largest(&own.columns)).sqrt())?;
            }
            parts.push((weight, scores));
        }
        let scores = match parts[..] {
            [(1.0, _)] => parts.remove(0).1,
            _ => Box::new(adapt::weighted_sum(parts)?),
        };
        Ok(Gram { scores, own: total })
    }
}

impl fmt::Debug for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").field("blend", &self.blend).finish_non_exhaustive()
    }
}
