use protmetric_pairwise::Sense;

use crate::error::{self, Error};
use crate::tally::{SLOTS, append_wanted, key, tally};

/// The area under the ROC curve of scores that are higher for positives.
///
/// ```
/// assert_eq!(protmetric_eval::auc(&[false, true, true], &[0.5, 0.9, 0.5]), Ok(0.75));
/// ```
///
/// # Errors
///
/// As for [`Roc::new`].
pub fn auc(labels: &[bool], scores: &[f64]) -> Result<f64, Error> {
    Roc::new(labels, scores, Sense::Similarity).map(|roc| roc.auc())
}

/// The score threshold for a false-positive rate: the lowest of the negatives' scores that no more
/// than a share `rate` of them exceed.
///
/// Call a score positive if it is strictly above this.
///
/// ```
/// assert_eq!(protmetric_eval::threshold(&[0.3, 0.1, 0.9, 0.2], 0.25), Ok(0.3));
/// ```
///
/// # Errors
///
/// If there is no score, one is NaN, or `rate` is not between 0 and 1.
pub fn threshold(negatives: &[f64], rate: f64) -> Result<f64, Error> {
    error::share("the false-positive rate", rate)?;
    error::at_least("negatives", 1, negatives.len())?;
    error::no_nan(negatives)?;
    // 0.29 × 100 falls just short of 29.
    let above = ((rate * negatives.len() as f64 + 1e-9) as usize).min(negatives.len() - 1);
    Ok(*negatives.to_vec().select_nth_unstable_by(above, |a, b| b.total_cmp(a)).1)
}

/// A ROC curve, with its summaries: AUC, ROC50, average precision and median rate of false positives.
///
/// With P positives among n scores it takes O(n log n) time at worst, and O(P) memory.
///
/// ```
/// use protmetric_eval::Roc;
/// use protmetric_pairwise::Sense;
///
/// let roc = Roc::new(&[true, false, true, false], &[4.0, 3.0, 2.0, 1.0], Sense::Similarity)?;
/// assert_eq!((roc.auc(), roc.roc_n(1)?, roc.median_rfp()), (0.75, 0.5, 0.25));
/// assert_eq!(roc.curve(), [(0.0, 0.0), (0.0, 0.5), (0.5, 0.5), (0.5, 1.0), (1.0, 1.0)]);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roc {
    slots: Vec<u64>,
    positives: u64,
    negatives: u64,
}

/// A straight piece of the curve, in counts.
#[derive(Clone, Copy)]
struct Step {
    /// What ranks ahead of it.
    false_before: u64,
    true_before: u64,
    /// What it adds.
    negatives: u64,
    positives: u64,
}

impl Roc {
    /// The curve of scores whose `labels` are true for positives. Positives should have high
    /// similarities, or low distances.
    ///
    /// # Errors
    ///
    /// If the lists differ in length, a score is NaN, or a class is missing.
    pub fn new(labels: &[bool], scores: &[f64], sense: Sense) -> Result<Self, Error> {
        const PART: usize = 4096;
        error::length("labels, one for each score", scores.len(), labels.len())?;
        error::no_nan(scores)?;
        Self::from_slots(tally(scores.len().div_ceil(PART), |part, class, keys| {
            let part = part * PART..scores.len().min((part + 1) * PART);
            let items = labels[part.clone()].iter().zip(&scores[part]);
            append_wanted(
                keys,
                items.map(move |(&label, &score)| (label == class, key(sense, score))),
            );
        }))
    }

    pub(crate) fn from_slots(slots: Vec<u64>) -> Result<Self, Error> {
        let positives = slots.iter().skip(SLOTS - 1).step_by(SLOTS).sum();
        let negatives = slots.iter().sum::<u64>() - positives;
        if positives == 0 || negatives == 0 {
            return Err(Error::OneClass { positives, negatives });
        }
        Ok(Self { slots, positives, negatives })
    }

    /// The number of positives.
    pub fn positives(&self) -> u64 {
        self.positives
    }

    /// The number of negatives.
    pub fn negatives(&self) -> u64 {
        self.negatives
    }

    /// The steps that rise. The curve is level between them.
    fn rises(&self) -> impl Iterator<Item = Step> {
        let (mut false_count, mut true_count) = (0, 0);
        let step = move |&[ahead, negatives, positives]: &[u64; SLOTS]| {
            let (false_before, true_before) = (false_count + ahead, true_count);
            (false_count, true_count) = (false_before + negatives, true_before + positives);
            Step { false_before, true_before, negatives, positives }
        };
        self.slots.as_chunks().0.iter().map(step).filter(|step| step.positives > 0)
    }

    /// The curve's corners as (false-positive rate, true-positive rate), from (0, 0) to (1, 1).
    pub fn curve(&self) -> Vec<(f64, f64)> {
        let mut corners = vec![(0, 0)];
        for Step { false_before: x, true_before: y, negatives, positives } in self.rises() {
            if negatives == 0 && matches!(corners[..], [.., a, b] if a.0 == x && b.0 == x) {
                corners.pop();
            } else if corners.last() != Some(&(x, y)) {
                corners.push((x, y));
            }
            corners.push((x + negatives, y + positives));
        }
        corners.push((self.negatives, self.positives));
        corners.dedup();
        let rates = |(x, y)| (x as f64 / self.negatives as f64, y as f64 / self.positives as f64);
        corners.into_iter().map(rates).collect()
    }

    /// The area under the curve: the chance that a positive outranks a negative.
    pub fn auc(&self) -> f64 {
        self.area(self.negatives)
    }

    /// The area up to the `n`th false positive, over the most that it can be; ROC50 for 50
    /// (Gribskov and Robinson 1996).
    ///
    /// This is not the AUC of the list cut there, which is far higher.
    ///
    /// # Errors
    ///
    /// If `n` is 0.
    pub fn roc_n(&self, n: u64) -> Result<f64, Error> {
        error::at_least("false positives", 1, n.min(1) as usize)?;
        Ok(self.area(n.min(self.negatives)))
    }

    fn area(&self, limit: u64) -> f64 {
        // Twice the area is a whole number, but for a tie that the limit cuts.
        let (mut twice, mut cut) = (0, 0.0);
        for step in self.rises().take_while(|step| step.false_before < limit) {
            let room = limit - step.false_before;
            if step.negatives <= room {
                twice += u128::from(step.positives) * u128::from(2 * room - step.negatives);
            } else {
                cut = step.positives as f64 * (room as f64).powi(2) / step.negatives as f64;
            }
        }
        (twice as f64 + cut) / (2.0 * limit as f64 * self.positives as f64)
    }

    /// The mean, over the positives, of the precision among all that score at least as well.
    ///
    /// As in scikit-learn, tied scores are taken together and nothing is interpolated.
    pub fn average_precision(&self) -> f64 {
        let weighted = |step: Step| {
            let found = step.true_before + step.positives;
            step.positives as f64 * found as f64
                / (found + step.false_before + step.negatives) as f64
        };
        self.rises().map(weighted).sum::<f64>() / self.positives as f64
    }

    /// The median, over the positives, of the share of negatives that outrank it: the median rate
    /// of false positives (Jaakkola, Diekhans and Haussler 2000). Lower is better.
    pub fn median_rfp(&self) -> f64 {
        let ahead_of = |positive| {
            let step = self.rises().take_while(|step| step.true_before <= positive).last();
            step.map_or(0.0, |step| step.false_before as f64 + step.negatives as f64 / 2.0)
        };
        let middle = ahead_of((self.positives - 1) / 2).midpoint(ahead_of(self.positives / 2));
        middle / self.negatives as f64
    }
}
