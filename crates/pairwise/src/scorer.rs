use std::{cmp::Ordering, ops::Range, sync::Arc};

use crate::{Block, Candidates, Error, Screen, Shape, Strangers, Tile, adapt::SelfScores};

/// Whether scores are distances or similarities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sense {
    /// A smaller score means more alike.
    Distance,
    /// A larger score means more alike.
    Similarity,
}

impl Sense {
    /// A sort key that puts the most alike first: the score, negated if it is a similarity.
    #[inline]
    pub fn rank(self, score: f64) -> f64 {
        match self {
            Self::Distance => score + 0.0,
            Self::Similarity => 0.0 - score,
        }
    }

    /// Orders two scores, the more alike first.
    #[inline]
    pub fn order(self, a: f64, b: f64) -> Ordering {
        self.rank(a).total_cmp(&self.rank(b))
    }
}

/// A table of scores that are computed on demand: a row for each query, and a column for each
/// reference.
///
/// Three methods are enough to work with every collector. The others are for speed, and must
/// not change a score's bits.
pub trait Scorer: Send + Sync {
    /// The numbers of rows and columns, and whether they are the same items.
    fn shape(&self) -> Shape;

    /// Whether the scores are distances or similarities.
    fn sense(&self) -> Sense;

    /// The score of one pair. Like a slice, it may panic on a position outside its shape.
    fn score(&self, row: usize, column: usize) -> f64;

    /// What each row and each column scores against itself; by default the diagonal.
    ///
    /// # Errors
    ///
    /// As for [`SelfScores::diagonal`].
    fn self_scores(&self) -> Result<SelfScores, Error> {
        SelfScores::diagonal(&self)
    }

    /// The error behind a score that could not be computed. Such a score is NaN, on which every
    /// [`Run`](crate::Run) stops and returns this.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// Writes the scores of one row at the listed columns.
    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        for (&column, score) in columns.iter().zip(out) {
            *score = self.score(row, column);
        }
    }

    /// The size of block that this scorer computes fastest. Collectors may ask for any other.
    fn tile(&self) -> Tile {
        Tile::default()
    }

    /// If a row has something in common with few columns: how the others score. Searches then ask
    /// for [candidates](Filler::candidates) in place of blocks.
    #[doc(hidden)]
    fn strangers(&self) -> Option<&Strangers> {
        None
    }

    /// If scores can be bounded for less than they cost: what does so. Searches then score only
    /// the pairs that it lets through.
    fn screen(&self) -> Option<Box<dyn Screen + '_>> {
        None
    }

    /// Makes one thread's worker for computing blocks of scores, with any scratch memory that it
    /// needs.
    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(move |block: &Block, out: &mut [f64]| {
            for ((row, column), score) in block.pairs().zip(out) {
                *score = self.score(row, column);
            }
        })
    }
}

/// One thread's worker, which computes a [`Block`] of scores at a time. A closure with the
/// arguments of [`fill`](Self::fill) is one.
pub trait Filler: Send {
    /// Writes the scores of a non-empty block to `out`, in row-major order.
    fn fill(&mut self, block: &Block, out: &mut [f64]);

    /// Also writes each pair's score in the other direction, at the same place in `backward`.
    ///
    /// It is called only where rows and columns are the same items.
    fn fill_both(&mut self, block: &Block, forward: &mut [f64], backward: &mut [f64]) {
        self.fill(&block.transposed(), forward);
        for (row, scores) in backward.chunks_exact_mut(block.columns.len()).enumerate() {
            for (column, score) in scores.iter_mut().enumerate() {
                *score = forward[column * block.rows.len() + row];
            }
        }
        self.fill(block, forward);
    }

    /// Overwrites `found` with the candidates of a row among some columns, which are not empty.
    ///
    /// It is called only where there are [strangers](Scorer::strangers).
    #[doc(hidden)]
    fn candidates(&mut self, row: usize, columns: Range<usize>, found: &mut Candidates) {
        found.columns = columns.clone().map(|column| column as u32).collect();
        found.scores.resize(columns.len(), 0.0);
        self.fill(&Block { rows: row..row + 1, columns }, &mut found.scores);
    }

    /// What a pair would score if the column were no candidate of the row.
    #[doc(hidden)]
    fn stranger(&mut self, row: usize, column: usize) -> f64 {
        let mut score = [0.0];
        self.fill(&Block { rows: row..row + 1, columns: column..column + 1 }, &mut score);
        score[0]
    }
}

impl<F: FnMut(&Block, &mut [f64]) + Send> Filler for F {
    fn fill(&mut self, block: &Block, out: &mut [f64]) {
        self(block, out);
    }
}

macro_rules! score_through {
    ($($pointer:ty),*) => {$(
        impl<S: Scorer + ?Sized> Scorer for $pointer {
            fn shape(&self) -> Shape {
                (**self).shape()
            }
            fn sense(&self) -> Sense {
                (**self).sense()
            }
            fn score(&self, row: usize, column: usize) -> f64 {
                (**self).score(row, column)
            }
            fn self_scores(&self) -> Result<SelfScores, Error> {
                (**self).self_scores()
            }
            fn failure(&self) -> Option<Error> {
                (**self).failure()
            }
            fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
                (**self).score_listed(row, columns, out);
            }
            fn tile(&self) -> Tile {
                (**self).tile()
            }
            fn strangers(&self) -> Option<&Strangers> {
                (**self).strangers()
            }
            fn screen(&self) -> Option<Box<dyn Screen + '_>> {
                (**self).screen()
            }
            fn filler(&self) -> Box<dyn Filler + '_> {
                (**self).filler()
            }
        }
    )*};
}

score_through!(&S, Box<S>, Arc<S>);

/// Makes a scorer of a closure that takes a row and a column.
///
/// ```
/// use protmetric_pairwise::{Scorer, Sense, Shape, from_fn};
///
/// let lengths = [120.0_f64, 300.0, 310.0];
/// let gap = from_fn(Shape::Symmetric(3), Sense::Distance, |i, j| (lengths[i] - lengths[j]).abs());
/// assert_eq!(gap.score(1, 2), 10.0);
/// ```
pub fn from_fn<F>(shape: Shape, sense: Sense, score: F) -> impl Scorer
where
    F: Fn(usize, usize) -> f64 + Send + Sync,
{
    FromFn { shape, sense, score }
}

struct FromFn<F> {
    shape: Shape,
    sense: Sense,
    score: F,
}

impl<F: Fn(usize, usize) -> f64 + Send + Sync> Scorer for FromFn<F> {
    fn shape(&self) -> Shape {
        self.shape
    }
    fn sense(&self) -> Sense {
        self.sense
    }
    fn score(&self, row: usize, column: usize) -> f64 {
        (self.score)(row, column)
    }
}
