//! Protein homology search, like BLAST or DIAMOND: each query's best local alignments among many
//! references, with E-values. It needs no index file.
//!
//! ```
//! use protmetric_alphabet::Sequence;
//! use protmetric_pairwise::Run;
//! use protmetric_search::{Database, Settings};
//!
//! let known: [Sequence; 2] = [
//!     "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAG".parse()?,
//!     "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF".parse()?,
//! ];
//! let database = Database::new(&known)?;
//!
//! let queries: [Sequence; 1] = ["MVLSGEDKSNIKAAWGKIGGHGAEYGAEALERMFASFPTTKTYFPHF".parse()?];
//! let matches = database.search(Run::new(), &queries, &Settings::default())?;
//! let best = &matches[0][0];
//! assert_eq!((best.reference, best.alignment.identities()), (1, 38));
//! assert!(best.evalue < 1e-10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | You want | Take |
//! |---|---|
//! | Many searches of references that fit in memory | [`Database`] |
//! | One search of references of any size | [`Stream`] |
//! | BLAST's table, or alignments to read | [`table`] |
//! | To split the references over machines | [`parts`] |
//! | The family of each query | [`assign`] |
//! | A non-redundant set, or a split without leaks | [`cluster`] |
//!
//! A pair passes three filters. It needs a *seed*: two similar spaced k-mers, with a high-scoring
//! ungapped segment around them. A gapped extension in a narrow band must then score well. Last,
//! the best candidates get their exact Smith-Waterman alignment, which is what is reported.
//!
//! Each filter looks at one pair alone. So a query's matches do not depend on the other queries, on
//! the number of threads, or on how the references are split. The filters are heuristics, and can
//! miss a remote relative; [`Sensitivity`] sets how seldom. An identical sequence is always found.

pub mod assign;
mod candidates;
pub mod cluster;
mod database;
mod error;
mod extend;
mod matches;
pub mod parts;
mod rank;
mod residues;
mod scan;
mod seed;
mod sensitivity;
mod settings;
mod stream;
pub mod table;
#[cfg(test)]
mod tests;

pub use database::Database;
pub use error::Error;
pub use matches::Match;
pub use sensitivity::Sensitivity;
pub use settings::Settings;
pub use stream::{Hits, Stream};
