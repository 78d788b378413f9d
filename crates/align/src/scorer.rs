//! The scores of many pairs.

use std::sync::Arc;

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{BoxedError, Compare, Featurise, FillFeatures, Properties, Shape, Tile};

use crate::{Aligner, Item, solver::Solver};

/// An aligner on sequences that it has encoded.
pub(crate) struct Encoded(pub Aligner);

impl Featurise for Encoded {
    type Item = Sequence;
    type Features = Arc<[u8]>;

    fn properties(&self) -> Properties {
        self.0.properties()
    }

    fn extract(&self, all: &[&Sequence], are_queries: bool) -> Result<Vec<Arc<[u8]>>, BoxedError> {
        Ok(self.0.encode(all, if are_queries { Item::Query } else { Item::Reference })?)
    }

    fn score(&self, x: &Arc<[u8]>, y: &Arc<[u8]>) -> Result<f64, BoxedError> {
        Ok(Solver::new(&self.0.scoring).pair(x, y))
    }

    fn filler(&self) -> Option<FillFeatures<'_, Arc<[u8]>>> {
        let mut solver = Solver::new(&self.0.scoring);
        Some(Box::new(move |rows, columns, out| {
            let [rows, columns] =
                [rows, columns].map(|side| Vec::from_iter(side.iter().map(|x| &x[..])));
            solver.block(&rows, &columns, out);
        }))
    }

    /// One side must have enough sequences to fill the lanes evenly.
    fn tile(&self, shape: Shape) -> Tile {
        let rows = match shape {
            Shape::Cross { columns, .. } => ((1 << 16) / columns.max(1)).clamp(16, 2048),
            _ => 16,
        };
        Tile { rows, columns: 2048 }
    }
}
