use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{BoxedError, Prepared, Properties, pair_by_pair};

use crate::{Error, Features, Terms, WindowScorer, windows::AgainstSupport};

/// A string kernel: an inner product of two sequences, before normalising.
///
/// For your own, implement [`name`](Self::name) and [`between`](Self::between), and wrap it in a
/// [`KernelSum`](crate::KernelSum).
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_kernel::{KernelSum, Error, Kernel};
///
/// /// The length of the common start, and 1.
/// #[derive(Debug)]
/// struct Prefix;
///
/// impl Kernel for Prefix {
///     fn name(&self) -> String {
///         "prefix".into()
///     }
///     fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
///         let letters = x.as_bytes().iter().zip(y.as_bytes());
///         Ok(1.0 + letters.take_while(|(a, b)| a == b).count() as f64)
///     }
/// }
///
/// assert_eq!(KernelSum::new(Prefix).between(&"MKV".parse()?, &"MAV".parse()?)?, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Kernel: fmt::Debug + Send + Sync + 'static {
    /// Its name, with every parameter.
    fn name(&self) -> String;

    /// The kernel's value, K(x, y).
    ///
    /// # Errors
    ///
    /// If the pair has no value.
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error>;

    /// The self-score K(x, x). It must equal [`between`](Self::between) exactly.
    ///
    /// # Errors
    ///
    /// If the sequence has no value.
    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        self.between(x, x)
    }

    /// Whether K(x, x) is above 0. A sequence for which it is not cannot be compared.
    fn has_features(&self, x: &Sequence) -> bool {
        // A failure is no lack of features: it is left for scoring to report.
        !self.own(x).is_ok_and(|own| own == 0.0)
    }

    /// Whether its values are integers. A raw value too large for a float to hold is then an error.
    fn is_whole(&self) -> bool {
        false
    }

    /// The most residues that a feature spans; see [`Properties::reach`].
    fn reach(&self) -> Option<usize> {
        None
    }

    /// Indexes references for many pairs. By default it keeps them, to call
    /// [`between`](Self::between) on each pair. Its scorers must know their self-scores.
    ///
    /// # Errors
    ///
    /// If the references do not suit the kernel, or do not fit in memory.
    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let between = move |x: &Sequence, y: &Sequence| Ok(self.between(x, y)?);
        pair_by_pair(references, Properties::kernel(), |x| Ok(x.clone()), between)
    }

    /// Vectors whose inner products are the normalised kernel, if it has such and they fit in memory.
    /// With them, a classifier trains in time linear in the number of sequences.
    fn features(&self, _sequences: &[&Sequence]) -> Option<Features> {
        None
    }

    /// Prepares decision functions, each Σ weight · K(support, x).
    ///
    /// By default it scores each x against all the support sequences. A kernel with explicit
    /// features can sum theirs beforehand.
    ///
    /// # Errors
    ///
    /// As for [`index`](Self::index).
    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        Ok(Box::new(AgainstSupport::new(self, support, functions)?))
    }

    /// How many decision functions are best put in one [scorer](Self::window_scorer).
    fn functions_at_once(&self) -> usize {
        1
    }
}
