//! Compare proteins by sequence and by function.
//!
//! Each way of comparing is prepared once and becomes a [`Scorer`]; a [`Run`] collects its scores
//! as a matrix, a stream or nearest neighbours. `Method` has every sequence measure by name.
//!
//! Each module is a crate that can also be used alone, behind a feature of its name. The default
//! features are `io` and `methods`; `full` turns everything on.

#[cfg(feature = "assign")]
pub mod assign;
#[cfg(feature = "classifier")]
pub mod classifier;
#[cfg(all(feature = "eval", feature = "go", feature = "plot"))]
pub mod coevolution;
#[cfg(feature = "methods")]
mod method;
#[cfg(feature = "study")]
pub mod study;
#[cfg(feature = "trees")]
pub mod trees;

#[cfg(feature = "methods")]
pub use method::*;
#[cfg(feature = "align")]
pub use protmetric_align as align;
pub use protmetric_alphabet::{self as alphabet, Sequence};
#[cfg(feature = "dense")]
pub use protmetric_dense as dense;
#[cfg(feature = "diffusion")]
pub use protmetric_diffusion as diffusion;
#[cfg(feature = "distance")]
pub use protmetric_distance as distance;
#[cfg(feature = "eval")]
pub use protmetric_eval as eval;
#[cfg(feature = "go")]
pub use protmetric_go as go;
#[cfg(feature = "homology")]
pub use protmetric_homology as homology;
#[cfg(feature = "io")]
pub use protmetric_io::{self as io, fasta};
#[cfg(feature = "kernel")]
pub use protmetric_kernel as kernel;
#[cfg(any(feature = "distance", feature = "kernel"))]
pub use protmetric_kword as kword;
pub use protmetric_pairwise::{self as pairwise, BoxedError, Compare, Run, Scorer};
#[cfg(feature = "phylo")]
pub use protmetric_phylo as phylo;
#[cfg(feature = "plot")]
pub use protmetric_plot as plot;
#[cfg(feature = "search")]
pub use protmetric_search as search;
#[cfg(feature = "svm")]
pub use protmetric_svm as svm;
// The versions that our arrays and sparse matrices are of.
pub use {ndarray, sprs};

/// Items, by default sequences, that are indexed for a measure; see [`pairwise::References`].
pub type References<T = Sequence> = pairwise::References<T>;

#[cfg(all(doctest, feature = "io", feature = "methods"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
