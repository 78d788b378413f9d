//! What a new protein is, from known ones: its family, its functions, or none of these.
//!
//! A [`Search`] finds a query's matches. [`Families`] then gives it a label, and `Functions`, with
//! the feature `go`, gives it ontology terms.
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

#[cfg(feature = "go")]
mod functions;

#[cfg(feature = "go")]
pub use functions::{Functions, Prediction, Transfer};

pub use crate::search::{Error, Match, assign::*};
