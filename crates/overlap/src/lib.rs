//! The engine under the k-mer measures and kernels: dot products and other sums over the non-zero
//! columns that two sparse vectors share, for many pairs at once.
//!
//! A *row* is one sequence's vector and a *column* is one k-mer. Most users want
//! `protmetric-distance` or `protmetric-kernel`, which call this crate.
//!
//! Nearly every k-mer measure and string kernel is a few per-sequence terms plus such a [`Sum`].
//! An [`Index`] of reference rows computes it by one of two [`Route`]s, chosen by estimated cost:
//!
//! - **Postings** list the references that have each column, the commonest as bitmaps. A pair
//!   costs the columns it shares, and a search can [list](Index::list) the few pairs that share any.
//! - **Lanes** put 64 references side by side in vector registers. A pair costs the columns of
//!   one row, at a small fraction of a cycle each.
//!
//! [`Pair`] gives any sum for one pair, with nothing prepared.
//!
//! Sums of whole numbers are exact. Under one index a sum has the same bits in every block and at
//! every SIMD level: the order of additions is fixed, and multiply-adds are never fused.
//!
//! ```
//! use protmetric_overlap::{Index, Scratch, Sum};
//! use sprs::CsVec;
//!
//! let rows = vec![CsVec::new(9, vec![0, 4], vec![2, 3]), CsVec::new(9, vec![4, 8], vec![5, 1])];
//! let dot = Sum::product();
//! let index = Index::new(rows, &[dot.clone()])?;
//! let mut out = [0.0; 4];
//! index.fill(&dot, &index.references(0..2), 0..2, &mut Scratch::default(), &mut out);
//! assert_eq!(out, [13.0, 15.0, 15.0, 26.0]);
//! # Ok::<(), protmetric_overlap::Error>(())
//! ```

#![allow(clippy::needless_range_loop, reason = "a lane number ties several arrays together")]

mod bags;
mod bits;
mod columns;
mod index;
mod lanes;
pub mod math;
mod number;
mod pair;
mod postings;
mod row;
mod scratch;
mod spread;
mod sum;

#[doc(hidden)]
pub use bags::{BagIndex, BagSource, Bags};
pub use index::{Index, Route};
#[doc(hidden)]
pub use index::{Square, Squares};
pub use number::Value;
pub use pair::Pair;
pub use row::{Moments, Row};
pub use scratch::Scratch;
#[doc(hidden)]
pub use spread::SpreadIndex;
pub use sum::{Entry, Sum};

/// Why vectors could not be indexed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("cannot compare vectors of {0} and of {1} dimensions")]
    Dimensions(usize, usize),
    #[error("a vector that sums to {total} and reaches {largest} is too large to compare exactly")]
    TooLarge { total: f64, largest: f64 },
    #[error("an index holds at most 4,294,967,295 rows, and as many words in all")]
    TooMany,
    #[error("the index {0}")]
    Memory(#[from] protmetric_pairwise::OutOfMemory),
    #[error("a spread needs words of at least two of its letters, and at most 4,194,304 of them")]
    Spread,
}
