//! Measures that turn each item into features once, and then score those.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;

use super::{Prepared, Properties};
use crate::{Block, BoxedError, Error, Filler, Scorer, Sense, Shape, Tile, adapt::SelfScores};

/// Writes the score of each row's features against each column's, row after row.
pub type FillFeatures<'a, F> = Box<dyn FnMut(&[&F], &[&F], &mut [f64]) + Send + 'a>;

/// A measure on the features of items, which [`Featurised`] makes an index and a scorer of.
pub trait Featurise: Send + Sync + Sized + 'static {
    /// What is compared.
    type Item: ?Sized;
    /// What is kept of each.
    type Features: Send + Sync;

    /// What its scores mean.
    fn properties(&self) -> Properties;

    /// The features of the references, or of a batch of queries.
    ///
    /// # Errors
    ///
    /// If an item has none, or they would not fit in memory.
    fn extract(
        &self,
        items: &[&Self::Item],
        are_queries: bool,
    ) -> Result<Vec<Self::Features>, BoxedError>;

    /// The score of one pair.
    ///
    /// # Errors
    ///
    /// If it has none.
    fn score(&self, x: &Self::Features, y: &Self::Features) -> Result<f64, BoxedError>;

    /// One thread's faster way to many scores, if there is one. It must give the same bits.
    fn filler(&self) -> Option<FillFeatures<'_, Self::Features>> {
        None
    }

    /// The size of block that suits it.
    fn tile(&self, _shape: Shape) -> Tile {
        Tile::default()
    }

    /// The same measure without its correction for chance, if it has one.
    fn uncorrected(&self) -> Option<Self> {
        None
    }
}

/// The features of some references, as an index and as a scorer of all their pairs.
pub struct Featurised<M: Featurise> {
    measure: Arc<M>,
    queries: Option<Vec<M::Features>>,
    references: Arc<Vec<M::Features>>,
    /// Those of the references, which every batch of queries would compute again.
    self_scores: Arc<OnceLock<Vec<f64>>>,
    failure: OnceLock<Error>,
}

impl<M: Featurise> Featurised<M> {
    /// Extracts the features of references.
    ///
    /// # Errors
    ///
    /// As for [`Featurise::extract`].
    pub fn new(measure: M, references: &[&M::Item]) -> Result<Self, BoxedError> {
        let features = measure.extract(references, false)?;
        Ok(Self::from_features(measure, features))
    }

    /// Takes features that are extracted already.
    pub fn from_features(measure: M, features: Vec<M::Features>) -> Self {
        let (self_scores, failure) = Default::default();
        Self {
            measure: measure.into(),
            queries: None,
            references: features.into(),
            self_scores,
            failure,
        }
    }

    fn with(&self, queries: Option<&[&M::Item]>) -> Result<Self, BoxedError> {
        Ok(Self {
            measure: self.measure.clone(),
            queries: queries.map(|queries| self.measure.extract(queries, true)).transpose()?,
            references: self.references.clone(),
            self_scores: self.self_scores.clone(),
            failure: OnceLock::new(),
        })
    }

    fn rows(&self) -> &[M::Features] {
        self.queries.as_ref().unwrap_or(&self.references)
    }
}

impl<M: Featurise> fmt::Debug for Featurised<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Featurised").field("shape", &self.shape()).finish_non_exhaustive()
    }
}

impl<M: Featurise> Prepared<M::Item> for Featurised<M> {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&M::Item]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        Ok(Box::new(self.with(queries)?))
    }

    fn uncorrected(
        self: Arc<Self>,
        queries: Option<&[&M::Item]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let Some(measure) = self.measure.uncorrected().map(Arc::new) else {
            return self.scorer(queries);
        };
        Ok(Box::new(Self { measure, self_scores: Arc::default(), ..self.with(queries)? }))
    }
}

impl<M: Featurise> Scorer for Featurised<M> {
    fn shape(&self) -> Shape {
        let is_symmetric = self.measure.properties().is_symmetric;
        Shape::new(self.queries.as_ref().map(Vec::len), self.references.len(), is_symmetric)
    }

    fn sense(&self) -> Sense {
        self.measure.properties().sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        // One order for both directions gives them the same rounding.
        let is_mirrored = row > column && self.shape().is_symmetric();
        let (row, column) = if is_mirrored { (column, row) } else { (row, column) };
        self.measure.score(&self.rows()[row], &self.references[column]).unwrap_or_else(|cause| {
            self.failure.get_or_init(|| Error::Pair { row, column, cause: cause.into() });
            f64::NAN
        })
    }

    fn score_listed(&self, row: usize, columns: &[usize], out: &mut [f64]) {
        match self.measure.filler().filter(|_| !columns.is_empty()) {
            Some(mut fill) => {
                let columns = Vec::from_iter(columns.iter().map(|&at| &self.references[at]));
                fill(&[&self.rows()[row]], &columns, &mut out[..columns.len()]);
            }
            None => columns.iter().zip(out).for_each(|(&at, score)| *score = self.score(row, at)),
        }
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        let of = |side: &[M::Features]| -> Result<Vec<_>, _> {
            side.par_iter().map(|x| self.measure.score(x, x)).collect()
        };
        // Not in `get_or_init`: a thread that waits on rayon in there can be handed this same job.
        let columns = self.self_scores.get().cloned().map_or_else(|| of(&self.references), Ok)?;
        self.self_scores.get_or_init(|| columns.clone());
        let rows = self.queries.as_deref().map_or_else(|| Ok(columns.clone()), of)?;
        Ok(SelfScores { rows, columns })
    }

    fn failure(&self) -> Option<Error> {
        self.failure.get().cloned()
    }

    fn tile(&self) -> Tile {
        self.measure.tile(self.shape())
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut fill = self.measure.filler();
        Box::new(move |block: &Block, out: &mut [f64]| match &mut fill {
            Some(fill) => {
                let rows = Vec::from_iter(&self.rows()[block.rows.clone()]);
                fill(&rows, &Vec::from_iter(&self.references[block.columns.clone()]), out);
            }
            None => block.pairs().zip(out).for_each(|((i, j), score)| *score = self.score(i, j)),
        })
    }
}
