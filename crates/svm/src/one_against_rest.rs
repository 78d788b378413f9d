use protmetric_pairwise::Scorer;

use crate::error::{self, Error};
use crate::validation::in_parallel;
use crate::{Folds, KernelMatrix, Model, Sigmoid, Svm, model};

/// A classifier of several classes, with an SVM for each against all the others.
///
/// ```
/// use protmetric_pairwise::{Sense, Shape, from_fn};
/// use protmetric_svm::{Folds, KernelMatrix, OneAgainstRest, Svm};
///
/// let x = [0.0, 0.2, 3.0, 3.2, 6.0, 6.2, 3.1_f64];
/// let scorer = from_fn(Shape::Symmetric(7), Sense::Similarity, |i, j| (-(x[i] - x[j]).abs()).exp());
/// let kernel = KernelMatrix::on_demand(&scorer)?;
/// let examples: Vec<_> = ["a", "a", "b", "b", "c", "c"].into_iter().enumerate().collect();
///
/// let folds = Folds::stratified(&examples, 2, 0)?;
/// let classifier = OneAgainstRest::calibrated(&Svm::default(), &kernel, &examples, &folds)?;
/// assert_eq!(classifier.predict(&kernel, &[6])?[0].class, "b");
/// # Ok::<(), protmetric_svm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct OneAgainstRest<L> {
    classes: Vec<L>,
    models: Vec<Model>,
    sigmoids: Option<Vec<Sigmoid>>,
}

/// The predicted class of one item. Its lists follow [`OneAgainstRest::classes`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<L> {
    /// The most probable class or, without calibration, that with the highest decision value.
    pub class: L,
    /// Each class's decision value.
    pub decision_values: Vec<f64>,
    /// If calibrated, each class's probability, scaled to sum to 1.
    pub probabilities: Option<Vec<f64>>,
}

impl<L: Ord + Clone + Sync> OneAgainstRest<L> {
    /// Trains a model for each class.
    ///
    /// # Errors
    ///
    /// If there are fewer than two classes, or a [fit](Svm::fit) fails.
    pub fn fit(
        svm: &Svm,
        kernel: &KernelMatrix<'_>,
        examples: &[(usize, L)],
    ) -> Result<Self, Error> {
        let mut classes: Vec<_> = examples.iter().map(|example| example.1.clone()).collect();
        classes.sort_unstable();
        classes.dedup();
        error::need("classes", 2, classes.len())?;
        error::distinct(examples)?;
        let fit = |class: usize| svm.fit(kernel, &against_rest(examples, &classes[class]));
        Ok(Self { models: in_parallel(0..classes.len(), fit)?, classes, sigmoids: None })
    }

    /// Also fits a [`Sigmoid`] to each class's held-out values, which makes classes of different
    /// sizes comparable.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), [`Svm::cross_validate`] and [`Sigmoid::fit`].
    pub fn calibrated(
        svm: &Svm,
        kernel: &KernelMatrix<'_>,
        examples: &[(usize, L)],
        folds: &Folds,
    ) -> Result<Self, Error> {
        let plain = Self::fit(svm, kernel, examples)?;
        let sigmoids = in_parallel(0..plain.classes.len(), |class| {
            let examples = against_rest(examples, &plain.classes[class]);
            let labels: Vec<_> = examples.iter().map(|example| example.1).collect();
            Sigmoid::fit(&labels, &svm.cross_validate(kernel, &examples, folds)?)
        })?;
        Ok(Self { sigmoids: Some(sigmoids), ..plain })
    }

    /// The classes, ascending.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// Each class's model.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// Each class's calibration, if it was made.
    pub fn sigmoids(&self) -> Option<&[Sigmoid]> {
        self.sigmoids.as_deref()
    }

    /// Classifies the listed rows. Ties go to the first class.
    ///
    /// # Errors
    ///
    /// As for [`Model::decision_values`].
    pub fn predict(
        &self,
        kernel: &dyn Scorer,
        rows: &[usize],
    ) -> Result<Vec<Prediction<L>>, Error> {
        let verdict = |values: &[f64]| {
            let probabilities = self.sigmoids().map(|sigmoids| shares(sigmoids, values));
            let merits = probabilities.as_deref().unwrap_or(values);
            let best = (1..merits.len())
                .fold(0, |best, i| if merits[i] > merits[best] { i } else { best });
            Prediction {
                class: self.classes[best].clone(),
                decision_values: values.to_vec(),
                probabilities,
            }
        };
        Ok(model::decide(&self.models, kernel, rows)?
            .chunks(self.models.len())
            .map(verdict)
            .collect())
    }
}

/// Labels each example by whether it is of one class.
fn against_rest<L: PartialEq>(examples: &[(usize, L)], class: &L) -> Vec<(usize, bool)> {
    examples.iter().map(|(item, label)| (*item, label == class)).collect()
}

/// Works in logarithms, since an item far from every class has only tiny probabilities.
fn shares(sigmoids: &[Sigmoid], values: &[f64]) -> Vec<f64> {
    let logs = || sigmoids.iter().zip(values).map(|(sigmoid, &f)| sigmoid.log_probability(f));
    let top = logs().fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = logs().map(|log| (log - top).exp()).sum();
    logs().map(|log| (log - top).exp() / total).collect()
}
