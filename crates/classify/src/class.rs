use std::sync::Arc;

use protmetric_alphabet::Sequence;

use crate::{
    Classifiable, Error, Prediction,
    calibration::Calibration,
    machine::{Best, Function, Machine},
};

/// The part of a [`Classifier`](crate::Classifier) that tells one class from everything else.
#[derive(Clone, Debug)]
pub struct Class<T: Classifiable = Sequence> {
    pub(crate) name: String,
    pub(crate) machine: Arc<Machine<T>>,
    /// Its position among the functions of that machine.
    pub(crate) function: usize,
    pub(crate) calibration: Calibration,
    /// The number of classes in its model, which p-values allow for.
    pub(crate) among: usize,
}

impl<T: Classifiable> Class<T> {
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
        self.svm().window
    }

    /// The area under the ROC curve in cross-validation.
    pub fn held_out_auc(&self) -> f64 {
        self.calibration.auc
    }

    /// The share of its members that passed the threshold in cross-validation.
    pub fn held_out_recall(&self) -> f64 {
        self.calibration.recall
    }

    /// The SVM's support vectors, each with its coefficient: above 0 for members, below for others.
    /// Under a language model alone there are none, as one vector of weights stands in for them.
    pub fn support(&self) -> impl ExactSizeIterator<Item = (&T, f64)> + Clone {
        self.svm().terms.iter().map(|&(at, coefficient)| (&self.machine.items[at], coefficient))
    }

    /// The constant in the decision value Σ coefficient · K(support, window) + bias.
    pub fn bias(&self) -> f64 {
        self.svm().bias
    }

    /// How well an item matches this class, or `None` if the kernel cannot score it.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the item.
    pub fn predict(&self, item: &T) -> Result<Option<Prediction<'_>>, Error> {
        let mut row = T::scan(&self.machine, &[item], &|_, at| at == self.function)?.remove(0);
        T::refine(&self.machine, item, &mut row, &|_, _| true)?;
        Ok(row[self.function].take().map(|best| self.prediction(best)))
    }

    pub(crate) fn svm(&self) -> &Function {
        &self.machine.functions[self.function]
    }

    pub(crate) fn prediction(&self, best: Best) -> Prediction<'_> {
        let score = self.calibration.score(&best);
        Prediction {
            class: &self.name,
            score,
            is_member: score > self.threshold(),
            // Bonferroni's correction: classes trained against each other are not independent.
            p_value: (self.among as f64 * self.calibration.unrelated.share(score)).min(1.0),
            probability: self.calibration.probability(score),
            window: best.window,
            decision: best.decision,
        }
    }
}
