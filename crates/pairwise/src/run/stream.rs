use std::ops::Range;

use super::{
    Run,
    sweep::{Extent, Sweep},
};
use crate::{Error, Scorer, Spares};

/// The most scores that a strip of whole rows may hold.
const STRIP_SCORES: usize = 1 << 21;

impl Run<'_> {
    /// Computes the matrix row by row without keeping it, for results that are larger than memory.
    ///
    /// `map` turns a row's scores into something, such as a line of text, on any thread. `sink`
    /// gets those in row order, on the calling thread.
    ///
    /// ```
    /// use protmetric_pairwise::{Error, Run, Sense, Shape, from_fn};
    ///
    /// let scorer = from_fn(Shape::Symmetric(3), Sense::Distance, |i, j| i.abs_diff(j) as f64);
    /// let mut totals = Vec::new();
    /// let sum = |_, scores: &[f64]| scores.iter().sum::<f64>();
    /// Run::new().stream(&scorer, 0..3, sum, |_, total| Ok::<_, Error>(totals.push(total)))?;
    /// assert_eq!(totals, [3.0, 2.0, 3.0]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `sink` fails, a row does not exist, a score is NaN, or the run is cancelled.
    pub fn stream<T: Send, E: From<Error>>(
        self,
        scorer: &dyn Scorer,
        rows: Range<usize>,
        map: impl Fn(usize, &[f64]) -> T + Sync,
        sink: impl FnMut(usize, T) -> Result<(), E>,
    ) -> Result<(), E> {
        let width = scorer.shape().columns();
        let sweep = Sweep::new(self, scorer, rows, Extent::All, STRIP_SCORES / width.max(1))?;
        let spares = Spares::default();
        let map_strip = |strip: &Range<usize>| {
            let mut all: Vec<f64> = spares.take().unwrap_or_default();
            all.resize(strip.len() * width, 0.0);
            sweep.visit(strip, |row, column, scores| {
                all[(row - strip.start) * width + column..][..scores.len()].copy_from_slice(scores);
            })?;
            let row = |at: usize| map(strip.start + at, &all[at * width..][..width]);
            let mapped = (0..strip.len()).map(row).collect();
            spares.give(all);
            Ok(mapped)
        };
        sweep.in_order(map_strip, sink)
    }
}
