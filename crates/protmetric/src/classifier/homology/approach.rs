use std::{fmt, str::FromStr};

use crate::{
    Method, MethodError, kernel,
    svm::{ClassWeights, Svm},
};

/// What is done with a method's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Learner {
    /// An SVM with the method as its kernel. Any similarity serves; it is normalised first.
    Svm,
    /// SVM-pairwise (Liao and Noble 2003): an SVM on each sequence's vector of scores against the
    /// training sequences.
    Pairwise,
    /// No learning: the best score against any training positive.
    Nearest,
}

/// A way to rank test sequences.
///
/// It parses from, and prints as, a [`Method`]'s name for an SVM, or that name after `pairwise:` or
/// `nearest:`.
#[derive(Clone, Debug)]
pub struct Approach {
    /// How sequences are compared.
    pub method: Method,
    /// What is done with the scores.
    pub learner: Learner,
    /// The settings of any SVM.
    pub svm: Svm,
}

impl Approach {
    /// With C = 1. The classes are weighted equally under the word kernels, as they were published,
    /// and balanced under any other.
    pub fn new(method: Method, learner: Learner) -> Self {
        let name = method.to_string();
        let is_classic = kernel::FAMILIES.iter().any(|family| name.starts_with(family));
        let weights = if is_classic { ClassWeights::Equal } else { ClassWeights::Balanced };
        Self { method, learner, svm: Svm { weights, ..Svm::default() } }
    }
}

impl FromStr for Approach {
    type Err = MethodError;

    fn from_str(name: &str) -> Result<Self, MethodError> {
        Ok(match name.trim().to_ascii_lowercase().split_once(':') {
            Some(("pairwise", method)) => Self::new(method.parse()?, Learner::Pairwise),
            Some(("nearest", method)) => Self::new(method.parse()?, Learner::Nearest),
            _ => Self::new(name.parse()?, Learner::Svm),
        })
    }
}

impl fmt::Display for Approach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.learner {
            Learner::Svm => "",
            Learner::Pairwise => "pairwise:",
            Learner::Nearest => "nearest:",
        };
        f.pad(&format!("{prefix}{}", self.method))
    }
}
