//! Which measure to trust on your labelled proteins, beside what their lengths alone would tell.
//!
//! A pair is positive if both proteins have the same label, at each level of dotted labels.
//!
//! ```
//! use protmetric::{Run, Sequence, eval::Hierarchy, study::Study};
//!
//! let proteins = ["MKVLAAGIVGLL", "MKVLAAGLVGLILAEQ", "GSHMDEEDKRPW", "GSHMDDEDKRPWTNCA"];
//! let proteins = proteins.map(|text| Sequence::new(text).unwrap());
//! let study = Study::new(Run::new(), &proteins, &Hierarchy::new(["a", "a", "b", "b"]), None)?;
//!
//! let verdicts = study.judge(&["cos.2".parse()?])?;
//! assert_eq!(verdicts[0].levels[0].auc, 1.0);
//! assert_eq!(study.control().levels[0].auc, 0.25);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "plot")]
mod figures;
mod sweep;
mod verdict;

#[cfg(feature = "plot")]
pub use figures::roc_figure;
use rayon::prelude::*;
pub use sweep::Sweep;
pub use verdict::{Intervals, Level, Verdict};

use crate::{
    Kind, Method, MethodError, Run, Scorer, Sequence, distance,
    eval::{self, Bootstrap, Hierarchy, Labels, PairScores, Replicates, Roc},
    kword::{Counts, Vectoriser},
    pairwise::{Sense, Shape, check_memory, from_fn},
};

/// The name of the [control](Study::control).
pub const CONTROL: &str = "length";

/// Up to so many proteins, each thread has memory for a measure of its own.
const FEW: usize = 256;

/// Why a study could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the labels need two proteins of one class, and one of another")]
    NoContrast,
    #[error("{method}: {cause}")]
    Method { method: String, cause: Box<MethodError> },
    #[error(transparent)]
    Eval(#[from] eval::Error),
}

/// Labelled sequences, on which every measure is judged by the same pairs and the same samples.
#[derive(Clone, Debug)]
pub struct Study<'a> {
    run: Run<'a>,
    sequences: Vec<&'a Sequence>,
    bootstrap: Option<Bootstrap>,
    levels: Vec<Contrast>,
    control: Verdict,
}

/// A level of the labels that has both kinds of pair, and how the control does there.
#[derive(Clone, Debug)]
struct Contrast {
    level: usize,
    labels: Labels,
    control_auc: f64,
    control_samples: Option<Replicates>,
}

impl<'a> Study<'a> {
    /// Judges the control. With a bootstrap, which resamples proteins, each AUC gets [`Intervals`].
    ///
    /// A level at which all labels are equal, or all differ, has no AUC and is left out.
    ///
    /// # Errors
    ///
    /// If no level is left, the labels are not one for each sequence, or memory is short.
    pub fn new<S: AsRef<Sequence>>(
        run: Run<'a>,
        sequences: &'a [S],
        labels: &Hierarchy,
        bootstrap: Option<Bootstrap>,
    ) -> Result<Self, Error> {
        let sequences: Vec<_> = sequences.iter().map(S::as_ref).collect();
        let lengths: Vec<_> = sequences.iter().map(|s| s.len().max(1) as f64).collect();
        let ratio = |i: usize, j: usize| lengths[i].min(lengths[j]) / lengths[i].max(lengths[j]);
        let pairs = PairScores::new(
            run,
            &from_fn(Shape::Symmetric(lengths.len()), Sense::Similarity, ratio),
        )?;

        let (mut levels, mut control) = (Vec::new(), Vec::new());
        for (level, labels) in (1..).zip(labels.levels()) {
            let roc = match pairs.roc(&labels) {
                Err(eval::Error::OneClass { .. }) => continue,
                roc => roc?,
            };
            let control_samples = sample(bootstrap, &pairs, &labels)?;
            let contrast = Contrast { level, labels, control_auc: roc.auc(), control_samples };
            control.push(Level::new(&contrast, &pairs, &roc, contrast.control_samples.as_ref())?);
            levels.push(contrast);
        }
        if levels.is_empty() {
            return Err(Error::NoContrast);
        }
        let control = Verdict { name: CONTROL.into(), levels: control };
        Ok(Self { run, sequences, bootstrap, levels, control })
    }

    /// How the ratio of two lengths does alone. A measure that does no better may know no more.
    pub fn control(&self) -> &Verdict {
        &self.control
    }

    /// Judges each method. Neighbours in the list that count the same words count them once.
    ///
    /// # Errors
    ///
    /// If some sequences are not [usable](Method::usable) by a method, or as for
    /// [`judge_scorer`](Self::judge_scorer).
    pub fn judge(&self, methods: &[Method]) -> Result<Vec<Verdict>, Error> {
        let space = |method: &Method| vectoriser(method).map(Vectoriser::space);
        let mut verdicts = Vec::with_capacity(methods.len());
        for group in methods.chunk_by(|a, b| space(a) == space(b)) {
            let shared = vectoriser(&group[0]).filter(|_| group.len() > 1);
            let counts = shared.and_then(|vectoriser| self.count(vectoriser));
            let judge = |method: &Method| {
                let scorer = match (method.kind(), &counts) {
                    (Kind::Words(words), Some(counts)) => {
                        distance::all_pairs(words.measure.clone(), counts)
                            .map_err(MethodError::from)
                    }
                    _ => method.all_pairs(&self.sequences),
                };
                let failed =
                    |cause| Error::Method { method: method.to_string(), cause: Box::new(cause) };
                self.judge_scorer(method.to_string(), &scorer.map_err(failed)?)
            };
            // A few proteins cannot keep the threads busy, but many measures of them can.
            if counts.is_some() && self.sequences.len() <= FEW {
                verdicts.par_extend(group.par_iter().with_max_len(1).map(judge));
            } else {
                verdicts.extend(group.iter().map(judge));
            }
            if verdicts.iter().any(Result::is_err) {
                break;
            }
        }
        verdicts.into_iter().collect()
    }

    /// Judges any scorer of the study's sequences against each other.
    ///
    /// # Errors
    ///
    /// If it has another size, a score is NaN, memory is short, or the run is cancelled.
    pub fn judge_scorer(
        &self,
        name: impl Into<String>,
        scorer: &dyn Scorer,
    ) -> Result<Verdict, Error> {
        let pairs = PairScores::new(self.run, scorer)?;
        let judge = |contrast: &Contrast| {
            let samples = sample(self.bootstrap, &pairs, &contrast.labels)?;
            Level::new(contrast, &pairs, &pairs.roc(&contrast.labels)?, samples.as_ref())
        };
        Ok(Verdict {
            name: name.into(),
            levels: self.levels.iter().map(judge).collect::<Result<_, _>>()?,
        })
    }

    /// `None` if the counts cannot be held. Each method then takes its own route, or says why not.
    fn count(&self, vectoriser: &dyn Vectoriser) -> Option<Vec<Counts>> {
        /// In the shared vectors, and in a measure's own copy and index.
        const BYTES_PER_WORD: u128 = 40;
        let words = self.sequences.par_iter().map(|s| vectoriser.most_words(s) as u128);
        check_memory(words.sum::<u128>() * BYTES_PER_WORD).ok()?;
        self.sequences.par_iter().map(|sequence| vectoriser.vectorise(sequence).ok()).collect()
    }
}

fn vectoriser(method: &Method) -> Option<&dyn Vectoriser> {
    if let Kind::Words(words) = method.kind() { Some(&*words.vectoriser) } else { None }
}

fn sample(
    bootstrap: Option<Bootstrap>,
    pairs: &PairScores,
    labels: &Labels,
) -> Result<Option<Replicates>, eval::Error> {
    bootstrap.map(|bootstrap| pairs.bootstrap(labels, bootstrap, Roc::auc)).transpose()
}
