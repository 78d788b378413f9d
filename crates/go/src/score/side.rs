use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use protmetric_pairwise::Selection;
use rayon::prelude::*;

use crate::{
    Entity, Error, Model, Namespace, Term, Terms, UnifiedGraph, graph::Place, lists::Lists,
};

/// The rows or the columns of a comparison, as nodes of the unified graph.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub selection: Selection,
    pub spaces: Vec<TermSets>,
    /// A hash of each entity's id and terms. Terms have none.
    pub fingerprints: Vec<u64>,
}

/// Each item's nodes in one namespace, ascending.
#[derive(Clone, Debug)]
pub(crate) struct TermSets {
    pub direct: Lists<u32>,
    /// Those that the measure matches: the direct ones, or the whole subgraph.
    pub matched: Lists<u32>,
    /// The confidence in each matched node, relative to the item's best. If all are alike there are none.
    pub confidences: Lists<f64>,
    pub kind: Terms,
}

impl Side {
    /// Keeps the entities that have a usable term.
    pub fn of_entities<'a>(
        model: &Model,
        entities: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Self, Error> {
        Self::new(model.graph(), entities, model.measure().terms)
    }

    pub fn new<'a>(
        graph: &UnifiedGraph,
        entities: impl IntoIterator<Item = &'a Entity>,
        kind: Terms,
    ) -> Result<Self, Error> {
        let entities: Vec<&Entity> = entities.into_iter().collect();
        // An equal ontology that was read twice is compared in full, so do that once.
        let mut checked = graph.ontology();
        for entity in &entities {
            if entity.ontology() != checked {
                return Err(Error::OtherOntology(entity.id().into()));
            }
            checked = entity.ontology();
        }
        let places = entities.par_iter().map(|entity| graph.place(entity)).collect();
        let side = Self::of_places(graph, places, kind);
        let fingerprint = |e: &Entity| FixedState::default().hash_one((e.id(), e.terms()));
        let fingerprints = side.selection.pick(entities).into_iter().map(fingerprint).collect();
        Ok(Self { fingerprints, ..side })
    }

    /// Keeps the terms that the graph holds.
    pub fn of_terms(model: &Model, terms: impl IntoIterator<Item = Term>) -> Self {
        let places =
            terms.into_iter().map(|term| Vec::from_iter(model.graph().place_term(term, 1.0)));
        let kind = if model.measure().is_jaccard() { Terms::Subgraph } else { Terms::Direct };
        Self::of_places(model.graph(), places.collect(), kind)
    }

    fn of_places(graph: &UnifiedGraph, items: Vec<Vec<Place>>, kind: Terms) -> Self {
        let selection: Selection = items.iter().map(|item| !item.is_empty()).collect();
        let items = selection.pick(items);
        let spaces = graph.namespaces().iter().enumerate().map(|(at, space)| {
            let nodes = items.iter().map(|item| item.iter().filter(|place| place.space == at));
            let nodes = nodes.map(|nodes| nodes.map(|place| (place.node, place.confidence)));
            TermSets::new(space, &nodes.collect(), kind)
        });
        Self { spaces: spaces.collect(), selection, fingerprints: Vec::new() }
    }

    /// Some of the entities that were kept.
    pub fn pick(&self, items: &[usize]) -> Self {
        let pick = |sets: &TermSets| TermSets {
            direct: sets.direct.pick(items),
            matched: sets.matched.pick(items),
            confidences: sets.confidences.pick(items),
            kind: sets.kind,
        };
        Self {
            selection: items.iter().map(|_| true).collect(),
            spaces: self.spaces.iter().map(pick).collect(),
            fingerprints: items.iter().map(|&item| self.fingerprints[item]).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.selection.kept().len()
    }
}

impl TermSets {
    /// `annotated` has each item's direct nodes, with their confidences.
    pub fn new(space: &Namespace, annotated: &Lists<(u32, f64)>, kind: Terms) -> Self {
        let direct = annotated.map(|pair| pair.0);
        let subgraph = |item: usize| space.parents.closure(direct[item].iter().copied());
        let matched: Lists<u32> = match kind {
            Terms::Direct => direct.clone(),
            Terms::Subgraph => {
                let subgraphs: Vec<_> = (0..direct.len()).into_par_iter().map(subgraph).collect();
                subgraphs.into_iter().collect()
            }
        };
        let confidences = annotated.iter().zip(matched.iter());
        let confidences = confidences.map(|(own, nodes)| spread(space, own, nodes, kind)).collect();
        Self { direct, matched, confidences, kind }
    }

    /// An item's matched nodes, with their confidences.
    pub fn weighed(&self, item: usize) -> impl Iterator<Item = (u32, f64)> + Clone {
        let confidences = self.confidences[item].iter().copied().chain(std::iter::repeat(1.0));
        self.matched[item].iter().copied().zip(confidences)
    }

    pub fn annotated(&self) -> Vec<bool> {
        self.direct.iter().map(|nodes| !nodes.is_empty()).collect()
    }
}

/// The relative confidence in each of `nodes`. In a subgraph, a node has that of its surest descendant.
fn spread(space: &Namespace, annotated: &[(u32, f64)], nodes: &[u32], kind: Terms) -> Vec<f64> {
    let best = annotated.iter().map(|pair| pair.1).fold(0.0, f64::max);
    if annotated.iter().all(|pair| pair.1 == best) {
        return Vec::new();
    }
    let relative = annotated.iter().map(|&(node, confidence)| (node, confidence / best));
    match kind {
        Terms::Direct => relative.map(|pair| pair.1).collect(),
        Terms::Subgraph => space.parents.inherit(relative, nodes),
    }
}
