use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;

use super::Search;
use crate::{Error, Match, rank::Ranker};

/// Known proteins with their labels, which pass to the queries that match them.
#[derive(Clone, Debug)]
pub struct Families<L> {
    search: Search,
    labels: Vec<L>,
}

/// The label of a query's best match, and the grounds for trusting it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assignment<'a, L> {
    /// The label.
    pub label: &'a L,
    /// The match.
    pub best: Match,
    /// The label of the next best reference that has another, even if it is no match.
    pub next: Option<&'a L>,
    /// By what share of the match's score that reference falls short; 1 if there is none.
    pub margin: f64,
}

impl<L: PartialEq + Sync> Families<L> {
    /// Gives each reference of a search its label.
    ///
    /// # Errors
    ///
    /// If the labels are not one for each.
    pub fn new(search: Search, labels: Vec<L>) -> Result<Self, Error> {
        search.check_count("labels", labels.len())?;
        Ok(Self { search, labels })
    }

    /// The assignment of each query, or `None` if it has no match.
    ///
    /// # Errors
    ///
    /// As for [`Search::matches`].
    pub fn assign<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
    ) -> Result<Vec<Option<Assignment<'_, L>>>, Error> {
        self.search.map(run, queries, |ranker, mut candidates| {
            let ranker = Ranker { top: 1, ..ranker };
            let Some(best) = ranker.rank(candidates.clone())?.into_iter().next() else {
                return Ok(None);
            };
            let (label, score) = (&self.labels[best.reference], best.region.score);

            // One that scores higher was refused as a match, so it is no rival.
            candidates.retain(|candidate| self.labels[candidate.reference] != *label);
            let admits = &|rival: &Match| rival.region.score <= score;
            let next = Ranker { evalue: f64::INFINITY, admits, ..ranker }.rank(candidates)?;
            Ok(Some(Assignment {
                label,
                next: next.first().map(|next| &self.labels[next.reference]),
                margin: 1.0 - next.first().map_or(0.0, |next| next.region.score) / score,
                best,
            }))
        })
    }
}
