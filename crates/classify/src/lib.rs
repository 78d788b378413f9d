//! Finds the relatives of a family, or sorts sequences into several, with a string kernel and an
//! SVM.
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
//! | A model | [`Training::fit`], then [`Classifier::save`] |
//! | The best kernel and C | [`Training::search`] |
//! | Calls on a proteome | [`Classifier::predict_all`] |
//! | What a model has learned | [`Class::motifs`] |
//! | Methods compared on held-out families | [`homology`] |

mod calibration;
mod class;
mod error;
mod example;
mod file;
pub mod homology;
mod motifs;
#[allow(clippy::missing_errors_doc, reason = "each fails only as its writer or its kernel does")]
pub mod report;
mod search;
mod survival;
mod training;
mod unrelated;

use std::{ops::Range, str::FromStr};

use protmetric_alphabet::Sequence;
use protmetric_kernel::Blend;
use rayon::prelude::*;

pub use self::{
    class::Class,
    error::Error,
    example::{Example, drop_lone_classes},
    motifs::{Motifs, Region},
    search::Trial,
    training::{Training, Window},
};

/// The kernel of [`Training::default`].
pub const DEFAULT_KERNEL: &str = "fold";

/// A kernel to train with. It parses from any kernel's name, or a weighted sum of names.
#[derive(Clone, Debug)]
pub struct NamedKernel(pub Blend);

impl FromStr for NamedKernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(Self(protmetric_homology::kernel_by_name(name)?))
    }
}

/// A trained model: for each class, an SVM against everything else, and its threshold.
#[derive(Clone, Debug)]
pub struct Classifier {
    kernel: Blend,
    false_positive_rate: f64,
    /// At least one is learned.
    classes: Vec<Class>,
}

/// What one [`Class`] makes of a sequence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<'a> {
    /// The class's name.
    pub class: &'a str,
    /// The decision value, less an allowance for the many windows of a long sequence.
    pub score: f64,
    /// Whether the score is above the class's threshold.
    pub is_member: bool,
    /// The chance that an unrelated sequence does as well under any of the model's classes.
    pub p_value: f64,
    /// The chance of membership, if members were as common as in training.
    pub probability: f64,
    /// The residues that scored best, counted from 0.
    pub window: Range<usize>,
    /// The SVM's own value for that window.
    pub decision: f64,
}

impl<'a> Prediction<'a> {
    /// The class, if the sequence is called a member of it.
    pub fn called(&self) -> Option<&'a str> {
        self.is_member.then_some(self.class)
    }
}

impl Classifier {
    /// The kernel.
    pub fn kernel(&self) -> &Blend {
        &self.kernel
    }

    /// The [rate](Training::false_positive_rate) that the thresholds were set for. In a model of
    /// release 0.1.0 it is each class's own.
    pub fn false_positive_rate(&self) -> f64 {
        self.false_positive_rate
    }

    /// How many of so many unrelated sequences are expected to be called, by all classes together.
    pub fn expected_false_calls(&self, sequences: usize) -> f64 {
        let share = |class: &Class| class.calibration.unrelated.share(class.threshold());
        sequences as f64 * self.classes.iter().map(share).sum::<f64>().min(1.0)
    }

    /// The classes, in order of name.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The most probable of the classes that call a sequence, or else of all that were
    /// learned. It is `None` if the sequence has too few known letters for the kernel.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the sequence.
    pub fn predict(&self, sequence: &Sequence) -> Result<Option<Prediction<'_>>, Error> {
        let mut best: Option<Prediction<'_>> = None;
        for class in self.classes.iter().filter(|class| class.is_learned()) {
            let Some(next) = class.predict(sequence)? else { return Ok(None) };
            let merit = |found: &Prediction<'_>| (found.is_member, found.probability, found.score);
            best = best.filter(|best| merit(best) >= merit(&next)).or(Some(next));
        }
        Ok(best)
    }

    /// [Predicts](Self::predict) a batch, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// If the kernel fails on a sequence.
    pub fn predict_all<S: AsRef<Sequence> + Sync>(
        &self,
        sequences: &[S],
    ) -> Result<Vec<Option<Prediction<'_>>>, Error> {
        sequences.par_iter().map(|sequence| self.predict(sequence.as_ref())).collect()
    }
}
