use std::collections::BTreeMap;

use super::{Error, Match, Search};
use crate::{
    Run, Sequence,
    go::{Entity, Ontology, Term},
};

/// The score of a vote for no term, about that of a barely significant match.
const DOUBT: f64 = 100.0;

/// Annotated references, which pass their terms on to the queries that match them.
///
/// Each match votes for its terms and their ancestors, with the square of its score. A term's
/// confidence is its share of the votes of the matches that are annotated in its namespace. One
/// more vote, as of a barely significant match, goes to no term, so a lone weak match gives about ½.
#[derive(Clone, Debug)]
pub struct Functions {
    search: Search,
    entities: Vec<Entity>,
}

/// A term that a query may have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The term.
    pub term: Term,
    /// From 0 to 1, and never above that of the term's parents.
    pub confidence: f64,
    /// Whether a child is as confident, so that listing this term adds nothing.
    pub implied: bool,
    /// The best match that has the term.
    pub best: Match,
}

impl Functions {
    /// Gives each reference of a search its annotations.
    ///
    /// # Errors
    ///
    /// If the entities are not one for each, or not of one ontology.
    pub fn new(search: Search, entities: Vec<Entity>) -> Result<Self, Error> {
        search.check_count("annotated entities", entities.len())?;
        if entities.iter().any(|entity| entity.ontology() != entities[0].ontology()) {
            return Err(Error::Ontologies);
        }
        Ok(Self { search, entities })
    }

    /// The terms of each query, the most confident first, without roots. One with no match has none.
    ///
    /// # Errors
    ///
    /// As for [`Search::matches`].
    pub fn predict<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
    ) -> Result<Vec<Vec<Prediction>>, Error> {
        self.search.map(run, queries, |query, hits| {
            let matches = self.search.confirmed(query, hits).collect::<Result<Vec<_>, _>>()?;
            Ok(self
                .entities
                .first()
                .map_or_else(Vec::new, |any| self.vote(any.ontology(), &matches)))
        })
    }

    fn vote(&self, ontology: &Ontology, matches: &[Match]) -> Vec<Prediction> {
        let (mut votes, mut cast) = (BTreeMap::new(), BTreeMap::new());
        for found in matches {
            let weight = found.region.score.powi(2);
            let terms = ontology.subgraph(self.entities[found.reference].terms().iter().copied());
            let mut namespaces: Vec<_> =
                terms.iter().map(|&term| ontology.namespace(term)).collect();
            namespaces.sort_unstable();
            namespaces.dedup();
            for namespace in namespaces {
                *cast.entry(namespace).or_insert(DOUBT.powi(2)) += weight;
            }
            for term in terms.into_iter().filter(|&term| ontology.parents(term).len() > 0) {
                votes.entry(term).or_insert((0.0, found)).0 += weight;
            }
        }

        let mut implied = Vec::new();
        for (&term, &(own, _)) in &votes {
            let level = |parent: &Term| votes.get(parent).is_some_and(|vote| vote.0 == own);
            implied.extend(ontology.parents(term).filter(level));
        }
        implied.sort_unstable();
        let predict = |(term, (own, best)): (Term, (f64, &Match))| Prediction {
            term,
            confidence: own / cast[ontology.namespace(term)],
            implied: implied.binary_search(&term).is_ok(),
            best: best.clone(),
        };
        let mut predictions: Vec<_> = votes.into_iter().map(predict).collect();
        predictions.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        predictions
    }
}
