//! A formula on all pairs of a few references, whose sums are computed beforehand.

use protmetric_overlap::{Squares, Value};
use protmetric_pairwise::{Scorer, Shape, from_fn};

use super::{Rule, Summary};
use crate::Error;

impl<V: Value> Rule<V> {
    /// The scores of the references that have these summaries and sums.
    pub(super) fn tabled(
        &self,
        summaries: Vec<Summary>,
        squares: &mut Squares<V>,
    ) -> Result<Box<dyn Scorer>, Error> {
        let (value, is_symmetric) = (self.value.clone(), self.properties.is_symmetric);
        let sums = squares.of(&self.sums, !is_symmetric)?;
        let shape = Shape::new(None, summaries.len(), is_symmetric);
        Ok(Box::new(from_fn(shape, self.properties.sense, move |row, column| {
            let (x, y) = if is_symmetric && column > row { (column, row) } else { (row, column) };
            value.pair(summaries[x], summaries[y], &|sum| sums[sum].get(x, y))
        })))
    }
}
