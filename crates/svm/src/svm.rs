use fearless_simd::Level;

use crate::error::{self, Error};
use crate::{Features, KernelMatrix, Model, linear, solver};

type Examples = Vec<(usize, bool)>;

/// How the positives are weighted against the negatives: a multiple of C for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ClassWeights {
    /// 1 for both.
    #[default]
    Equal,
    /// n / (2 × the class's size), so that both classes weigh the same in all.
    Balanced,
    /// Chosen by the caller.
    Given {
        /// For the positives.
        positive: f64,
        /// For the negatives.
        negative: f64,
    },
}

/// The settings of a C-support vector machine (Cortes and Vapnik 1995).
///
/// ```
/// use protmetric_svm::{ClassWeights, Svm};
///
/// let svm = Svm { c: 10.0, weights: ClassWeights::Balanced, ..Svm::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Svm {
    /// The cost of a margin error; 1 by default, which suits a normalised kernel.
    pub c: f64,
    /// Multiples of C for each class.
    pub weights: ClassWeights,
    /// The largest violation of optimality that may remain; 0.001 by default, as in libsvm.
    /// Decision values are about this exact.
    pub tolerance: f64,
    /// After so many steps the fit fails; ten million by default.
    pub max_steps: u64,
    /// Whether to skip, for a while, examples that seem settled, as libsvm does; on by default.
    pub shrinking: bool,
    /// The most memory for kernel rows, for each fit under way; 512 MiB by default.
    pub cache_bytes: usize,
}

impl Default for Svm {
    fn default() -> Self {
        Self {
            c: 1.0,
            weights: ClassWeights::Equal,
            tolerance: 1e-3,
            max_steps: 10_000_000,
            shrinking: true,
            cache_bytes: 512 << 20,
        }
    }
}

impl Svm {
    /// Trains on examples, each a position in the kernel and whether it is positive.
    ///
    /// # Errors
    ///
    /// If a setting is not positive, a class is missing, an item is given twice or does not exist,
    /// a kernel value that is needed is not finite, or the solver does not converge.
    pub fn fit(
        &self,
        kernel: &KernelMatrix<'_>,
        examples: &[(usize, bool)],
    ) -> Result<Model, Error> {
        let (examples, costs) = self.problem(examples)?;
        solver::solve(self, Level::new(), kernel, &examples, costs)
    }

    /// Trains the same model as [`fit`](Self::fit) does on the inner products of some features, in
    /// time about linear in the examples. A step is one pass over those that are not settled.
    ///
    /// ```
    /// use protmetric_svm::{Features, Svm};
    ///
    /// let x = [[-2.0, 7.0], [-1.0, 7.0], [1.0, 7.0], [2.0, 7.0], [0.5, 7.0]];
    /// let features = Features::new(x.len(), |item| x[item])?;
    /// let model = Svm::default().fit_linear(&features, &[(0, false), (1, false), (2, true), (3, true)])?;
    /// assert_eq!(model.support(), [1, 2]);
    /// assert!((model.linear_values(&features, &[4])?[0] - 0.5).abs() < 0.002);
    /// # Ok::<(), protmetric_svm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit).
    pub fn fit_linear(
        &self,
        features: &Features,
        examples: &[(usize, bool)],
    ) -> Result<Model, Error> {
        let (examples, costs) = self.problem(examples)?;
        features.check(examples.iter().map(|example| example.0))?;
        linear::solve(self, Level::new(), features, &examples, costs)
    }

    /// The examples in ascending order, and the costs of a negative and of a positive.
    fn problem(&self, examples: &[(usize, bool)]) -> Result<(Examples, [f64; 2]), Error> {
        let sizes = error::class_sizes(examples.iter().map(|example| example.1))?;
        error::distinct(examples)?;
        let weights = match self.weights {
            ClassWeights::Equal => [1.0; 2],
            ClassWeights::Balanced => sizes.map(|size| examples.len() as f64 / (2.0 * size)),
            ClassWeights::Given { positive, negative } => [negative, positive],
        };
        let costs = weights.map(|weight| weight * self.c);
        error::positive("C", self.c)?;
        error::positive("the negatives' weight times C", costs[0])?;
        error::positive("the positives' weight times C", costs[1])?;
        error::positive("the tolerance", self.tolerance)?;
        let mut examples = examples.to_vec();
        examples.sort_unstable();
        Ok((examples, costs))
    }
}
