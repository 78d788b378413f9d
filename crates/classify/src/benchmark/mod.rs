//! The remote homology benchmark (Jaakkola, Diekhans and Haussler 2000; Liao and Noble 2003).
//!
//! Each [`Family`] is held out in turn. An [`Approach`] is trained on the rest of its superfamily
//! and on unrelated sequences, and must rank the family above other unrelated ones.

mod approach;
mod family;
mod ranker;
mod score_vectors;
mod splits;

pub use self::{
    approach::{Approach, Learner},
    family::Family,
    ranker::{Accuracy, Ranker},
    splits::Splits,
};

/// Why the benchmark could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("line {line}: the first row must name the families, after a heading for the ids")]
    NoHeader { line: usize },
    #[error("line {line}: there are {found} roles for {expected} families")]
    Ragged { line: usize, expected: usize, found: usize },
    #[error(
        "line {line}: {text:?} is not a role: give 0 (unused), 1 or 2 (positive or negative, to \
         train), or 3 or 4 (positive or negative, to test)"
    )]
    Role { line: usize, text: String },
    #[error("line {line}: {id} has a row already")]
    Repeated { line: usize, id: String },
    #[error("no row starts with the id of a sequence")]
    NoRows,
    #[error("family {family} has no {what}")]
    Lacks { family: String, what: &'static str },
    #[error("family {family} lists sequence {position}, and there are {sequences}")]
    OutOfRange { family: String, position: usize, sequences: usize },
    #[error("an SVM needs a similarity, and {0} is a distance; take pairwise:{0} or nearest:{0}")]
    Distance(String),
    #[error("family {family}: {cause}")]
    Fit { family: String, cause: protmetric_pairwise::BoxedError },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Table(#[from] protmetric_io::table::Error),
    #[error(transparent)]
    Ids(#[from] protmetric_io::DuplicateId),
    #[error(transparent)]
    Svm(#[from] protmetric_svm::Error),
    #[error(transparent)]
    Eval(#[from] protmetric_eval::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}
