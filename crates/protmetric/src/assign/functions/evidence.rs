//! What speaks for each term of a query, as the features of a logistic model.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::neighbours::Regression;
use crate::{
    assign::Match,
    go::{Entity, Ontology, Term},
};

/// The features of matches come first, and those of vectors after them.
pub(super) const MATCH_FEATURES: usize = 13;
pub(super) const FEATURES: usize = 24;
/// Terms with less of the bit scores, and a lower regression, are never likely.
const LEAST_SHARE: f64 = 0.03;
const LEAST_REGRESSION: f64 = 0.05;
/// The most references whose terms are counted.
const COUNTED: usize = 20_000;

/// The references' terms.
#[derive(Debug)]
pub(super) struct Known {
    pub ontology: Ontology,
    pub entities: Vec<Entity>,
    subgraphs: Vec<OnceLock<Subgraph>>,
    /// Every so many references are counted.
    step: usize,
    /// The counted references that have each term, and that have any in each namespace.
    counts: Vec<f64>,
    annotated: Vec<f64>,
    /// The terms that are likely enough before anything is known of a query.
    common: Vec<Term>,
}

/// For each namespace, a reference's terms and ancestors but the root, with their confidences.
type Subgraph = Vec<Vec<(Term, f32)>>;

/// The evidence for one term.
pub(super) struct Candidate {
    pub term: Term,
    pub features: [f64; FEATURES],
    /// The position of the best match that has the term.
    pub best: Option<usize>,
}

/// What the matches and neighbours give one term.
#[derive(Clone, Copy, Default)]
struct Tally {
    is_listed: bool,
    votes: f64,
    bits: f64,
    regression: f64,
    mean: f64,
    best: Option<usize>,
}

/// One thread's tallies, by term. They are blank between queries.
#[derive(Default)]
pub(super) struct Tallies {
    all: Vec<Tally>,
    listed: Vec<Term>,
}

impl Tallies {
    fn of(&mut self, term: Term) -> &mut Tally {
        let tally = &mut self.all[term.index()];
        if !std::mem::replace(&mut tally.is_listed, true) {
            self.listed.push(term);
        }
        tally
    }
}

impl Known {
    pub fn new(ontology: &Ontology, entities: Vec<Entity>) -> Self {
        let (step, subgraphs) =
            (entities.len().div_ceil(COUNTED).max(1), vec![OnceLock::new(); entities.len()]);
        let (counts, annotated, common) = Default::default();
        let known = Self {
            ontology: ontology.clone(),
            entities,
            subgraphs,
            step,
            counts,
            annotated,
            common,
        };
        let counted = (0..known.entities.len()).into_par_iter().step_by(step);
        let (mut counts, mut annotated) =
            (vec![0.0; ontology.terms().len()], vec![0.0; ontology.namespaces().len()]);
        for subgraph in counted.map(|reference| known.subgraph(reference)).collect::<Vec<_>>() {
            for (terms, annotated) in subgraph.iter().zip(&mut annotated) {
                *annotated += f64::from(!terms.is_empty());
                terms.iter().for_each(|&(term, sure)| counts[term.index()] += f64::from(sure));
            }
        }
        let is_common = |&term: &Term| {
            counts[term.index()] > LEAST_REGRESSION * annotated[ontology.namespace_index(term)]
        };
        Self { common: ontology.terms().filter(is_common).collect(), counts, annotated, ..known }
    }

    /// Whether a reference is in the sample that gives the frequencies.
    pub fn is_counted(&self, reference: usize) -> bool {
        reference.is_multiple_of(self.step)
    }

    pub fn subgraph(&self, reference: usize) -> &Subgraph {
        self.subgraphs[reference].get_or_init(|| {
            let mut subgraph = vec![Vec::new(); self.ontology.namespaces().len()];
            for (term, confidence) in self.entities[reference].weighed_subgraph() {
                if self.ontology.parents(term).len() > 0 {
                    subgraph[self.ontology.namespace_index(term)].push((term, confidence as f32));
                }
            }
            subgraph
        })
    }

    /// A reference's confidence in a term, which is 0 if it lacks it.
    pub fn confidence(&self, reference: usize, term: Term) -> f64 {
        let terms = &self.subgraph(reference)[self.ontology.namespace_index(term)];
        terms.binary_search_by_key(&term, |pair| pair.0).map_or(0.0, |at| terms[at].1.into())
    }

    /// The terms of one namespace that a query may have. If it is a reference that is `held_out`, its
    /// own terms do not count towards their frequency.
    pub fn candidates(
        &self,
        (space, held_out): (usize, Option<usize>),
        matches: &[Match],
        regression: Option<&Regression<'_>>,
        tallies: &mut Tallies,
    ) -> Vec<Candidate> {
        tallies.all.resize(self.counts.len(), Tally::default());
        let terms = |reference: usize| &self.subgraph(reference)[space];
        let voters: Vec<_> = matches
            .iter()
            .enumerate()
            .filter(|(_, found)| !terms(found.reference).is_empty())
            .collect();
        let (mut votes, mut bits, mut squares) = (0.0, 0.0, 0.0);
        for (better, &(at, found)) in voters.iter().enumerate() {
            let (vote, own) = (vote(found, voters[0].1, better), strength(found));
            (votes, bits, squares) = (votes + vote, bits + own, squares + own * own);
            for &(term, sure) in terms(found.reference) {
                let tally = tallies.of(term);
                tally.votes += vote * f64::from(sure);
                tally.bits += own * f64::from(sure);
                tally.best.get_or_insert(at);
            }
        }
        // What the weights leave goes to the terms' frequencies.
        let mut unexplained = 1.0;
        if let Some(Regression { weights, .. }) = regression {
            for &(reference, weight, plain) in weights {
                unexplained -= weight;
                for &(term, sure) in terms(reference) {
                    let tally = tallies.of(term);
                    tally.regression += weight * f64::from(sure);
                    tally.mean += plain * f64::from(sure);
                }
            }
            let common =
                self.common.iter().filter(|&&term| self.ontology.namespace_index(term) == space);
            common.for_each(|&term| _ = tallies.of(term));
        }

        let best = voters.first().map(|voter| voter.1);
        let (score, identity) =
            best.map_or((0.0, 0.0), |best| ((strength(best) / 100.0).ln(), identity(best)));
        let (agreeing, counted) =
            (squares / (bits * bits), held_out.filter(|&own| self.is_counted(own)));
        let linear = regression.map(|found| found.linear.estimator(found.vector, space));
        let mut candidates = Vec::new();
        for term in tallies.listed.drain(..) {
            let tally = std::mem::take(&mut tallies.all[term.index()]);
            // Among few references, every term is taken to be near a frequency of a tenth.
            let own = counted.map(|own| self.confidence(own, term));
            let count = self.counts[term.index()] - own.unwrap_or(0.0);
            let frequency = (count + 2.0) / (self.annotated[space] + 20.0);
            let estimate =
                regression.map(|_| (tally.regression + unexplained * frequency).clamp(0.0, 1.0));
            let is_best = best.is_some() && tally.best == Some(voters[0].0);
            if !is_best
                && tally.bits <= LEAST_SHARE * bits
                && estimate.is_none_or(|e| e <= LEAST_REGRESSION)
            {
                continue;
            }
            let (odds, mut features) = ((frequency / (1.0 - frequency)).ln(), [0.0; FEATURES]);
            if best.is_some() {
                let (vote, share) = (tally.votes / votes, tally.bits / bits);
                #[rustfmt::skip]
                features[..MATCH_FEATURES].copy_from_slice(&[
                    1.0, vote, (share + 0.01).ln(), (1.05 - share).ln(),
                    odds, odds * vote, score, score * vote, agreeing, agreeing * vote,
                    identity, identity * vote, identity * odds,
                ]);
            }
            if let (Some(estimate), Some(&Regression { explained, .. }), Some(linear)) =
                (estimate, regression, &linear)
            {
                let trend = linear(term, frequency, own);
                #[rustfmt::skip]
                features[MATCH_FEATURES..].copy_from_slice(&[
                    1.0, (estimate + 0.03).ln(), (1.03 - estimate).ln(), odds,
                    f64::from(best.is_some()) * estimate, explained, explained * estimate,
                    (trend + 0.03).ln(), (1.03 - trend).ln(), (tally.mean + 0.01).ln(), (1.01 - tally.mean).ln(),
                ]);
            }
            candidates.push(Candidate { term, features, best: tally.best });
        }
        candidates
    }
}

/// The weight of a match's vote, behind so many `better` ones. A crowd's weights fall off fast.
fn vote(found: &Match, best: &Match, better: usize) -> f64 {
    let most = if best.is_identical() && !found.is_identical() { 0.5 } else { 1.0 };
    let share = (strength(found) / strength(best)).min(most);
    strength(found).powi(2) * share.powi(better as i32)
}

/// The bit score, which an identical peptide may hardly have.
fn strength(found: &Match) -> f64 {
    found.bits.max(20.0)
}

/// The identical residues, as a share of the longer protein.
fn identity(found: &Match) -> f64 {
    let [query, reference] = found.alignment.sequences();
    found.alignment.identities() as f64 / query.len().max(reference.len()).max(1) as f64
}
