use ndarray::ArrayView2;
use protmetric_pairwise::{Block, Error as PairError, Filler, Scorer, Sense, Shape, Tile};

use crate::error::{Error, first_not_finite};

/// The side of the squares in which both triangles are compared, so that they stay in the cache.
const PATCH: usize = 32;

/// A square array of kernel values, borrowed as a scorer.
///
/// ```
/// use protmetric_svm::{Gram, Svm};
///
/// let array = ndarray::array![[1.0, 0.8, 0.1], [0.8, 1.0, 0.2], [0.1, 0.2, 1.0]];
/// let gram = Gram::new(array.view())?;
/// let model = Svm::default().fit(&gram, &[(0, true), (2, false)])?;
/// assert!(model.decision_values(&gram, &[1])?[0] > 0.0);
/// # Ok::<(), protmetric_svm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gram<'a> {
    array: ArrayView2<'a, f64>,
}

impl<'a> Gram<'a> {
    /// Checks the array, without copying it.
    ///
    /// # Errors
    ///
    /// If it is not square and exactly symmetric, or a value is not finite. To mend rounding, take
    /// the mean of the array and its transpose.
    pub fn new(array: ArrayView2<'a, f64>) -> Result<Self, Error> {
        let (rows, columns) = array.dim();
        if rows != columns {
            return Err(Error::NotSymmetric(Shape::Cross { rows, columns }));
        }
        let patch = |start: usize| start..rows.min(start + PATCH);
        for top in (0..rows).step_by(PATCH) {
            for left in (0..=top).step_by(PATCH) {
                (Block { rows: patch(top), columns: patch(left) }).pairs().try_for_each(
                    |(row, column)| {
                        let (forward, backward) = (array[[row, column]], array[[column, row]]);
                        match first_not_finite(&[forward, backward]) {
                            Some((_, value)) => Err(Error::Kernel { row, column, value }),
                            None if forward == backward => Ok(()),
                            None => {
                                Err(PairError::Asymmetric { row, column, forward, backward }.into())
                            }
                        }
                    },
                )?;
            }
        }
        // Its transpose is the same matrix, and may be the one whose rows lie together.
        Ok(Self { array: if array.strides()[1] == 1 { array } else { array.reversed_axes() } })
    }
}

impl Scorer for Gram<'_> {
    fn shape(&self) -> Shape {
        Shape::Symmetric(self.array.nrows())
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.array[[row, column]]
    }

    fn tile(&self) -> Tile {
        Tile::whole_rows(8)
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(move |block: &Block, out: &mut [f64]| {
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len())) {
                let mut scores = self.array.row(row);
                scores.slice_axis_inplace(ndarray::Axis(0), block.columns.clone().into());
                scores.assign_to(out);
            }
        })
    }
}
