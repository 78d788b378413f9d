//! String kernels on k-mers, for SVMs and similarity: spectrum, mismatch (Leslie et al. 2004),
//! gappy-pair and spaced-word kernels.
//!
//! A [`KernelSum`] is one [`Kernel`] or a weighted sum of several, most simply had by name. It scores
//! one pair directly, and [prepares](KernelSum::prepare) references for a Gram matrix or for batches of queries.
//!
//! ```
//! use protmetric_alphabet::Sequence;
//! use protmetric_kernel::KernelSum;
//! use protmetric_pairwise::Run;
//!
//! let proteins = ["MKVLAAGIVGLLLAQ", "MKILAAGLVGLILAE", "GSHMDEEDKRPWTNC"].map(Sequence::new);
//! let proteins = proteins.into_iter().collect::<Result<Vec<_>, _>>()?;
//! let mismatch: KernelSum = "mismatch.5.1".parse()?;
//!
//! let gram = Run::new().matrix::<f64>(&mismatch.prepare(&proteins)?.all_pairs()?)?;
//! assert_eq!(gram.get(0, 0), Some(1.0));
//! assert_eq!(gram.get(0, 1), Some(mismatch.between(&proteins[0], &proteins[1])?));
//! assert_eq!(mismatch.raw().between(&proteins[2], &proteins[2])?, 11.0 * 96.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | You want | Use |
//! |---|---|
//! | A raw value as an integer | [`WordKernel::exact`] |
//! | The induced distance | [`References::distances`](protmetric_pairwise::References::distances) |
//! | A classifier's score, in time linear in the query | [`KernelSum::expansion`] |
//! | Feature vectors, or the weight of every word | [`MismatchTree`] |
//! | The kernel of any vectoriser | [`CountKernel`] |
//! | A kernel of your own | [`Kernel`] |

mod counts;
mod error;
mod expansion;
mod kernel;
mod name;
mod sum;
mod tree;
mod windows;
mod words;

pub use counts::CountKernel;
pub use error::Error;
pub use expansion::{Expansion, Expansions};
pub use kernel::Kernel;
pub use name::{FAMILIES, by_name};
pub use protmetric_svm::Features;
pub use sum::KernelSum;
pub use tree::MismatchTree;
pub use windows::{Projection, Terms, WindowScorer, Windows};
pub use words::WordKernel;
