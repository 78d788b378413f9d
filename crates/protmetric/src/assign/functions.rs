use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Error, Match, Search};
use crate::{
    Run, Sequence,
    go::{Entity, Ontology, Term},
};

/// The score of a vote for no term, about that of a barely significant match.
const DOUBT: f64 = 100.0;

/// Annotated references, which pass their terms on to the queries that match them.
///
/// Each match votes for its terms and their ancestors, with the square of its score, times its
/// share of the best score once for each better match. So many distant relatives do not outvote a
/// close one, and none outvote an identical protein. A term is withheld if a match is annotated `NOT`
/// to have it, and no better match has it.
///
/// A term's confidence is its share of the votes of the matches that are annotated in its namespace. One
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
        let matches = self.search.matches(run, queries)?;
        let ontology = self.entities.first().map(Entity::ontology);
        let vote = |matches: &Vec<_>| {
            ontology.map_or_else(Vec::new, |ontology| self.vote(ontology, matches))
        };
        Ok(matches.par_iter().map(vote).collect())
    }

    fn vote(&self, ontology: &Ontology, matches: &[Match]) -> Vec<Prediction> {
        let (mut votes, mut cast) = (BTreeMap::new(), BTreeMap::new());
        for (found, weight) in matches.iter().zip(weights(matches)) {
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

        let denials: Vec<_> = matches
            .iter()
            .filter(|found| !self.entities[found.reference].denied().is_empty())
            .collect();
        votes.retain(|&term, (_, best)| {
            !denials.iter().any(|found| {
                found.bits >= best.bits && denies(&self.entities[found.reference], term)
            })
        });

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

/// The weight of each match's vote. They come best first.
fn weights(matches: &[Match]) -> impl Iterator<Item = f64> {
    matches.iter().zip(0..).map(|(found, better)| {
        let (best, score) = (&matches[0], found.region.score);
        let most = if best.is_identical() && !found.is_identical() { 0.5 } else { 1.0 };
        score.powi(2) * (score / best.region.score).min(most).powi(better)
    })
}

/// Whether an entity is annotated `NOT` to have a term or an ancestor, and not also to have it.
fn denies(entity: &Entity, term: Term) -> bool {
    let ontology = entity.ontology();
    ontology.subgraph([term]).iter().any(|above| entity.denied().contains(above))
        && !ontology.subgraph(entity.terms().iter().copied()).contains(&term)
}
