use std::{fmt::Debug, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kword::{Counts, Vectoriser};
use protmetric_pairwise::{BoxedError, Prepared, Properties, pair_by_pair};

use crate::{Error, Formula, counting::check_room};

/// A distance or similarity between two vectors of k-mer counts. For your own, implement
/// [`between`](Self::between).
///
/// ```
/// use protmetric_alphabet::{Alphabet, Sequence};
/// use protmetric_distance::{Comparison, Error, Measure};
/// use protmetric_kword::{Counts, Words};
/// use protmetric_pairwise::Run;
///
/// /// Near 0 for sequences that repeat the same words, and 1 if they repeat none.
/// #[derive(Debug)]
/// struct Repeats;
///
/// impl Measure for Repeats {
///     fn between(&self, x: &Counts, y: &Counts) -> Result<f64, Error> {
///         let repeated = x.shared(y)?.filter(|&(_, x, y)| x > 1 && y > 1).count();
///         Ok(1.0 / (1.0 + repeated as f64))
///     }
/// }
///
/// let collagens = [Sequence::new("GPPGPPGAK")?, Sequence::new("GPPGERGPP")?];
/// let repeats = Comparison::new(Words::new(Alphabet::protein(), 3)?, Repeats);
/// let matrix = Run::new().matrix::<f64>(&repeats.prepare(&collagens)?.all_pairs()?)?;
/// assert_eq!(matrix.get(0, 1), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Measure: Debug + Send + Sync + 'static {
    /// The value for one pair.
    ///
    /// # Errors
    ///
    /// If the vectors are of different spaces, or the measure has no value for them.
    fn between(&self, x: &Counts, y: &Counts) -> Result<f64, Error>;

    /// What its values mean; by default a symmetric distance.
    fn properties(&self) -> Properties {
        Properties::distance()
    }

    /// Itself, if it is a formula, whose sums other measures can [share](crate::Counted).
    #[doc(hidden)]
    fn as_formula(&self) -> Option<&Formula> {
        None
    }

    /// Counts and indexes references. By default it keeps their vectors, to call
    /// [`between`](Self::between) on each pair.
    ///
    /// # Errors
    ///
    /// If the references cannot be counted, or do not suit the measure.
    fn index(
        self: Arc<Self>,
        vectoriser: Arc<dyn Vectoriser>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        check_room(&*vectoriser, references)?;
        let count = move |sequence: &Sequence| Ok(vectoriser.vectorise(sequence)?);
        pair_by_pair(references, self.properties(), count, move |x, y| Ok(self.between(x, y)?))
    }
}
