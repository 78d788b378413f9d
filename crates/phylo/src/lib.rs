//! Phylogenetic trees: build them from distances or a protein alignment, root them, compare them,
//! add bootstrap supports, and read and write Newick.
//!
//! ```
//! use protmetric_pairwise::{Scorer, Sense, Shape};
//! use protmetric_phylo::{NeighborJoining, Tree};
//!
//! struct Line([f64; 4]);
//!
//! impl Scorer for Line {
//!     fn shape(&self) -> Shape { Shape::Symmetric(4) }
//!     fn sense(&self) -> Sense { Sense::Distance }
//!     fn score(&self, a: usize, b: usize) -> f64 { (self.0[a] - self.0[b]).abs() }
//! }
//!
//! let tree = NeighborJoining::new().build(&Line([0.0, 9.0, 1.0, 7.0]), &["a", "b", "c", "d"])?;
//! assert_eq!(tree.rooted_at_midpoint()?.to_string(), "((b:2,d:0):2.5,(a:1,c:0):3.5);");
//!
//! let reference: Tree = "((a,c),(b,d));".parse()?;
//! assert_eq!(tree.robinson_foulds(&reference)?.distance(), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Time for n leaves |
//! |---|---|---|
//! | Build a tree from any distance | [`NeighborJoining`] | about n², at worst n³ |
//! | Build it from a protein alignment | [`MaximumLikelihood`], or faster [`AlignedDistances::tree`] | about n² |
//! | Root it | [`Tree::rooted_at_outgroup`], or without one [`Tree::rooted_at_midpoint`] | n |
//! | Read, write or draw it | [`newick`], [`Tree::nodes`] | n |
//! | Compare two | [`Tree::robinson_foulds`] | n |
//! | Summarise bootstrap replicates | [`Tree::with_support`], [`Tree::majority_consensus`] | n for each |
//!
//! A *split* is the bipartition of the leaves that one branch makes. Nothing recurses,
//! so a tree may be of any depth.
//!
//! The methods are those of Saitou and Nei (1987) in the form of Studier and Keppler (1988),
//! Robinson and Foulds (1981), and Felsenstein (1981, 1985).

mod aligned;
mod error;
mod joining;
pub mod newick;
mod robinson_foulds;
mod rooting;
mod splits;
mod support;
mod tree;

pub use aligned::{AlignedDistances, MaximumLikelihood};
pub use error::Error;
pub use joining::{NegativeBranches, NeighborJoining};
pub use newick::NewickError;
pub use robinson_foulds::RobinsonFoulds;
pub use tree::{Node, Tree};
