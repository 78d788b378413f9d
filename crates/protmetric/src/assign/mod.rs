//! What a new protein is, from known ones: its family, its functions, or none of these.
//!
//! A [`Search`] lets a quick [`Method`](crate::Method) pick candidates, and Smith-Waterman confirm
//! them. [`Families`] then gives each query a label, and [`Functions`] gives it ontology terms.
//! Each is prepared once, and any number of threads may pass batches of queries through it.
//!
//! ```
//! use protmetric::{Run, Sequence, assign::{Families, Search, Settings}};
//!
//! let known: [Sequence; 2] = [
//!     "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF".parse()?,
//!     "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAG".parse()?,
//! ];
//! let search = Search::new(&known, Settings::default())?;
//! let families = Families::new(search, vec!["globin", "ubiquitin"])?;
//!
//! let new: [Sequence; 2] =
//!     ["MVLSGEDKSNIKAAWGKIGGHGAEYGAEALERMFASFPTTKTYFPHF".parse()?, "MSGRGKGGKGLGKGG".parse()?];
//! let assigned = families.assign(Run::new(), &new)?;
//! assert_eq!(assigned[0].as_ref().map(|found| *found.label), Some("globin"));
//! assert_eq!(assigned[1], None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod families;
mod functions;
mod search;

pub use families::{Assignment, Families};
pub use functions::{Functions, Prediction};
pub use search::{Match, Search, Settings};

/// Why proteins could not be assigned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{what} must be {allowed}, not {value}")]
    Setting { what: &'static str, allowed: &'static str, value: f64 },
    #[error("there are {references} references, but {found} {what}")]
    Count { references: usize, what: &'static str, found: usize },
    #[error("the references are annotated in different ontologies")]
    Ontologies,
    #[error(transparent)]
    Method(#[from] crate::MethodError),
    #[error(transparent)]
    Alignment(#[from] crate::align::Error),
    #[error(transparent)]
    Pairwise(#[from] crate::pairwise::Error),
}
