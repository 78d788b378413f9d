use super::Contrast;
use crate::eval::{self, PairScores, Replicates, Roc};

/// How one measure did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The measure.
    pub name: String,
    /// Its results at each level of the labels that has any, the coarsest first.
    pub levels: Vec<Level>,
}

impl Verdict {
    /// Its results at a level, counted from 1.
    pub fn at(&self, level: usize) -> Option<&Level> {
        self.levels.iter().find(|own| own.level == level)
    }

    /// The mean of the levels' AUCs, by which AFproject ranks measures.
    pub fn mean_auc(&self) -> f64 {
        self.levels.iter().map(|level| level.auc).sum::<f64>() / self.levels.len() as f64
    }
}

/// How one measure did at one level of the labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// How many parts of their labels the proteins of a positive pair share.
    pub level: usize,
    /// The [area under the ROC curve](Roc::auc).
    pub auc: f64,
    /// The AUC minus the control's AUC.
    pub gain: f64,
    /// `None` without a bootstrap, or if too few of its samples held both kinds of pair.
    pub intervals: Option<Intervals>,
    /// The [area up to the 50th false positive](Roc::roc_n).
    pub roc50: f64,
    /// The [average precision](Roc::average_precision).
    pub average_precision: f64,
    /// The accuracy of [the nearest neighbour](PairScores::nearest_neighbours): how often it has
    /// the same label.
    pub nearest: f64,
    /// The [ROC curve](Roc::curve), to within 0.002.
    pub curve: Vec<(f64, f64)>,
}

/// Bootstrap intervals of 95%.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intervals {
    /// Of the AUC.
    pub auc: (f64, f64),
    /// Of its gain over the control, on the same samples.
    pub gain: (f64, f64),
}

impl Level {
    pub(super) fn new(
        contrast: &Contrast,
        pairs: &PairScores,
        roc: &Roc,
        samples: Option<&Replicates>,
    ) -> Result<Self, eval::Error> {
        let intervals =
            samples.zip(contrast.control_samples.as_ref()).and_then(|(own, control)| {
                let gain = own.minus(control).ok()?.interval(0.95).ok()?;
                Some(Intervals { auc: own.interval(0.95).ok()?, gain })
            });
        let auc = roc.auc();
        Ok(Self {
            level: contrast.level,
            auc,
            gain: auc - contrast.control_auc,
            intervals,
            roc50: roc.roc_n(50)?,
            average_precision: roc.average_precision(),
            nearest: pairs.nearest_neighbours(&contrast.labels)?.accuracy,
            curve: thinned(&roc.curve()),
        })
    }
}

/// The first and last corner in each short stretch. A whole curve can have millions.
fn thinned(curve: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let stretch = |(x, y): &(f64, f64)| ((x + y) * 500.0) as u32;
    let runs = curve.chunk_by(|a, b| stretch(a) == stretch(b));
    let mut corners: Vec<_> = runs.flat_map(|run| [run[0], run[run.len() - 1]]).collect();
    corners.dedup();
    corners
}
