use std::{f64::consts::LN_2, sync::Arc};

use protmetric_align::filter::{Level, segments};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    BoxedError, Compare, Featurise, Featurised, FillFeatures, Prepared, Properties, References,
    Shape, Tile,
};
use rayon::prelude::*;

use crate::residues;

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
        Ok(Arc::new(Featurised::new(Segments { in_bits: true }, references)?))
    }
}

impl Segments {
    fn fill(&self, rows: &[&Item], columns: &[&Item], out: &mut [f64]) {
        let [x, y] = [rows, columns].map(|side| Vec::from_iter(side.iter().map(|x| &*x.codes)));
        segments::block(Level::new(), &x, &y, out);
        let chances = Vec::from_iter(columns.iter().map(|y| y.chance));
        for (x, out) in rows.iter().zip(out.chunks_exact_mut(y.len())).filter(|_| self.in_bits) {
            for (score, chance) in out.iter_mut().zip(&chances) {
                *score = (LAMBDA * *score - (x.chance + chance)) / LN_2;
            }
        }
    }
}

impl Featurise for Segments {
    type Item = Sequence;
    type Features = Item;

    fn properties(&self) -> Properties {
        Segment.properties()
    }

    fn extract(&self, sequences: &[&Sequence], _: bool) -> Result<Vec<Item>, BoxedError> {
        Ok(sequences.par_iter().with_min_len(16).map(|sequence| Item::new(sequence)).collect())
    }

    fn score(&self, x: &Item, y: &Item) -> Result<f64, BoxedError> {
        let mut score = [0.0];
        self.fill(&[x], &[y], &mut score);
        Ok(score[0])
    }

    fn filler(&self) -> Option<FillFeatures<'_, Item>> {
        Some(Box::new(|rows, columns, out| self.fill(rows, columns, out)))
    }

    /// Enough columns to repay laying the rows out.
    fn tile(&self, _: Shape) -> Tile {
        Tile { rows: 48, columns: 2048 }
    }

    fn uncorrected(&self) -> Option<Self> {
        Some(Self { in_bits: false })
    }
}
