//! Alignment-free distances between sequences, from their k-mer counts (the "k-words" of Dai and
//! Wang 2008).
//!
//! A [`Comparison`] is a vectoriser and a [`Measure`], most simply had by [`Name`]. It scores one
//! pair directly, and [prepares](Comparison::prepare) references for all pairs or for batches of queries.
//!
//! ```
//! use protmetric_alphabet::Sequence;
//! use protmetric_distance::Comparison;
//! use protmetric_pairwise::Run;
//!
//! let proteins = ["MKVLAAGIVGLLLAQ", "MKILAAGLVGLILAE", "GSHMDEEDKRPWTNC"].map(Sequence::new);
//! let proteins = proteins.into_iter().collect::<Result<Vec<_>, _>>()?;
//! let cosine: Comparison = "cos.2.b62".parse()?;
//! let one_pair = cosine.between(&proteins[0], &proteins[1])?;
//!
//! let references = cosine.prepare(&proteins)?;
//! let matrix = Run::new().matrix::<f64>(&references.all_pairs()?)?;
//! assert_eq!(matrix.get(0, 1), Some(one_pair));
//!
//! let queries = references.against(&[Sequence::new("SHMDEDDRRPW")?])?;
//! assert_eq!(Run::new().nearest(&queries, 1)?[0][0].column, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`measures`] has each formula. For your own, implement [`Measure`], or write a [`Formula`] to
//! run as fast as ours. A pair costs about the words that it shares.
//!
//! These measures find close relatives. Below about 30% identity few words are shared, and an
//! aligner does far better.

mod comparison;
mod counted;
mod counting;
mod error;
mod formula;
mod measure;
pub mod measures;
mod name;

pub use comparison::Comparison;
pub use counted::Counted;
pub use error::Error;
pub use formula::{Formula, Summary};
pub use measure::Measure;
pub use name::{Name, Statistic};
pub use protmetric_overlap::{Entry, Sum, math};
