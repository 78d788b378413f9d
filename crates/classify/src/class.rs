use protmetric_alphabet::Sequence;

use crate::{
    Error, Item, Prediction,
    calibration::Calibration,
    item::{Best, Machine},
};

/// The part of a [`Classifier`](crate::Classifier) that tells one class from everything else.
#[derive(Clone, Debug)]
pub struct Class<T: Item = Sequence> {
    pub(crate) name: String,
    pub(crate) machine: Machine<T>,
    pub(crate) calibration: Calibration,
    /// The number of classes in its model, which p-values allow for.
    pub(crate) among: usize,
}

impl<T: Item> Class<T> {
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

    /// The area under the ROC curve in cross-validation.
    pub fn held_out_auc(&self) -> f64 {
        self.calibration.auc
    }

    /// The share of its members that passed the threshold in cross-validation.
    pub fn held_out_recall(&self) -> f64 {
        self.calibration.recall
    }

    /// The SVM's support vectors, each with its coefficient: above 0 for members, below for others.
    pub fn support(&self) -> impl ExactSizeIterator<Item = (&T, f64)> + Clone {
        self.machine.support.iter().zip(self.machine.coefficients.iter().copied())
    }

    /// The constant in the decision value Σ coefficient · K(support, window) + bias.
    pub fn bias(&self) -> f64 {
        self.machine.bias
    }

    /// How well an item matches this class, or `None` if the kernel cannot score it.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the item.
    pub fn predict(&self, item: &T) -> Result<Option<Prediction<'_>>, Error> {
        Ok(self.predict_all(&[item])?.next().flatten())
    }

    pub(crate) fn predict_all<'a>(
        &'a self,
        items: &[&T],
    ) -> Result<impl Iterator<Item = Option<Prediction<'a>>> + use<'a, T>, Error> {
        let prediction = move |best: Best| {
            let score = self.calibration.score(&best);
            let share = self.calibration.unrelated.share(score);
            Prediction {
                class: &self.name,
                score,
                is_member: score > self.threshold(),
                // Bonferroni's correction: classes trained against each other are not independent.
                p_value: (self.among as f64 * share).min(1.0),
                probability: self.calibration.probability(score),
                window: best.window,
                decision: best.decision,
            }
        };
        Ok(T::scan(&self.machine, items)?.into_iter().map(move |best| best.map(prediction)))
    }
}
