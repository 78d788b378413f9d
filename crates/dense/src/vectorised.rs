//! An index of items that are compared by their vectors.

use std::sync::Arc;

use protmetric_pairwise::{BoxedError, Compare, Prepared, Scorer};

use crate::{Measure, Vector};

impl Measure {
    /// An index for [`Compare::index`] of any items, which `vectorise` turns into vectors: the
    /// references now, and each batch of queries when it comes.
    ///
    /// # Errors
    ///
    /// If `vectorise` fails on the references, or their vectors do not suit this measure.
    pub fn index_by<T: ?Sized>(
        self,
        references: &[&T],
        vectorise: impl Fn(&[&T]) -> Result<Vec<Vector>, BoxedError> + Send + Sync + 'static,
    ) -> Result<Arc<dyn Prepared<T>>, BoxedError> {
        let vectors = self.index(&Vec::from_iter(&vectorise(references)?))?;
        Ok(Arc::new(Vectorised { vectorise, vectors }))
    }
}

struct Vectorised<F> {
    vectorise: F,
    vectors: Arc<dyn Prepared<Vector>>,
}

impl<T: ?Sized, F> Prepared<T> for Vectorised<F>
where
    F: Fn(&[&T]) -> Result<Vec<Vector>, BoxedError> + Send + Sync,
{
    fn scorer(self: Arc<Self>, queries: Option<&[&T]>) -> Result<Box<dyn Scorer>, BoxedError> {
        let queries = queries.map(&self.vectorise).transpose()?;
        self.vectors.clone().scorer(queries.as_ref().map(Vec::from_iter).as_deref())
    }
}
