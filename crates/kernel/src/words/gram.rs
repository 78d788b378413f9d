//! The Gram matrix of a word kernel: each layer's dot products from `overlap`, weighted and added.

use std::sync::Arc;

use protmetric_alphabet::{Encoded, Sequence};
use protmetric_overlap::{Index, Route, Row, Scratch, Sum};
use protmetric_pairwise::{Block, Filler, Scorer, Sense, Shape, Tile, adapt::SelfScores};
use rayon::prelude::*;
use sprs::CsVec;

use super::{Layer, WordKernel};
use crate::{Error, Gram, Prepared, blend::EXACT, kernel::shape};

pub(super) struct Indexed {
    kernel: Arc<WordKernel>,
    /// One for each layer.
    indexes: Vec<Index>,
    product: Sum,
}

impl Indexed {
    pub(super) fn new(kernel: Arc<WordKernel>, references: &[&Sequence]) -> Result<Self, Error> {
        let (encoded, product) = (kernel.encode(references)?, Sum::product());
        let index =
            |layer| Ok(Index::new(count(layer, &encoded)?, std::slice::from_ref(&product))?);
        let indexes = kernel.layers.iter().map(index).collect::<Result<_, Error>>()?;
        Ok(Self { kernel, indexes, product })
    }

    fn layers(&self) -> impl Iterator<Item = (&Layer, &Index)> {
        self.kernel.layers.iter().zip(&self.indexes)
    }

    /// Each sequence's own value, and the sequences for which a sum in floats may be rounded.
    fn own(&self, layers: &[&[Row]]) -> (Vec<f64>, Vec<usize>) {
        let terms = |item: usize| {
            let layers = self.kernel.layers.iter().zip(layers);
            layers.map(move |(layer, rows)| layer.weight * rows[item].moments().squares as i128)
        };
        let items = 0..layers[0].len();
        let is_large = |&item: &usize| terms(item).map(i128::abs).sum::<i128>() >= EXACT as i128;
        let own = items.clone().map(|item| terms(item).sum::<i128>() as f64);
        (own.collect(), items.filter(is_large).collect())
    }
}

fn count(layer: &Layer, sequences: &[Encoded]) -> Result<Vec<CsVec<u32>>, Error> {
    sequences.par_iter().map(|sequence| layer.count(sequence.codes())).collect()
}

impl Prepared for Arc<Indexed> {
    fn gram(&self, queries: Option<&[&Sequence]>) -> Result<Gram, Error> {
        let rows = |queries| {
            let encoded = self.kernel.encode(queries)?;
            let rows =
                self.layers().map(|(layer, index)| Ok(index.queries(count(layer, &encoded)?)?));
            rows.collect::<Result<Vec<_>, Error>>()
        };
        let queries = queries.map(rows).transpose()?;
        let (columns, large_columns) =
            self.own(&self.indexes.iter().map(Index::rows).collect::<Vec<_>>());
        let (rows, large_rows) = match &queries {
            Some(layers) => self.own(&layers.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            None => (columns.clone(), large_columns.clone()),
        };
        let scores = Scores { references: self.clone(), queries, large_rows, large_columns };
        Ok(Gram { scores: Box::new(scores), own: SelfScores { rows, columns } })
    }
}

struct Scores {
    references: Arc<Indexed>,
    /// The rows of each layer.
    queries: Option<Vec<Vec<Row>>>,
    large_rows: Vec<usize>,
    large_columns: Vec<usize>,
}

impl Scores {
    /// Each layer's weight, index and rows.
    fn layers(&self) -> impl Iterator<Item = (i128, &Index, &[Row])> {
        self.references.layers().enumerate().map(|(number, (layer, index))| {
            let rows = self.queries.as_ref().map_or(index.rows(), |queries| &queries[number]);
            (layer.weight, index, rows)
        })
    }

    fn fill(&self, block: &Block, scratch: &mut Scratch, plane: &mut Vec<f64>, out: &mut [f64]) {
        let width = block.columns.len();
        out.fill(0.0);
        for (weight, index, rows) in self.layers() {
            let (weight, tile) = (weight as f64, tile(index));
            let strips = rows[block.rows.clone()].chunks(tile.rows);
            for (rows, out) in strips.zip(out.chunks_mut(tile.rows * width)) {
                for left in (0..width).step_by(tile.columns) {
                    let (first, columns) =
                        (block.columns.start + left, tile.columns.min(width - left));
                    plane.resize(plane.len().max(rows.len() * columns), 0.0);
                    let plane = &mut plane[..rows.len() * columns];
                    index.fill(
                        &self.references.product,
                        rows,
                        first..first + columns,
                        scratch,
                        plane,
                    );
                    for (out, sums) in out.chunks_mut(width).zip(plane.chunks(columns)) {
                        out[left..]
                            .iter_mut()
                            .zip(sums)
                            .for_each(|(out, sum)| *out += weight * sum);
                    }
                }
            }
        }
        self.mend_large(block, out);
    }

    /// Redoes in integers the pairs whose sum in floats may have been rounded on the way.
    fn mend_large(&self, block: &Block, out: &mut [f64]) {
        let Block { rows, columns } = block;
        let across = self.large_rows.iter().filter(|row| rows.contains(row));
        let across = across.flat_map(|&row| columns.clone().map(move |column| (row, column)));
        let down = self.large_columns.iter().filter(|column| columns.contains(column));
        let down = down.flat_map(|&column| rows.clone().map(move |row| (row, column)));
        for (row, column) in across.chain(down) {
            out[(row - rows.start) * columns.len() + column - columns.start] =
                self.score(row, column);
        }
    }
}

fn tile(index: &Index) -> Tile {
    match index.route() {
        Route::Postings => Tile::whole_rows(1),
        _ => Tile { rows: Route::SQUARE, columns: Route::SQUARE },
    }
}

impl Scorer for Scores {
    fn shape(&self) -> Shape {
        let queries = self.queries.as_ref().map(|layers| layers[0].len());
        shape(queries, self.references.indexes[0].rows().len())
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let terms = self.layers().map(|(weight, index, rows)| {
            weight * index.pair(&rows[row], column).sum(&self.references.product) as i128
        });
        terms.sum::<i128>() as f64
    }

    fn tile(&self) -> Tile {
        self.references.indexes.iter().map(tile).fold(Tile { rows: 1, columns: 1 }, |a, b| Tile {
            rows: a.rows.max(b.rows),
            columns: a.columns.max(b.columns),
        })
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let (mut scratch, mut plane) = (Scratch::default(), Vec::new());
        Box::new(move |block: &Block, out: &mut [f64]| {
            self.fill(block, &mut scratch, &mut plane, out)
        })
    }
}
