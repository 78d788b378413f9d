//! Support vector machines (SVMs) on any kernel, with cross-validation and probabilities.
//!
//! A kernel comes as a [`KernelMatrix`]: the values between all pairs of items, also called
//! the Gram matrix. An example is an item's position in it with a label, so many fits can share one
//! matrix. To go from sequences or vectors to a saved model, take `protmetric-classify`.
//!
//! | Constructor | When |
//! |---|---|
//! | [`KernelMatrix::from_array`] | The Gram matrix fits in memory, and serves several fits |
//! | [`KernelMatrix::from_matrix`] | One triangle of it does |
//! | [`KernelMatrix::on_demand`] | One fit, or no room for a matrix |
//! | [`Gram`] | Several fits, by whichever of these there is room for |
//!
//! | You want | Use |
//! |---|---|
//! | Two classes | [`Svm::fit`], then [`Model::decision_values`] |
//! | Two classes of many explicit vectors | [`Svm::fit_linear`] on [`Features`] |
//! | A cross-validated score for each example | [`Svm::cross_validate`] with [`Folds`] |
//! | The best C and kernel | [`Svm::search`] |
//! | Probabilities | [`Sigmoid::fit`] on held-out values |
//! | Several classes | [`OneAgainstRest`] |
//!
//! ```
//! use protmetric_pairwise::{Sense, Shape, from_fn};
//! use protmetric_svm::{KernelMatrix, Svm};
//!
//! let x = [-2.0, -1.0, 1.0, 2.0, 0.5, -3.0];
//! let scorer = from_fn(Shape::Symmetric(6), Sense::Similarity, |i, j| x[i] * x[j]);
//! let kernel = KernelMatrix::on_demand(&scorer)?;
//!
//! let model = Svm::default().fit(&kernel, &[(0, false), (1, false), (2, true), (3, true)])?;
//! assert_eq!(model.support(), [1, 2]);
//! assert_eq!(model.decision_values(&kernel, &[4, 5])?, [0.5, -3.0]);
//! # Ok::<(), protmetric_svm::Error>(())
//! ```
//!
//! The solver is sequential minimal optimisation with second-order choice of each pair (Fan, Chen
//! and Lin 2005) and shrinking. A step takes time linear in the examples, and a fit usually needs a
//! few steps for each support vector. Folds, classes and trials run in parallel. A model's bits do
//! not depend on threads, processor, cache size or the order of the examples.

mod error;
mod features;
mod folds;
mod gram;
mod kernel;
mod linear;
mod model;
mod one_against_rest;
mod sigmoid;
mod solver;
mod svm;
mod validation;

pub use error::Error;
pub use features::Features;
pub use folds::Folds;
pub use gram::Gram;
pub use kernel::KernelMatrix;
pub use model::Model;
pub use one_against_rest::{OneAgainstRest, Prediction};
pub use sigmoid::Sigmoid;
pub use svm::{ClassWeights, Svm};
pub use validation::Trial;
