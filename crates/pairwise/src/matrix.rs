use ndarray::{Array2, ArrayView2};
use std::{array::from_fn, fmt, ops::Range};

use crate::{
    Block, Error, Filler, Pages, Scorer, Sense, Shape, Spares, Tile, pipeline::pipeline, prefetch,
};

/// The stored rows that are read side by side, as columns, while as many more are fetched.
const ABREAST: usize = 8;

/// The rows that are copied at a time: enough to use each cache line that is fetched for them.
const STRIP: usize = 40;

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

    /// Shows `take` all rows in order, with both triangles, several whole rows at a time.
    ///
    /// # Errors
    ///
    /// If `take` fails.
    pub fn stream_rows<E>(&self, mut take: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
        let (spares, columns) = (Spares::default(), 0..self.shape.columns());
        let strips = (0..self.shape.rows()).step_by(STRIP).filter(|_| !columns.is_empty());
        let copy = |first| {
            let rows = first..self.shape.rows().min(first + STRIP);
            let block = Block { rows, columns: columns.clone() };
            let mut strip: Vec<T> = spares.take().unwrap_or_default();
            strip.resize(block.area(), T::zeroed());
            self.copy::<T>(&block, &mut strip);
            strip
        };
        pipeline(strips, copy, |strip| take(&strip).map(|()| spares.give(strip)))
    }

    /// The stored scores, to work on in place.
    #[doc(hidden)]
    pub fn into_pages(self) -> Pages<T> {
        self.pages
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.pages
    }

    fn copy<U: Copy>(&self, Block { rows, columns }: &Block, out: &mut [U])
    where
        T: Into<U>,
    {
        let width = columns.len();
        // Beyond the block's last row, each of its columns is a piece of a stored row.
        let first = if self.shape.is_symmetric() { rows.end } else { columns.end };
        let first = first.clamp(columns.start, columns.end);
        let abreast = first..columns.end - (columns.end - first) % ABREAST;
        for (row, out) in rows.clone().zip(out.chunks_exact_mut(width)) {
            let stored = self.stored_row(row).get(columns.start..).unwrap_or_default();
            out.iter_mut().zip(stored).for_each(|(cell, &value)| *cell = value.into());
            for column in (columns.start + stored.len()..first).chain(abreast.end..columns.end) {
                out[column - columns.start] = self.at(row, column).into();
            }
        }
        let start = |column| span(self.shape, column..column).start + rows.start;
        let (all, line) = (self.as_slice(), 64 / size_of::<T>());
        for column in abreast.step_by(ABREAST) {
            for later in (column + ABREAST..column + 2 * ABREAST).map(start) {
                (0..rows.len() + line).step_by(line).for_each(|at| prefetch(all, later + at));
            }
            let pieces: [_; ABREAST] = from_fn(|i| &all[start(column + i)..][..rows.len()]);
            for (row, out) in (0..rows.len()).zip(out.chunks_exact_mut(width)) {
                let cells: [U; ABREAST] = from_fn(|i| pieces[i][row].into());
                out[column - columns.start..][..ABREAST].copy_from_slice(&cells);
            }
        }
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

    fn tile(&self) -> Tile {
        Tile { rows: STRIP, columns: 512 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(|block: &Block, out: &mut [f64]| self.copy(block, out))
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
