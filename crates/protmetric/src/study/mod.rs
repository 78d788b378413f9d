//! Benchmarks how well measures separate labelled proteins (by AUC), against a length-only baseline.
//!
//! A pair is positive if both proteins have the same label, at each level of dotted labels such as
//! `a.1.2`. Every dot starts a level, so strip versions such as that of `PF00069.28`.
//! [`Study::judge`] takes our measures by name, and [`Study::judge_measure`] your own.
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
pub use sweep::Sweep;
pub use verdict::{Intervals, Level, Verdict};

use crate::{
    Compare, Method, References, Run, Scorer, Sequence,
    eval::{self, Bootstrap, Hierarchy, Labels, PairScores, Replicates, Roc},
    pairwise::{self, Item, Sense, Shape, from_fn},
};

/// The name of the [control](Study::control).
pub const CONTROL: &str = "length";

/// Why a study could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the labels need two proteins of one class, and one of another")]
    NoContrast,
    #[error("{method}: {cause}")]
    Method { method: String, cause: Box<pairwise::Error> },
    #[error(transparent)]
    Eval(#[from] eval::Error),
}

/// Labelled proteins, on which every measure is judged by the same pairs and the same samples.
#[derive(Clone, Debug)]
pub struct Study<'a, T: ?Sized = Sequence> {
    run: Run<'a>,
    items: Vec<&'a T>,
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
    /// Starts a study of sequences, and evaluates the length-ratio control.
    ///
    /// With a bootstrap, which resamples proteins, each AUC gets [`Intervals`].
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
        let lengths: Vec<_> = sequences.iter().map(|s| s.as_ref().len().max(1) as f64).collect();
        let ratio = |i: usize, j: usize| lengths[i].min(lengths[j]) / lengths[i].max(lengths[j]);
        let ratios = from_fn(Shape::Symmetric(lengths.len()), Sense::Similarity, ratio);
        Self::with_control(run, sequences, labels, bootstrap, (CONTROL, &ratios))
    }

    /// Evaluates each method in turn.
    ///
    /// # Errors
    ///
    /// As for [`judge_measure`](Self::judge_measure).
    pub fn judge(&self, methods: &[Method]) -> Result<Vec<Verdict>, Error> {
        methods.iter().map(|method| self.judge_measure(method)).collect()
    }
}

impl<'a, T: Item + ?Sized> Study<'a, T> {
    /// Starts a study of items other than sequences, such as vectors. Its control is `chance`,
    /// under which all pairs tie.
    ///
    /// # Errors
    ///
    /// As for [`Study::new`].
    pub fn of_items<S: AsRef<T>>(
        run: Run<'a>,
        items: &'a [S],
        labels: &Hierarchy,
        bootstrap: Option<Bootstrap>,
    ) -> Result<Self, Error> {
        let ties = from_fn(Shape::Symmetric(items.len()), Sense::Similarity, |_, _| 0.0);
        Self::with_control(run, items, labels, bootstrap, ("chance", &ties))
    }

    fn with_control<S: AsRef<T>>(
        run: Run<'a>,
        items: &'a [S],
        labels: &Hierarchy,
        bootstrap: Option<Bootstrap>,
        (name, scorer): (&str, &dyn Scorer),
    ) -> Result<Self, Error> {
        let pairs = PairScores::new(run, scorer)?;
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
        let control = Verdict { name: name.into(), levels: control };
        Ok(Self { run, items: items.iter().map(S::as_ref).collect(), bootstrap, levels, control })
    }

    /// How the ratio of two lengths does alone. A measure that does no better may know no more.
    pub fn control(&self) -> &Verdict {
        &self.control
    }

    /// Evaluates any measure, ours or your own.
    ///
    /// # Errors
    ///
    /// If the measure cannot compare some items, or as for [`judge_scorer`](Self::judge_scorer).
    pub fn judge_measure(&self, measure: &dyn Compare<T>) -> Result<Verdict, Error> {
        let scorer = References::from_refs(measure, &self.items).and_then(|all| all.all_pairs());
        let failed = |cause| Error::Method { method: measure.name(), cause: Box::new(cause) };
        self.judge_scorer(measure.name(), &scorer.map_err(failed)?)
    }

    /// Evaluates any scorer of the study's items against each other.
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
}

fn sample(
    bootstrap: Option<Bootstrap>,
    pairs: &PairScores,
    labels: &Labels,
) -> Result<Option<Replicates>, eval::Error> {
    bootstrap.map(|bootstrap| pairs.bootstrap(labels, bootstrap, Roc::auc)).transpose()
}
