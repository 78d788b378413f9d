//! What a bootstrap draws from each kind of item.

use super::{Error, likelihood::align};
use crate::{
    Run, Sequence,
    align::MultipleAlignment,
    dense::Vector,
    pairwise::{Item, Properties},
    phylo::AlignedDistances,
};

/// Items that can be bootstrapped: they line up as the rows of a table, whose columns are drawn.
///
/// | Item | A column is | Drawn |
/// |---|---|---|
/// | [`Sequence`] | One of a [multiple alignment](crate::align::MultipleAlignment) | In blocks, which keep k-mers and motifs whole |
/// | A [`Vector`], or a slice of numbers | One coordinate | Singly |
///
/// Every item gets the same columns, so a few shared differences are not drowned by the draw.
pub trait Resample: Item {
    /// What an item has in one column.
    type Cell: Sync;

    /// A row for each item, all of one length.
    ///
    /// # Errors
    ///
    /// If the items cannot be lined up.
    fn line_up(items: &[&Self]) -> Result<Vec<Vec<Self::Cell>>, Error>;

    /// Joins the blocks that were drawn from one row into a new item, for a measure to compare.
    fn rebuild(blocks: &[&[Self::Cell]], measure: &Properties) -> Self::Owned;

    /// How many neighbouring cells to draw together, where [`block`](super::Resampling::block)
    /// was asked for. By default their order means nothing, and it is 1.
    fn block(_asked: usize, _measure: &Properties) -> usize {
        1
    }

    /// Adds noise where a shared draw would overstate support: for each row, the share of its blocks
    /// that are drawn independently of the other rows. By default it is 0.
    ///
    /// # Errors
    ///
    /// If memory is short.
    fn own_shares(rows: &[Vec<Self::Cell>], _measure: &Properties) -> Result<Vec<f64>, Error> {
        Ok(vec![0.0; rows.len()])
    }

    /// Whether a cell only pads its row.
    fn is_gap(_cell: &Self::Cell) -> bool {
        false
    }
}

impl Resample for Sequence {
    type Cell = u8;

    fn line_up(sequences: &[&Self]) -> Result<Vec<Vec<u8>>, Error> {
        Ok(align(sequences, Run::new())?.into_rows())
    }

    /// A k-mer measure skips unknown letters, so an X keeps it from counting across a join. Any
    /// other gets the blocks end to end: all sequences have the same joins, so these are homologous.
    fn rebuild(blocks: &[&[u8]], measure: &Properties) -> Self {
        let separator: &[u8] = if measure.reach.is_some() { b"X" } else { b"" };
        let mut residues = blocks.join(separator);
        residues.retain(|cell| !Self::is_gap(cell));
        Self::new(residues).expect("residues stay residues")
    }

    fn block(asked: usize, measure: &Properties) -> usize {
        asked.saturating_add(measure.reach.map_or(0, |reach| reach.saturating_sub(1)))
    }

    /// Distant relatives share few k-mers, and lengths and composition then bias a k-mer measure
    /// in ways that no shared draw shows. So a sequence draws as large a share for itself as its
    /// distance from the nearest other, which keeps such splits from high support.
    fn own_shares(rows: &[Vec<u8>], measure: &Properties) -> Result<Vec<f64>, Error> {
        if measure.reach.is_none() {
            return Ok(vec![0.0; rows.len()]);
        }
        let nearest = Run::new().nearest(&AlignedDistances::new(rows, Run::new())?, 1)?;
        Ok(nearest.iter().map(|hits| hits.first().map_or(0.0, |hit| hit.score.min(1.0))).collect())
    }

    fn is_gap(cell: &u8) -> bool {
        *cell == MultipleAlignment::GAP
    }
}

macro_rules! coordinates {
    ($($number:ty),*) => {$(
        impl Resample for [$number] {
            type Cell = $number;

            fn line_up(vectors: &[&Self]) -> Result<Vec<Vec<$number>>, Error> {
                Ok(vectors.iter().map(|vector| vector.to_vec()).collect())
            }

            fn rebuild(blocks: &[&Self], _: &Properties) -> Vec<$number> {
                blocks.concat()
            }
        }
    )*};
}

coordinates!(f32, f64);

impl Resample for Vector {
    type Cell = f64;

    fn line_up(vectors: &[&Self]) -> Result<Vec<Vec<f64>>, Error> {
        Ok(vectors.iter().map(|vector| vector.to_vec()).collect())
    }

    fn rebuild(blocks: &[&[f64]], _: &Properties) -> Self {
        Self::new(blocks.concat()).expect("they are a vector's values")
    }
}
