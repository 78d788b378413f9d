use std::{error, sync::Arc};

use crate::{OutOfMemory, Shape};

/// Any error, as a [measure](crate::Compare) may return it. `?` and `"text".into()` make one.
pub type BoxedError = Box<dyn error::Error + Send + Sync>;

/// Why items could not be compared, or their scores collected. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// [`Selection::usable`](crate::Selection::usable) tells the others apart beforehand.
    #[error(
        "{} of the items are too short, or too little known, for this measure; the first is at \
         index {}",
        positions.len(), positions.first().unwrap_or(&0)
    )]
    Unusable { positions: Vec<usize> },
    #[error(transparent)]
    Measure(Cause),
    #[error("row {row}, column {column}: {cause}")]
    Pair { row: usize, column: usize, cause: Cause },
    #[error("the run was cancelled")]
    Cancelled,
    #[error("the score of row {row} and column {column} is not a number")]
    NotANumber { row: usize, column: usize },
    #[error("the threshold is not a number")]
    Threshold,
    #[error("a {shape} matrix {memory}; stream its rows, or keep only the nearest of each")]
    TooLarge { shape: Shape, memory: OutOfMemory },
    #[error("row {row}, column {column} lies outside {shape}")]
    OutOfRange { row: usize, column: usize, shape: Shape },
    #[error("{found} values do not fit {shape}, which needs {expected}")]
    Length { shape: Shape, expected: usize, found: usize },
    #[error("row {row}, column {column} is {forward}, but the other direction is {backward}")]
    Asymmetric { row: usize, column: usize, forward: f64, backward: f64 },
    #[error("this needs one collection against itself, not {0}")]
    NotOneCollection(Shape),
    #[error("cannot combine {0} with {1}")]
    ShapeMismatch(Shape, Shape),
    #[error("item {item} scores {score} against itself, which must be finite and above 0")]
    SelfScore { item: usize, score: f64 },
    #[error("this needs a similarity, and the scorer gives distances")]
    NotSimilarity,
    #[error("{0:?} is not a shard: give I/N, with I from 1 to N")]
    Shard(String),
    #[error(
        "a weighted sum needs at least one scorer and finite weights, \
         of opposite signs on distances and similarities"
    )]
    Weights,
}

impl Error {
    /// The measure's own error, if that is what this holds and it is an `E`.
    pub fn downcast_ref<E: error::Error + 'static>(&self) -> Option<&E> {
        let (Self::Measure(cause) | Self::Pair { cause, .. }) = self else { return None };
        cause.0.downcast_ref()
    }
}

impl From<BoxedError> for Error {
    fn from(error: BoxedError) -> Self {
        error.downcast().map_or_else(|other| Self::Measure(other.into()), |own| *own)
    }
}

/// The error that a measure returned; see [`Error::downcast_ref`]. Equal messages compare equal.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Cause(Arc<dyn error::Error + Send + Sync>);

impl From<BoxedError> for Cause {
    fn from(error: BoxedError) -> Self {
        Self(error.into())
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}
