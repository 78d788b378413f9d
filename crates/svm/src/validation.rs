use rayon::prelude::*;

use crate::error::{self, Error};
use crate::{Folds, KernelMatrix, Svm};

/// One kernel and one C of a [search](Svm::search).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The kernel's position in the list.
    pub kernel: usize,
    /// The settings, with this trial's C.
    pub svm: Svm,
    /// What the `merit` function, such as AUC, gave for the held-out values.
    pub merit: f64,
    /// The held-out decision value of each example.
    pub held_out: Vec<f64>,
}

impl Svm {
    /// Each example's decision value under the model trained on all the other folds.
    ///
    /// ```
    /// use protmetric_pairwise::{Sense, Shape, from_fn};
    /// use protmetric_svm::{Folds, KernelMatrix, Sigmoid, Svm};
    ///
    /// let x = [-3.0, -2.0, -1.5, -1.0, 1.0, 1.5, 2.0, 3.0];
    /// let scorer = from_fn(Shape::Symmetric(8), Sense::Similarity, |i, j| x[i] * x[j]);
    /// let kernel = KernelMatrix::on_demand(&scorer)?;
    /// let labels = x.map(|x| x > 0.0);
    /// let examples: Vec<_> = labels.into_iter().enumerate().collect();
    /// let folds = Folds::stratified(&examples, 4, 0)?;
    ///
    /// let held_out = Svm::default().cross_validate(&kernel, &examples, &folds)?;
    /// assert!(Sigmoid::fit(&labels, &held_out)?.probability(2.0) > 0.8);
    /// # Ok::<(), protmetric_svm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the folds were made for another number of examples, or a [fit](Self::fit) fails.
    pub fn cross_validate(
        &self,
        kernel: &KernelMatrix<'_>,
        examples: &[(usize, bool)],
        folds: &Folds,
    ) -> Result<Vec<f64>, Error> {
        error::distinct(examples)?;
        folds.hold_out(examples, |train, test| {
            let rows: Vec<_> = test.iter().map(|example| example.0).collect();
            self.fit(kernel, train)?.decision_values(kernel, &rows)
        })
    }

    /// Cross-validates each kernel with each C, and gives the trials best first.
    ///
    /// `merit` judges held-out values against the labels, and higher is better; AUC is the usual
    /// choice. Ties keep the order given. The winner's merit is optimistic, since it was chosen
    /// for it.
    ///
    /// ```
    /// use protmetric_pairwise::{Sense, Shape, from_fn};
    /// use protmetric_svm::{Folds, KernelMatrix, Svm};
    ///
    /// let x = [-2.2, -2.1, -2.0, -0.3, -0.1, 0.1, 0.3, 2.0, 2.1, 2.2_f64];
    /// let [linear, square] = [1, 2].map(|power| {
    ///     from_fn(Shape::Symmetric(10), Sense::Similarity, move |i, j| (x[i] * x[j]).powi(power))
    /// });
    /// let kernels = [KernelMatrix::on_demand(&linear)?, KernelMatrix::on_demand(&square)?];
    /// let examples: Vec<_> = x.iter().map(|x| x.abs() > 1.0).enumerate().collect();
    /// let folds = Folds::stratified(&examples, 2, 0)?;
    /// let right = |labels: &[bool], values: &[f64]| {
    ///     labels.iter().zip(values).map(|(&label, &f)| f64::from(label == (f > 0.0))).sum()
    /// };
    ///
    /// let trials = Svm::default().search(&kernels, &[0.1, 10.0], &examples, &folds, right)?;
    /// assert_eq!((trials[0].kernel, trials[0].merit), (1, 10.0));
    /// let model = trials[0].svm.fit(&kernels[trials[0].kernel], &examples)?;
    /// # Ok::<(), protmetric_svm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no kernel or no C, a merit is NaN, or a
    /// [cross-validation](Self::cross_validate) fails.
    pub fn search(
        &self,
        kernels: &[KernelMatrix<'_>],
        cs: &[f64],
        examples: &[(usize, bool)],
        folds: &Folds,
        merit: impl Fn(&[bool], &[f64]) -> f64 + Sync,
    ) -> Result<Vec<Trial>, Error> {
        error::need("trials", 1, kernels.len() * cs.len())?;
        let labels: Vec<_> = examples.iter().map(|example| example.1).collect();
        let mut trials = in_parallel(0..kernels.len() * cs.len(), |position| {
            let (kernel, svm) = (position / cs.len(), Self { c: cs[position % cs.len()], ..*self });
            let held_out = svm.cross_validate(&kernels[kernel], examples, folds)?;
            match merit(&labels, &held_out) {
                value if value.is_nan() => {
                    Err(Error::Value { what: "the merit of trial", position, value })
                }
                merit => Ok(Trial { kernel, svm, merit, held_out }),
            }
        })?;
        trials.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        Ok(trials)
    }
}

/// Runs every job, so that the error reported is the first whatever the threads do.
pub(crate) fn in_parallel<T: Send, E: Send>(
    jobs: std::ops::Range<usize>,
    job: impl Fn(usize) -> Result<T, E> + Send + Sync,
) -> Result<Vec<T>, E> {
    jobs.into_par_iter().with_max_len(1).map(job).collect::<Vec<_>>().into_iter().collect()
}
