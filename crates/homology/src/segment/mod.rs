mod scan;

use std::f64::consts::LN_2;

use fearless_simd::Level;
use protmetric_align::DISTANCE_CAP;
use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    Block, Filler, Scorer, Sense, Shape, Tile,
    adapt::{self, SelfScores},
};

use crate::{Error, error::checked, residues, sides::Sides};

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
/// use protmetric_pairwise::Run;
///
/// let proteins: [Sequence; 3] =
///     ["MVLSPADKTNVKAAWGKVGA".parse()?, "SGRGKQGGKARAKAKTRSSR".parse()?, "LTPEEKSAVTALWGKV".parse()?];
/// let nearest = Run::new().nearest(&Segment::prepare(&proteins)?, 1)?;
/// assert_eq!(nearest[0][0].column, 2);
/// assert!(nearest[0][0].score > 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Segment {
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

impl Segment {
    /// Whether a sequence can be compared: it needs one standard amino acid.
    pub fn is_usable(sequence: &Sequence) -> bool {
        residues::has_known(sequence)
    }

    /// The similarity of one pair.
    ///
    /// # Errors
    ///
    /// If a sequence is not [usable](Self::is_usable).
    pub fn between(x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(Self::prepare(&[x, y])?.score(0, 1))
    }

    /// The scorer of references against each other.
    ///
    /// # Errors
    ///
    /// If a sequence is not [usable](Self::is_usable).
    pub fn prepare<S: AsRef<Sequence>>(references: &[S]) -> Result<Self, Error> {
        let sides = Sides::new(&checked(references, Self::is_usable)?, Item::new);
        Ok(Self { sides, in_bits: true })
    }

    /// The scorer of queries against the same references.
    ///
    /// # Errors
    ///
    /// If a query is not [usable](Self::is_usable).
    pub fn against<S: AsRef<Sequence>>(&self, queries: &[S]) -> Result<Self, Error> {
        let queries = checked(queries, Self::is_usable)?;
        Ok(Self { sides: self.sides.with_rows(Some(&queries), Item::new), in_bits: true })
    }

    /// Distances as an aligner's: −ln(S(x,y) / √(S(x,x)·S(y,y))), from 0 to [`DISTANCE_CAP`].
    ///
    /// # Errors
    ///
    /// If this scorer has queries.
    pub fn into_distances(self) -> Result<impl Scorer, Error> {
        let raw = Self { in_bits: false, ..self };
        let own = SelfScores::diagonal(&raw)?;
        let distance = |_, _, share: f64| 0.0 - share.min(1.0).ln().max(-DISTANCE_CAP);
        Ok(adapt::map(adapt::normalise(raw, own)?, Sense::Distance, distance))
    }

    fn fill<'a>(&self, rows: &[Item], columns: impl Iterator<Item = &'a Item>, out: &mut [f64]) {
        let (codes, chances): (Vec<_>, Vec<_>) = columns.map(|y| (&*y.codes, y.chance)).unzip();
        scan::block(Level::new(), &rows.iter().map(|x| &*x.codes).collect::<Vec<_>>(), &codes, out);
        if self.in_bits {
            for (x, out) in rows.iter().zip(out.chunks_exact_mut(chances.len().max(1))) {
                for (score, chance) in out.iter_mut().zip(&chances) {
                    *score = (LAMBDA * *score - (x.chance + chance)) / LN_2;
                }
            }
        }
    }
}

impl Scorer for Segment {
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
