//! Trains classifiers of protein families, and searches proteomes with them.
//!
//! Each class gets a support vector machine (SVM) against all other examples, and a threshold for a
//! stated false-positive rate. An item above it is *called* a member.
//!
//! The examples are sequences, under a string kernel or (with the feature `embed`) a language model,
//! or your own vectors. A long sequence is scored by its best window.
//!
//! ```
//! use protmetric_alphabet::Sequence;
//! use protmetric_classify::{Classifier, Example, Training};
//! use protmetric_pairwise::Run;
//!
//! let walker_a = ["MKGPSGSGKSTLL", "EIGPSGSGKTTFA", "VVGPNGSGKSTMI", "ALGESGSGKSSLW"];
//! let others = ["DEEHWRNCYQAPL", "MNRYFHDCAIWEQ", "QWCHAYDRMPENV", "FYHIDMWACRQEN"];
//! let [positives, negatives] = [walker_a, others].map(|all| all.map(|x| Sequence::new(x).unwrap()));
//! let examples: Vec<_> = (positives.iter().map(|x| Example::of("P-loop", x)))
//!     .chain(negatives.iter().map(Example::negative))
//!     .collect();
//!
//! let mut file = Vec::new();
//! Training::new("mismatch.5.1".parse()?).fit(Run::new(), &examples)?.write(&mut file)?;
//!
//! let classifier = Classifier::read(&file[..])?;
//! let found = classifier.predict(&"HHCWDNYRQEMAFDEWQCRLTGPSGSGKSTVH".parse()?)?.unwrap();
//! assert_eq!(found.called(), Some("P-loop"));
//! assert!(found.window.contains(&24));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | You want | Use |
//! |---|---|
//! | A model of sequences | [`Training::default`] or [`Training::new`], [`Training::fit`], then [`Classifier::save`] |
//! | A model of vectors, or under your own measure | [`Training::with_measure`]; reload it with [`Classifier::load_vectors`] or [`Classifier::read_with`] |
//! | The best kernel and C | [`Training::search`] |
//! | Calls and p-values for a proteome | [`Classifier::predict_all`] |
//! | The k-mers and regions that a model relies on | [`Class::motifs`] |
//! | Measures compared on held-out families | [`benchmark`] |
//!
//! The crate holds 1,000 proteins of UniProtKB/Swiss-Prot (The UniProt Consortium, CC BY 4.0), on
//! which thresholds are set.

pub mod benchmark;
mod calibration;
mod class;
mod classifier;
mod embedded;
mod error;
mod example;
mod file;
mod fitter;
mod item;
mod kernel;
mod machine;
mod motifs;
#[allow(clippy::missing_errors_doc, reason = "each fails only as its writer or its kernel does")]
pub mod report;
mod space;
mod survival;
mod training;
mod trials;

pub use class::Class;
pub use classifier::{Classifier, Prediction};
pub use error::Error;
pub use example::{Example, drop_lone_classes};
pub use item::Classifiable;
pub use kernel::{DEFAULT_KERNEL, NamedKernel};
pub use motifs::{Motifs, Region};
pub use training::{Training, Window};
pub use trials::Trial;
