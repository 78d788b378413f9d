use std::{fmt, sync::Arc};

use super::{Compare, Item, Prepared};
use crate::{Error, Scorer, Selection, Sense, adapt};

/// The cap on [distances](References::distances) that are converted from unbounded similarities.
///
/// It stands for every normalised score under e⁻⁷, about 0.1%, including those of 0 and below.
pub const DISTANCE_CAP: f64 = 7.0;

/// Items that are prepared once, to compare with each other or with batches of queries.
///
/// Clones share the index, and any thread may use them. [`Compare`] has an example.
pub struct References<T: Item + ?Sized> {
    measure: Arc<dyn Compare<T>>,
    prepared: Arc<dyn Prepared<T>>,
}

impl<T: Item + ?Sized> References<T> {
    /// Indexes items for a measure, on the threads of the current rayon pool.
    ///
    /// # Errors
    ///
    /// If some are not [usable](Selection::usable), or as for [`Compare::index`].
    pub fn new<S: AsRef<T>>(measure: &dyn Compare<T>, items: &[S]) -> Result<Self, Error> {
        Self::from_refs(measure, &Vec::from_iter(items.iter().map(S::as_ref)))
    }

    /// As [`new`](Self::new), for items of a type that has no `AsRef`.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_refs(measure: &dyn Compare<T>, items: &[&T]) -> Result<Self, Error> {
        items.iter().map(|item| measure.is_usable(item)).collect::<Selection>().require_all()?;
        let prepared = measure.index(items)?;
        Ok(Self { measure: dyn_clone::clone_box(measure).into(), prepared })
    }

    /// A scorer of the references against each other.
    ///
    /// # Errors
    ///
    /// If the measure cannot score them.
    pub fn all_pairs(&self) -> Result<Box<dyn Scorer>, Error> {
        Ok(self.prepared.clone().scorer(None)?)
    }

    /// A scorer with a row for each query and a column for each reference.
    ///
    /// # Errors
    ///
    /// If some queries are not [usable](Selection::usable), or the measure cannot score them.
    pub fn against<S: AsRef<T>>(&self, queries: &[S]) -> Result<Box<dyn Scorer>, Error> {
        Ok(self.prepared.clone().scorer(Some(&self.all_usable(queries)?))?)
    }

    /// What each reference scores against itself.
    ///
    /// # Errors
    ///
    /// As for [`all_pairs`](Self::all_pairs).
    pub fn self_scores(&self) -> Result<Vec<f64>, Error> {
        Ok(self.all_pairs()?.self_scores()?.columns)
    }

    /// Symmetric distances between the references, as a tree needs them. An asymmetric measure
    /// gives the mean of its two directions.
    ///
    /// | The measure is | The distance is |
    /// |---|---|
    /// | A distance | Itself |
    /// | A kernel K | √(K(x,x) − 2 K(x,y) + K(y,y)) |
    /// | A similarity s of at most 1 | 1 − s |
    /// | Any other score S | −ln(S(x,y) / √(S(x,x) S(y,y))), from 0 to [`DISTANCE_CAP`] |
    ///
    /// # Errors
    ///
    /// As for [`all_pairs`](Self::all_pairs), or if the formula cannot take a self-score.
    pub fn distances(&self) -> Result<Box<dyn Scorer>, Error> {
        let scores = self.prepared.clone().uncorrected(None)?;
        self.as_distances(match scores.shape().is_symmetric() {
            true => scores,
            false => Box::new(adapt::symmetrise(scores)?),
        })
    }

    /// The [distance](Self::distances) from each query to each reference.
    ///
    /// # Errors
    ///
    /// As for [`against`](Self::against) and [`distances`](Self::distances).
    pub fn distances_from<S: AsRef<T>>(&self, queries: &[S]) -> Result<Box<dyn Scorer>, Error> {
        let queries = self.all_usable(queries)?;
        self.as_distances(self.prepared.clone().uncorrected(Some(&queries))?)
    }

    fn all_usable<'a, S: AsRef<T>>(&self, queries: &'a [S]) -> Result<Vec<&'a T>, Error> {
        Selection::usable(&*self.measure, queries).require_all()?;
        Ok(queries.iter().map(S::as_ref).collect())
    }

    fn as_distances(&self, scores: Box<dyn Scorer>) -> Result<Box<dyn Scorer>, Error> {
        let properties = self.measure.properties();
        Ok(if properties.sense == Sense::Distance {
            scores
        } else if properties.is_kernel {
            let own = scores.self_scores()?;
            Box::new(adapt::induced_distance(scores, own)?)
        } else if *properties.range.end() <= 1.0 {
            Box::new(adapt::map(scores, Sense::Distance, |_, _, score| 1.0 - score))
        } else {
            let own = scores.self_scores()?;
            let distance =
                |_, _, share: f64| 0.0 - share.clamp(0.0, 1.0).ln().clamp(-DISTANCE_CAP, 0.0);
            Box::new(adapt::map(adapt::normalise(scores, own)?, Sense::Distance, distance))
        })
    }
}

impl<T: Item + ?Sized> Clone for References<T> {
    fn clone(&self) -> Self {
        Self { measure: self.measure.clone(), prepared: self.prepared.clone() }
    }
}

impl<T: Item + ?Sized> fmt::Debug for References<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").field("measure", &self.measure.name()).finish_non_exhaustive()
    }
}
