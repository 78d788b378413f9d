use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    self as pairwise, BoxedError, Compare, Prepared, Properties, References, Scorer, Selection,
    adapt,
};

use crate::{Error, Features, Kernel};

/// Up to here a float holds every whole number.
pub(crate) const EXACT: f64 = (1_u64 << 53) as f64;

/// A string kernel that is ready for use: one [`Kernel`] or a weighted sum of several, normalised
/// by default.
///
/// Each part is normalised to K(x,y) / √(K(x,x) K(y,y)), and the weights are scaled to sum to 1,
/// unless it is made [`raw`](Self::raw). It parses from, and prints as, [names](crate::by_name)
/// with `+` between them, each with an optional weight.
///
/// ```
/// use protmetric_kernel::KernelSum;
///
/// let kernel_sum: KernelSum = "3*spectrum.1 + spectrum.2".parse()?;
/// assert_eq!(kernel_sum.to_string(), "3*spectrum.1+spectrum.2");
/// assert_eq!(kernel_sum.between(&"MKVL".parse()?, &"LVKM".parse()?)?, 0.75);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelSum {
    parts: Vec<(f64, Arc<dyn Kernel>)>,
    normalised: bool,
}

impl KernelSum {
    /// Normalises one kernel.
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

    /// Turns normalising off, so that the value is Σ weight · K(x,y).
    #[must_use]
    pub fn raw(self) -> Self {
        Self { normalised: false, ..self }
    }

    /// Whether it is normalised, and not [`raw`](Self::raw).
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
        self.usable(&[x, y]).require_all()?;
        self.parts().try_fold(0.0, |sum, (weight, kernel)| {
            let value = kernel.between(x, y)?;
            if self.normalised {
                return Ok(sum + weight * (value / (kernel.own(x)? * kernel.own(y)?).sqrt()));
            }
            check_exact(&**kernel, value)?;
            Ok(sum + weight * value)
        })
    }

    /// Vectors whose inner products are its values, if it is normalised and every part has
    /// [such](Kernel::features).
    pub fn features(&self, sequences: &[&Sequence]) -> Option<Features> {
        let parts = self.parts().map(|(share, kernel)| Some((share, kernel.features(sequences)?)));
        Features::sum(self.normalised.then(|| parts.collect::<Option<_>>())??).ok()
    }

    /// Separates the sequences that can be compared from those that are too short or all unknown.
    pub fn usable<S: AsRef<Sequence>>(&self, sequences: &[S]) -> Selection {
        Selection::usable(self, sequences)
    }

    /// Counts and indexes references; see [`References::new`].
    ///
    /// # Errors
    ///
    /// If some are not [`usable`](Self::usable), or they would not fit in memory.
    pub fn prepare<S: AsRef<Sequence>>(
        &self,
        references: &[S],
    ) -> Result<References<Sequence>, pairwise::Error> {
        References::new(self, references)
    }
}

impl Compare<Sequence> for KernelSum {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        Ok(self.between(x, y)?)
    }

    fn name(&self) -> String {
        self.to_string()
    }

    fn properties(&self) -> Properties {
        let reach = self.parts.iter().try_fold(0, |most, part| Some(part.1.reach()?.max(most)));
        let kernel = Properties::kernel().reaching(reach);
        if self.normalised { kernel.within(-1.0..=1.0) } else { kernel }
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        self.parts.iter().all(|part| part.1.has_features(sequence))
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let parts = self.parts.iter().map(|part| part.1.clone().index(references));
        Ok(Arc::new(Indexed { kernel_sum: self.clone(), parts: parts.collect::<Result<_, _>>()? }))
    }
}

fn check_exact(kernel: &dyn Kernel, value: f64) -> Result<(), Error> {
    if kernel.is_whole() && value >= EXACT {
        return Err(Error::Inexact { kernel: kernel.name(), value });
    }
    Ok(())
}

impl fmt::Display for KernelSum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.parts.iter().map(|(weight, kernel)| match weight {
            1.0 => kernel.name(),
            _ => format!("{weight}*{}", kernel.name()),
        });
        f.pad(&terms.collect::<Vec<_>>().join("+"))
    }
}

struct Indexed {
    kernel_sum: KernelSum,
    parts: Vec<Arc<dyn Prepared<Sequence>>>,
}

impl Prepared<Sequence> for Indexed {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let mut parts = Vec::new();
        for ((weight, kernel), prepared) in self.kernel_sum.parts().zip(&self.parts) {
            let mut scores = prepared.clone().scorer(queries)?;
            let own = scores.self_scores()?;
            if self.kernel_sum.normalised {
                scores = Box::new(adapt::normalise(scores, own)?);
            } else {
                let largest = |own: &[f64]| own.iter().copied().fold(0.0, f64::max);
                check_exact(&**kernel, (largest(&own.rows) * largest(&own.columns)).sqrt())?;
            }
            parts.push((weight, scores));
        }
        Ok(match parts[..] {
            [(1.0, _)] => parts.remove(0).1,
            _ => Box::new(adapt::weighted_sum(parts)?),
        })
    }
}
