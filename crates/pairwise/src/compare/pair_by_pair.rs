use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Prepared, Properties};
use crate::{BoxedError, Error, Scorer, Sense, Shape, adapt::SelfScores};

/// An index for [`Compare::index`](crate::Compare::index) that `extract`s features from each item
/// once, and calls `between` on the features of each pair.
///
/// # Errors
///
/// If `extract` fails on a reference.
pub fn pair_by_pair<T: Sync + ?Sized + 'static, F: Send + Sync + 'static>(
    references: &[&T],
    properties: Properties,
    extract: impl Fn(&T) -> Result<F, BoxedError> + Send + Sync + 'static,
    between: impl Fn(&F, &F) -> Result<f64, BoxedError> + Send + Sync + 'static,
) -> Result<Arc<dyn Prepared<T>>, BoxedError> {
    let columns = Side::new(references, &extract)?;
    Ok(Arc::new(Extracted { extract, between, properties, columns }))
}

struct Extracted<F, E, B> {
    extract: E,
    between: B,
    properties: Properties,
    columns: Side<F>,
}

/// The rows or the columns.
struct Side<F> {
    features: Vec<F>,
    self_scores: OnceLock<Vec<f64>>,
}

impl<F: Send + Sync> Side<F> {
    fn new<T: Sync + ?Sized>(
        items: &[&T],
        extract: &(impl Fn(&T) -> Result<F, BoxedError> + Sync),
    ) -> Result<Self, BoxedError> {
        let features = items.par_iter().map(|item| extract(item)).collect::<Result<_, _>>()?;
        Ok(Self { features, self_scores: OnceLock::new() })
    }

    fn self_scores(
        &self,
        between: &(impl Fn(&F, &F) -> Result<f64, BoxedError> + Sync),
    ) -> Result<Vec<f64>, BoxedError> {
        // Not in `get_or_init`: a thread that waits on rayon in there can be handed this same job.
        if let Some(scores) = self.self_scores.get() {
            return Ok(scores.clone());
        }
        let scores = self.features.par_iter().map(|x| between(x, x)).collect::<Result<_, _>>()?;
        Ok(self.self_scores.get_or_init(|| scores).clone())
    }
}

impl<T, F, E, B> Prepared<T> for Extracted<F, E, B>
where
    T: Sync + ?Sized,
    F: Send + Sync + 'static,
    E: Fn(&T) -> Result<F, BoxedError> + Send + Sync + 'static,
    B: Fn(&F, &F) -> Result<f64, BoxedError> + Send + Sync + 'static,
{
    fn scorer(self: Arc<Self>, queries: Option<&[&T]>) -> Result<Box<dyn Scorer>, BoxedError> {
        let queries = queries.map(|queries| Side::new(queries, &self.extract)).transpose()?;
        Ok(Box::new(Pairs { references: self, queries, failure: OnceLock::new() }))
    }
}

struct Pairs<F, E, B> {
    references: Arc<Extracted<F, E, B>>,
    queries: Option<Side<F>>,
    failure: OnceLock<Error>,
}

impl<F, E, B> Pairs<F, E, B> {
    fn rows(&self) -> &Side<F> {
        self.queries.as_ref().unwrap_or(&self.references.columns)
    }
}

impl<F: Send + Sync, E: Send + Sync, B> Scorer for Pairs<F, E, B>
where
    B: Fn(&F, &F) -> Result<f64, BoxedError> + Send + Sync,
{
    fn shape(&self) -> Shape {
        let Extracted { properties, columns, .. } = &*self.references;
        let queries = self.queries.as_ref().map(|queries| queries.features.len());
        Shape::new(queries, columns.features.len(), properties.is_symmetric)
    }

    fn sense(&self) -> Sense {
        self.references.properties.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        // One order for both directions gives them the same rounding.
        let is_mirrored = row > column && self.shape().is_symmetric();
        let (row, column) = if is_mirrored { (column, row) } else { (row, column) };
        let Extracted { between, columns, .. } = &*self.references;
        between(&self.rows().features[row], &columns.features[column]).unwrap_or_else(|cause| {
            self.failure.get_or_init(|| Error::Pair { row, column, cause: cause.into() });
            f64::NAN
        })
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        let Extracted { between, columns, .. } = &*self.references;
        let rows = self.rows().self_scores(between)?;
        Ok(SelfScores { rows, columns: columns.self_scores(between)? })
    }

    fn failure(&self) -> Option<Error> {
        self.failure.get().cloned()
    }
}
