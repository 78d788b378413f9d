use std::{f64::consts::LN_2, sync::Arc};

use protmetric_align::filter::{Level, segments};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    Block, BoxedError, Compare, Error, Filler, Prepared, Properties, References, Scorer, Sense,
    Shape, Tile, adapt::SelfScores,
};

use crate::{residues, sides::Sides};

/// Karlin and Altschul's λ and K for BLOSUM62 without gaps.
const LAMBDA: f64 = 0.3176;
const K: f64 = 0.134;

/// `segment`: the best pair of ungapped segments, in bits above chance.
///
/// If S is the highest BLOSUM62 score of a stretch of x against an equally long stretch of y, the
/// similarity is (λS − ln Kmn) / ln 2, for lengths m and n. That is −log₂ of the number of such
/// matches expected of two random sequences, so unrelated pairs score about 0 at any length.
/// Unknown residues, and all but the start of a low-complexity tract, score −1, and do not count in the lengths.
///
/// It is exact, and takes time m·n like an aligner, but two operations a cell in place of ten.
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_homology::Segment;
/// use protmetric_pairwise::{References, Run};
///
/// let proteins: [Sequence; 3] =
///     ["MVLSPADKTNVKAAWGKVGA".parse()?, "SGRGKQGGKARAKAKTRSSR".parse()?, "LTPEEKSAVTALWGKV".parse()?];
/// let nearest = Run::new().nearest(&References::new(&Segment, &proteins)?.all_pairs()?, 1)?;
/// assert_eq!(nearest[0][0].column, 2);
/// assert!(nearest[0][0].score > 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Segment;

struct Segments {
    sides: Sides<Item>,
    in_bits: bool,
}

#[derive(Debug)]
struct Item {
    codes: Vec<u8>,
    /// Its half of ln Kmn.
    chance: f64,
}

impl Item {
    fn new(sequence: &Sequence) -> Self {
        let codes = residues::masked(sequence.as_bytes());
        let known = codes.iter().filter(|&&code| code != residues::UNKNOWN).count();
        Self { codes, chance: (K.sqrt() * known as f64).ln() }
    }
}

impl Compare<Sequence> for Segment {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        Ok(References::new(self, &[x, y])?.all_pairs()?.score(0, 1))
    }

    fn name(&self) -> String {
        "segment".into()
    }

    fn properties(&self) -> Properties {
        Properties::similarity()
    }

    /// It needs one standard amino acid.
    fn is_usable(&self, sequence: &Sequence) -> bool {
        residues::has_known(sequence)
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Ok(Arc::new(Sides::new(references, Item::new)))
    }
}

impl Prepared<Sequence> for Sides<Item> {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        Ok(Box::new(Segments { sides: self.with_rows(queries, Item::new), in_bits: true }))
    }

    fn uncorrected(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        Ok(Box::new(Segments { sides: self.with_rows(queries, Item::new), in_bits: false }))
    }
}

impl Segments {
    fn fill<'a>(&self, rows: &[Item], columns: impl Iterator<Item = &'a Item>, out: &mut [f64]) {
        let (codes, chances): (Vec<_>, Vec<_>) = columns.map(|y| (&*y.codes, y.chance)).unzip();
        segments::block(
            Level::new(),
            &rows.iter().map(|x| &*x.codes).collect::<Vec<_>>(),
            &codes,
            out,
        );
        if self.in_bits {
            for (x, out) in rows.iter().zip(out.chunks_exact_mut(chances.len().max(1))) {
                for (score, chance) in out.iter_mut().zip(&chances) {
                    *score = (LAMBDA * *score - (x.chance + chance)) / LN_2;
                }
            }
        }
    }
}

impl Scorer for Segments {
    fn shape(&self) -> Shape {
        self.sides.shape
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let mut score = [0.0];
        self.score_listed(row, &[column], &mut score);
        score[0]
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        let columns = columns.iter().map(|&column| &self.sides.columns[column]);
        self.fill(&self.sides.rows[row..=row], columns, out);
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        let of = |side: &Arc<[Item]>| {
            let (rows, columns, shape) = (side.clone(), side.clone(), Shape::Symmetric(side.len()));
            SelfScores::diagonal(&Self { sides: Sides { rows, columns, shape }, ..*self })
        };
        let own = of(&self.sides.columns)?;
        let is_square = self.sides.shape.is_one_collection();
        Ok(if is_square { own } else { SelfScores { rows: of(&self.sides.rows)?.rows, ..own } })
    }

    /// Enough columns to repay laying the rows out.
    fn tile(&self) -> Tile {
        Tile { rows: 48, columns: 2048 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(|block: &Block, out: &mut [f64]| {
            let Block { rows, columns } = block.clone();
            self.fill(&self.sides.rows[rows], self.sides.columns[columns].iter(), out);
        })
    }
}
