//! A list of genes as a labelled map.

use std::collections::BTreeMap;

use protmetric_pairwise::{Hit, Run, Selection};
use protmetric_plot::{Network, layout};
use rayon::prelude::*;

use super::{
    Threshold, Universe, by_size,
    links::{self, usual_neighbours},
    themes::{self, Candidate},
};
use crate::{Batches, Entity, Error, Model, Term, UnifiedGraph};

/// A map of entities by function: their links and clusters, a point for each, and the terms that
/// name each cluster.
///
/// By default it links mutual nearest neighbours that share an *informative* term, which is one that
/// at most a tenth of the model's entities have. If the list was evidently drawn from a few terms,
/// those seed its clusters. So fit the model to a whole proteome, and give the list here.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Map, Measure, Model, Ontology};
/// use protmetric_pairwise::Run;
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nname: glycolysis\nis_a: X:1\n\
///            [Term]\nid: X:3\nname: splicing\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:3\nc X:2\nd X:3\n".as_bytes(), &ontology)?;
/// let model = Model::fit(&annotations, &Aspect::All, Measure::default())?;
///
/// let map = Map::new(Run::new(), &model, annotations.entities(), None)?;
/// assert_eq!(map.universe().clusters(), [0, 1, 0, 1]);
/// assert_eq!(ontology.name(map.clusters()[1].terms[0].0), "splicing");
/// assert!(map.figure().to_svg()?.contains("glycolysis"));
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    selection: Selection,
    pub(super) entities: Vec<Entity>,
    universe: Universe,
    coordinates: Vec<[f64; 2]>,
    clusters: Vec<Cluster>,
}

/// A cluster of a [`Map`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cluster {
    /// Its entities, ascending.
    pub members: Vec<usize>,
    /// Up to three terms that tell it best from all annotated entities, each with the number of
    /// members that have it. None is an ancestor of another.
    pub terms: Vec<(Term, usize)>,
}

impl Map {
    /// Maps the entities that have a usable term, and numbers them as its [`selection`](Self::selection) does.
    ///
    /// The threshold is by default [`Threshold::neighbours_among`] them. A score or a quantile gives
    /// the plain [`Universe`], which links vague entities too.
    ///
    /// # Errors
    ///
    /// As for [`Model::matrix_scorer`] and [`Universe::new`].
    pub fn new<'a>(
        run: Run<'_>,
        model: &Model,
        entities: impl IntoIterator<Item = &'a Entity>,
        threshold: impl Into<Option<Threshold>>,
    ) -> Result<Self, Error> {
        let (graph, entities) = (model.graph(), Vec::from_iter(entities));
        let batches = Batches::all_pairs(model, entities.iter().copied())?;
        let selection = batches.rows().clone();
        let entities: Vec<Entity> = selection.pick(entities).into_iter().cloned().collect();
        let held: Vec<_> = entities.par_iter().map(|entity| held_terms(graph, entity)).collect();

        let threshold = threshold.into().unwrap_or(Threshold::neighbours_among(entities.len()));
        let count = match threshold {
            Threshold::Neighbours(count) => count,
            _ => usual_neighbours(entities.len()),
        };
        let nearest = batches.nearest(run, count)?;
        let universe = match threshold {
            Threshold::Neighbours(_) => informed(model, &held, &nearest),
            _ => Universe::new(run, &model.matrix_scorer(&entities)?, threshold)?,
        };

        let mut members =
            vec![Vec::new(); universe.clusters.iter().max().map_or(0, |last| last + 1)];
        universe.clusters.iter().enumerate().for_each(|(entity, &of)| members[of].push(entity));
        let coordinates = layout(entities.len(), &springs(&universe.clusters, &members, &nearest))?;
        let describe =
            |members: Vec<usize>| Cluster { terms: telling(graph, &held, &members), members };
        let clusters = members.into_par_iter().map(describe).collect();
        Ok(Self { selection, entities, universe, coordinates, clusters })
    }

    /// Which inputs are on the map, and which were left out for want of annotations.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The links, each entity's cluster, and the bridges.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Each entity's point. Near points are alike in function, but the axes and long distances mean
    /// nothing; [`UnifiedGraph::coordinates`] has points whose distances do.
    pub fn coordinates(&self) -> &[[f64; 2]] {
        &self.coordinates
    }

    /// The clusters, from the largest down.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// What a cluster is called: the name of its most telling term, or nothing.
    pub fn cluster_name(&self, cluster: usize) -> &str {
        let Cluster { members, terms } = &self.clusters[cluster];
        terms.first().map_or("", |best| self.entities[members[0]].ontology().title(best.0))
    }

    /// The figure: entities under their symbols, their nearest links, and each cluster in a colour
    /// of its own, under its number and its name, with a second term if most members lack the first.
    /// Entities that are alone are grey.
    pub fn figure(&self) -> Network {
        const NEAREST: usize = 3;
        let clusters = self.universe.clusters();
        // Among thousands, the links between clusters would be a blot.
        let is_drawn =
            |&(x, y): &(usize, usize)| clusters.len() <= 1000 || clusters[x] == clusters[y];
        let links = self.universe.backbone(NEAREST).into_iter().map(|link| (link.x, link.y));
        let mut figure = Network::new(vec![""; clusters.len()], links.filter(is_drawn))
            .positions(self.coordinates.iter().copied())
            .names(self.entities.iter().map(|entity| entity.symbol().unwrap_or(entity.id())));
        for (number, cluster) in self.clusters.iter().enumerate() {
            let caption = match cluster.members.len() {
                1 => break,
                size if 500 * size < clusters.len() => String::new(),
                size => {
                    let second = cluster.terms.get(1).filter(|_| 2 * cluster.terms[0].1 < size);
                    let second =
                        second.map_or("", |term| self.entities[0].ontology().title(term.0));
                    format!("{}. {}\n{second}", number + 1, self.cluster_name(number))
                }
            };
            figure = figure.group(caption, cluster.members.iter().copied());
        }
        figure
    }
}

/// The graph's terms that an entity has with at least half of its best confidence, ascending.
fn held_terms(graph: &UnifiedGraph, entity: &Entity) -> Vec<Term> {
    let best = entity.confidences().map(|pair| pair.1).fold(0.0, f64::max);
    let mut terms = entity.subgraph(best / 2.0);
    terms.retain(|&term| graph.locate(term).is_some() && graph.ontology().parents(term).len() > 0);
    terms
}

/// The genes that hold each term, among some.
fn holders(held: &[Vec<Term>], genes: impl Iterator<Item = usize>) -> BTreeMap<Term, Vec<usize>> {
    let mut holders = BTreeMap::<Term, Vec<usize>>::new();
    for gene in genes {
        held[gene].iter().for_each(|&term| holders.entry(term).or_default().push(gene));
    }
    holders
}

/// The universe of the mutual neighbours that share an informative term, clustered around themes.
fn informed(model: &Model, held: &[Vec<Term>], nearest: &[Vec<Hit>]) -> Universe {
    let (graph, genes) = (model.graph(), held.len());
    // A small file may hold little more than the list, whose processes are then large parts of it.
    let most = (graph.entities() / 10).max((graph.entities() * 2 / 3).min(100));
    let is_informative = |term: Term| graph.usage(term) <= most.max(2);
    let share_one = |x: usize, y: usize| {
        held[x]
            .iter()
            .rev()
            .any(|term| is_informative(*term) && held[y].binary_search(term).is_ok())
    };
    let telling_hits = |(own, hits): (usize, &Vec<Hit>)| {
        hits.iter().copied().filter(|hit| share_one(own, hit.column)).collect()
    };
    let links =
        links::mutual(&nearest.par_iter().enumerate().map(telling_hits).collect::<Vec<_>>());

    // A term that most of the list has does not divide it.
    let divides = |members: &[usize]| members.len() >= 3 && 4 * members.len() <= 3 * genes;
    let candidates = holders(held, 0..genes).into_iter().filter_map(|(term, members)| {
        let lift = graph.entities() as f64 / graph.usage(term).max(members.len()) as f64;
        (is_informative(term) && divides(&members)).then_some(Candidate { members, lift })
    });
    let themes = themes::find(genes, &candidates.collect::<Vec<_>>(), &links);
    let clusters = by_size(&themes::clusters(&themes, &links));
    Universe { sense: model.measure().sense(), threshold: None, links, clusters }
}

/// What holds the entities in their places: their nearest, and above all those of their own cluster.
fn springs(
    clusters: &[usize],
    members: &[Vec<usize>],
    nearest: &[Vec<Hit>],
) -> Vec<(usize, usize, f64)> {
    let mut springs = Vec::new();
    for (own, hits) in nearest.iter().enumerate() {
        for (rank, hit) in hits.iter().enumerate() {
            let pull = if clusters[own] == clusters[hit.column] { 1.0 } else { 0.1 };
            springs.push((own, hit.column, pull / (2 + rank) as f64));
        }
    }
    // A theme may join entities that are not among each other's nearest.
    for members in members {
        for (at, &own) in members.iter().enumerate() {
            let others =
                [1, 2, 3].map(|step| members[(at * 7 + step * members.len() / 4) % members.len()]);
            springs.extend(others.map(|other| (own, other, 0.05)));
        }
    }
    springs
}

/// The terms that tell a cluster best from all entities: by the likelihood ratio of its members
/// having them.
fn telling(graph: &UnifiedGraph, held: &[Vec<Term>], members: &[usize]) -> Vec<(Term, usize)> {
    let evidence = |(term, holders): (Term, Vec<usize>)| {
        let own = holders.len() as f64 / members.len() as f64;
        let usual = graph.usage(term).max(1) as f64 / (graph.entities() + 1) as f64;
        let lacking =
            if own < 1.0 { (1.0 - own) * ((1.0 - own) / (1.0 - usual)).ln() } else { 0.0 };
        let is_shared = holders.len() >= members.len().min(2) && own > usual;
        // The share counts once more, since a name should be true of most members.
        is_shared.then(|| (own.sqrt() * (own * (own / usual).ln() + lacking), term, holders.len()))
    };
    let mut ranked: Vec<_> =
        holders(held, members.iter().copied()).into_iter().filter_map(evidence).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let mut terms: Vec<(Term, usize)> = Vec::new();
    for (_, term, count) in ranked {
        let is_apart =
            |other: &(Term, usize)| graph.ontology().most_specific([term, other.0]).len() == 2;
        if terms.len() == 3 {
            break;
        } else if terms.iter().all(is_apart) {
            terms.push((term, count));
        }
    }
    terms
}
