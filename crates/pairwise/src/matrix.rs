use ndarray::{Array2, ArrayView2};
use std::{fmt, ops::Range};

use crate::{Block, Error, Filler, Pages, Scorer, Sense, Shape, Tile, prefetch};

/// The stored rows that are on their way from memory while a mirrored block is read.
const AHEAD: usize = 16;

/// What a [`Matrix`] stores: `f64`, or `f32` to halve its memory.
pub trait Element: bytemuck::Pod + Into<f64> + PartialEq + fmt::Debug + Send + Sync {
    /// Rounds a score to this type.
    fn from_score(score: f64) -> Self;
}

impl Element for f64 {
    #[inline]
    fn from_score(score: f64) -> Self {
        score
    }
}

impl Element for f32 {
    #[inline]
    fn from_score(score: f64) -> Self {
        score as f32
    }
}

/// A matrix of scores in memory, free of NaN. A symmetric one stores only its lower triangle and
/// diagonal.
///
/// [`Run::matrix`](crate::Run::matrix) makes one.
pub struct Matrix<T = f64> {
    shape: Shape,
    sense: Sense,
    pages: Pages<T>,
}

impl<T: Element> Matrix<T> {
    pub(crate) fn zeros(shape: Shape, sense: Sense) -> Result<Self, Error> {
        let (rows, columns) = (shape.rows() as u128, shape.columns() as u128);
        let count = if shape.is_symmetric() { rows * (rows + 1) / 2 } else { rows * columns };
        let pages = Pages::zeros(count).map_err(|memory| Error::TooLarge { shape, memory })?;
        Ok(Self { shape, sense, pages })
    }

    /// Copies scores from an array.
    ///
    /// ```
    /// use ndarray::array;
    /// use protmetric_pairwise::{Matrix, Sense, Shape};
    ///
    /// let array = array![[0.0, 0.4], [0.4, 0.0]];
    /// let matrix = Matrix::from_array(Shape::Symmetric(2), Sense::Distance, array.view())?;
    /// assert_eq!(matrix.as_slice(), [0.0, 0.4, 0.0]);
    /// assert_eq!(matrix.to_array(), array);
    /// # Ok::<(), protmetric_pairwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the array has another size, holds NaN, or is not as symmetric as `shape` says.
    pub fn from_array(shape: Shape, sense: Sense, array: ArrayView2<'_, T>) -> Result<Self, Error> {
        let (rows, columns) = array.dim();
        if (rows, columns) != (shape.rows(), shape.columns()) {
            return Err(Error::ShapeMismatch(shape, Shape::Cross { rows, columns }));
        }
        let scorer = crate::from_fn(shape, sense, |row, column| array[[row, column]].into());
        let matrix = crate::Run::new().matrix(&scorer)?;
        for row in (0..rows).filter(|_| shape.is_symmetric()) {
            for column in 0..row {
                let (forward, backward) = (scorer.score(row, column), scorer.score(column, row));
                if forward != backward {
                    return Err(Error::Asymmetric { row, column, forward, backward });
                }
            }
        }
        Ok(matrix)
    }

    /// The score of a pair, or `None` outside the matrix.
    pub fn get(&self, row: usize, column: usize) -> Option<T> {
        (row < self.shape.rows() && column < self.shape.columns()).then(|| self.at(row, column))
    }

    /// The stored scores, row after row. Row `i` of a symmetric matrix has columns `0..=i`.
    pub fn as_slice(&self) -> &[T] {
        &self.pages
    }

    /// The stored part of a row: columns `0..=row` if symmetric, else all.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn stored_row(&self, row: usize) -> &[T] {
        &self.as_slice()[span(self.shape, row..row + 1)]
    }

    /// Copies the scores into an `ndarray` array, with both triangles.
    pub fn to_array(&self) -> Array2<T> {
        let size = (self.shape.rows(), self.shape.columns());
        Array2::from_shape_fn(size, |(row, column)| self.at(row, column))
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.pages
    }

    #[inline]
    fn at(&self, row: usize, column: usize) -> T {
        let mirrored = self.shape.is_symmetric() && column > row;
        if mirrored { self.stored_row(column)[row] } else { self.stored_row(row)[column] }
    }
}

/// Where the stored scores of some rows lie.
#[inline]
pub(crate) fn span(shape: Shape, rows: Range<usize>) -> Range<usize> {
    let start =
        |row: usize| if shape.is_symmetric() { row * (row + 1) / 2 } else { row * shape.columns() };
    start(rows.start)..start(rows.end)
}

impl<T: Element> Scorer for Matrix<T> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    #[inline]
    fn score(&self, row: usize, column: usize) -> f64 {
        self.at(row, column).into()
    }

    /// Its columns are written as fast as its rows, since it fits the cache at any stride.
    fn tile(&self) -> Tile {
        Tile { rows: 32, columns: 120 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(move |Block { rows, columns }: &Block, out: &mut [f64]| {
            for (row, out) in rows.clone().zip(out.chunks_exact_mut(columns.len())) {
                let stored = self.stored_row(row).get(columns.start..).unwrap_or_default();
                out.iter_mut().zip(stored).for_each(|(score, &value)| *score = value.into());
            }
            // Above the diagonal, a column of the block is a piece of a stored row.
            let mirrored = columns.start.max(rows.start + 1)..columns.end;
            for column in mirrored.filter(|_| self.shape.is_symmetric()) {
                let later = span(self.shape, column + AHEAD..column + AHEAD).start + rows.start;
                (0..rows.len())
                    .step_by(64 / size_of::<T>())
                    .for_each(|at| prefetch(self.as_slice(), later + at));
                let stored = &self.stored_row(column)[rows.start..rows.end.min(column)];
                let scores = out[column - columns.start..].iter_mut().step_by(columns.len());
                scores.zip(stored).for_each(|(score, &value)| *score = value.into());
            }
        })
    }
}

impl<T: Element> PartialEq for Matrix<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, self.sense, self.as_slice()) == (other.shape, other.sense, other.as_slice())
    }
}

impl<T> fmt::Debug for Matrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, sense, .. } = self;
        f.debug_struct("Matrix").field("shape", shape).field("sense", sense).finish_non_exhaustive()
    }
}
