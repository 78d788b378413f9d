//! Compare proteins by sequence and by function.
//!
//! | You want | Start at | Feature |
//! |---|---|---|
//! | A matrix or the nearest neighbours, by any sequence measure | `Method`, then [`Run`] | `methods` |
//! | Homologues, like BLAST; clusters, like CD-HIT | `search` | `search` |
//! | A family from a few members, like HMMER | `profile` | `profile` |
//! | A family or GO terms for each protein | `assign` | `assign`, and `go` for terms |
//! | A tree with bootstrap supports | `trees` | `trees` |
//! | A classifier of sequences or vectors | `classifier` | `classifier` |
//! | How well a measure separates your labels | `study` | `study` |
//! | Embeddings from a protein language model | `embed` | `embed`, and `download` for the weights |
//! | To compare embeddings | `dense` | `dense` |
//! | Similarity of function, from GO annotations | `go` | `go` |
//! | A measure of your own, in all of these jobs | [`Compare`] | None |
//!
//! Every other module is a crate that can also be used alone, behind a feature of its name. The
//! default features are `io` and `methods`; `full` turns on everything but `download`.
//!
//! # Terms
//!
//! - A *measure* is any way of scoring a pair: a distance, a similarity or a kernel. Each implements
//!   [`Compare`]. A `Method` is a measure on sequences that has a name, such as `cos.3`.
//! - *References* are the items that are indexed, and *queries* are compared against them.
//! - A [`Scorer`] is their table of scores, with a *row* for each query and a *column* for each
//!   reference. A [`Run`] computes it.
//! - A *word* is a k-mer, as in the papers. A *known* letter is a standard amino acid.

#[cfg(feature = "assign")]
pub mod assign;
#[cfg(all(feature = "classifier", feature = "profile"))]
mod baselines;
#[cfg(feature = "classifier")]
pub mod classifier;
#[cfg(all(feature = "eval", feature = "go", feature = "plot"))]
pub mod coevolution;
#[cfg(feature = "study")]
pub mod study;
#[cfg(feature = "trees")]
pub mod trees;

#[cfg(feature = "align")]
pub use protmetric_align as align;
pub use protmetric_alphabet::{self as alphabet, Sequence};
#[cfg(feature = "dense")]
pub use protmetric_dense as dense;
#[cfg(feature = "diffusion")]
pub use protmetric_diffusion as diffusion;
#[cfg(feature = "distance")]
pub use protmetric_distance as distance;
#[cfg(feature = "embed")]
pub use protmetric_embed as embed;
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
#[cfg(feature = "methods")]
pub use protmetric_method::{self as method, Method, MethodError};
pub use protmetric_pairwise::{self as pairwise, BoxedError, Compare, Properties, Run, Scorer};
#[cfg(feature = "phylo")]
pub use protmetric_phylo as phylo;
#[cfg(feature = "plot")]
pub use protmetric_plot as plot;
#[cfg(feature = "profile")]
pub use protmetric_profile as profile;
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
