use std::ops::Range;

use ndarray::{ArrayView2, Axis};
use protmetric_dense::Aligned;

use super::math::{LANES, Line};

/// A row of values for each token, in memory that later shapes reuse.
#[derive(Default)]
pub(super) struct Matrix {
    pub values: Aligned<f32>,
    /// A multiple of [`LANES`].
    pub width: usize,
}

impl Matrix {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Gives it a shape. If that is a new one, its values are still to be written.
    pub fn reshape(&mut self, rows: usize, width: usize) {
        self.values.reuse(rows * width);
        self.width = width;
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    /// Each row as vectors of the processor.
    pub fn lines(&self) -> impl Iterator<Item = &[Line]> {
        self.values.as_chunks().0.chunks_exact(self.width / LANES)
    }

    pub fn lines_mut(&mut self) -> impl Iterator<Item = &mut [Line]> {
        self.values.as_chunks_mut().0.chunks_exact_mut(self.width / LANES)
    }

    pub fn view(&self, rows: Range<usize>) -> ArrayView2<'_, f32> {
        let values = &self.values[rows.start * self.width..rows.end * self.width];
        ArrayView2::from_shape((rows.len(), self.width), values).expect("the rows are whole")
    }

    /// The root mean square of each column's distance from its centre.
    pub fn spreads(&self, centres: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for row in self.rows() {
            sums.iter_mut()
                .zip(row)
                .zip(centres)
                .for_each(|((sum, x), c)| *sum += (x - c) * (x - c));
        }
        sums.into_iter().map(|sum| (sum / self.len() as f32).sqrt()).collect()
    }

    pub fn means(&self) -> Vec<f32> {
        (self.view(0..self.len()).sum_axis(Axis(0)) / self.len() as f32).to_vec()
    }
}
