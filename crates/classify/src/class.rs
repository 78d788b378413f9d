use std::{ops::Range, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Blend, Expansion};

use crate::{Error, Prediction, calibration::Calibration};

/// The memory that one model may take for tables that speed up long runs.
pub(crate) const CACHE_BYTES: usize = 1 << 30;

/// The part of a [`Classifier`](super::Classifier) that tells one class from everything else.
#[derive(Clone, Debug)]
pub struct Class {
    pub(crate) name: String,
    pub(crate) machine: Machine,
    pub(crate) calibration: Calibration,
    /// The number of classes in its model, which p-values allow for.
    pub(crate) among: usize,
}

impl Class {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its held-out members were ranked better than chance explains, at a level of 1%. A
    /// class that was not learned calls nothing.
    pub fn is_learned(&self) -> bool {
        self.calibration.threshold.is_some()
    }

    /// A [score](Prediction::score) above this is called a member. It is infinite if the class was
    /// not learned.
    pub fn threshold(&self) -> f64 {
        self.calibration.threshold.unwrap_or(f64::INFINITY)
    }

    /// The width of the windows in which longer sequences are scored, if they are.
    pub fn window(&self) -> Option<usize> {
        self.machine.window
    }

    /// The area under the ROC curve of the training sequences, each scored while held out.
    pub fn held_out_auc(&self) -> f64 {
        self.calibration.auc
    }

    /// The share of its training members that passed the threshold while held out.
    pub fn held_out_recall(&self) -> f64 {
        self.calibration.recall
    }

    /// The support sequences, each with its coefficient: above 0 for members, below for others.
    pub fn support(&self) -> impl ExactSizeIterator<Item = (&Sequence, f64)> + Clone {
        self.machine.support.iter().map(|(sequence, coefficient)| (sequence, *coefficient))
    }

    /// The constant in the decision value Σ coefficient · K(support, window) + bias.
    pub fn bias(&self) -> f64 {
        self.machine.bias
    }

    /// Its verdict, or `None` if the sequence has too few known letters for the kernel.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the sequence.
    pub fn predict(&self, sequence: &Sequence) -> Result<Option<Prediction<'_>>, Error> {
        Ok(self.machine.scan(sequence)?.map(|best| {
            let score = self.calibration.score(&best);
            let share = self.calibration.unrelated.share(score);
            Prediction {
                class: &self.name,
                score,
                is_member: score > self.threshold(),
                // Šidák's correction, 1 − (1 − share)ⁿ.
                p_value: -(self.among as f64 * (-share).ln_1p()).exp_m1(),
                probability: self.calibration.probability(score),
                window: best.window,
                decision: best.decision,
            }
        }))
    }
}

/// A fitted SVM, folded for scoring new sequences.
#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub(crate) support: Arc<[(Sequence, f64)]>,
    pub(crate) bias: f64,
    pub(crate) window: Option<usize>,
    pub(crate) kernel: Blend,
    pub(crate) expansion: Expansion,
}

/// The best window of a sequence.
#[derive(Clone, Debug)]
pub(crate) struct Best {
    pub(crate) decision: f64,
    pub(crate) window: Range<usize>,
    /// How far the window could slide, in its own widths.
    pub(crate) travel: f64,
}

impl Machine {
    pub(crate) fn new(
        kernel: &Blend,
        support: Arc<[(Sequence, f64)]>,
        bias: f64,
        window: Option<usize>,
        budget: &mut usize,
    ) -> Result<Self, Error> {
        let (sequences, weights): (Vec<_>, Vec<_>) = support.iter().map(|(x, w)| (x, *w)).unzip();
        let expansion = kernel.expansion_within(&sequences, &weights, budget)?;
        let window = window.map(|width| width.max(expansion.word_length()));
        Ok(Self { support, bias, window, kernel: kernel.clone(), expansion })
    }

    pub(crate) fn scan(&self, sequence: &Sequence) -> Result<Option<Best>, Error> {
        let width = self.window.filter(|&width| width < sequence.len());
        // Unknown letters can leave words in the whole that no window holds.
        match width.map(|width| self.best_of_width(sequence, width)).transpose()?.flatten() {
            None => self.best_of_width(sequence, sequence.len()),
            best => Ok(best),
        }
    }

    fn best_of_width(&self, sequence: &Sequence, width: usize) -> Result<Option<Best>, Error> {
        let starts = self.expansion.starts(sequence.len(), width);
        let values = self.expansion.windows(sequence, width, &starts)?;
        let scored =
            values.into_iter().zip(starts).filter_map(|(value, start)| Some((value?, start)));
        Ok(scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(value, start)| Best {
            decision: value + self.bias,
            window: start..start + width,
            travel: (sequence.len() - width) as f64 / width as f64,
        }))
    }
}
