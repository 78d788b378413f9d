use protmetric_alphabet::{MatrixError, NotDna};
use protmetric_pairwise::OutOfMemory;

/// Why k-mers could not be counted or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("a word needs at least one letter, so k cannot be 0")]
    NoLetters,
    #[error(
        "{letters}^{k} words are too many to number; take k up to {longest}, or a reduced alphabet"
    )]
    TooManyWords { letters: usize, k: usize, longest: usize },
    #[error(
        "{0:?} is not a word shape: give its length, or a pattern of up to 64 places such as \
         xx-x, which starts and ends with x"
    )]
    Pattern(String),
    #[error(
        "this sequence space may hold {words} words for one sequence, past the limit of {limit}; \
         take a smaller k, or a stricter matrix such as p40"
    )]
    SpaceTooLarge { words: usize, limit: usize },
    #[error("a sequence of {0} residues is past the limit of 4,294,967,295")]
    SequenceTooLong(usize),
    #[error("cannot compare vectors of {0} with vectors of {1}")]
    DifferentSpaces(String, String),
    #[error("word {code} lies outside the {dimension} dimensions of its vector")]
    OutOfSpace { code: usize, dimension: usize },
    #[error("a vector of {found} dimensions does not fit {space}, which has {expected}")]
    Dimension { space: String, expected: usize, found: usize },
    #[error("the count matrix {0}; take a smaller k, or fewer sequences")]
    TooLarge(#[from] OutOfMemory),
    #[error(transparent)]
    NotDna(#[from] NotDna),
    #[error(transparent)]
    Matrix(#[from] MatrixError),
}
