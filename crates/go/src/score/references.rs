use std::fmt;

use protmetric_pairwise::Selection;

use super::{Comparison, Side, TermCosts, jaccard::Jaccard, part::Part};
use crate::{Entity, Error, Model};

/// Entities that are prepared once, to score batches of queries against. Many threads can share it.
///
/// It keeps the kernel between the references' terms. A batch that brings other terms of the graph
/// has the kernel computed anew, which never happens if the references are all the fitted entities.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Entity, Model, Ontology};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:3\n".as_bytes(), &ontology)?;
/// let model = Model::fit(&annotations, &Aspect::All, "lin".parse()?)?;
/// let references = model.references(annotations.entities())?;
///
/// let scorer = references.scorer([&Entity::new(&ontology, "query", ["X:3"])?])?;
/// assert_eq!([scorer.value(0, 0), scorer.value(0, 1)], [Some(0.0), Some(1.0)]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
pub struct References {
    model: Model,
    side: Side,
    /// For each namespace, unless the measure compares no terms.
    costs: Vec<TermCosts>,
}

impl References {
    pub(crate) fn new(model: &Model, side: Side) -> Result<Self, Error> {
        let spaces = model.graph().namespaces().iter().zip(&side.spaces).enumerate();
        let costs = spaces.filter(|_| !model.measure().is_jaccard()).map(|(at, (space, sets))| {
            TermCosts::new(
                model,
                at,
                &[&space.parents.closure(sets.direct.items().iter().copied())],
                0,
            )
        });
        Ok(Self { model: model.clone(), costs: costs.collect::<Result<_, _>>()?, side })
    }

    /// Which entities became columns.
    pub fn selection(&self) -> &Selection {
        &self.side.selection
    }

    /// Prepares queries, as rows, against the references. It keeps those that have a usable term.
    ///
    /// # Errors
    ///
    /// If a query is of another ontology, or memory is short.
    pub fn scorer<'a>(
        &self,
        queries: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Comparison, Error> {
        let model = &self.model;
        let queries = Side::of_entities(model, queries)?;
        Comparison::new(model, &queries, Some(&self.side), |space| {
            let (x, y) = (&queries.spaces[space], &self.side.spaces[space]);
            match self.costs.get(space) {
                None => Ok(Part::Jaccard(Jaccard::new(model, space, x, y))),
                Some(costs) if costs.covers(x.matched.items()) => {
                    Part::cross(model, space, costs, (x, y))
                }
                Some(_) => {
                    let costs =
                        TermCosts::new(model, space, &[x.matched.items(), y.matched.items()], 0)?;
                    Part::cross(model, space, &costs, (x, y))
                }
            }
        })
    }
}

impl fmt::Debug for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("References")
            .field("model", &self.model)
            .field("entities", &self.side.len()))
        .finish_non_exhaustive()
    }
}
