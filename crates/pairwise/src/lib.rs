//! One trait for scoring pairs, and everything that follows from it.
//!
//! A [`Scorer`] gives a number for a row and a column. A [`Run`] spreads its pairs over the
//! current rayon pool and collects them; the result is the same on any number of threads.
//!
//! | You want | Call | Memory |
//! |---|---|---|
//! | Every score, in memory | [`Run::matrix`] | One triangle if symmetric |
//! | Every score, passing through | [`Run::stream`] | A few rows per thread |
//! | The nearest N of each row | [`Run::nearest`], [`Run::stream_hits`] | The hits |
//! | All pairs within a threshold | [`Run::within`], [`Run::stream_hits`] | The hits |
//! | The clusters that those pairs link | [`Run::clusters`] | A number for each item |
//! | Hits, ranked by a second scorer | [`Run::stream_rescored`], [`Run::rescore`] | The hits |
//! | Chosen pairs | [`Run::pairs`] | The pairs |
//!
//! The functions in [`adapt`] make new scorers of old ones, and a [`Matrix`] is a scorer too.
//!
//! ```
//! use protmetric_pairwise::{Run, Sense, Shape, from_fn};
//!
//! let mass = [11.7_f64, 64.5, 66.4, 14.3];
//! let scorer = from_fn(Shape::Symmetric(4), Sense::Distance, |i, j| (mass[i] - mass[j]).abs());
//!
//! let matrix = Run::new().matrix::<f64>(&scorer)?;
//! assert_eq!(matrix.get(2, 1), Some(66.4 - 64.5));
//!
//! let nearest = Run::new().nearest(&scorer, 1)?;
//! assert_eq!(nearest[0][0].column, 3);
//! # Ok::<(), protmetric_pairwise::Error>(())
//! ```

pub mod adapt;
mod clusters;
mod error;
mod hits;
mod matrix;
mod memory;
mod pages;
mod run;
mod scorer;
mod selection;
mod shape;
mod shard;
mod sparse;

pub use clusters::Clusters;
pub use error::Error;
pub use hits::{Cutoff, Hit};
pub use matrix::{Element, Matrix};
pub use memory::{MemoryWatch, OutOfMemory, check_memory};
pub use pages::Pages;
pub use run::{Progress, Run};
pub use scorer::{Filler, Scorer, Sense, from_fn};
pub use selection::Selection;
pub use shape::{Block, Shape, Tile};
pub use shard::Shard;
pub use sparse::{Candidates, Strangers};
