use protmetric_pairwise::{References, Run};
use protmetric_svm::{Features, Gram, Model, Svm};

use crate::{Error, NamedKernel, item::Sealed};

/// A Gram matrix costs about as much as the fits of one class in features do at so many examples.
const EXAMPLES_PER_CLASS: usize = 1000;
/// Past so many it is the slower for any number of classes, as each step reads a whole row.
const MOST_FOR_GRAM: usize = 12_000;

/// The examples, in the form that every class and fold is fitted on. Both give the same models, to
/// the solver's tolerance.
pub(crate) enum Space {
    Gram(Gram<'static>),
    Features(Features),
}

impl Space {
    pub fn new<T: Sealed>(
        run: Run<'_>,
        kernel: &NamedKernel<T>,
        items: &[&T],
        classes: usize,
        matrix_bytes: usize,
    ) -> Result<Self, Error> {
        let are_many = items.len() > MOST_FOR_GRAM.min(EXAMPLES_PER_CLASS * classes);
        if are_many && let Some(features) = T::features(kernel, items) {
            return Ok(Self::Features(features));
        }
        Ok(Self::Gram(Gram::new(run, References::new(kernel, items)?.all_pairs()?, matrix_bytes)?))
    }

    pub fn fit(&self, svm: &Svm, examples: &[(usize, bool)]) -> Result<Model, Error> {
        Ok(match self {
            Self::Gram(gram) => svm.fit(&gram.kernel(), examples)?,
            Self::Features(features) => svm.fit_linear(features, examples)?,
        })
    }

    /// The decision values of some examples, each taken whole.
    pub fn values(&self, model: &Model, items: &[usize]) -> Result<Vec<f64>, Error> {
        Ok(match self {
            Self::Gram(gram) => model.decision_values(&gram.kernel(), items)?,
            Self::Features(features) => model.linear_values(features, items)?,
        })
    }
}
