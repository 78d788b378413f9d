use std::{fmt, str::FromStr, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kword::Vectoriser;
use protmetric_pairwise::{Scorer, Selection};

use crate::{Batch, Error, Measure, Name, Prepared, batch::check_comparable};

/// What to count in sequences, and how to compare the counts. It parses from a [`Name`].
#[derive(Clone, Debug)]
pub struct Comparison {
    /// What to count.
    pub vectoriser: Arc<dyn Vectoriser>,
    /// How to compare the counts.
    pub measure: Arc<dyn Measure>,
}

impl Comparison {
    /// Joins any vectoriser to any measure.
    pub fn new(vectoriser: impl Vectoriser + 'static, measure: impl Measure) -> Self {
        Self { vectoriser: Arc::new(vectoriser), measure: Arc::new(measure) }
    }

    /// The value for one pair, with nothing prepared.
    ///
    /// # Errors
    ///
    /// If a sequence has no countable word, or the measure needs a collection, as `se` does.
    pub fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        let (x, y) = (self.vectoriser.vectorise(x)?, self.vectoriser.vectorise(y)?);
        check_comparable([&x, &y])?;
        self.measure.between(&x, &y)
    }

    /// Parts the sequences that have a countable word from those that have no distance to anything.
    pub fn usable<S: AsRef<Sequence>>(&self, sequences: &[S]) -> Selection {
        sequences.iter().map(|sequence| self.vectoriser.has_words(sequence.as_ref())).collect()
    }

    /// Counts and indexes references, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// If some are not [`usable`](Self::usable), they would not fit in memory, or they do not
    /// suit the measure.
    pub fn prepare<S: AsRef<Sequence>>(&self, references: &[S]) -> Result<References, Error> {
        let references: Vec<_> = references.iter().map(S::as_ref).collect();
        let prepared =
            self.measure.clone().prepare(Batch::of_sequences(&*self.vectoriser, &references))?;
        Ok(References { vectoriser: self.vectoriser.clone(), prepared: prepared.into() })
    }
}

impl FromStr for Comparison {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse::<Name>()?.comparison()
    }
}

/// Prepared sequences, which make scorers. Clones share them, and any thread may use them.
#[derive(Clone)]
pub struct References {
    vectoriser: Arc<dyn Vectoriser>,
    prepared: Arc<dyn Prepared>,
}

impl References {
    /// A scorer of the references against each other.
    ///
    /// # Errors
    ///
    /// Only if a measure of your own fails here.
    pub fn all_pairs(&self) -> Result<Box<dyn Scorer>, Error> {
        self.prepared.scorer(None)
    }

    /// A scorer with a row for each query and a column for each reference.
    ///
    /// # Errors
    ///
    /// If some queries are not [usable](Comparison::usable), or they would not fit in memory.
    pub fn against<S: AsRef<Sequence>>(&self, queries: &[S]) -> Result<Box<dyn Scorer>, Error> {
        let queries: Vec<_> = queries.iter().map(S::as_ref).collect();
        self.prepared.scorer(Some(Batch::of_sequences(&*self.vectoriser, &queries)))
    }
}

impl fmt::Debug for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").field("vectoriser", &self.vectoriser).finish_non_exhaustive()
    }
}
