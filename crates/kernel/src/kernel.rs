use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Scorer, Sense, Shape, adapt::SelfScores, from_fn};
use rayon::prelude::*;

use crate::{Error, Folded, fold::Unfolded};

/// An inner product of sequences, before any normalising. Two methods make your own work
/// everywhere.
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_kernel::{Blend, Error, Kernel};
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
/// assert_eq!(Blend::new(Prefix).between(&"MKV".parse()?, &"MAV".parse()?)?, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Kernel: fmt::Debug + Send + Sync + 'static {
    /// Its name, with every parameter.
    fn name(&self) -> String;

    /// K(x, y).
    ///
    /// # Errors
    ///
    /// If the pair has no value.
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error>;

    /// K(x, x), with the bits of [`between`](Self::between).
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

    /// Whether its values are whole numbers, which must then not be rounded when given raw.
    fn is_whole(&self) -> bool {
        false
    }

    /// Prepares references for many pairs. By default it keeps them, to call
    /// [`between`](Self::between) on each pair; collectors report a pair for which that fails.
    ///
    /// # Errors
    ///
    /// If the references do not suit the kernel, or do not fit in memory.
    fn prepare(self: Arc<Self>, references: &[&Sequence]) -> Result<Box<dyn Prepared>, Error> {
        Ok(Box::new(PairByPair { references: Kept::new(&*self, references)?, kernel: self }))
    }

    /// Prepares to compute Σ weight · K(support, x). By default it scores each x against all the
    /// support; a kernel with explicit features can add theirs up beforehand.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare).
    fn fold(
        self: Arc<Self>,
        support: &[&Sequence],
        weights: &[f64],
    ) -> Result<Box<dyn Folded>, Error> {
        let support = self.clone().prepare(support)?;
        Ok(Box::new(Unfolded { kernel: self, support, weights: weights.into() }))
    }
}

/// What a [`Kernel`] keeps of its references.
pub trait Prepared: Send + Sync {
    /// The queries against the references, or else the references against each other.
    ///
    /// # Errors
    ///
    /// If the queries do not suit the kernel, or do not fit in memory.
    fn gram(&self, queries: Option<&[&Sequence]>) -> Result<Gram, Error>;
}

/// A kernel's values, with what normalising them takes.
pub struct Gram {
    /// K(x, y) for each row and column.
    pub scores: Box<dyn Scorer>,
    /// K(x, x) for each row and each column.
    pub own: SelfScores,
}

impl fmt::Debug for Gram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gram").field("shape", &self.scores.shape()).finish_non_exhaustive()
    }
}

pub(crate) fn shape(queries: Option<usize>, columns: usize) -> Shape {
    queries.map_or(Shape::Symmetric(columns), |rows| Shape::Cross { rows, columns })
}

struct PairByPair<K: ?Sized> {
    kernel: Arc<K>,
    references: Kept,
}

#[derive(Clone)]
struct Kept {
    sequences: Arc<[Sequence]>,
    own: Vec<f64>,
}

impl Kept {
    fn new<K: Kernel + ?Sized>(kernel: &K, sequences: &[&Sequence]) -> Result<Self, Error> {
        let own = sequences.par_iter().map(|x| kernel.own(x)).collect::<Result<_, _>>()?;
        Ok(Self { sequences: sequences.iter().copied().cloned().collect(), own })
    }
}

impl<K: Kernel + ?Sized> Prepared for PairByPair<K> {
    fn gram(&self, queries: Option<&[&Sequence]>) -> Result<Gram, Error> {
        let (kernel, columns) = (self.kernel.clone(), self.references.clone());
        let shape = shape(queries.map(<[_]>::len), columns.own.len());
        let rows = queries.map_or_else(|| Ok(columns.clone()), |x| Kept::new(&*kernel, x))?;
        let scores = from_fn(shape, Sense::Similarity, move |i, j| {
            // One order for both directions gives them the same rounding.
            let (i, j) = if shape.is_symmetric() { (i.min(j), i.max(j)) } else { (i, j) };
            kernel.between(&rows.sequences[i], &columns.sequences[j]).unwrap_or(f64::NAN)
        });
        let own = SelfScores { rows: rows.own, columns: columns.own };
        Ok(Gram { scores: Box::new(scores), own })
    }
}
