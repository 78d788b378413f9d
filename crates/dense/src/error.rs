/// Why vectors could not be made or compared. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("a vector needs at least one value")]
    Empty,
    #[error("column {column} is {value:e}, where a number from -1e70 to 1e70 is needed")]
    Value { column: usize, value: f64 },
    #[error("row {row}: {cause}")]
    Row { row: usize, cause: Box<Self> },
    #[error("cannot compare vectors of {0} dimensions with vectors of {1}")]
    Dimensions(usize, usize),
    #[error("a vector of zeros has no direction, and so no cosine")]
    Zero,
    #[error("the radial kernel's gamma must be a number above 0, not {0}")]
    Gamma(f64),
    #[error("{0:?} is not a measure on vectors. Give cosine, euclidean, dot or radial.GAMMA")]
    UnknownName(String),
}
