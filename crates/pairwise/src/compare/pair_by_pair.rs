use std::{marker::PhantomData, sync::Arc};

use rayon::prelude::*;

use super::{Featurise, Featurised, Prepared, Properties};
use crate::BoxedError;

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
    let measure = Closures { extract, between, properties, item: PhantomData };
    Ok(Arc::new(Featurised::new(measure, references)?))
}

struct Closures<T: ?Sized, E, B> {
    extract: E,
    between: B,
    properties: Properties,
    item: PhantomData<fn(&T)>,
}

impl<T, F, E, B> Featurise for Closures<T, E, B>
where
    T: Sync + ?Sized + 'static,
    F: Send + Sync,
    E: Fn(&T) -> Result<F, BoxedError> + Send + Sync + 'static,
    B: Fn(&F, &F) -> Result<f64, BoxedError> + Send + Sync + 'static,
{
    type Item = T;
    type Features = F;

    fn properties(&self) -> Properties {
        self.properties.clone()
    }

    fn extract(&self, items: &[&T], _: bool) -> Result<Vec<F>, BoxedError> {
        items.par_iter().map(|item| (self.extract)(item)).collect()
    }

    fn score(&self, x: &F, y: &F) -> Result<f64, BoxedError> {
        (self.between)(x, y)
    }
}
