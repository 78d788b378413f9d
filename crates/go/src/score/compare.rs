//! A [`Model`] as a [`Compare`] of annotated entities.

use std::sync::{Arc, OnceLock};

use protmetric_pairwise::{BoxedError, Compare, Prepared, Properties, Scorer, Sense};

use super::{Comparison, Side, TermCosts, sets::SetCosts, side::TermSets};
use crate::{Base, Combine, Entity, Error, Model};

/// An entity is usable if it has a term in a namespace of the model's graph.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Entity, Model, Ontology};
/// use protmetric_pairwise::{BoxedError, References};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:3\n".as_bytes(), &ontology)?;
/// let model = Model::fit(&annotations, &Aspect::All, "lin".parse()?)?;
///
/// let references = References::new(&model, annotations.entities())?;
/// let scorer = references.against(&[Entity::new(&ontology, "query", ["X:3"])?])?;
/// assert_eq!([scorer.score(0, 0), scorer.score(0, 1)], [0.0, 1.0]);
/// # Ok::<(), BoxedError>(())
/// ```
impl Compare<Entity> for Model {
    fn between(&self, x: &Entity, y: &Entity) -> Result<f64, BoxedError> {
        let lack = || format!("{} or {} has no usable term", x.id(), y.id()).into();
        self.score(x, y)?.ok_or_else(lack)
    }

    fn name(&self) -> String {
        self.measure().to_string()
    }

    fn properties(&self) -> Properties {
        // Jobs take 1 − s for the distance if s is bounded by 1, which needs self-scores of 1.
        let is_one_with_itself = self.measure().combine != Combine::Average
            && matches!(
                self.measure().base,
                Base::Lin | Base::Jiang | Base::Wang | Base::SimGic | Base::SimUi
            );
        match self.measure().sense() {
            Sense::Distance => Properties::distance().within(0.0..=f64::INFINITY),
            _ if is_one_with_itself => Properties::similarity().within(0.0..=1.0),
            _ => Properties::similarity(),
        }
    }

    fn is_usable(&self, entity: &Entity) -> bool {
        // Indexing an entity of another ontology gives the error that says so.
        let is_foreign = entity.ontology().terms().len() != self.graph().ontology().terms().len();
        is_foreign || !self.graph().place(entity).is_empty()
    }

    fn index(&self, references: &[&Entity]) -> Result<Arc<dyn Prepared<Entity>>, BoxedError> {
        let side = Arc::new(Side::of_entities(self, references.iter().copied())?);
        let costs = side.spaces.iter().map(|_| OnceLock::new()).collect();
        Ok(Arc::new(Indexed { model: self.clone(), side, costs }))
    }
}

impl AsRef<Self> for Entity {
    fn as_ref(&self) -> &Self {
        self
    }
}

struct Indexed {
    model: Model,
    side: Arc<Side>,
    /// In each namespace, the costs between the references' terms and their ancestors. They are made
    /// for the first batch of queries that has no other term, and serve all later ones.
    costs: Vec<OnceLock<TermCosts>>,
}

impl Indexed {
    fn matches(&self, space: usize, x: &TermSets, y: &TermSets) -> Result<SetCosts, Error> {
        let (model, queried, kept) = (&self.model, x.matched.items(), &self.costs[space]);
        let known =
            model.graph().namespaces()[space].parents.closure(y.direct.items().iter().copied());
        let costs = match kept.get() {
            _ if queried.iter().any(|node| known.binary_search(node).is_err()) => {
                &TermCosts::new(model, space, &[queried, y.matched.items()], 0)?
            }
            Some(costs) => costs,
            None => {
                let costs = TermCosts::new(model, space, &[&known], 0)?;
                kept.get_or_init(|| costs)
            }
        };
        SetCosts::cross(model, space, costs, x, y)
    }
}

impl Prepared<Entity> for Indexed {
    fn scorer(self: Arc<Self>, queries: Option<&[&Entity]>) -> Result<Box<dyn Scorer>, BoxedError> {
        let (model, references) = (&self.model, self.side.clone());
        let Some(queries) = queries else {
            return Ok(Box::new(Comparison::square(model, references)?));
        };
        let queries = Arc::new(Side::of_entities(model, queries.iter().copied())?);
        let matches = |space, x: &_, y: &_| self.matches(space, x, y);
        Ok(Box::new(Comparison::new(model, &queries, Some(&references), matches)?))
    }
}
