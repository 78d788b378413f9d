//! Where a formula's sums come from: one face for the two kinds of index.

use std::{borrow::Cow, ops::Range};

use protmetric_overlap::{Index, Moments, Row, Scratch, SpreadIndex, Sum, Value};
use protmetric_pairwise::Tile;
use sprs::CsVec;

use crate::Error;

pub(crate) trait Source: Send + Sync + 'static {
    type Value: Value;

    fn moments(&self) -> Vec<Moments>;
    fn references(&self, range: Range<usize>) -> Cow<'_, [Row<Self::Value>]>;
    fn queries(&self, vectors: Vec<CsVec<Self::Value>>) -> Result<Vec<Row<Self::Value>>, Error>;
    fn tile(&self) -> Tile;
    /// Itself, if it is a plain index.
    fn index(&self) -> Option<&Index<Self::Value>>;
    fn pair(&self, sums: &[Sum<Self::Value>], row: &Row<Self::Value>, reference: usize)
    -> Vec<f64>;
    fn fill(
        &self,
        sums: &[Sum<Self::Value>],
        pairs: (&[Row<Self::Value>], Range<usize>),
        scratch: &mut Scratch,
        blocks: &mut [&mut [f64]],
    );
}

impl<V: Value> Source for Index<V> {
    type Value = V;

    fn moments(&self) -> Vec<Moments> {
        self.moments().collect()
    }

    fn references(&self, range: Range<usize>) -> Cow<'_, [Row<V>]> {
        self.references(range)
    }

    fn queries(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        Ok(self.queries(vectors)?)
    }

    fn tile(&self) -> Tile {
        self.tile()
    }

    fn index(&self) -> Option<&Self> {
        Some(self)
    }

    fn pair(&self, sums: &[Sum<V>], row: &Row<V>, reference: usize) -> Vec<f64> {
        let pair = self.pair(row, reference);
        sums.iter().map(|sum| pair.sum(sum)).collect()
    }

    fn fill(
        &self,
        sums: &[Sum<V>],
        (rows, references): (&[Row<V>], Range<usize>),
        scratch: &mut Scratch,
        blocks: &mut [&mut [f64]],
    ) {
        self.fill_each(sums, rows, references, scratch, blocks);
    }
}

/// Its only sum is the dot product.
impl Source for SpreadIndex {
    type Value = u32;

    fn moments(&self) -> Vec<Moments> {
        self.rows().iter().map(Row::moments).collect()
    }

    fn references(&self, range: Range<usize>) -> Cow<'_, [Row]> {
        Cow::Borrowed(&self.rows()[range])
    }

    fn queries(&self, vectors: Vec<CsVec<u32>>) -> Result<Vec<Row>, Error> {
        Ok(self.queries(vectors)?)
    }

    fn tile(&self) -> Tile {
        Tile::whole_rows(Self::ROWS)
    }

    fn index(&self) -> Option<&Index> {
        None
    }

    fn pair(&self, _: &[Sum], row: &Row, reference: usize) -> Vec<f64> {
        vec![self.pair(row, reference)]
    }

    fn fill(
        &self,
        _: &[Sum],
        (rows, references): (&[Row], Range<usize>),
        scratch: &mut Scratch,
        blocks: &mut [&mut [f64]],
    ) {
        self.fill(rows, references, scratch, blocks[0]);
    }
}
