use std::ops::RangeInclusive;

use fearless_simd::Level;
use protmetric_diffusion::Metric;
use rayon::prelude::*;

use crate::{
    Annotations, Aspect, Base, Comparison, Entity, Error, Measure, Namespace, Term, UnifiedGraph,
    score::{Mean, Side},
};

/// A [`Measure`] fitted to a set of annotations. It scores terms and entities, including new ones.
///
/// Over several namespaces a score is their weighted mean, in which a namespace that either entity lacks
/// counts as for unrelated entities, and none counts as worse. So a missing annotation never helps.
/// Only an entity with itself is scored on its own namespaces alone.
///
/// Terms count by their [confidences](Entity::confidences), relative to the entity's best.
///
/// A term that the graph lacks counts as its [stand-ins](UnifiedGraph::stand_ins). A pair's score
/// is exactly the same from every method, whatever else is compared. Clones share the model.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Entity, Model, Ontology};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n\
///            [Term]\nid: X:4\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:4\n".as_bytes(), &ontology)?;
/// let model = Model::fit(&annotations, &Aspect::All, "geodesic".parse()?)?;
/// assert_eq!(model.term_score(ontology.term("X:2")?, ontology.term("X:4")?)?, Some(2.0));
///
/// let new = Entity::new(&ontology, "new", ["X:3"])?;
/// assert_eq!(model.score(&new, &annotations.entities()[1])?, Some(0.5));
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    graph: UnifiedGraph,
    measure: Measure,
    /// One for each namespace, or none for a classic measure.
    metrics: Vec<Metric>,
    /// `None` if there is one namespace.
    pub(crate) mean: Option<Mean>,
    pub(crate) level: Level,
}

impl Model {
    /// Fits a measure to annotations, which give the information content and the edge weights.
    /// For `wang` and `simui`, which follow the
    /// ontology alone, the annotations may be empty.
    ///
    /// # Errors
    ///
    /// As for [`UnifiedGraph::new`] and [`new`](Self::new).
    pub fn fit(
        annotations: &Annotations,
        aspect: &Aspect,
        measure: Measure,
    ) -> Result<Self, Error> {
        Self::new(&UnifiedGraph::build(annotations, aspect, measure.base.is_structural())?, measure)
    }

    /// Fits a measure to a graph, which several models can share.
    ///
    /// # Errors
    ///
    /// If the measure's options do not go together, or its kernel cannot be prepared.
    pub fn new(graph: &UnifiedGraph, measure: Measure) -> Result<Self, Error> {
        let graph = &graph.with_unused_terms(measure.base.is_structural());
        match measure.metric_kind() {
            Some(kind) => {
                let spaces = graph.namespaces().par_iter();
                let metrics = spaces.map(|space| Metric::new(&space.graph(), kind));
                Self::assemble(graph, measure, metrics.collect::<Result<_, _>>()?)
            }
            None if measure.base == Base::Custom => Err(Error::Measure {
                name: measure.to_string(),
                problem: "it stands for metrics of your own, which `Model::with_metrics` takes",
            }),
            None => Self::assemble(graph, measure, Vec::new()),
        }
    }

    /// Uses a metric of your own on each namespace's nodes, under the options of `measure`.
    ///
    /// ```
    /// use protmetric_diffusion::{Metric, kernel_from_fn};
    /// use protmetric_go::{Annotations, Aspect, Base, Model, Ontology, UnifiedGraph};
    ///
    /// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
    /// let ontology = Ontology::read(obo.as_bytes())?;
    /// let annotations = Annotations::read("a X:2\nb X:3\n".as_bytes(), &ontology)?;
    /// let graph = UnifiedGraph::new(&annotations, &Aspect::All)?;
    /// let model = Model::with_metrics(&graph, Base::Custom.into(), |namespace| {
    ///     let same = |s, t| if s == t { 0.5 } else { 0.0 };
    ///     Ok(Metric::of_kernel(kernel_from_fn(namespace.terms().len(), same)))
    /// })?;
    /// assert_eq!(model.score(&annotations.entities()[0], &annotations.entities()[1])?, Some(0.5));
    /// # Ok::<(), protmetric_go::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `metric` fails or gives another number of nodes, or the options do not go together.
    pub fn with_metrics(
        graph: &UnifiedGraph,
        measure: Measure,
        metric: impl FnMut(&Namespace) -> Result<Metric, Error>,
    ) -> Result<Self, Error> {
        let metrics = graph.namespaces().iter().map(metric).collect::<Result<_, _>>()?;
        Self::assemble(graph, Measure { base: Base::Custom, ..measure }, metrics)
    }

    fn assemble(
        graph: &UnifiedGraph,
        measure: Measure,
        mut metrics: Vec<Metric>,
    ) -> Result<Self, Error> {
        let measure = measure.checked()?;
        for (space, metric) in graph.namespaces().iter().zip(&mut metrics) {
            let (expected, found) = (space.terms().len(), metric.nodes());
            if found != expected {
                return Err(Error::MetricSize { namespace: space.name().into(), expected, found });
            }
            if measure.cosine || measure.base == Base::Blend {
                *metric = metric.clone().normalised()?;
            }
        }
        let model =
            Self { graph: graph.clone(), measure, metrics, mean: None, level: Level::new() };
        Ok(Self { mean: Mean::fit(&model)?, ..model })
    }

    /// The graph that it was fitted to. Under `wang` and `simui` it also holds the unused terms.
    pub fn graph(&self) -> &UnifiedGraph {
        &self.graph
    }

    /// The measure that was fitted.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The bounds of its scores, and so of a threshold that makes sense.
    pub fn range(&self) -> RangeInclusive<f64> {
        match self.measure.base {
            Base::Resnik => 0.0..=(self.graph.entities() as f64).ln().max(1.0),
            _ => self.measure.range(),
        }
    }

    /// The graph metric of each namespace, which gives the terms' coordinates. Only the kernels,
    /// `geodesic` and `blend` have any.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// A scorer of all pairs of entities, for a matrix, nearest neighbours or listed pairs. Entities
    /// without a usable term are left out: see [`Comparison::rows`]. For many thousands,
    /// [`Batches`](crate::Batches) takes less memory.
    ///
    /// # Errors
    ///
    /// If an entity is of another ontology, memory is short, or a kernel of your own is not one.
    pub fn matrix_scorer<'a>(
        &self,
        entities: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Comparison, Error> {
        Comparison::square(self, Side::of_entities(self, entities)?.into())
    }

    /// A scorer of all pairs of terms. It keeps those that the graph holds, and terms of different
    /// namespaces have [no value](Comparison::value).
    ///
    /// # Errors
    ///
    /// If memory is short, or a kernel of your own is not one.
    pub fn term_scorer(&self, terms: impl IntoIterator<Item = Term>) -> Result<Comparison, Error> {
        Comparison::of_terms(self, Side::of_terms(self, terms), None)
    }

    /// A scorer of terms, as rows, against entities: each score is that of the term's best match among
    /// the entity's terms. Under `simgic` and `simui` it is that of the two subgraphs.
    ///
    /// # Errors
    ///
    /// As for [`matrix_scorer`](Self::matrix_scorer).
    pub fn term_set_scorer<'a>(
        &self,
        terms: impl IntoIterator<Item = Term>,
        sets: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Comparison, Error> {
        let sets = Side::of_entities(self, sets)?;
        Comparison::of_terms(self, Side::of_terms(self, terms), Some(sets))
    }

    /// The score of one pair of entities, or `None` if either has no usable term.
    ///
    /// # Errors
    ///
    /// As for [`matrix_scorer`](Self::matrix_scorer).
    pub fn score(&self, x: &Entity, y: &Entity) -> Result<Option<f64>, Error> {
        Ok(self.matrix_scorer([x, y])?.value(0, 1))
    }

    /// The score of one pair of terms, or `None` unless one namespace of the graph holds both.
    ///
    /// # Errors
    ///
    /// As for [`term_scorer`](Self::term_scorer).
    pub fn term_score(&self, s: Term, t: Term) -> Result<Option<f64>, Error> {
        Ok(self.term_scorer([s, t])?.value(0, 1))
    }
}
