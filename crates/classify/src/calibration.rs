//! From decision values to calls: a length correction, p-values, a threshold and probabilities.

use protmetric_eval as eval;
use protmetric_svm::Sigmoid;
use serde::{Deserialize, Serialize};

use crate::{Error, machine::Best, survival::Survival};

/// The effective number of independent windows per window length, for the length correction.
const CHANCES_PER_WIDTH: f64 = 4.0;
/// The fewest high scores from which a tail is measured, where a sample allows.
const LEAST_TAIL: usize = 10;
/// How far an estimate may fall short of the exact score, in scales of the tail.
const DOUBT: f64 = 4.0;
/// The standard normal value that chance passes once in 100 times.
const SIGNIFICANT: f64 = 2.326;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Calibration {
    pub(crate) unrelated: Survival,
    /// There is none if the class was not learned.
    pub(crate) threshold: Option<f64>,
    /// The log odds of membership are `slope` · score + `intercept`.
    slope: f64,
    intercept: f64,
    pub(crate) auc: f64,
    pub(crate) recall: f64,
}

impl Calibration {
    /// From each example's best window while it was held out, and those of two or more unrelated
    /// items. Together, so many `classes` call at most a share `rate` of such items. The class is
    /// learned if those examples are ranked better than by chance, or else the `easier` ones.
    pub(crate) fn new(
        labels: &[bool],
        held_out: &[Best],
        unrelated: &[Best],
        (rate, classes): (f64, usize),
        easier: impl FnOnce() -> Result<Option<Vec<Best>>, Error>,
    ) -> Result<Self, Error> {
        let scale = tail_scale(unrelated);
        let share = rate / classes as f64;
        // The sample's luck would break that half the time, so aim one standard error lower.
        let share = share * (1.0 - 1.0 / (share * unrelated.len() as f64).sqrt()).max(0.5);
        let unrelated = Survival::new(&highest_first(unrelated, scale), scale);

        let scores: Vec<_> = held_out.iter().map(|best| score(best, scale)).collect();
        let of = |kind| scores.iter().zip(labels).filter(move |x| *x.1 == kind).map(|x| *x.0);
        let (members, negatives): (Vec<_>, Vec<_>) = (of(true).collect(), of(false).collect());
        // The negatives may be closer to the class than unrelated items are.
        let threshold = unrelated.score(share).max(eval::threshold(&negatives, rate)?);

        let auc = eval::auc(labels, &scores)?;
        let mut is_learned = beats_chance(auc, members.len(), negatives.len());
        if !is_learned && let Some(easier) = easier()? {
            let scores: Vec<_> = easier.iter().map(|best| score(best, scale)).collect();
            is_learned = beats_chance(eval::auc(labels, &scores)?, members.len(), negatives.len());
        }
        let threshold = is_learned.then_some(threshold);
        let found = members.iter().filter(|&&score| threshold.is_some_and(|t| score > t));
        let recall = found.count() as f64 / members.len() as f64;
        let Sigmoid { slope, intercept } = Sigmoid::fit(labels, &scores)?;
        Ok(Self { unrelated, threshold, slope, intercept, auc, recall })
    }

    pub(crate) fn score(&self, best: &Best) -> f64 {
        score(best, self.unrelated.scale)
    }

    /// Whether an estimate is near enough to the threshold for the exact score to pass it.
    pub(crate) fn may_pass(&self, estimate: &Best) -> bool {
        self.threshold.is_some_and(|t| self.score(estimate) > t - DOUBT * self.unrelated.scale)
    }

    pub(crate) fn log_odds(&self, score: f64) -> f64 {
        self.slope * score + self.intercept
    }

    pub(crate) fn probability(&self, score: f64) -> f64 {
        Sigmoid { slope: self.slope, intercept: self.intercept }.probability(score)
    }
}

/// Mann and Whitney's test. A handful of examples cannot pass it, and must be ranked perfectly.
fn beats_chance(auc: f64, members: usize, negatives: usize) -> bool {
    let (m, n) = (members as f64, negatives as f64);
    auc >= (0.5 + SIGNIFICANT * ((m + n + 1.0) / (12.0 * m * n)).sqrt()).min(1.0)
}

/// Under an exponential tail, the best of n chances lies `tail_scale` · ln n above one chance.
fn score(best: &Best, tail_scale: f64) -> f64 {
    best.decision - tail_scale * (CHANCES_PER_WIDTH * best.travel).ln_1p()
}

fn highest_first(unrelated: &[Best], tail_scale: f64) -> Vec<f64> {
    let mut scores: Vec<_> = unrelated.iter().map(|best| score(best, tail_scale)).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores
}

/// The rise in score over which unrelated items become e times rarer: the mean excess of the
/// highest tenth, of at least two values, over the next.
fn tail_scale(unrelated: &[Best]) -> f64 {
    let values = highest_first(unrelated, 0.0);
    let count = (values.len() / 10).max(LEAST_TAIL).min(values.len() / 2);
    values[..count].iter().map(|value| value - values[count]).sum::<f64>() / count as f64
}
