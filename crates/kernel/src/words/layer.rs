//! Subsets of one weight and size, whose dot products are summed together.

use protmetric_alphabet::Encoded;
use protmetric_kword::tally;
use protmetric_overlap::{BagIndex, Bags, Index, Row, Scratch, Sum};
use protmetric_pairwise::{Block, Tile};
use rayon::prelude::*;
use sprs::CsVec;

use super::{
    shifts::{Shifts, Spelt},
    subset::Subset,
};
use crate::Error;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub(super) weight: i128,
    subsets: Vec<Subset>,
    families: Vec<Shifts>,
}

/// A layer of the references.
pub(super) enum LayerIndex {
    Counts(Index),
    Bags(BagIndex),
}

/// A layer of the queries, in the form of its index.
pub(super) enum LayerRows {
    Counts(Vec<Row>),
    Bags(Bags),
}

impl Layer {
    pub(super) fn all(subsets: &[Subset]) -> Vec<Self> {
        let alike = subsets.chunk_by(|a, b| (a.weight, a.words()) == (b.weight, b.words()));
        let layers = alike.flat_map(|alike| alike.chunks(usize::MAX / alike[0].words()));
        layers
            .map(|subsets| Self {
                weight: subsets[0].weight,
                subsets: subsets.into(),
                families: Shifts::all(subsets),
            })
            .collect()
    }

    /// The counts under each subset, side by side.
    pub(super) fn count(&self, letters: &[u8]) -> Result<CsVec<u32>, Error> {
        let (mut codes, words) =
            (Vec::with_capacity(letters.len() * self.subsets.len()), self.subsets[0].words());
        for (number, subset) in self.subsets.iter().enumerate() {
            let start = codes.len();
            subset.push_codes(letters, &mut codes);
            codes[start..].iter_mut().for_each(|code| *code += number * words);
        }
        Ok(tally(codes, self.subsets.len() * words)?)
    }

    fn count_all(&self, sequences: &[Encoded]) -> Result<Vec<CsVec<u32>>, Error> {
        sequences.par_iter().map(|sequence| self.count(sequence.codes())).collect()
    }

    /// Bags are the quicker to make, and counts the quicker to search.
    pub(super) fn index(&self, all: &[Encoded], as_bags: bool) -> Result<LayerIndex, Error> {
        let (words, members) =
            (self.subsets[0].words(), Vec::from_iter(self.families.iter().map(Shifts::len)));
        let bags =
            as_bags.then(|| BagIndex::new(words, &members, &Spelt::new(&self.families, all)));
        Ok(match bags.transpose()?.flatten() {
            Some(bags) => LayerIndex::Bags(bags),
            None => LayerIndex::Counts(Index::new(self.count_all(all)?, &[Sum::product()])?),
        })
    }

    pub(super) fn queries(&self, index: &LayerIndex, all: &[Encoded]) -> Result<LayerRows, Error> {
        Ok(match index {
            LayerIndex::Counts(index) => LayerRows::Counts(index.queries(self.count_all(all)?)?),
            LayerIndex::Bags(index) => {
                LayerRows::Bags(index.queries(&Spelt::new(&self.families, all))?)
            }
        })
    }
}

impl LayerIndex {
    /// Each reference's dot product with itself.
    pub(super) fn squares(&self) -> Vec<i128> {
        match self {
            Self::Counts(index) => index.moments().map(|moments| moments.squares as i128).collect(),
            Self::Bags(index) => index.squares().iter().map(|&square| square.into()).collect(),
        }
    }

    pub(super) fn tile(&self) -> Tile {
        match self {
            Self::Counts(index) => index.tile(),
            Self::Bags(_) => BagIndex::TILE,
        }
    }

    /// Adds `weight` times a block of dot products. Without queries, the rows are references too.
    pub(super) fn add(
        &self,
        weight: f64,
        queries: Option<&LayerRows>,
        Block { rows, columns }: &Block,
        (scratch, plane): &mut (Scratch, Vec<f64>),
        out: &mut [f64],
    ) {
        let (index, rows) = match (self, queries) {
            (Self::Counts(index), Some(LayerRows::Counts(all))) => {
                (index, all[rows.clone()].into())
            }
            (Self::Counts(index), _) => (index, index.references(rows.clone())),
            (Self::Bags(index), queries) => {
                let bags = if let Some(LayerRows::Bags(bags)) = queries {
                    bags
                } else {
                    index.references()
                };
                return index.add(weight, (bags, rows.clone()), columns.clone(), scratch, out);
            }
        };
        let (tile, width, product) = (index.tile(), columns.len(), Sum::product());
        for left in (0..width).step_by(tile.columns) {
            let (first, count) = (columns.start + left, tile.columns.min(width - left));
            for (rows, out) in rows.chunks(tile.rows).zip(out.chunks_mut(tile.rows * width)) {
                plane.resize(plane.len().max(rows.len() * count), 0.0);
                let plane = &mut plane[..rows.len() * count];
                index.fill(&product, rows, first..first + count, scratch, plane);
                for (out, sums) in out.chunks_mut(width).zip(plane.chunks(count)) {
                    out[left..].iter_mut().zip(sums).for_each(|(out, sum)| *out += weight * sum);
                }
            }
        }
    }
}
