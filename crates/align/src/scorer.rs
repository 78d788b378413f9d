use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    Block, Filler, Scorer, Sense, Shape, Tile,
    adapt::{self, SelfScores},
};

use crate::{Aligner, Error, Item, Mode, solver::Solver};

/// The largest distance that [`Alignments::into_distances`] makes of a score.
///
/// It stands for every normalised score under e⁻⁷, about 0.1%, including those of 0 and below.
pub const DISTANCE_CAP: f64 = 7.0;

/// Sequences prepared by [`Aligner::prepare`]. Clones share them, and threads can share clones.
///
/// ```
/// use protmetric_align::Aligner;
/// use protmetric_alphabet::Sequence;
/// use protmetric_pairwise::Run;
///
/// let known: [Sequence; 2] = ["MKVLAAGIW".parse()?, "HEAGAWGHEE".parse()?];
/// let references = "sw.b62".parse::<Aligner>()?.prepare(&known)?;
///
/// let batch: [Sequence; 1] = ["PAWHEAE".parse()?];
/// let hits = Run::new().nearest(&references.query(&batch)?, 1)?;
/// assert_eq!(hits[0][0].column, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct References {
    aligner: Aligner,
    sequences: Arc<Collection>,
}

impl References {
    pub(crate) fn new(aligner: &Aligner, codes: Vec<Arc<[u8]>>) -> Self {
        Self { aligner: aligner.clone(), sequences: Collection::new(codes) }
    }

    /// The number of references.
    pub fn len(&self) -> usize {
        self.sequences.codes.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The scorer with a row for each query and a column for each reference.
    ///
    /// # Errors
    ///
    /// As for [`Aligner::score`].
    pub fn query(
        &self,
        queries: impl IntoIterator<Item: AsRef<Sequence>>,
    ) -> Result<Alignments, Error> {
        Ok(self.query_encoded(self.aligner.encode(queries, Item::Query)?))
    }

    pub(crate) fn query_encoded(&self, queries: Vec<Arc<[u8]>>) -> Alignments {
        let Self { aligner, sequences: columns } = self.clone();
        Alignments { aligner, rows: Collection::new(queries), columns }
    }
}

/// An aligner's [`Scorer`], from [`Aligner::all_pairs`] or [`References::query`].
///
/// It owns its sequences, and aligns them when a collector asks.
#[derive(Clone, Debug)]
pub struct Alignments {
    aligner: Aligner,
    rows: Arc<Collection>,
    columns: Arc<Collection>,
}

impl Alignments {
    pub(crate) fn among(aligner: &Aligner, codes: Vec<Arc<[u8]>>) -> Self {
        let sequences = Collection::new(codes);
        Self { aligner: aligner.clone(), rows: sequences.clone(), columns: sequences }
    }

    /// What each sequence scores against itself. Those of references are computed once.
    pub fn self_scores(&self) -> SelfScores {
        let [rows, columns] = [&self.rows, &self.columns].map(|side| {
            // Not `get_or_init` alone: a thread waiting on rayon in there can be handed this same job.
            let scores = side.self_scores.get().unwrap_or_else(|| {
                let among = Self {
                    aligner: self.aligner.clone(),
                    rows: side.clone(),
                    columns: side.clone(),
                };
                let diagonal = SelfScores::diagonal(&among).expect("one collection, never NaN");
                side.self_scores.get_or_init(|| diagonal.rows)
            });
            scores.clone()
        });
        SelfScores { rows, columns }
    }

    /// The distances for trees: −ln(S(x,y) / √(S(x,x)·S(y,y))), from 0 to [`DISTANCE_CAP`].
    ///
    /// Identity is a distance already, and stays as it is.
    ///
    /// ```
    /// use protmetric_align::Aligner;
    /// use protmetric_alphabet::Sequence;
    /// use protmetric_pairwise::Scorer;
    ///
    /// let proteins: [Sequence; 2] = ["WWWW".parse()?, "W".parse()?];
    /// let distances = "sw.b62".parse::<Aligner>()?.all_pairs(&proteins)?.into_distances()?;
    /// assert_eq!(distances.score(0, 1), -0.5_f64.ln());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoDistance`] for the first sequence that fails [`Aligner::has_distances`].
    pub fn into_distances(self) -> Result<Box<dyn Scorer>, Error> {
        if self.aligner.mode() == Mode::Identity {
            self.refuse_first(
                [&self.rows, &self.columns]
                    .map(|side| side.codes.iter().position(|codes| codes.is_empty())),
            )?;
            return Ok(Box::new(self));
        }
        let own = self.self_scores();
        self.refuse_first(
            [&own.rows, &own.columns].map(|side| side.iter().position(|&score| score <= 0.0)),
        )?;
        let distance = |_, _, share: f64| 0.0 - share.clamp(0.0, 1.0).ln().max(-DISTANCE_CAP);
        Ok(Box::new(adapt::map(adapt::normalise(self, own)?, Sense::Distance, distance)))
    }

    fn refuse_first(&self, row_and_column: [Option<usize>; 2]) -> Result<(), Error> {
        let item = match row_and_column {
            [Some(row), _] if self.shape().is_one_collection() => Item::Sequence(row),
            [Some(row), _] => Item::Query(row),
            [_, Some(column)] => Item::Reference(column),
            [None, None] => return Ok(()),
        };
        Err(Error::NoDistance { item })
    }

    fn solver(&self) -> Solver<'_> {
        Solver::new(&self.aligner.scheme)
    }
}

impl Scorer for Alignments {
    fn shape(&self) -> Shape {
        let (rows, columns) = (self.rows.codes.len(), self.columns.codes.len());
        if Arc::ptr_eq(&self.rows, &self.columns) {
            Shape::Symmetric(rows)
        } else {
            Shape::Cross { rows, columns }
        }
    }

    fn sense(&self) -> Sense {
        self.aligner.mode().sense()
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.solver().pair(&self.rows.codes[row], &self.columns.codes[column])
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        let columns = self.columns.pick(columns.iter().copied());
        self.solver().block(&self.rows.pick([row]), &columns, out);
    }

    /// One side must have enough sequences to fill the lanes evenly.
    fn tile(&self) -> Tile {
        let rows = match self.shape() {
            Shape::Cross { columns, .. } => ((1 << 16) / columns.max(1)).clamp(16, 2048),
            _ => 16,
        };
        Tile { rows, columns: 2048 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut solver = self.solver();
        Box::new(move |block: &Block, out: &mut [f64]| {
            let Block { rows, columns } = block.clone();
            solver.block(&self.rows.pick(rows), &self.columns.pick(columns), out);
        })
    }
}

struct Collection {
    codes: Vec<Arc<[u8]>>,
    self_scores: OnceLock<Vec<f64>>,
}

impl Collection {
    fn new(codes: Vec<Arc<[u8]>>) -> Arc<Self> {
        Arc::new(Self { codes, self_scores: OnceLock::new() })
    }

    fn pick(&self, positions: impl IntoIterator<Item = usize>) -> Vec<&[u8]> {
        positions.into_iter().map(|position| &*self.codes[position]).collect()
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} sequences", self.codes.len())
    }
}
