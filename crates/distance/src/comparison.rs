use std::{str::FromStr, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kword::Vectoriser;
use protmetric_pairwise::{
    self as pairwise, BoxedError, Compare, Prepared, Properties, References,
};

use crate::{Error, Measure, Name, counting::check_comparable};

/// An alignment-free measure on sequences: which k-mers to count, and how to compare the counts. It
/// parses from a [`Name`], such as `cos.3`.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// What to count.
    pub vectoriser: Arc<dyn Vectoriser>,
    /// How to compare the counts.
    pub measure: Arc<dyn Measure>,
}

impl Comparison {
    /// Combines any vectoriser with any measure.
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

    /// Counts and indexes references; see [`References::new`].
    ///
    /// # Errors
    ///
    /// If some have no countable word, they would not fit in memory, or do not suit the measure.
    pub fn prepare<S: AsRef<Sequence>>(
        &self,
        references: &[S],
    ) -> Result<References<Sequence>, pairwise::Error> {
        References::new(self, references)
    }
}

impl Compare<Sequence> for Comparison {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        Ok(self.between(x, y)?)
    }

    fn properties(&self) -> Properties {
        self.measure.properties().reaching(self.vectoriser.reach())
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        self.vectoriser.has_words(sequence)
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        self.measure.clone().index(self.vectoriser.clone(), references)
    }
}

impl FromStr for Comparison {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse::<Name>()?.comparison()
    }
}
