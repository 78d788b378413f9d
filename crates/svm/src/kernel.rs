use std::fmt;

use ndarray::ArrayView2;
use protmetric_pairwise::{
    Block, Error as PairError, Filler, Matrix, Run, Scorer, Sense, Shape, Tile,
};

use crate::error::{Error, first_not_finite};

/// The side of the squares in which both triangles are compared, so that they stay in the cache.
const PATCH: usize = 32;
/// A row of this many kernel values is worth sharing between threads.
const LONG_ROW: usize = 8192;

/// The kernel values between all pairs of items, borrowed from a matrix or computed on demand.
///
/// ```
/// use protmetric_svm::{KernelMatrix, Svm};
///
/// let gram = ndarray::array![[1.0, 0.8, 0.1], [0.8, 1.0, 0.2], [0.1, 0.2, 1.0]];
/// let kernel = KernelMatrix::from_array(gram.view())?;
/// let model = Svm::default().fit(&kernel, &[(0, true), (2, false)])?;
/// assert!(model.decision_values(&kernel, &[1])?[0] > 0.0);
/// # Ok::<(), protmetric_svm::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct KernelMatrix<'a>(pub(crate) Source<'a>);

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Square { values: &'a [f64], side: usize },
    Triangle(&'a Matrix),
    OnDemand(&'a dyn Scorer),
}

/// Writes one row of a matrix.
pub(crate) type Rows<'a> = Box<dyn FnMut(usize, &mut [f64]) -> Result<(), Error> + 'a>;

impl<'a> KernelMatrix<'a> {
    /// A whole Gram matrix, whose rows are the quickest to read.
    ///
    /// # Errors
    ///
    /// If it is not square, contiguous and exactly symmetric, or a value is not finite. To mend
    /// rounding, take the mean of the array and its transpose.
    pub fn from_array(array: ArrayView2<'a, f64>) -> Result<Self, Error> {
        let (side, columns) = array.dim();
        if side != columns {
            return Err(Error::NotSymmetric(Shape::Cross { rows: side, columns }));
        }
        // Stored by columns, a symmetric matrix is the same.
        let values = array.to_slice().or(array.reversed_axes().to_slice()).ok_or(Error::Strided)?;
        if let Some((at, value)) = first_not_finite(values) {
            return Err(Error::Kernel { row: at / side, column: at % side, value });
        }
        let patch = |start: usize| start..side.min(start + PATCH);
        for top in (0..side).step_by(PATCH) {
            for left in (0..=top).step_by(PATCH) {
                let block = Block { rows: patch(top), columns: patch(left) };
                if let Some((row, column)) =
                    block.pairs().find(|&(i, j)| array[[i, j]] != array[[j, i]])
                {
                    let (forward, backward) = (array[[row, column]], array[[column, row]]);
                    return Err(PairError::Asymmetric { row, column, forward, backward }.into());
                }
            }
        }
        Ok(Self(Source::Square { values, side }))
    }

    /// A Gram matrix in half the memory. Its rows are scattered, so fits take longer.
    ///
    /// # Errors
    ///
    /// If it is not a symmetric similarity.
    pub fn from_matrix(matrix: &'a Matrix) -> Result<Self, Error> {
        Self::on_demand(matrix).map(|_| Self(Source::Triangle(matrix)))
    }

    /// Computes only the rows that a fit needs, and keeps as many as [`Svm::cache_bytes`] allows.
    ///
    /// [`Svm::cache_bytes`]: crate::Svm::cache_bytes
    ///
    /// # Errors
    ///
    /// If the scorer is not a symmetric similarity.
    pub fn on_demand(scorer: &'a dyn Scorer) -> Result<Self, Error> {
        similarity(scorer)?;
        match scorer.shape() {
            Shape::Symmetric(_) => Ok(Self(Source::OnDemand(scorer))),
            shape => Err(Error::NotSymmetric(shape)),
        }
    }

    /// If it is a square array, its values from one place on the diagonal, and the length of a row.
    pub(crate) fn square_from(&self, item: usize) -> Option<(&'a [f64], usize)> {
        let Source::Square { values, side } = self.0 else { return None };
        Some((&values[item * side + item..], side))
    }

    /// The finite rows of the kernel among some items, which are in ascending order. `among` is
    /// the same subset as a scorer.
    pub(crate) fn rows<'b>(&self, items: &'b [usize], among: &'b dyn Scorer) -> Rows<'b>
    where
        'a: 'b,
    {
        let checked = move |row: usize, out: &[f64]| match first_not_finite(out) {
            Some((at, value)) => Err(Error::Kernel { row: items[row], column: items[at], value }),
            None => Ok(()),
        };
        match self.0 {
            Source::Square { values, side } => Box::new(move |row, out| {
                gather(&values[items[row] * side..], items, out);
                Ok(())
            }),
            Source::Triangle(matrix) => {
                let starts: Vec<_> = items.iter().map(|item| item * (item + 1) / 2).collect();
                Box::new(move |row, out| {
                    let (left, right) = out.split_at_mut(row);
                    gather(&matrix.as_slice()[starts[row]..], items, left);
                    gather(&matrix.as_slice()[items[row]..], &starts[row..], right);
                    checked(row, out)
                })
            }
            Source::OnDemand(_) => {
                let mut compute = computed(among);
                Box::new(move |row, out| {
                    compute(row, out);
                    checked(row, out)
                })
            }
        }
    }
}

pub(crate) fn gather(values: &[f64], positions: &[usize], out: &mut [f64]) {
    out.iter_mut().zip(positions).for_each(|(value, &at)| *value = values[at]);
}

fn computed(scorer: &dyn Scorer) -> impl FnMut(usize, &mut [f64]) {
    let long = scorer.shape().columns() > LONG_ROW.max(scorer.tile().columns);
    let (shared, mut filler) = (long && rayon::current_num_threads() > 1, scorer.filler());
    move |row, out| {
        let copy = |_, scores: Vec<f64>| {
            out.copy_from_slice(&scores);
            Ok::<_, PairError>(())
        };
        // A run fails only on NaN, which the plain route then passes on to be named.
        if !shared || Run::new().stream(scorer, row..row + 1, |_, row| row.to_vec(), copy).is_err()
        {
            filler.fill(&Block { rows: row..row + 1, columns: 0..out.len() }, out);
        }
    }
}

pub(crate) fn similarity(scorer: &dyn Scorer) -> Result<(), PairError> {
    (scorer.sense() == Sense::Similarity).then_some(()).ok_or(PairError::NotSimilarity)
}

impl Scorer for KernelMatrix<'_> {
    fn shape(&self) -> Shape {
        match self.0 {
            Source::Square { side, .. } => Shape::Symmetric(side),
            Source::Triangle(matrix) => matrix.shape(),
            Source::OnDemand(scorer) => scorer.shape(),
        }
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        match self.0 {
            Source::Square { values, side } => values[row * side..][..side][column],
            Source::Triangle(matrix) => matrix.score(row, column),
            Source::OnDemand(scorer) => scorer.score(row, column),
        }
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        match self.0 {
            Source::Square { values, side } => gather(&values[row * side..][..side], columns, out),
            Source::Triangle(matrix) => matrix.score_listed(row, columns, out),
            Source::OnDemand(scorer) => scorer.score_listed(row, columns, out),
        }
    }

    fn tile(&self) -> Tile {
        match self.0 {
            Source::Square { .. } => Tile::whole_rows(8),
            Source::Triangle(matrix) => matrix.tile(),
            Source::OnDemand(scorer) => scorer.tile(),
        }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        match self.0 {
            Source::Square { values, side } => Box::new(move |block: &Block, out: &mut [f64]| {
                for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len()))
                {
                    out.copy_from_slice(&values[row * side..][block.columns.clone()]);
                }
            }),
            Source::Triangle(matrix) => matrix.filler(),
            Source::OnDemand(scorer) => scorer.filler(),
        }
    }
}

impl fmt::Debug for KernelMatrix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelMatrix").field("shape", &self.shape()).finish_non_exhaustive()
    }
}
