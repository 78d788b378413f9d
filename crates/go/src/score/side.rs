use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use protmetric_pairwise::Selection;
use rayon::prelude::*;

use crate::{Entity, Error, Model, Namespace, Term, Terms, UnifiedGraph, lists::Lists};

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
        let places = terms.into_iter().map(|term| Vec::from_iter(model.graph().locate(term)));
        let kind = if model.measure().is_jaccard() { Terms::Subgraph } else { Terms::Direct };
        Self::of_places(model.graph(), places.collect(), kind)
    }

    /// `items` holds sorted `(namespace, node)` pairs.
    fn of_places(graph: &UnifiedGraph, items: Vec<Vec<(usize, usize)>>, kind: Terms) -> Self {
        let selection: Selection = items.iter().map(|item| !item.is_empty()).collect();
        let items = selection.pick(items);
        let spaces = graph.namespaces().iter().enumerate().map(|(at, space)| {
            let nodes = items.iter().map(|item| item.iter().filter(|p| p.0 == at));
            TermSets::new(space, nodes.map(|nodes| nodes.map(|p| p.1 as u32)).collect(), kind)
        });
        Self { spaces: spaces.collect(), selection, fingerprints: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.selection.kept().len()
    }
}

impl TermSets {
    pub fn new(space: &Namespace, direct: Lists<u32>, kind: Terms) -> Self {
        let subgraph = |item: usize| space.parents.closure(direct[item].iter().copied());
        let matched = match kind {
            Terms::Direct => direct.clone(),
            Terms::Subgraph => {
                let subgraphs: Vec<_> = (0..direct.len()).into_par_iter().map(subgraph).collect();
                subgraphs.into_iter().collect()
            }
        };
        Self { direct, matched, kind }
    }

    /// An item's matched nodes, with their confidences.
    pub fn weighed(&self, item: usize) -> impl Iterator<Item = (u32, f64)> {
        self.matched[item].iter().map(|&node| (node, 1.0))
    }

    pub fn annotated(&self) -> Vec<bool> {
        self.direct.iter().map(|nodes| !nodes.is_empty()).collect()
    }
}
