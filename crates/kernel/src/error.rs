use protmetric_pairwise::{BoxedError, OutOfMemory};

/// Why a kernel could not be made or computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{name:?} is not a kernel: {cause}")]
    Name { name: String, cause: String },
    #[error("a word of {k} letters cannot have {m} mismatches; take m up to {k}")]
    TooManyMismatches { k: usize, m: usize },
    #[error(
        "words of {k} letters with {m} mismatches need {subsets} subsets of their places, which \
         is too many to count; take a smaller k or m"
    )]
    TooManySubsets { k: usize, m: usize, subsets: u128 },
    #[error("a kernel of spaced words needs at least one pattern")]
    NoPattern,
    #[error("a sum of kernels needs at least one, and weights between 1e-100 and 1e100")]
    Weights,
    #[error(
        "raw {kernel} reaches {value:e}, and a float holds whole numbers only up to 2^53; take \
         it normalised, or as an integer from WordKernel::exact"
    )]
    Inexact { kernel: String, value: f64 },
    #[error(
        "there must be support sequences, each with a finite weight; there are {sequences} \
         sequences and {weights} weights"
    )]
    Support { sequences: usize, weights: usize },
    #[error(
        "the windows of {width} residues must be in order, and lie within the {length} there are"
    )]
    Windows { width: usize, length: usize },
    #[error("there is no decision function {function}, as there are {count}")]
    Function { function: usize, count: usize },
    #[error("the weighted sum of kernel values is not a finite number")]
    NotFinite,
    #[error("this kernel {0}; take a smaller k or m, or fewer sequences")]
    TooLarge(#[from] OutOfMemory),
    #[error(transparent)]
    Words(#[from] protmetric_kword::Error),
    #[error(transparent)]
    Overlap(#[from] protmetric_overlap::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    /// The failure of a kernel from outside this crate.
    #[error(transparent)]
    Other(#[from] BoxedError),
}
