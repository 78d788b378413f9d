use std::ops::Range;

use crate::{Block, Error, Filler, Scorer, Sense, Shape, Tile};

/// Filling a block and picking from it pays while about one row or column in this many is wanted.
const SPARSEST: usize = 4;

/// Restricts an all-against-all scorer to the listed items. They may repeat, in any order.
///
/// # Errors
///
/// If the scorer has queries and references, or an item does not exist.
pub fn subset<S: Scorer>(scorer: S, items: Vec<usize>) -> Result<impl Scorer, Error> {
    let shape = match scorer.shape() {
        Shape::Symmetric(_) => Shape::Symmetric(items.len()),
        Shape::Directed(_) => Shape::Directed(items.len()),
        cross => return Err(Error::NotOneCollection(cross)),
    };
    Subset::new(scorer, shape, items.clone(), items)
}

/// Restricts a scorer to the listed rows, as queries, against the listed columns.
///
/// # Errors
///
/// If a row or a column does not exist.
pub fn cross_section<S: Scorer>(
    scorer: S,
    rows: Vec<usize>,
    columns: Vec<usize>,
) -> Result<impl Scorer, Error> {
    Subset::new(scorer, Shape::Cross { rows: rows.len(), columns: columns.len() }, rows, columns)
}

struct Subset<S> {
    scorer: S,
    shape: Shape,
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl<S: Scorer> Subset<S> {
    fn new(scorer: S, shape: Shape, rows: Vec<usize>, columns: Vec<usize>) -> Result<Self, Error> {
        let (row_end, column_end) = (cover(&rows).end, cover(&columns).end);
        if row_end > scorer.shape().rows() || column_end > scorer.shape().columns() {
            let (row, column) = (row_end.saturating_sub(1), column_end.saturating_sub(1));
            return Err(Error::OutOfRange { row, column, shape: scorer.shape() });
        }
        Ok(Self { scorer, shape, rows, columns })
    }
}

/// The smallest range that holds the positions.
fn cover(positions: &[usize]) -> Range<usize> {
    let start = positions.iter().min().map_or(0, |&first| first);
    start..positions.iter().max().map_or(0, |last| last.saturating_add(1))
}

impl<S: Scorer> Scorer for Subset<S> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        self.scorer.sense()
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.scorer.score(self.rows[row], self.columns[column])
    }

    fn failure(&self) -> Option<Error> {
        self.scorer.failure()
    }

    fn tile(&self) -> Tile {
        self.scorer.tile()
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut inner = self.scorer.filler();
        let mut covered = Vec::new();
        Box::new(move |block: &Block, out: &mut [f64]| {
            let rows = &self.rows[block.rows.clone()];
            let columns = &self.columns[block.columns.clone()];
            let mut out = out.chunks_exact_mut(columns.len());
            let span = cover(columns);
            if span.len() > SPARSEST * columns.len() {
                let rows = rows.iter().zip(out);
                return rows.for_each(|(&row, out)| self.scorer.score_listed(row, columns, out));
            }
            for run in rows.chunk_by(|&a, &b| a <= b && b - a <= SPARSEST) {
                let block = Block { rows: cover(run), columns: span.clone() };
                covered.resize(block.area(), 0.0);
                inner.fill(&block, &mut covered);
                for (row, out) in run.iter().zip(&mut out) {
                    let scores = &covered[(row - block.rows.start) * span.len()..];
                    for (column, score) in columns.iter().zip(out) {
                        *score = scores[column - span.start];
                    }
                }
            }
        })
    }
}
