use rayon::prelude::*;

use super::{
    Run,
    sweep::{Extent, Sweep},
};
use crate::{Element, Error, Matrix, Scorer, matrix::span};

impl Run<'_> {
    /// Computes the whole matrix, as `f64` or `f32`. Only one triangle of a symmetric scorer is
    /// computed.
    ///
    /// # Errors
    ///
    /// If the matrix would not fit in memory, a score is NaN, or the run is cancelled.
    pub fn matrix<T: Element>(self, scorer: &dyn Scorer) -> Result<Matrix<T>, Error> {
        let shape = scorer.shape();
        let mut matrix = Matrix::zeros(shape, scorer.sense())?;
        let extent = if shape.is_symmetric() { Extent::LowerTriangle } else { Extent::All };
        let sweep = Sweep::new(self, scorer, 0..shape.rows(), extent, usize::MAX)?;

        let mut rest = matrix.as_mut_slice();
        let mut parts = Vec::with_capacity(sweep.strips.len());
        for strip in &sweep.strips {
            let (part, later) = rest.split_at_mut(span(shape, strip.clone()).len());
            parts.push((strip, part));
            rest = later;
        }
        // A triangle's longest strips go first, so that the threads finish together.
        parts.into_iter().rev().par_bridge().try_for_each(|(strip, part)| {
            let origin = span(shape, strip.clone()).start;
            sweep.visit(strip, |row, first_column, scores| {
                let stored = span(shape, row..row + 1);
                let stored = &mut part[stored.start - origin..stored.end - origin];
                let cells = stored.get_mut(first_column..).unwrap_or_default();
                cells
                    .iter_mut()
                    .zip(scores)
                    .for_each(|(cell, &score)| *cell = T::from_score(score));
            })
        })?;
        Ok(matrix)
    }
}
