//! From decision values to calls: a length allowance, a threshold and probabilities.

use serde::{Deserialize, Serialize};

use super::{Error, class::Best};
use crate::{eval, svm::Sigmoid};

/// The fresh chances of a high score that a window gets as it slides by its own width.
const CHANCES_PER_WIDTH: f64 = 4.0;
/// The fewest high scores from which a tail is measured, where a sample allows.
const LEAST_TAIL: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Calibration {
    /// The rise in score over which unrelated sequences become e times rarer.
    tail_scale: f64,
    pub(super) threshold: f64,
    /// The log odds of membership are `slope` · score + `intercept`.
    slope: f64,
    intercept: f64,
    pub(super) auc: f64,
    pub(super) recall: f64,
}

impl Calibration {
    /// From each example's best window while it was held out. The threshold lets through at most a
    /// share `rate` of each sample of unrelated sequences, the first of which has two or more, and
    /// about that share of `random` ones.
    ///
    /// The samples that best fill a window come last. The allowance for sliding a window takes its
    /// scale from those, as short sequences scatter more.
    pub(super) fn new(
        labels: &[bool],
        held_out: &[Best],
        samples: &[Vec<Best>],
        random: &[Best],
        rate: f64,
    ) -> Result<Self, Error> {
        let enough = samples.iter().rfind(|sample| sample.len() >= 2 * LEAST_TAIL);
        let tail_scale = tail_scale(enough.unwrap_or(&samples[0]));
        let thresholds = samples.iter().filter_map(|sample| threshold(sample, tail_scale, rate));
        // The random ones are few, so their highest scores would be mostly luck.
        let common = rate.max(0.1);
        let floor =
            threshold(random, tail_scale, common).map(|t| t + tail_scale * (common / rate).ln());
        let threshold = thresholds.chain(floor).fold(f64::MIN, f64::max);

        let scores: Vec<_> = held_out.iter().map(|best| score(best, tail_scale)).collect();
        let Sigmoid { slope, intercept } = Sigmoid::fit(labels, &scores)?;
        let members = || scores.iter().zip(labels).filter(|pair| *pair.1).map(|pair| *pair.0);
        let recall = members().filter(|&s| s > threshold).count() as f64 / members().count() as f64;
        Ok(Self {
            tail_scale,
            threshold,
            slope,
            intercept,
            auc: eval::auc(labels, &scores)?,
            recall,
        })
    }

    pub(super) fn score(&self, best: &Best) -> f64 {
        score(best, self.tail_scale)
    }

    pub(super) fn probability(&self, score: f64) -> f64 {
        Sigmoid { slope: self.slope, intercept: self.intercept }.probability(score)
    }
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

/// The mean excess of the highest tenth, of at least two values, over the next.
fn tail_scale(unrelated: &[Best]) -> f64 {
    let values = highest_first(unrelated, 0.0);
    let count = (values.len() / 10).max(LEAST_TAIL).min(values.len() / 2);
    values[..count].iter().map(|value| value - values[count]).sum::<f64>() / count as f64
}

/// A new score passes the rth highest of n with the chance r / (n + 1). A smaller rate than the
/// highest gives is reached by following the tail.
///
/// That chance is an average over samples, and half of them would give a threshold that lets more
/// through. So the rank is one standard error, √r, nearer the top.
fn threshold(unrelated: &[Best], tail_scale: f64, rate: f64) -> Option<f64> {
    let scores = highest_first(unrelated, tail_scale);
    let (highest, rank) = (scores.first()?, rate * (scores.len() + 1) as f64);
    Some(match (rank - rank.sqrt()).max(rank.min(1.0)) as usize {
        0 => highest - tail_scale * rank.ln(),
        rank => scores[rank.min(scores.len()) - 1],
    })
}
