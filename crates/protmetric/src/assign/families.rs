use super::{Error, Match, Search};
use crate::{Run, Sequence, pairwise::Hit};

/// Labelled references. The [module's example](super) shows them in use.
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
    /// The label of the best candidate that has another, whether or not it is a match.
    pub next: Option<&'a L>,
    /// By what share of the match's score that candidate falls short; 1 if there is none.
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
        self.search.map(run, queries, |query, hits| {
            let best = self.search.confirmed(query, hits).next().transpose()?;
            Ok(best.map(|best| self.assignment(best, hits)))
        })
    }

    fn assignment(&self, best: Match, hits: &[Hit]) -> Assignment<'_, L> {
        let label = &self.labels[best.reference];
        // Those that scored higher were refused.
        let mut later = hits.iter().skip_while(|hit| hit.column != best.reference);
        let next = later.find(|hit| self.labels[hit.column] != *label);
        Assignment {
            label,
            next: next.map(|hit| &self.labels[hit.column]),
            margin: 1.0 - next.map_or(0.0, |hit| hit.score) / best.region.score,
            best,
        }
    }
}
