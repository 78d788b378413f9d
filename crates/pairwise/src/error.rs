use crate::{OutOfMemory, Shape};

/// Why scores could not be adapted or collected. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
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
