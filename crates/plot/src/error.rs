/// Why a figure cannot be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The figure has no data.
    #[error("there is nothing to draw")]
    Empty,
    /// A value is NaN, infinite or beyond ±10³⁰⁰, or not positive on a logarithmic axis.
    #[error("{owner} has the value {value:?}, which has no place on its axis")]
    Value {
        /// The series, axis or node that holds it.
        owner: String,
        /// The value.
        value: f64,
    },
    /// Two lists that belong together differ in length.
    #[error("expected {expected} {what}, found {found}")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// An edge or a parent names a node that is not there.
    #[error("there is no node {node} among {nodes} nodes")]
    NoSuchNode {
        /// The position asked for.
        node: usize,
        /// The number of nodes.
        nodes: usize,
    },
    /// The parents form a cycle.
    #[error("node {node} does not descend from the root")]
    Cycle {
        /// A node in or below the cycle.
        node: usize,
    },
}

/// Passes the values whose differences and round multiples stay finite.
pub(crate) fn drawable(value: f64, owner: impl FnOnce() -> String) -> Result<f64, Error> {
    if value.abs() <= 1e300 { Ok(value) } else { Err(Error::Value { owner: owner(), value }) }
}

pub(crate) fn count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Count { what, expected, found }) }
}
