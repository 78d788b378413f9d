//! Compares dense vectors, such as protein embeddings or your own features.
//!
//! A [`Vector`] is an item and a [`Measure`] is a [`Compare`](protmetric_pairwise::Compare), so
//! vectors go wherever sequences do: into matrices, searches, trees, studies and classifiers.
//!
//! ```
//! use protmetric_dense::{Measure, Vector};
//! use protmetric_pairwise::{References, Run};
//!
//! let vectors = Vector::rows(ndarray::array![[3.0, 4.0], [-1.0, 0.0], [4.0, 3.0]].view())?;
//! let scorer = References::new(&Measure::Cosine, &vectors)?.all_pairs()?;
//! let nearest = Run::new().nearest(&scorer, 1)?;
//! assert_eq!((nearest[0][0].column, nearest[0][0].score), (2, 0.96));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Scores are computed in `f64`, in time linear in the dimension. A search first bounds every pair
//! with 16-bit copies of the vectors, and scores only those that could be hits. Its results are
//! exact all the same, but its time grows with the number of pairs: for many millions of vectors,
//! take an approximate index.

mod aligned;
mod error;
mod measure;
#[doc(hidden)]
pub mod product;
mod quantised;
mod scorer;
mod vector;
mod vectorised;

#[doc(hidden)]
pub use aligned::Aligned;
pub use error::Error;
pub use measure::Measure;
pub use vector::Vector;
