use std::fmt;

use protmetric_alphabet::MatrixError;

use crate::scoring::MOST_DECIMALS;

/// Why an aligner could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(
        "{0:?} is not an aligner: give sw, nw, identity or la, a matrix, and if you wish two whole \
         gap costs, as in sw.b62, nw.b45.8.1 or, with its beta, la-0.4.b62"
    )]
    UnknownName(String),
    #[error(transparent)]
    Matrix(#[from] MatrixError),
    #[error("gap costs need open ≥ extend ≥ 0, both finite, not open {open} and extend {extend}")]
    Gaps { open: f64, extend: f64 },
    #[error(
        "beta is {0}; it must be at least 1e-6, and beta × (the best score + the worst loss to a \
         pair or a gap of two) at most 300"
    )]
    Beta(f64),
    #[error(
        "{what} is {value}; exact scores need at most {MOST_DECIMALS} decimals and a size under a \
         million, so round or rescale it"
    )]
    Inexact { what: String, value: f64 },
    #[error("{item} has {letter} at residue {residue}, and the matrix has no row to score it by")]
    UnknownLetter { item: Item, letter: char, residue: usize },
    #[error("{item} has {length} residues, too many for this aligner's scores to fit in 64 bits")]
    TooLong { item: Item, length: usize },
    #[error("only a Smith-Waterman alignment has a region")]
    NotLocal,
    #[error("aligning these sequences {0}; leave out the longest")]
    Memory(protmetric_pairwise::OutOfMemory),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}

/// Which sequence an [`Error`] is about. Positions count from 0, and from 1 in messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// One of a pair, or of a collection that is compared with itself.
    Sequence(usize),
    /// One of the queries.
    Query(usize),
    /// One of the references.
    Reference(usize),
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sequence(position) => write!(f, "sequence {}", position + 1),
            Self::Query(position) => write!(f, "query {}", position + 1),
            Self::Reference(position) => write!(f, "reference {}", position + 1),
        }
    }
}
