use std::{fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Compare, References, Run, Selection};

use crate::{
    Database, Error, Match, Sensitivity,
    rank::{Candidate, Ranker, Sequences},
    settings::check_share,
};

/// What a [`Search`] asks of a match. Start from the default, and set its fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How hard it looks for remote relatives.
    pub sensitivity: Sensitivity,
    /// A measure whose nearest references are aligned, in place of those that seeds find.
    pub method: Option<Arc<dyn Compare<Sequence>>>,
    /// How many references that measure picks, and the most that a query's matches list; 64 by default.
    pub candidates: usize,
    /// The largest E-value of a match; 10⁻⁵ by default. An identical sequence matches at any.
    pub evalue: f64,
    /// The least share that a match covers, of the query or of the reference; ½ by default. That
    /// lets a fragment or a known domain match, but not two proteins that share only a part.
    pub coverage: f64,
}

impl Default for Settings {
    fn default() -> Self {
        let sensitivity = Sensitivity::default();
        Self { sensitivity, method: None, candidates: 64, evalue: 1e-5, coverage: 0.5 }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("sensitivity", &self.sensitivity)
            .field("method", &self.method.as_ref().map(|method| method.name()))
            .field("candidates", &self.candidates)
            .field("evalue", &self.evalue)
            .field("coverage", &self.coverage)
            .finish()
    }
}

/// Known proteins, prepared for finding the matches that a label or a function can be taken from.
#[derive(Clone, Debug)]
pub struct Search {
    settings: Settings,
    database: Arc<Database>,
    /// The references as the settings' measure has prepared them.
    measured: Option<References<Sequence>>,
}

impl Search {
    /// Prepares the references.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the settings have a measure that cannot use a reference.
    pub fn new<S: AsRef<Sequence>>(references: &[S], settings: Settings) -> Result<Self, Error> {
        check_share("the coverage", settings.coverage)?;
        if settings.candidates == 0 {
            return Err(Error::Setting {
                what: "the number of candidates",
                allowed: "at least 1",
                value: 0.0,
            });
        }
        let measured = settings.method.as_deref().map(|method| References::new(method, references));
        let database = Arc::new(Database::new(references)?);
        let search = Self { measured: measured.transpose()?, settings, database };
        search.limits().check()?;
        Ok(search)
    }

    fn limits(&self) -> crate::Settings {
        let Settings { sensitivity, candidates: top, evalue, .. } = self.settings;
        crate::Settings { sensitivity, top, evalue, ..Default::default() }
    }

    /// Each query's best match with each of its best references, the best first.
    ///
    /// # Errors
    ///
    /// If the settings' measure fails, or the run is cancelled.
    pub fn matches<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
    ) -> Result<Vec<Vec<Match>>, Error> {
        self.map(run, queries, |ranker, candidates| {
            let mut matches = ranker.rank(candidates)?;
            matches.dedup_by_key(|found| found.reference);
            Ok(matches)
        })
    }

    /// Gives `judge` each query's ranker and candidates, on any thread.
    pub(super) fn map<S: AsRef<Sequence>, T: Send>(
        &self,
        run: Run<'_>,
        queries: &[S],
        judge: impl Fn(Ranker<'_>, Vec<Candidate>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let least = self.settings.coverage;
        let admits = |found: &Match| found.query_coverage.max(found.reference_coverage) >= least;
        let judge = |ranker: Ranker<'_>, candidates| {
            judge(Ranker { admits: &admits, ..ranker }, candidates)
        };
        let Some((method, measured)) = self.settings.method.as_deref().zip(self.measured.as_ref())
        else {
            return self.database.map(run, queries, &self.limits(), judge);
        };

        let queries: Vec<_> = queries.iter().map(|query| query.as_ref().clone()).collect();
        let usable = Selection::usable(method, &queries);
        let nearest =
            run.nearest(&measured.against(&usable.pick(&queries))?, self.settings.candidates)?;
        let mut candidates = vec![Vec::new(); queries.len()];
        for (&query, nearest) in usable.kept().iter().zip(nearest) {
            let candidate = |reference| match *self.database.sequence(reference) == queries[query] {
                true => Candidate::identical(reference),
                false => Candidate::unbounded(reference),
            };
            candidates[query].extend(nearest.iter().map(|hit| candidate(hit.column)));
        }
        self.database.judge(run, &queries, candidates, &self.limits(), &judge)
    }

    /// A reference's sequence. Panics if there is no such reference.
    #[doc(hidden)]
    pub fn reference(&self, position: usize) -> &Sequence {
        self.database.sequence(position)
    }

    /// Checks that something, such as `"labels"`, is given once for each reference.
    ///
    /// # Errors
    ///
    /// If it is not.
    #[doc(hidden)]
    pub fn check_count(&self, what: &'static str, found: usize) -> Result<(), Error> {
        let references = self.database.len();
        if found == references { Ok(()) } else { Err(Error::Count { references, what, found }) }
    }
}
