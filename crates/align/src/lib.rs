//! Exact pairwise alignment of proteins: Smith-Waterman and Needleman-Wunsch scores, tracebacks
//! and E-values.
//!
//! ```
//! use protmetric_align::Aligner;
//! use protmetric_alphabet::Sequence;
//! use protmetric_pairwise::Run;
//!
//! let proteins: [Sequence; 3] = ["HEAGAWGHEE".parse()?, "PAWHEAE".parse()?, "GAWGHE".parse()?];
//! let aligner: Aligner = "sw.b62".parse()?;
//! assert_eq!(aligner.score(&proteins[0], &proteins[1])?, 17.0);
//!
//! let nearest = Run::new().nearest(&aligner.all_pairs(&proteins)?, 1)?;
//! assert_eq!((nearest[0][0].column, nearest[0][0].score), (2, 40.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | You want | Take | It gives |
//! |---|---|---|
//! | To find relatives, also by one shared domain | `sw.b62` | The best local score (Smith and Waterman 1981) |
//! | To compare from end to end | `nw.b62` | The best global score (Needleman and Wunsch 1970) |
//! | To find remote relatives with a classifier | `la.b62` | The [local alignment kernel](Mode::LocalSum) |
//! | Where a hit lies, and whether it is chance | [`Significance`] | Its region and E-value |
//! | A tree | `sw.b62` and [`References::distances`](protmetric_pairwise::References::distances) | −ln of the normalised score |
//! | Sequence identity | `identity.b62` | 1 − identities / the shorter length, as Clustal has it |
//!
//! [`Name`] describes the names, and [`Aligner::new`] takes any other matrix.
//! [`Aligner::align`] gives the [`Alignment`] itself, with its CIGAR string, identity and gaps.
//!
//! Sequences of m and n residues take time m·n and memory m + n, with affine gaps as in Gotoh
//! (1982). Many pairs run with a different target in each vector lane, after Rognes (2011), and a
//! lone pair is striped across the lanes, after Farrar (2007). The arithmetic is in integers of 8
//! to 64 bits, as wide as each score needs, so every route gives the same exact value.

mod aligner;
mod alignment;
mod background;
mod beta;
mod dp;
mod error;
#[doc(hidden)]
pub mod filter;
mod gaps;
mod multiple;
mod name;
mod region;
mod scorer;
mod scoring;
mod significance;
mod solver;

pub use aligner::{Aligner, Mode};
pub use alignment::Alignment;
pub use background::BACKGROUND;
pub use beta::Beta;
pub use dp::Operation;
pub use error::{Error, Item};
pub use gaps::Gaps;
pub use multiple::MultipleAlignment;
pub use name::Name;
pub use region::Region;
pub use significance::Significance;
