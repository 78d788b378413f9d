use std::{fmt, str::FromStr};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::Compare;
use protmetric_svm::{ClassWeights, Svm};

/// How a measure's scores become a ranking of the test sequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Learner {
    /// An SVM with the measure as its kernel. Any similarity serves; it is normalised first.
    Svm,
    /// SVM-pairwise (Liao and Noble 2003): an SVM on each sequence's vector of scores against the
    /// training sequences.
    Pairwise,
    /// No learning: the best score against any training positive.
    Nearest,
}

/// A measure and a learner: one contestant in the benchmark.
///
/// It parses from, and prints as, a measure's name for an SVM, or that name after `pairwise:` or
/// `nearest:`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approach<M> {
    /// How sequences are compared.
    pub method: M,
    /// How the scores become a ranking.
    pub learner: Learner,
    /// The settings of any SVM.
    pub svm: Svm,
}

impl<M: Compare<Sequence>> Approach<M> {
    /// With C = 1. The classes are weighted equally under the k-mer kernels, as they were published,
    /// and balanced under any other.
    pub fn new(method: M, learner: Learner) -> Self {
        let properties = method.properties();
        let counts_k_mers = properties.is_kernel && properties.reach.is_some();
        let weights = if counts_k_mers { ClassWeights::Equal } else { ClassWeights::Balanced };
        Self { method, learner, svm: Svm { weights, ..Svm::default() } }
    }
}

impl<M: Compare<Sequence> + FromStr> FromStr for Approach<M> {
    type Err = M::Err;

    fn from_str(name: &str) -> Result<Self, M::Err> {
        Ok(match name.trim().to_ascii_lowercase().split_once(':') {
            Some(("pairwise", method)) => Self::new(method.parse()?, Learner::Pairwise),
            Some(("nearest", method)) => Self::new(method.parse()?, Learner::Nearest),
            _ => Self::new(name.parse()?, Learner::Svm),
        })
    }
}

impl<M: Compare<Sequence>> fmt::Display for Approach<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.learner {
            Learner::Svm => "",
            Learner::Pairwise => "pairwise:",
            Learner::Nearest => "nearest:",
        };
        f.pad(&format!("{prefix}{}", self.method.name()))
    }
}
