use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::SelfScores;
use crate::{Block, Candidates, Error, Filler, Scorer, Sense, Shape, Strangers, Tile};

/// Transforms each score by `f(row, column, score)`. `sense` says whether the results are distances
/// or similarities.
///
/// If the scorer is symmetric, `f` must treat row and column alike.
///
/// ```
/// use protmetric_pairwise::{Scorer, Sense, Shape, adapt, from_fn};
///
/// let similarity = from_fn(Shape::Symmetric(2), Sense::Similarity, |_, _| 0.75);
/// let distance = adapt::map(similarity, Sense::Distance, |_, _, score| 1.0 - score);
/// assert_eq!(distance.score(0, 1), 0.25);
/// ```
pub fn map<S, F>(scorer: S, sense: Sense, f: F) -> impl Scorer
where
    S: Scorer,
    F: Fn(usize, usize, f64) -> f64 + Send + Sync,
{
    Map { scorer, sense, f, keeps_zeros: false, self_scores: None }
}

pub(super) struct Map<S, F> {
    pub(super) scorer: S,
    pub(super) sense: Sense,
    pub(super) f: F,
    /// Whether `f` gives 0 for 0, so that a sparse kernel stays sparse.
    pub(super) keeps_zeros: bool,
    pub(super) self_scores: Option<SelfScores>,
}

impl<S: Scorer, F: Fn(usize, usize, f64) -> f64 + Send + Sync> Scorer for Map<S, F> {
    fn shape(&self) -> Shape {
        self.scorer.shape()
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        (self.f)(row, column, self.scorer.score(row, column))
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        self.scorer.score_listed(row, columns, out);
        for (&column, score) in columns.iter().zip(out) {
            *score = (self.f)(row, column, *score);
        }
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        self.self_scores.clone().map_or_else(|| SelfScores::diagonal(self), Ok)
    }

    fn failure(&self) -> Option<Error> {
        self.scorer.failure()
    }

    fn tile(&self) -> Tile {
        self.scorer.tile()
    }

    fn strangers(&self) -> Option<&Strangers> {
        self.keeps_zeros.then(|| self.scorer.strangers())?.filter(|strangers| strangers.is_zero())
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(MapFiller { inner: self.scorer.filler(), f: &self.f })
    }
}

struct MapFiller<'a, F> {
    inner: Box<dyn Filler + 'a>,
    f: &'a F,
}

impl<F: Fn(usize, usize, f64) -> f64 + Sync> Filler for MapFiller<'_, F> {
    fn fill(&mut self, block: &Block, out: &mut [f64]) {
        self.inner.fill(block, out);
        apply(block, out, self.f);
    }

    fn fill_both(&mut self, block: &Block, forward: &mut [f64], backward: &mut [f64]) {
        self.inner.fill_both(block, forward, backward);
        apply(block, forward, self.f);
        apply(block, backward, |row, column, score| (self.f)(column, row, score));
    }

    fn candidates(&mut self, row: usize, columns: Range<usize>, found: &mut Candidates) {
        self.inner.candidates(row, columns, found);
        for (&column, score) in found.columns.iter().zip(&mut found.scores) {
            *score = (self.f)(row, column as usize, *score);
        }
    }

    fn stranger(&mut self, row: usize, column: usize) -> f64 {
        (self.f)(row, column, self.inner.stranger(row, column))
    }
}

fn apply(block: &Block, scores: &mut [f64], f: impl Fn(usize, usize, f64) -> f64) {
    let rows = block.rows.clone().zip(scores.chunks_exact_mut(block.columns.len()));
    dispatch!(Level::new(), _ => for (row, scores) in rows {
        for (column, score) in block.columns.clone().zip(scores) {
            *score = f(row, column, *score);
        }
    });
}
