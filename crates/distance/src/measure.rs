use std::{fmt::Debug, sync::Arc};

use protmetric_kword::Counts;
use protmetric_pairwise::{Scorer, Sense, Shape, from_fn};

use crate::{Batch, Error};

/// A way to compare two vectors of word counts. One method makes your own work everywhere.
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

    /// Whether a small or a large value means alike.
    fn sense(&self) -> Sense {
        Sense::Distance
    }

    /// Whether both directions give the same value.
    fn is_symmetric(&self) -> bool {
        true
    }

    /// Prepares references for many pairs. By default it keeps their vectors, to call
    /// [`between`](Self::between) on each pair; collectors report a pair for which that fails.
    ///
    /// # Errors
    ///
    /// If the references cannot be counted, or do not suit the measure.
    fn prepare(self: Arc<Self>, references: Batch<'_>) -> Result<Box<dyn Prepared>, Error> {
        Ok(Box::new(PairByPair { measure: self, references: references.counts()?.into() }))
    }
}

/// What a [`Measure`] keeps of its references.
pub trait Prepared: Send + Sync {
    /// A scorer of the queries against the references, or else of the references against each other.
    ///
    /// # Errors
    ///
    /// If the queries cannot be counted.
    fn scorer(&self, queries: Option<Batch<'_>>) -> Result<Box<dyn Scorer>, Error>;
}

/// A scorer of vectors against each other. It lets many measures share one round of counting.
///
/// # Errors
///
/// If the vectors are of different spaces, one is empty, or they do not suit the measure.
pub fn all_pairs(measure: Arc<dyn Measure>, counts: &[Counts]) -> Result<Box<dyn Scorer>, Error> {
    measure.prepare(Batch::of_counts(counts))?.scorer(None)
}

pub(crate) fn shape(symmetric: bool, queries: Option<usize>, references: usize) -> Shape {
    match queries {
        Some(rows) => Shape::Cross { rows, columns: references },
        None if symmetric => Shape::Symmetric(references),
        None => Shape::Directed(references),
    }
}

struct PairByPair<M: ?Sized> {
    measure: Arc<M>,
    references: Arc<[Counts]>,
}

impl<M: Measure + ?Sized> Prepared for PairByPair<M> {
    fn scorer(&self, queries: Option<Batch<'_>>) -> Result<Box<dyn Scorer>, Error> {
        let (measure, columns) = (self.measure.clone(), self.references.clone());
        let queries = queries.map(Batch::counts).transpose()?;
        let shape = shape(measure.is_symmetric(), queries.as_ref().map(Vec::len), columns.len());
        let rows = queries.map_or_else(|| columns.clone(), Arc::from);
        Ok(Box::new(from_fn(shape, measure.sense(), move |i, j| {
            // One order for both directions gives them the same rounding.
            let (i, j) = if shape.is_symmetric() { (i.min(j), i.max(j)) } else { (i, j) };
            measure.between(&rows[i], &columns[j]).unwrap_or(f64::NAN)
        })))
    }
}
