/// Why a graph, a kernel or a table could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A node lies outside the graph.
    #[error("there is no node {node} in a graph of {nodes} nodes")]
    NoSuchNode { node: usize, nodes: usize },
    /// A weight is negative, not a number, or too extreme to sum and invert.
    #[error("the edge {from}–{to} has weight {weight}; a weight must be 0 or from 1e-100 to 1e100")]
    Weight { from: usize, to: usize, weight: f64 },
    /// A matrix of weights is not square.
    #[error("a matrix of weights must be square, and this one is {rows} × {columns}")]
    NotSquare { rows: usize, columns: usize },
    /// A matrix of weights is not symmetric.
    #[error("the weight at ({row}, {column}) is {weight}, but {mirror} at ({column}, {row})")]
    NotSymmetric { row: usize, column: usize, weight: f64, mirror: f64 },
    /// A name is not that of a built-in metric.
    #[error(
        "unknown metric `{0}`; the metrics are diffusion.M, lazy.M, heat.T, laplacian, lle and \
         geodesic, as in diffusion.7"
    )]
    UnknownMetric(String),
    /// A kernel's power or time is out of range.
    #[error("`{kind}` needs {expected}")]
    Parameter { kind: String, expected: &'static str },
    /// The heat kernel would take too long.
    #[error(
        "`heat.{time}` would take {steps} products per column on this graph; shorten the time, \
         scale the weights down or use `laplacian`"
    )]
    TooManySteps { time: f64, steps: usize },
    /// Something that only a kernel has was asked of geodesics.
    #[error("geodesics come from no kernel, so they have no {0}")]
    NoKernel(&'static str),
    /// A kernel gave NaN or an infinity.
    #[error("the kernel gives {value} for nodes {from} and {to}")]
    NotFinite { from: usize, to: usize, value: f64 },
    /// A kernel's product with a vector holds NaN or an infinity.
    #[error("the kernel's product with a vector is not finite")]
    NotFiniteProduct,
    /// A kernel is not positive semi-definite.
    #[error(
        "the kernel is not positive semi-definite: it gives nodes {from} and {to} a squared \
         distance of {square}"
    )]
    Indefinite { from: usize, to: usize, square: f64 },
    /// More coordinates were asked for than there are nodes.
    #[error("a graph of {nodes} nodes has no {dimensions} dimensions")]
    Dimensions { dimensions: usize, nodes: usize },
    /// The eigenvalue solver did not converge.
    #[error("the kernel's {0} largest eigenvalues could not be told apart from the rest")]
    NoConvergence(usize),
    /// There is not enough memory.
    #[error("{:.1} GB of memory is needed at once and is not available; take fewer nodes", *.bytes as f64 / 1e9)]
    Memory { bytes: u128 },
}

impl From<protmetric_pairwise::OutOfMemory> for Error {
    fn from(memory: protmetric_pairwise::OutOfMemory) -> Self {
        Self::Memory { bytes: memory.bytes }
    }
}
