//! What lets a search score only the pairs that cheap bounds cannot rule out, and still be exact.

use crate::Block;

/// Bounds on one pair's score, as a [sort key](crate::Sense::rank) by which smaller is more alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The row.
    pub row: usize,
    /// The column.
    pub column: usize,
    /// The rank is at least this.
    pub best: f64,
    /// The rank is at most this.
    pub worst: f64,
}

/// A prefilter that loses no hit: it bounds a block's scores for less than computing them costs.
pub trait Screen: Sync {
    /// Estimates every pair of a block whose [rank](crate::Sense::rank) may be within the limit of
    /// its row or that of its column. Others may be listed too, but none twice.
    fn pass(&self, block: &Block, limits: [&[f64]; 2]) -> Vec<Estimate>;
}
