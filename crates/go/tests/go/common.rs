//! The measures as they are defined, one pair at a time.

use std::collections::{BTreeMap, BTreeSet};

use protmetric_diffusion::{Graph, Metric, MetricKind, Table};
use protmetric_go::{Annotations, Base, Combine, Entity, Measure, Ontology, Term, Terms, Weights};
use protmetric_pairwise::Sense;

type Set = BTreeSet<Term>;

/// One namespace, in which an edge to a term with an odd number is a `part_of`.
pub struct Plain<'a> {
    ontology: &'a Ontology,
    namespace: &'a str,
    measure: Measure,
    subgraphs: Vec<Set>,
    /// The different sets of terms that entities are annotated to.
    annotated: BTreeSet<Set>,
    terms: Vec<Term>,
    table: Option<Table>,
}

impl<'a> Plain<'a> {
    pub fn new(annotations: &'a Annotations, namespace: &'a str, measure: Measure) -> Self {
        let ontology = annotations.ontology();
        let (subgraphs, annotated, terms) = Default::default();
        let mut plain =
            Self { ontology, namespace, measure, subgraphs, annotated, terms, table: None };
        plain.annotated =
            annotations.entities().iter().map(|entity| plain.direct(entity)).collect();
        plain.annotated.remove(&Set::new());
        let subgraphs = annotations.entities().iter().map(|entity| plain.up(plain.direct(entity)));
        plain.subgraphs = subgraphs.filter(|set| !set.is_empty()).collect();
        plain.terms =
            plain.subgraphs.iter().flatten().copied().collect::<Set>().into_iter().collect();
        let blend = measure.base == Base::Blend;
        let kind = if let Base::Graph(kind) = measure.base { Some(kind) } else { None };
        if let Some(kind) = kind.or(blend.then_some(MetricKind::Laplacian)) {
            let edges =
                plain.terms.iter().flat_map(|&t| ontology.parents(t).map(move |up| (t, up)));
            let edges = edges.map(|(t, up)| (plain.node(t), plain.node(up), 1.0 / plain.usage(t)));
            let metric = Metric::new(&Graph::new(plain.terms.len(), edges).unwrap(), kind).unwrap();
            let metric =
                if measure.cosine || blend { metric.normalised().unwrap() } else { metric };
            let nodes = 0..plain.terms.len();
            plain.table = if measure.similarity || blend {
                metric.gram(nodes)
            } else {
                metric.distances(nodes)
            }
            .ok();
        }
        plain
    }

    /// What the namespace counts for beside others.
    pub fn weight(&self) -> f64 {
        match self.measure.base {
            Base::Blend => (self.terms.len() as f64).powf(2.0 / 3.0),
            // `wang` and `simui` hold every term, of which both namespaces have as many.
            Base::Resnik | Base::Wang | Base::SimUi => 1.0,
            _ => (self.terms.len() as f64).cbrt(),
        }
    }

    /// The score of unrelated entities, if there are so few that all are in the sample.
    pub fn unrelated(&self) -> f64 {
        match self.measure.base {
            Base::SimGic | Base::SimUi => return 0.0,
            Base::Blend => return 0.08,
            Base::Relevance | Base::Jiang => return 0.1,
            Base::Lin => return 0.15,
            Base::Resnik => return 0.5,
            _ => {}
        }
        let root = Set::from([self.terms[0]]);
        let sets = Vec::from_iter(self.annotated.iter().chain([&root]));
        let pairs = (0..sets.len()).flat_map(|x| (0..x).map(move |y| (x, y)));
        let mut scores: Vec<f64> = pairs.filter_map(|(x, y)| self.sets(sets[x], sets[y])).collect();
        scores.sort_by(|&a, &b| self.measure.sense().order(b, a));
        scores[scores.len() / 5]
    }

    fn node(&self, term: Term) -> usize {
        self.terms.binary_search(&term).unwrap()
    }

    fn direct(&self, entity: &Entity) -> Set {
        entity
            .terms()
            .iter()
            .copied()
            .filter(|&t| self.ontology.namespace(t) == self.namespace)
            .collect()
    }

    fn up(&self, terms: impl IntoIterator<Item = Term>) -> Set {
        let (mut found, mut pending) = (Set::new(), Vec::from_iter(terms));
        while let Some(term) = pending.pop() {
            if found.insert(term) {
                pending.extend(self.ontology.parents(term));
            }
        }
        found
    }

    fn usage(&self, term: Term) -> f64 {
        self.subgraphs.iter().filter(|set| set.contains(&term)).count() as f64
    }

    fn ic(&self, term: Term) -> f64 {
        -(self.usage(term) / self.subgraphs.len() as f64).ln()
    }

    fn contributions(&self, term: Term) -> BTreeMap<Term, f64> {
        let mut best = BTreeMap::from([(term, 1.0)]);
        for parent in self.ontology.parents(term) {
            let factor = if self.ontology.id(parent).ends_with(['1', '3', '5', '7', '9']) {
                0.6
            } else {
                0.8
            };
            for (ancestor, value) in self.contributions(parent) {
                let known = best.entry(ancestor).or_insert(0.0_f64);
                *known = known.max(factor * value);
            }
        }
        best
    }

    fn jaccard(&self, x: &Set, y: &Set) -> f64 {
        let weight =
            |&term: &Term| if self.measure.base == Base::SimGic { self.ic(term) } else { 1.0 };
        match x.union(y).map(weight).sum::<f64>() {
            0.0 => f64::from(x == y),
            union => x.intersection(y).map(weight).sum::<f64>() / union,
        }
    }

    pub fn terms(&self, s: Term, t: Term) -> f64 {
        let on_graph = || self.table.as_ref().unwrap().at(self.node(s), self.node(t));
        if let Base::Graph(_) = self.measure.base {
            return on_graph();
        }
        let common = &self.up([s]) & &self.up([t]);
        let resnik = common.iter().map(|&term| self.ic(term)).fold(0.0, f64::max);
        let both = self.ic(s) + self.ic(t);
        let lin = if both == 0.0 { f64::from(s == t) } else { 2.0 * resnik / both };
        match self.measure.base {
            Base::Blend => {
                let rarity = |term| 1.0 - self.usage(term) / (self.subgraphs.len() + 1) as f64;
                let rarities = rarity(s) * rarity(t);
                let share =
                    if resnik == 0.0 { 0.0 } else { resnik / (self.subgraphs.len() as f64).ln() };
                (on_graph() * rarities.powf(0.25) + share) / 2.0
            }
            Base::Resnik => resnik,
            Base::Lin => lin,
            Base::Jiang => 1.0 / (1.0 + both - 2.0 * resnik),
            Base::Relevance => lin * (1.0 - (-resnik).exp()),
            Base::Wang => {
                let all = || self.contributions(s).into_iter().chain(self.contributions(t));
                all().filter(|c| common.contains(&c.0)).map(|c| c.1).sum::<f64>()
                    / all().map(|c| c.1).sum::<f64>()
            }
            _ => self.jaccard(&self.up([s]), &self.up([t])),
        }
    }

    pub fn entities(&self, x: &Entity, y: &Entity) -> Option<f64> {
        self.sets(&self.direct(x), &self.direct(y))
    }

    fn sets(&self, x: &Set, y: &Set) -> Option<f64> {
        let matched = |set: &Set| match self.measure.terms {
            Terms::Direct => set.clone(),
            Terms::Subgraph => self.up(set.clone()),
        };
        let (x, y) = (matched(x), matched(y));
        if x.is_empty() || y.is_empty() {
            return None;
        } else if matches!(self.measure.base, Base::SimGic | Base::SimUi) {
            return Some(self.jaccard(&x, &y));
        }
        let mut extremes = [f64::min, f64::max];
        extremes.rotate_left(usize::from(self.measure.sense() == Sense::Similarity));
        let [better, worse] = extremes;
        let best =
            |s: Term, set: &Set| set.iter().map(|&t| self.terms(s, t)).reduce(better).unwrap();
        let weight = |s: Term, set: &Set| match self.measure.weights {
            _ if set.iter().all(|&s| self.ic(s) == 0.0) => 1.0,
            Weights::Information => self.ic(s),
            Weights::Rarity => 1.0 - (-self.ic(s)).exp(),
            _ => 1.0,
        };
        let sum =
            |from: &Set, to: &Set| from.iter().map(|&s| weight(s, from) * best(s, to)).sum::<f64>();
        let total = |set: &Set| set.iter().map(|&s| weight(s, set)).sum::<f64>();
        let mean = |from: &Set, to: &Set| sum(from, to) / total(from);
        let matches = x.iter().map(|&s| best(s, &y)).chain(y.iter().map(|&t| best(t, &x)));
        let pairs = x.iter().flat_map(|&s| y.iter().map(move |&t| self.terms(s, t)));
        match self.measure.combine {
            Combine::Mean => Some((mean(&x, &y) + mean(&y, &x)) / 2.0),
            Combine::ModifiedHausdorff => Some(worse(mean(&x, &y), mean(&y, &x))),
            Combine::Pooled => Some((sum(&x, &y) + sum(&y, &x)) / (total(&x) + total(&y))),
            Combine::Hausdorff => matches.reduce(worse),
            Combine::Best => pairs.reduce(better),
            _ => Some(pairs.sum::<f64>() / (x.len() * y.len()) as f64),
        }
    }
}
