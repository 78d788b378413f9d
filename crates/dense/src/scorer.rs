//! Exact scores of prepared vectors.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch};
use protmetric_pairwise::{
    Block, BoxedError, Compare, Filler, Prepared, Scorer, Screen, Sense, Shape, Tile,
    adapt::SelfScores,
};

use crate::{
    Aligned, Error, Measure, Vector,
    product::{Columns, Floats},
    quantised::{Quantised, QuantisedScreen},
};

/// With fewer rows, packing the columns costs more than it gains.
const FEWEST_TO_PACK: usize = 4;

/// The references, and their 16-bit copies once a search has asked for those.
pub(crate) struct Index {
    measure: Measure,
    vectors: Vec<Vector>,
    quantised: OnceLock<Quantised>,
}

impl Index {
    pub(crate) fn new(measure: Measure, references: &[&Vector]) -> Result<Self, Error> {
        let vectors = alike(references.first().copied(), references)?;
        Ok(Self { measure, vectors, quantised: OnceLock::new() })
    }
}

/// Copies vectors, if they all have the dimension of `model`.
fn alike(model: Option<&Vector>, vectors: &[&Vector]) -> Result<Vec<Vector>, Error> {
    let copy = |&vector: &&Vector| match model {
        Some(model) if model.len() != vector.len() => {
            Err(Error::Dimensions(vector.len(), model.len()))
        }
        _ => Ok(vector.clone()),
    };
    vectors.iter().map(copy).collect()
}

impl Prepared<Vector> for Index {
    fn scorer(self: Arc<Self>, queries: Option<&[&Vector]>) -> Result<Box<dyn Scorer>, BoxedError> {
        let queries = queries.map(|queries| alike(self.vectors.first(), queries)).transpose()?;
        Ok(Box::new(Pairs { index: self, queries }))
    }
}

struct Pairs {
    index: Arc<Index>,
    queries: Option<Vec<Vector>>,
}

impl Pairs {
    fn rows(&self) -> &[Vector] {
        self.queries.as_ref().unwrap_or(&self.index.vectors)
    }

    fn filler_of<const DIFFERENCE: bool>(&self) -> Box<dyn Filler + '_> {
        let (mut packed, mut sums) = (Columns::<Floats<DIFFERENCE>>::default(), Aligned::default());
        let (measure, level) = (self.index.measure, Level::new());
        Box::new(move |block: &Block, out: &mut [f64]| {
            let rows = &self.rows()[block.rows.clone()];
            let columns = &self.index.vectors[block.columns.clone()];
            let outs = rows.iter().zip(out.chunks_exact_mut(columns.len()));
            if rows.len() < FEWEST_TO_PACK {
                return outs.for_each(|(x, out)| measure.listed(x, |at| &columns[at], out));
            }
            packed.pack(columns.len(), columns[0].len(), |at| &columns[at]);
            let width =
                packed.multiply(level, (rows.len(), |at| &rows[at]), 0..columns.len(), &mut sums);
            let squares: Vec<_> = columns.iter().map(|y| y.square).collect();
            dispatch!(level, _ => for ((x, out), sums) in outs.zip(sums.chunks_exact(width)) {
                for ((score, &sum), &square) in out.iter_mut().zip(sums).zip(&squares) {
                    *score = measure.of_sum(sum, x.square, square);
                }
            });
        })
    }
}

impl Scorer for Pairs {
    fn shape(&self) -> Shape {
        Shape::new(self.queries.as_ref().map(Vec::len), self.index.vectors.len(), true)
    }

    fn sense(&self) -> Sense {
        self.index.measure.properties().sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let mut score = [0.0];
        self.score_listed(row, &[column], &mut score);
        score[0]
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        let Index { measure, vectors, .. } = &*self.index;
        measure.listed(&self.rows()[row], |at| &vectors[columns[at]], &mut out[..columns.len()]);
    }

    fn self_scores(&self) -> Result<SelfScores, protmetric_pairwise::Error> {
        let measure = self.index.measure;
        let own = |x: &Vector| {
            let sum = if measure.takes_differences() { 0.0 } else { x.square };
            measure.of_sum(sum, x.square, x.square)
        };
        let [rows, columns] =
            [self.rows(), &self.index.vectors].map(|side| side.iter().map(own).collect());
        Ok(SelfScores { rows, columns })
    }

    fn tile(&self) -> Tile {
        Tile { rows: 384, columns: 128 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        match self.index.measure.takes_differences() {
            true => self.filler_of::<true>(),
            false => self.filler_of::<false>(),
        }
    }

    fn screen(&self) -> Option<Box<dyn Screen + '_>> {
        let Index { measure, vectors, quantised } = &*self.index;
        // Not in `get_or_init`: a thread that waits on rayon in there can be handed this same job.
        if quantised.get().is_none() {
            let _ = quantised.set(Quantised::new(*measure, vectors)?);
        }
        Some(Box::new(QuantisedScreen::new(quantised.get()?, self.queries.as_deref())?))
    }
}
