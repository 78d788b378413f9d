use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{
    self as pairwise, Block, BoxedError, Filler, Prepared, Scorer, Sense, Shape, Tile,
    adapt::SelfScores,
};

use crate::{Aligner, Item, solver::Solver};

/// The alignment scores of many pairs, as a [`Scorer`], from [`Aligner::all_pairs`].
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

    /// Encoded queries in place of the rows.
    pub(crate) fn against(&self, queries: Vec<Arc<[u8]>>) -> Self {
        Self { rows: Collection::new(queries), ..self.clone() }
    }

    fn solver(&self) -> Solver<'_> {
        Solver::new(&self.aligner.scoring)
    }
}

impl Prepared<Sequence> for Alignments {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        Ok(Box::new(match queries {
            Some(queries) => self.against(self.aligner.encode(queries, Item::Query)?),
            None => Self::clone(&self),
        }))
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

    /// Those of the references are computed once.
    fn self_scores(&self) -> Result<SelfScores, pairwise::Error> {
        let of = |side: &Arc<Collection>| {
            // Not in `get_or_init`: a thread waiting on rayon in there can be handed this same job.
            if let Some(scores) = side.self_scores.get() {
                return Ok::<_, pairwise::Error>(scores.clone());
            }
            let among = Self { rows: side.clone(), columns: side.clone(), ..self.clone() };
            let diagonal = SelfScores::diagonal(&among)?;
            Ok(side.self_scores.get_or_init(|| diagonal.rows).clone())
        };
        Ok(SelfScores { rows: of(&self.rows)?, columns: of(&self.columns)? })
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
