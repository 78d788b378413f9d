//! All-against-all and query-against-reference comparison, under any measure and on many threads.
//!
//! There are three steps:
//!
//! 1. **Prepare.** A measure implements [`Compare`]; [`References::new`] indexes items for it.
//! 2. **Score.** The references give a [`Scorer`], a table of scores that are computed on demand.
//! 3. **Collect.** A [`Run`] computes them on the current rayon pool, and keeps what you ask for.
//!    The result is the same on any number of threads.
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
mod compare;
mod error;
mod hits;
mod levels;
mod matrix;
mod memory;
mod pages;
mod pipeline;
mod prefetch;
mod run;
mod scorer;
mod screen;
mod selection;
mod shape;
mod shard;
mod spares;
mod sparse;

pub use clusters::Clusters;
pub use compare::{
    Compare, DISTANCE_CAP, Featurise, Featurised, FillFeatures, Item, Prepared, Properties,
    References, pair_by_pair,
};
pub use error::{BoxedError, Cause, Error};
pub use hits::{Cutoff, Hit};
#[doc(hidden)]
pub use levels::simd_levels;
pub use matrix::{Element, Matrix};
pub use memory::{MemoryWatch, OutOfMemory, check_memory};
#[doc(hidden)]
pub use pages::Pages;
#[doc(hidden)]
pub use prefetch::prefetch;
pub use run::{Progress, Run};
pub use scorer::{Filler, Scorer, Sense, from_fn};
pub use screen::{Estimate, Screen};
pub use selection::Selection;
pub use shape::{Block, Shape, Tile, cut};
pub use shard::Shard;
#[doc(hidden)]
pub use spares::Spares;
#[doc(hidden)]
pub use sparse::{Candidates, Strangers};
