//! Ontology terms for new proteins, with probabilities.

mod algebra;
mod calibration;
mod evidence;
mod linear;
mod neighbours;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use calibration::{Calibration, Trial};
use evidence::{Candidate, Known, Tallies};
use neighbours::{Embedded, Neighbourhood, Regression};
use rayon::prelude::*;

use super::{Error, Match, Search, Settings};
use crate::{
    Run, Sequence,
    dense::Vector,
    go::{Entity, Term},
};

/// Less likely terms are not listed.
const LEAST: f64 = 0.01;
/// The least confidence in a term of an identical reference, times that reference's own.
const IDENTICAL: f64 = 0.99;
/// A term that is no more than this above a child takes the child's confidence, and is implied.
const STEP: f64 = 0.02;

/// Annotated references, which pass their terms on to the queries that resemble them.
///
/// A query's matches vote for their terms and those terms' ancestors, so that many distant relatives do
/// not outvote a close one. [With vectors](Self::with_vectors) its nearest references count too, and so
/// a protein with no homologue gets terms. A term is withheld if a match is annotated `NOT` to have it,
/// and no better match has it.
///
/// A confidence is the probability that the query would be annotated with the term, if it were annotated in
/// that namespace as the references are. To learn that, the first prediction also predicts up to 4,000
/// references, each from the others.
///
/// ```
/// use protmetric::{Run, Sequence, assign::{Functions, Search}, go::{Entity, Ontology}};
///
/// let ontology = Ontology::read("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n".as_bytes())?;
/// let known: [Sequence; 1] = ["MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAG".parse()?];
/// let search = Search::new(&known, Functions::settings())?;
/// let functions = Functions::new(search, vec![Entity::new(&ontology, "ubiquitin", ["X:2"])?])?;
///
/// let new: [Sequence; 1] = ["MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAG".parse()?];
/// let best = functions.predict(Run::new(), &new)?.remove(0).remove(0);
/// assert!(ontology.id(best.term) == "X:2" && best.confidence > 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Functions {
    search: Search,
    /// `None` if there is no reference.
    known: Option<Arc<Known>>,
    embedded: Option<Embedded>,
    /// For each namespace, the model without vectors and the one with them.
    calibrations: OnceLock<Vec<[Calibration; 2]>>,
}

/// A term that a query may have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The term.
    pub term: Term,
    /// The probability that it is right: at least 0.01, and never above that of the term's parents.
    pub confidence: f64,
    /// Whether a child is as confident, so that listing this term adds nothing.
    pub implied: bool,
    /// The best match that has the term, if any has.
    pub best: Option<Arc<Match>>,
}

/// All that [`Functions`] finds for a query.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Transfer {
    /// Its terms, the most confident first, without roots.
    pub terms: Vec<Prediction>,
    /// Its best match, whether or not that has terms.
    pub best: Option<Arc<Match>>,
}

impl Functions {
    /// The settings that suit terms: an E-value of 0.01, and any coverage. A weak match or a shared
    /// domain says something, and its terms get a confidence to match.
    pub fn settings() -> Settings {
        let mut settings = Settings::default();
        (settings.evalue, settings.coverage) = (0.01, 0.0);
        settings
    }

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
        let ontology = entities.first().map(|first| first.ontology().clone());
        let known = ontology.map(|ontology| Arc::new(Known::new(&ontology, entities)));
        Ok(Self { search, known, embedded: None, calibrations: OnceLock::new() })
    }

    /// Gives each reference its vector, such as an embedding by ESM-2, or `None`.
    ///
    /// # Errors
    ///
    /// If they are not one for each, or differ in length.
    pub fn with_vectors(self, vectors: &[Option<Vector>]) -> Result<Self, Error> {
        self.search.check_count("vectors", vectors.len())?;
        let embedded =
            self.known.as_ref().map(|known| Embedded::new(known, vectors)).transpose()?;
        Ok(Self { embedded, calibrations: OnceLock::new(), ..self })
    }

    /// The terms of each query by its matches alone. One with no match has none.
    ///
    /// # Errors
    ///
    /// As for [`Search::matches`].
    pub fn predict<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
    ) -> Result<Vec<Vec<Prediction>>, Error> {
        Ok(self.transfer(run, queries, &[])?.into_iter().map(|found| found.terms).collect())
    }

    /// The terms and the best match of each query. `vectors` has theirs in the same order, and one
    /// that has none there is judged by its matches alone.
    ///
    /// # Errors
    ///
    /// As for [`Search::matches`], and if a vector has another length than the references'.
    pub fn transfer<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
        vectors: &[Option<Vector>],
    ) -> Result<Vec<Transfer>, Error> {
        let Some(known) = &self.known else { return Ok(vec![Transfer::default(); queries.len()]) };
        let nearest = self.embedded.as_ref().map(|embedded| embedded.nearest(run, vectors));
        let (nearest, matches) =
            (nearest.transpose()?.unwrap_or_default(), self.search.matches(run, queries)?);
        let calibrations = match self.calibrations.get() {
            Some(calibrations) => calibrations,
            None => {
                let fitted = self.calibrate(run, known)?;
                self.calibrations.get_or_init(|| fitted)
            }
        };
        let transfer = |tallies: &mut Tallies, (query, matches): (usize, Vec<Match>)| {
            run.check_cancelled()?;
            let regressions = self.regress(known, nearest.get(query).and_then(Option::as_ref))?;
            let mut likely = Vec::new();
            for (space, models) in calibrations.iter().enumerate() {
                let (regression, model) =
                    (regressions.get(space), &models[usize::from(!regressions.is_empty())]);
                let candidates =
                    known.candidates((space, None), &matches, regression, tallies).into_iter();
                likely.extend(
                    candidates
                        .map(|found| (found.term, model.probability(&found.features), found.best)),
                );
            }
            Ok(conclude(known, likely, matches))
        };
        matches.into_par_iter().enumerate().map_init(Tallies::default, transfer).collect()
    }

    /// The regression in each namespace, or none without neighbours.
    fn regress<'a>(
        &'a self,
        known: &Known,
        nearest: Option<&'a Neighbourhood>,
    ) -> Result<Vec<Regression<'a>>, Error> {
        let Some((embedded, nearest)) = self.embedded.as_ref().zip(nearest) else {
            return Ok(Vec::new());
        };
        let is_annotated = |reference, space: usize| !known.subgraph(reference)[space].is_empty();
        embedded.regress(nearest, known.ontology.namespaces().len(), is_annotated)
    }

    /// Predicts a sample of the annotated references from the others, and fits the models to the outcome.
    fn calibrate(&self, run: Run<'_>, known: &Known) -> Result<Vec<[Calibration; 2]>, Error> {
        let (count, namespaces) = (known.entities.len(), known.ontology.namespaces().len());
        // Searching many references is slow, so fewer of them are tried.
        let annotated = (0..count).filter(|&at| known.subgraph(at).iter().any(|x| !x.is_empty()));
        let annotated: Vec<usize> = annotated.collect();
        let size = (100_000_000 / count).clamp(500, 4000).min(annotated.len());
        let sample: Vec<usize> =
            (0..size).map(|at| annotated[at * annotated.len() / size]).collect();
        let sequences: Vec<_> =
            sample.iter().map(|&reference| self.search.reference(reference)).collect();
        let nearest = self.embedded.as_ref().map(|embedded| embedded.held_out(run, &sample));
        let (nearest, matches) =
            (nearest.transpose()?.unwrap_or_default(), self.search.matches(run, &sequences)?);

        let try_one = |tallies: &mut Tallies, (at, mut matches): (usize, Vec<Match>)| {
            run.check_cancelled()?;
            let own = sample[at];
            matches.retain(|found| found.reference != own);
            let regressions = self.regress(known, nearest.get(at).and_then(Option::as_ref))?;
            let trial = |found: &Candidate| {
                (found.features.map(|x| x as f32), known.confidence(own, found.term) as f32)
            };
            let mut trials = |space: usize, regression| -> Vec<Trial> {
                // Where it has no term, nobody knows what is right.
                if known.subgraph(own)[space].is_empty() {
                    return Vec::new();
                }
                known
                    .candidates((space, Some(own)), &matches, regression, tallies)
                    .iter()
                    .map(trial)
                    .collect()
            };
            let both = |space| {
                [
                    trials(space, None),
                    regressions.get(space).map_or(Vec::new(), |r| trials(space, Some(r))),
                ]
            };
            Ok((0..namespaces).map(both).collect())
        };
        let tried = matches.into_par_iter().enumerate().map_init(Tallies::default, try_one);
        let tried: Vec<Vec<[Vec<Trial>; 2]>> = tried.collect::<Result<_, Error>>()?;
        let fit = |space: usize, kind: usize| {
            Calibration::fit(
                kind == 1,
                &Vec::from_iter(tried.iter().map(|protein| &protein[space][kind][..])),
            )
        };
        Ok((0..namespaces).map(|space| [0, 1].map(|kind| fit(space, kind))).collect())
    }
}

/// Makes the probabilities of a query's terms agree with the ontology, with identical references and
/// with denials. Each term comes with the position of the best match that has it.
fn conclude(
    known: &Known,
    likely: Vec<(Term, f64, Option<usize>)>,
    matches: Vec<Match>,
) -> Transfer {
    let (ontology, matches) = (&known.ontology, Vec::from_iter(matches.into_iter().map(Arc::new)));
    let entity = |found: &Match| &known.entities[found.reference];
    let denials: Vec<_> =
        matches.iter().filter(|found| !entity(found).denied().is_empty()).collect();
    // Each term's own probability, that of its surest child, and its best match.
    let mut pending = BTreeMap::new();
    for (term, probability, best) in likely {
        let best = best.map(|at| &matches[at]);
        let is_denied = denials.iter().any(|found| {
            best.is_none_or(|best| found.bits >= best.bits) && denies(entity(found), term)
        });
        let same = best.filter(|best| best.is_identical());
        let probability = probability
            .max(same.map_or(0.0, |same| IDENTICAL * known.confidence(same.reference, term)));
        if probability >= LEAST && !is_denied {
            pending.insert(term, (probability, 0.0, best));
        }
    }
    let mut terms = Vec::new();
    while let Some((term, (own, below, best))) = pending.pop_last() {
        let implied = below > 0.0 && own <= below + STEP;
        let confidence: f64 = if implied { below } else { own };
        for parent in ontology.parents(term).filter(|&parent| ontology.parents(parent).len() > 0) {
            let parent = pending.entry(parent).or_insert((0.0, 0.0, best));
            parent.1 = confidence.max(parent.1);
        }
        terms.push(Prediction { term, confidence, implied, best: best.cloned() });
    }
    terms.sort_by(|a, b| b.confidence.total_cmp(&a.confidence).then(a.term.cmp(&b.term)));
    Transfer { terms, best: matches.first().cloned() }
}

/// Whether an entity is annotated `NOT` to have a term or an ancestor, and not also to have it.
fn denies(entity: &Entity, term: Term) -> bool {
    entity.ontology().subgraph([term]).iter().any(|above| entity.denied().contains(above))
        && !entity.subgraph(0.0).contains(&term)
}
