//! Where a formula's sums come from: one face for the two kinds of index.

use std::ops::Range;

use protmetric_overlap::{Index, Route, Row, Scratch, SpreadIndex, Sum, Value};
use protmetric_pairwise::Tile;
use sprs::CsVec;

use crate::Error;

pub(crate) trait Source: Send + Sync + 'static {
    type Value: Value;

    fn references(&self) -> &[Row<Self::Value>];
    fn queries(&self, vectors: Vec<CsVec<Self::Value>>) -> Result<Vec<Row<Self::Value>>, Error>;
    fn tile(&self) -> Tile;
    fn pair<const N: usize>(
        &self,
        sums: &[Sum<Self::Value>; N],
        row: &Row<Self::Value>,
        reference: usize,
    ) -> [f64; N];
    fn fill(
        &self,
        sum: &Sum<Self::Value>,
        rows: &[Row<Self::Value>],
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    );
}

impl<V: Value> Source for Index<V> {
    type Value = V;

    fn references(&self) -> &[Row<V>] {
        self.rows()
    }

    fn queries(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        Ok(self.queries(vectors)?)
    }

    fn tile(&self) -> Tile {
        match self.route() {
            Route::Postings => Tile::whole_rows(1),
            Route::Lanes => Tile { rows: Route::SQUARE, columns: Route::SQUARE },
        }
    }

    fn pair<const N: usize>(&self, sums: &[Sum<V>; N], row: &Row<V>, reference: usize) -> [f64; N] {
        let pair = self.pair(row, reference);
        sums.each_ref().map(|sum| pair.sum(sum))
    }

    fn fill(
        &self,
        sum: &Sum<V>,
        rows: &[Row<V>],
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        self.fill(sum, rows, references, scratch, out);
    }
}

/// Its only sum is the dot product.
impl Source for SpreadIndex {
    type Value = u32;

    fn references(&self) -> &[Row] {
        self.rows()
    }

    fn queries(&self, vectors: Vec<CsVec<u32>>) -> Result<Vec<Row>, Error> {
        Ok(self.queries(vectors)?)
    }

    fn tile(&self) -> Tile {
        Tile::whole_rows(Self::ROWS)
    }

    fn pair<const N: usize>(&self, _: &[Sum; N], row: &Row, reference: usize) -> [f64; N] {
        [self.pair(row, reference); N]
    }

    fn fill(
        &self,
        _: &Sum,
        rows: &[Row],
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        self.fill(rows, references, scratch, out);
    }
}
