use std::{cmp::Reverse, collections::BTreeSet, fmt, sync::Arc};

use protmetric_diffusion::{Coordinates, Graph, Metric, MetricKind};
use protmetric_pairwise::{Clusters, Selection};
use rayon::prelude::*;

use crate::{
    Annotations, Aspect, Entity, Error, Ontology, Term, Terms,
    lists::Lists,
    score::{Paths, Side, TermSets},
};

/// The part of an ontology that annotations use: the annotated terms and their ancestors, with the
/// number of entities under each. Clones share it.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Ontology, UnifiedGraph};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:3\n".as_bytes(), &ontology)?;
/// let graph = UnifiedGraph::new(&annotations, &Aspect::All)?;
/// assert_eq!(graph.information(ontology.term("X:3")?), Some(2.0_f64.ln()));
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UnifiedGraph {
    ontology: Ontology,
    namespaces: Arc<[Namespace]>,
    /// For each term of the ontology, its namespace and its node there.
    places: Arc<[Option<(u32, u32)>]>,
    source: Arc<Usage>,
    has_unused_terms: bool,
}

/// What a graph is made from.
#[derive(Debug)]
struct Usage {
    /// For each namespace of the ontology, whether it is chosen.
    chosen: Vec<bool>,
    /// Each entity's terms in those.
    entities: Lists<Term>,
    /// The number that have any.
    annotated: usize,
    /// For each term of the ontology, the number of subgraphs that hold it, each by its confidence.
    counts: Vec<u32>,
}

/// A term of an entity, as a node of a namespace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub space: usize,
    pub node: u32,
    pub confidence: f64,
}

/// A connected component of a [`UnifiedGraph`]: in the Gene Ontology, one of the three aspects.
///
/// Its nodes are numbered from the most used term down, and so parents before children.
#[derive(Clone)]
pub struct Namespace {
    name: String,
    terms: Vec<Term>,
    pub(crate) usage: Vec<u32>,
    pub(crate) information: Vec<f64>,
    pub(crate) parents: Lists<u32>,
    pub(crate) is_a: Lists<bool>,
    pub(crate) paths: Paths,
    entities: usize,
}

impl UnifiedGraph {
    /// Counts the terms of the chosen namespaces over all entities, whichever are compared later.
    ///
    /// # Errors
    ///
    /// If the ontology lacks a namespace, or nothing is annotated in those chosen.
    pub fn new(annotations: &Annotations, aspect: &Aspect) -> Result<Self, Error> {
        Self::build(annotations, aspect, false)
    }

    pub(crate) fn build(
        annotations: &Annotations,
        aspect: &Aspect,
        with_unused_terms: bool,
    ) -> Result<Self, Error> {
        let ontology = annotations.ontology();
        let chosen = aspect.chosen(ontology)?;
        let is_chosen = |term: &Term| chosen[ontology.namespace_index(*term)];
        let entities = annotations.entities().iter();
        let entities: Lists<_> =
            entities.map(|entity| entity.terms().iter().copied().filter(is_chosen)).collect();
        if entities.items().is_empty() && !with_unused_terms {
            let place = if *aspect == Aspect::All { "any namespace" } else { &aspect.to_string() };
            return Err(Error::NoAnnotations(place.into()));
        }
        let counts = expected_counts(annotations, &is_chosen);
        let annotated = entities.iter().filter(|terms| !terms.is_empty()).count();
        Ok(Self::assemble(
            ontology,
            Arc::new(Usage { chosen, entities, annotated, counts }),
            with_unused_terms,
        ))
    }

    /// The same with or without the terms that nothing uses, which are weighed as if used once.
    pub(crate) fn with_unused_terms(&self, wanted: bool) -> Self {
        match self.has_unused_terms == wanted {
            true => self.clone(),
            false => Self::assemble(&self.ontology, self.source.clone(), wanted),
        }
    }

    fn assemble(ontology: &Ontology, source: Arc<Usage>, has_unused_terms: bool) -> Self {
        let usage = &source.counts;
        let is_held = |term: &Term| match has_unused_terms {
            true => source.chosen[ontology.namespace_index(*term)],
            false => usage[term.index()] > 0,
        };
        let mut held: Vec<Term> = ontology.terms().filter(is_held).collect();
        let edges = |&term: &Term| ontology.parents(term).map(move |up| (term.index(), up.index()));
        let roots = Clusters::components(usage.len(), held.iter().flat_map(edges));
        let group = |term: &Term| (ontology.namespace_index(*term), roots[term.index()]);
        held.sort_by_cached_key(|term| (group(term), Reverse(usage[term.index()])));
        let groups: Vec<&[Term]> = held.chunk_by(|a, b| group(a) == group(b)).collect();
        let mut places = vec![None; usage.len()];
        for (space, terms) in (0..).zip(&groups) {
            (0..).zip(*terms).for_each(|(node, term)| places[term.index()] = Some((space, node)));
        }

        let mut entities = vec![0; groups.len()];
        for terms in source.entities.iter() {
            let mut spaces = BTreeSet::new();
            spaces.extend(terms.iter().filter_map(|term| Some(places[term.index()]?.0)));
            spaces.into_iter().for_each(|space| entities[space as usize] += 1);
        }
        let namespaces = groups.iter().zip(entities).map(|(&terms, entities)| {
            let usage: Vec<u32> = terms.iter().map(|term| usage[term.index()]).collect();
            let information =
                |&n: &u32| (usize::max(entities, 1) as f64 / f64::from(n.max(1))).ln();
            let node = |parent: Term| Some(places[parent.index()]?.1);
            let parents =
                terms.iter().map(|&term| ontology.parents(term).filter_map(node)).collect();
            Namespace {
                name: ontology.namespace(terms[0]).into(),
                terms: terms.into(),
                information: usage.iter().map(information).collect(),
                paths: Paths::new(&parents),
                parents,
                is_a: terms.iter().map(|&term| ontology.is_a(term).iter().copied()).collect(),
                usage,
                entities,
            }
        });
        let namespaces = namespaces.collect();
        Self {
            ontology: ontology.clone(),
            namespaces,
            places: places.into(),
            source,
            has_unused_terms,
        }
    }

    /// The ontology of the terms.
    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }

    /// The namespaces in which something is annotated. Several may share a name, if the ontology
    /// gives one to parts that are not connected.
    pub fn namespaces(&self) -> &[Namespace] {
        &self.namespaces
    }

    /// The position of a term's namespace and its node there, if the graph holds it.
    pub fn locate(&self, term: Term) -> Option<(usize, usize)> {
        let (space, node) = (*self.places.get(term.index())?)?;
        Some((space as usize, node as usize))
    }

    /// A term's information content: −ln of the share of its namespace's entities that hold it,
    /// or `None` if none does.
    pub fn information(&self, term: Term) -> Option<f64> {
        let (space, node) = self.locate(term).filter(|_| self.source.counts[term.index()] > 0)?;
        Some(self.namespaces[space].information[node])
    }

    /// The number of entities that have a term in any of its namespaces.
    pub fn entities(&self) -> usize {
        self.source.annotated
    }

    /// The number of entities that have a term or a descendant. Each counts by its confidence, and
    /// the sum is rounded up.
    pub fn usage(&self, term: Term) -> usize {
        self.source.counts.get(term.index()).map_or(0, |&count| count as usize)
    }

    /// Embeds entities in each namespace, under a kernel. An entity is the mean of its subgraph's terms
    /// in the kernel's space, and the axes are the principal components of those means.
    ///
    /// For each namespace it gives the entities that have a term there, and a point for each of them.
    /// Where they are fewer than the dimensions, they get only as many.
    ///
    /// # Errors
    ///
    /// If an entity is of another ontology, or as for [`Metric::coordinates`].
    pub fn coordinates(
        &self,
        entities: &[&Entity],
        kernel: MetricKind,
        dimensions: usize,
    ) -> Result<Vec<(Selection, Coordinates)>, Error> {
        let side = Side::new(self, entities.iter().copied(), Terms::Subgraph)?;
        let embed = |(space, sets): (&Namespace, &TermSets)| {
            let is_annotated = |input| {
                side.selection.position_of(input).is_some_and(|at| !sets.direct[at].is_empty())
            };
            let weighed = (0..side.len())
                .map(|at| Vec::from_iter(sets.weighed(at).map(|(node, c)| (node as usize, c))));
            let weighed: Vec<_> = weighed.filter(|nodes| !nodes.is_empty()).collect();
            let dimensions = dimensions.min(weighed.len());
            let means = Metric::new(&space.graph(), kernel)?.between_means(weighed)?;
            Ok(((0..entities.len()).map(is_annotated).collect(), means.coordinates(dimensions)?))
        };
        self.namespaces.iter().zip(&side.spaces).map(embed).collect()
    }

    /// Whether entities are compared in a namespace: if any is annotated there, or none anywhere.
    pub(crate) fn compares_in(&self, space: usize) -> bool {
        let space = &self.namespaces[space];
        space.entities > 0 || (self.source.entities.items().is_empty() && space.terms.len() > 1)
    }

    /// The different sets of nodes that entities have in a namespace, sorted.
    pub(crate) fn distinct_sets(&self, space: usize) -> Vec<Vec<u32>> {
        let nodes = |terms: &[Term]| {
            let places = terms.iter().filter_map(|&term| self.locate(term));
            let mut nodes: Vec<_> = places.filter(|p| p.0 == space).map(|p| p.1 as u32).collect();
            nodes.sort_unstable();
            Some(nodes).filter(|nodes| !nodes.is_empty())
        };
        Vec::from_iter(self.source.entities.iter().filter_map(nodes).collect::<BTreeSet<_>>())
    }

    /// The nodes that an entity is scored by, sorted.
    pub(crate) fn place(&self, entity: &Entity) -> Vec<Place> {
        let mut places = Vec::new();
        for (term, confidence) in entity.confidences() {
            let own = self.place_term(term, confidence);
            let others =
                if own.is_none() && self.covers(term) { self.stand_ins(term) } else { Vec::new() };
            places.extend(
                others
                    .into_iter()
                    .filter_map(|other| self.place_term(other, confidence))
                    .chain(own),
            );
        }
        places.retain(|place| self.compares_in(place.space));
        let key = |place: &Place| (place.space, place.node);
        places.sort_unstable_by(|a, b| {
            key(a).cmp(&key(b)).then(b.confidence.total_cmp(&a.confidence))
        });
        places.dedup_by_key(|place| key(place));
        places
    }

    pub(crate) fn place_term(&self, term: Term, confidence: f64) -> Option<Place> {
        self.locate(term).map(|(space, node)| Place { space, node: node as u32, confidence })
    }

    /// Whether the graph has any term of this one's namespace.
    pub(crate) fn covers(&self, term: Term) -> bool {
        let index = |term| self.ontology.namespace_index(term);
        self.namespaces.iter().any(|space| index(space.terms[0]) == index(term))
    }

    /// The terms that replace a new entity's term in scoring: itself if the graph holds it, and else
    /// its most specific ancestors that the graph does hold. Roots say nothing, so there may be none.
    pub fn stand_ins(&self, term: Term) -> Vec<Term> {
        if self.locate(term).is_some() {
            return vec![term];
        }
        let mut held = self.ontology.subgraph([term]);
        held.retain(|&up| self.locate(up).is_some() && self.ontology.parents(up).len() > 0);
        self.ontology.most_specific(held)
    }
}

/// For each term, the sum of all entities' confidences in it, rounded up.
fn expected_counts(
    annotations: &Annotations,
    is_chosen: &(impl Fn(&Term) -> bool + Sync),
) -> Vec<u32> {
    // Whole numbers add up alike in any order.
    const ONE: u64 = 1 << 20;
    let zeros = || vec![0_u64; annotations.ontology().terms().len()];
    let add = |mut sums: Vec<u64>, entity: &Entity| {
        for (term, confidence) in
            entity.weighed_subgraph().into_iter().filter(|pair| is_chosen(&pair.0))
        {
            sums[term.index()] += ((confidence * ONE as f64) as u64).max(1);
        }
        sums
    };
    let parts = annotations.entities().par_iter().with_min_len(2048).fold(zeros, add);
    let sums = parts.reduce(zeros, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect());
    sums.into_iter().map(|sum| sum.div_ceil(ONE) as u32).collect()
}

impl Namespace {
    /// Its name in the ontology.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The term of each node.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// For each node, the number of entities that are annotated to it or to a descendant.
    pub fn usage(&self) -> &[u32] {
        &self.usage
    }

    /// The number of entities that are annotated in it.
    pub fn entities(&self) -> usize {
        self.entities
    }

    /// The share of its entities whose subgraph lacks a node, which is 1 − e^−IC.
    pub(crate) fn rarity(&self, node: usize) -> f64 {
        1.0 - f64::from(self.usage[node]) / self.entities.max(1) as f64
    }

    /// The graph on which kernels are computed: an edge that n entities use has weight 1/n.
    pub fn graph(&self) -> Graph {
        let edges =
            self.parents.iter().zip(&self.usage).enumerate().flat_map(|(node, (parents, &n))| {
                parents
                    .iter()
                    .map(move |&parent| (node, parent as usize, 1.0 / f64::from(n.max(1))))
            });
        Graph::new(self.terms.len(), edges).expect("the edges join used terms")
    }
}

impl fmt::Debug for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Namespace").field("name", &self.name))
            .field("terms", &self.terms.len())
            .field("entities", &self.entities)
            .finish_non_exhaustive()
    }
}
