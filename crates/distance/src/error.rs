use protmetric_alphabet::MatrixError;
use protmetric_pairwise::{BoxedError, OutOfMemory};

/// Why sequences could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("counting the words {0}; take a smaller k, a stricter matrix, or fewer sequences")]
    TooLarge(#[from] OutOfMemory),
    #[error("se takes variances over a collection, which needs 3 sequences or more, not {0}")]
    TooFewForVariance(usize),
    #[error("se has no word whose frequency varies over the collection")]
    NoVariance,
    #[error("the pseudocount of kld must be 0 or lie between 1e-8 and 1e8, not {0}")]
    Pseudocount(f64),
    #[error("w scores the letters of words, and {0} has none")]
    NotWords(String),
    #[error("{name:?} is not a word measure: {cause}")]
    Name { name: String, cause: String },
    #[error(transparent)]
    Words(#[from] protmetric_kword::Error),
    #[error(transparent)]
    Matrix(#[from] MatrixError),
    #[error(transparent)]
    Overlap(#[from] protmetric_overlap::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    /// The error of a [`Measure`](crate::Measure) of your own.
    #[error(transparent)]
    Other(#[from] BoxedError),
}
