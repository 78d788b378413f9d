use protmetric_pairwise::Selection;
use rayon::prelude::*;

use crate::{Entity, Error, Model, Term, Terms, lists::Lists};

/// The rows or the columns of a comparison, as nodes of the unified graph.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub selection: Selection,
    pub spaces: Vec<Sets>,
}

/// Each item's nodes in one namespace, ascending.
#[derive(Clone, Debug)]
pub(crate) struct Sets {
    pub direct: Lists<u32>,
    /// Those that the measure matches: the direct ones, or the whole subgraph.
    pub matched: Lists<u32>,
    pub kind: Terms,
}

impl Side {
    /// Keeps the entities that are annotated in at least so many namespaces.
    pub fn of_entities<'a>(
        model: &Model,
        entities: impl IntoIterator<Item = &'a Entity>,
        namespaces: usize,
    ) -> Result<Self, Error> {
        let graph = model.graph();
        let entities: Vec<&Entity> = entities.into_iter().collect();
        // An equal ontology that was read twice is compared in full, so do that once.
        let mut checked = graph.ontology();
        for entity in &entities {
            if entity.ontology() != checked {
                return Err(Error::OtherOntology(entity.id().into()));
            }
            checked = entity.ontology();
        }
        let place = |entity: &&Entity| {
            let mut places = Vec::new();
            for &term in entity.terms() {
                match graph.locate(term) {
                    Some(place) => places.push(place),
                    None if graph.covers(term) => {
                        places.extend(
                            graph.stand_ins(term).iter().filter_map(|&up| graph.locate(up)),
                        );
                    }
                    None => {}
                }
            }
            places.sort_unstable();
            places.dedup();
            places
        };
        Ok(Self::new(
            model,
            entities.par_iter().map(place).collect(),
            namespaces,
            model.measure().terms,
        ))
    }

    /// Keeps the terms that the graph holds.
    pub fn of_terms(model: &Model, terms: impl IntoIterator<Item = Term>) -> Self {
        let places = terms.into_iter().map(|term| Vec::from_iter(model.graph().locate(term)));
        let kind = if model.measure().is_jaccard() { Terms::Subgraph } else { Terms::Direct };
        Self::new(model, places.collect(), 1, kind)
    }

    /// `items` holds sorted `(namespace, node)` pairs.
    fn new(model: &Model, items: Vec<Vec<(usize, usize)>>, namespaces: usize, kind: Terms) -> Self {
        let enough =
            |item: &Vec<(usize, usize)>| item.chunk_by(|a, b| a.0 == b.0).count() >= namespaces;
        let selection: Selection = items.iter().map(enough).collect();
        let items = selection.pick(items);
        let spaces = model.graph().namespaces().iter().enumerate().map(|(at, space)| {
            let nodes =
                |item: usize| items[item].iter().filter(move |p| p.0 == at).map(|p| p.1 as u32);
            let direct: Lists<u32> = (0..items.len()).map(nodes).collect();
            let matched = match kind {
                Terms::Direct => direct.clone(),
                Terms::Subgraph => {
                    let subgraphs = (0..items.len())
                        .into_par_iter()
                        .map(|item| space.parents.closure(nodes(item)));
                    subgraphs.collect::<Vec<_>>().into_iter().collect()
                }
            };
            Sets { direct, matched, kind }
        });
        Self { spaces: spaces.collect(), selection }
    }

    pub fn len(&self) -> usize {
        self.selection.kept().len()
    }
}

impl Sets {
    pub fn annotated(&self) -> Vec<bool> {
        self.direct.iter().map(|nodes| !nodes.is_empty()).collect()
    }
}
