use rayon::prelude::*;

use super::Error;
use crate::{
    Method, References, Run, Sequence,
    align::{Region, Significance},
    pairwise::Hit,
};

/// How a [`Search`] picks candidates, and what it asks of a match.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What picks the candidates. The default, `segment`, seldom misses, but scans every reference.
    pub method: Method,
    /// How many of a query's nearest references are aligned with it; 64 by default.
    pub candidates: usize,
    /// The largest E-value of a match; 10⁻⁵ by default.
    pub evalue: f64,
    /// The least share that a match covers, of the query or of the reference; ½ by default. That
    /// lets a fragment or a known domain match, but not two proteins that share only a part.
    pub coverage: f64,
}

impl Default for Settings {
    fn default() -> Self {
        let method = "segment".parse().expect("it is a method's name");
        Self { method, candidates: 64, evalue: 1e-5, coverage: 0.5 }
    }
}

/// A reference that a query aligns with better than chance would have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// The reference's position.
    pub reference: usize,
    /// The `sw.b62` score, and where the alignment lies.
    pub region: Region,
    /// How many matches as good chance would give this query among these references.
    pub evalue: f64,
    /// The share of the query in the region.
    pub query_coverage: f64,
    /// The share of the reference in the region.
    pub reference_coverage: f64,
}

/// References, prepared for picking candidates and for confirming them.
#[derive(Clone, Debug)]
pub struct Search {
    settings: Settings,
    sequences: Vec<Sequence>,
    /// `None` if every reference is a candidate.
    quick: Option<References>,
    exact: References,
    significance: Significance,
}

impl Search {
    /// Prepares references that are all [usable](Method::usable) by the settings' method.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or as for [`Method::prepare`].
    pub fn new<S: AsRef<Sequence>>(references: &[S], settings: Settings) -> Result<Self, Error> {
        let Settings { ref method, candidates, evalue, coverage } = settings;
        for (valid, what, allowed, value) in [
            (candidates > 0, "the number of candidates", "at least 1", candidates as f64),
            (evalue > 0.0, "the E-value", "above 0", evalue),
            ((0.0..=1.0).contains(&coverage), "the coverage", "a share from 0 to 1", coverage),
        ] {
            if !valid {
                return Err(Error::Setting { what, allowed, value });
            }
        }
        let sequences: Vec<_> = references.iter().map(|s| s.as_ref().clone()).collect();
        let quick =
            (sequences.len() > candidates).then(|| method.prepare(&sequences)).transpose()?;
        let significance = Significance::new(sequences.iter().map(Sequence::len).sum());
        let exact = References::new(significance.aligner(), &sequences)?;
        Ok(Self { settings, sequences, quick, exact, significance })
    }

    /// Each query's matches, the highest score first. One that the method cannot use has none,
    /// unless the references are so few that all are candidates.
    ///
    /// # Errors
    ///
    /// If the queries do not suit the method, or the run is cancelled.
    pub fn matches<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
    ) -> Result<Vec<Vec<Match>>, Error> {
        self.map(run, queries, |query, hits| self.confirmed(query, hits).collect())
    }

    /// Gives `judge` each query and its candidates by falling `sw.b62` score, on any thread.
    pub(super) fn map<S: AsRef<Sequence>, T: Send>(
        &self,
        run: Run<'_>,
        queries: &[S],
        judge: impl Fn(&Sequence, &[Hit]) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let queries: Vec<_> = queries.iter().map(S::as_ref).collect();
        let (alignments, count) = (self.exact.against(&queries)?, self.settings.candidates);
        let hits = if let Some(quick) = &self.quick {
            let usable = self.settings.method.usable(&queries);
            let nearest = run.nearest(&quick.against(&usable.pick(&queries))?, count)?;
            let mut hits = vec![Vec::new(); queries.len()];
            usable.kept().iter().zip(nearest).for_each(|(&query, nearest)| hits[query] = nearest);
            run.rescore(&alignments, 0, &mut hits)?;
            hits
        } else {
            run.nearest(&alignments, self.sequences.len())?
        };
        queries.par_iter().zip(&hits).map(|(query, hits)| judge(query, hits)).collect()
    }

    /// The matches among sorted candidates. Each is located only when it is asked for.
    pub(super) fn confirmed(
        &self,
        query: &Sequence,
        hits: &[Hit],
    ) -> impl Iterator<Item = Result<Match, Error>> {
        let Settings { evalue: most, coverage: least, .. } = self.settings;
        let could_match =
            move |hit: &&Hit| self.significance.least_evalue(query.len(), hit.score) <= most;
        hits.iter().take_while(could_match).filter_map(move |&Hit { column: reference, .. }| {
            let sequence = &self.sequences[reference];
            let (region, evalue) = match self.significance.test(query, sequence) {
                Ok(tested) => tested?,
                Err(error) => return Some(Err(error.into())),
            };
            let query_coverage = region.query.len() as f64 / query.len() as f64;
            let reference_coverage = region.reference.len() as f64 / sequence.len() as f64;
            let passes = evalue <= most && query_coverage.max(reference_coverage) >= least;
            passes.then_some(Ok(Match {
                reference,
                region,
                evalue,
                query_coverage,
                reference_coverage,
            }))
        })
    }

    /// Checks that something is given once for each reference.
    pub(super) fn check_count(&self, what: &'static str, found: usize) -> Result<(), Error> {
        let references = self.sequences.len();
        if found == references { Ok(()) } else { Err(Error::Count { references, what, found }) }
    }
}
