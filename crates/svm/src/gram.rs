use std::fmt;

use protmetric_pairwise::{Matrix, Pages, Run, Scorer, check_memory};
use rayon::prelude::*;

use crate::error::{Error, first_not_finite};
use crate::{KernelMatrix, kernel::Source};

/// The rows that are mirrored together, so that their columns stay in the cache.
const STRIP: usize = 16;

/// A Gram matrix that many fits will share, kept in the fastest form that fits a memory budget: a
/// whole array, one triangle, or computed on demand.
///
/// ```
/// use protmetric_pairwise::{Run, Sense, Shape, from_fn};
/// use protmetric_svm::{Gram, Svm};
///
/// let scorer = from_fn(Shape::Symmetric(4), Sense::Similarity, |i, j| (i * j) as f64);
/// let gram = Gram::new(Run::new(), Box::new(scorer), 1 << 30)?;
/// let model = Svm::default().fit(&gram.kernel(), &[(0, false), (1, false), (3, true)])?;
/// assert_eq!(model.support(), [1, 3]);
/// # Ok::<(), protmetric_svm::Error>(())
/// ```
pub struct Gram<'a>(Store<'a>);

enum Store<'a> {
    Square { pages: Pages<f64>, side: usize },
    Triangle(Matrix),
    OnDemand(Box<dyn Scorer + 'a>),
}

impl<'a> Gram<'a> {
    /// Computes as much as fits in `bytes`, and in half the machine's memory.
    ///
    /// # Errors
    ///
    /// If the scorer is not a symmetric similarity, a stored value is not finite, or the run is
    /// cancelled.
    pub fn new(run: Run<'_>, scorer: Box<dyn Scorer + 'a>, bytes: usize) -> Result<Self, Error> {
        KernelMatrix::on_demand(&scorer)?;
        let side = scorer.shape().rows();
        let triangle = side as u128 * (side as u128 + 1) / 2 * size_of::<f64>() as u128;
        let fits = |size: u128| size <= bytes as u128 && check_memory(2 * size).is_ok();
        if !fits(triangle) {
            return Ok(Self(Store::OnDemand(scorer)));
        }
        let matrix = run.matrix(&scorer)?;
        drop(scorer);
        for row in 0..side {
            if let Some((column, value)) = first_not_finite(matrix.stored_row(row)) {
                return Err(Error::Kernel { row, column, value });
            }
        }
        if side == 0 || !fits(3 * triangle) {
            return Ok(Self(Store::Triangle(matrix)));
        }
        let mut pages = Pages::zeros((side * side) as u128)?;
        mirror(&matrix, side, &mut pages);
        Ok(Self(Store::Square { pages, side }))
    }

    /// Borrows its values for a fit.
    pub fn kernel(&self) -> KernelMatrix<'_> {
        KernelMatrix(match &self.0 {
            Store::Square { pages, side } => Source::Square { values: pages, side: *side },
            Store::Triangle(matrix) => Source::Triangle(matrix),
            Store::OnDemand(scorer) => Source::OnDemand(scorer),
        })
    }
}

fn mirror(triangle: &Matrix, side: usize, square: &mut [f64]) {
    square.par_chunks_mut(STRIP * side).enumerate().for_each(|(strip, rows)| {
        let top = strip * STRIP;
        for column in top..side {
            let above = &triangle.stored_row(column)[top..];
            rows.chunks_exact_mut(side).zip(above).for_each(|(row, &value)| row[column] = value);
        }
        for (row, values) in (top..).zip(rows.chunks_exact_mut(side)) {
            values[..=row].copy_from_slice(triangle.stored_row(row));
        }
    });
}

impl fmt::Debug for Gram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gram").field(&self.kernel()).finish()
    }
}
