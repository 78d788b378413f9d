//! Statistics for benchmarking scores against known labels: ROC curves, nearest-neighbour accuracy,
//! bootstrap intervals, correlation and curve fits.
//!
//! | You have | Use |
//! |---|---|
//! | A score and a yes or no for each item | [`auc`], or [`Roc`] for the curve and its other summaries |
//! | Scores of known negatives | [`threshold`] for a stated false-positive rate |
//! | A pair scorer and a class for each protein | [`PairScores`] with [`Labels`], or each level of a [`Hierarchy`] |
//! | A result that needs an error bar | [`Bootstrap`] |
//! | Two scores for each item | [`pearson`], [`spearman`]; [`Binned`] means with an [`Exponential`] or [`Logistic`] fit |
//! | Presence and absence across genomes | [`mutual_information`], or [`Profiles`] for all pairs |
//!
//! ```
//! use protmetric_eval::{Bootstrap, Hierarchy, PairScores, Roc};
//! use protmetric_pairwise::{Run, Sense, Shape, from_fn};
//!
//! let length = [141.0_f64, 146.0, 153.0, 247.0, 250.0, 310.0];
//! let scop = Hierarchy::new(["a.1.1", "a.1.1", "a.1.2", "c.1.1", "c.1.1", "c.2.1"]);
//! let scorer = from_fn(Shape::Symmetric(6), Sense::Distance, |i, j| (length[i] - length[j]).abs());
//!
//! let pairs = PairScores::new(Run::new(), &scorer)?;
//! let class = scop.level(1);
//! assert_eq!(pairs.roc(&class)?.auc(), 1.0);
//! let interval = pairs.bootstrap(&class, Bootstrap::default(), Roc::auc)?.interval(0.95)?;
//! assert_eq!(interval, (1.0, 1.0));
//! # Ok::<(), protmetric_eval::Error>(())
//! ```
//!
//! Ties count half, in whatever order they come. Infinite scores can be ranked; NaN, or one class
//! alone, is an error. Results do not depend on the number of threads.

mod bins;
mod bootstrap;
mod correlation;
mod error;
mod fit;
mod labels;
mod pairs;
mod profiles;
mod roc;
mod tally;

pub use bins::{Bin, Binned};
pub use bootstrap::{Bootstrap, Replicates};
pub use correlation::{pearson, spearman};
pub use error::Error;
pub use fit::{Exponential, Logistic};
pub use labels::{Hierarchy, Labels};
pub use pairs::{NearestNeighbours, PairScores};
pub use profiles::{Profiles, mutual_information};
pub use roc::{Roc, auc, threshold};
