//! From stanzas to an ontology whose numbering does not depend on their order in the file.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{
    Description, Entry, Omitted, Parts, Term,
    obo::{Document, Stanza},
};
use crate::Error;

/// Each stanza's parents, and whether by `is_a`.
type Edges = Vec<Vec<(usize, bool)>>;

pub(super) fn build(mut document: Document, wanted: &[&str]) -> Result<Parts, Error> {
    let relations = relation_ids(&document, wanted)?;
    let mut omitted = Omitted::default();
    let mut stanzas = std::mem::take(&mut document.terms);
    stanzas.sort_by(|a, b| a.id.cmp(&b.id));
    stanzas.dedup_by(|later, first| {
        let same = later.id == first.id;
        if same {
            first.merge(std::mem::take(later));
            omitted.repeated_stanzas += 1;
        }
        same
    });
    let default = document.default_namespace.as_deref().unwrap_or("default");
    let namespace = |at: usize| stanzas[at].namespace.as_deref().unwrap_or(default);
    let index = Index::new(&stanzas);
    let mut current: Vec<usize> = (0..stanzas.len()).filter(|&at| !stanzas[at].obsolete).collect();
    omitted.obsolete_terms = stanzas.len() - current.len();

    let mut edges: Edges = vec![Vec::new(); stanzas.len()];
    for &child in &current {
        omitted.conditional_edges += stanzas[child].conditional_edges;
        for (relation, target) in &stanzas[child].edges {
            match index.owners(target).first().filter(|&&parent| !stanzas[parent].obsolete) {
                _ if !relations.contains(relation.as_deref().unwrap_or("is_a")) => {
                    omitted.other_relations += 1;
                }
                None => omitted.dangling_edges += 1,
                Some(&up) if namespace(up) != namespace(child) => omitted.crossing_edges += 1,
                Some(&up) => edges[child].push((up, relation.is_none())),
            }
        }
        if edges[child].is_empty() {
            omitted.unasserted_edges += stanzas[child].intersections;
        }
        edges[child].sort_unstable_by_key(|&(parent, is_a)| (parent, !is_a));
        edges[child].dedup_by_key(|edge| edge.0);
    }

    let depths = depths(&edges).map_err(|cycle| Error::Cycle {
        terms: cycle.into_iter().map(|at| stanzas[at].id.to_string()).collect(),
    })?;
    current.sort_by_key(|&at| depths[at]);
    let mut term_of = vec![Term(0); stanzas.len()];
    (0..).zip(&current).for_each(|(number, &at)| term_of[at] = Term(number));

    let ids = index.0.keys().map(|&id| {
        let first = index.owners(id)[0];
        let successors = || index.successors(id, &stanzas).map(|at| term_of[at]).collect();
        let entry = match (*stanzas[first].id == *id, stanzas[first].obsolete) {
            (true, false) => Entry::Current(term_of[first]),
            (true, true) => Entry::Obsolete(successors()),
            (false, _) => Entry::Alternative(successors()),
        };
        (id.into(), entry)
    });
    let namespaces: Vec<String> = distinct(current.iter().map(|&at| namespace(at)));
    let describe = |&at: &usize| Description {
        id: stanzas[at].id.clone(),
        name: stanzas[at].name.clone(),
        namespace: namespaces.partition_point(|name| name.as_str() < namespace(at)),
    };
    let mut subsets = BTreeMap::<String, Vec<Term>>::new();
    for &at in &current {
        for name in &stanzas[at].subsets {
            subsets.entry(name.to_string()).or_default().push(term_of[at]);
        }
    }
    Ok(Parts {
        subsets,
        terms: current.iter().map(describe).collect(),
        parents: current.iter().map(|&at| edges[at].iter().map(|e| term_of[e.0].0)).collect(),
        is_a: current.iter().map(|&at| edges[at].iter().map(|edge| edge.1)).collect(),
        ids: ids.collect(),
        prefixes: distinct(stanzas.iter().filter_map(|term| Some(term.id.split_once(':')?.0))),
        version: document.version,
        namespaces,
        omitted,
    })
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut set = BTreeSet::new();
    set.extend(names);
    set.into_iter().map(String::from).collect()
}

/// The ids under which the file knows the wanted relations.
fn relation_ids(document: &Document, wanted: &[&str]) -> Result<HashSet<String>, Error> {
    let used = document.terms.iter().flat_map(|term| &term.edges).filter_map(|e| e.0.as_deref());
    let known = distinct(used.chain(document.relations.iter().map(|r| &*r.id)).chain(["is_a"]));
    let mut ids = HashSet::default();
    for name in wanted.iter().map(|name| name.trim().replace(' ', "_")) {
        let named = document.relations.iter().filter(|r| r.name.replace(' ', "_") == name);
        let mut found: Vec<String> = named.map(|relation| relation.id.to_string()).collect();
        found.extend(known.iter().find(|id| **id == name).cloned());
        found.extend((name == "part_of").then(|| "BFO:0000050".into()));
        if found.is_empty() {
            return Err(Error::UnknownRelation { name, known });
        }
        ids.extend(found);
    }
    Ok(ids)
}

/// The stanzas that claim each id: its own if it has one, else those that list it as an `alt_id`.
struct Index<'a>(HashMap<&'a str, Vec<usize>>);

impl<'a> Index<'a> {
    fn new(stanzas: &'a [Stanza]) -> Self {
        let mut owners = HashMap::<&str, Vec<usize>>::default();
        for (at, stanza) in stanzas.iter().enumerate() {
            stanza.alternatives.iter().for_each(|id| owners.entry(id).or_default().push(at));
        }
        owners.extend(stanzas.iter().enumerate().map(|(at, stanza)| (&*stanza.id, vec![at])));
        Self(owners)
    }

    fn owners(&self, id: &str) -> &[usize] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    /// The current stanzas at the end of every chain of replacements.
    fn successors(&self, id: &str, stanzas: &[Stanza]) -> impl Iterator<Item = usize> {
        let (mut seen, mut pending) = (BTreeSet::new(), self.owners(id).to_vec());
        while let Some(at) = pending.pop() {
            if seen.insert(at) && stanzas[at].obsolete {
                pending.extend(stanzas[at].replacements.iter().flat_map(|id| self.owners(id)));
            }
        }
        seen.into_iter().filter(|&at| !stanzas[at].obsolete)
    }
}

/// Each node's longest way to a root, or else a cycle.
fn depths(edges: &Edges) -> Result<Vec<usize>, Vec<usize>> {
    let (mut depths, mut entered) = (vec![None; edges.len()], vec![false; edges.len()]);
    let mut path = Vec::new();
    for start in 0..edges.len() {
        path.push(start);
        while let Some(&node) = path.last() {
            entered[node] = true;
            let parents = || edges[node].iter().map(|edge| edge.0);
            match parents().find(|&parent| depths[parent].is_none()) {
                Some(parent) if entered[parent] => {
                    let cycle = path.iter().copied().skip_while(|&step| step != parent);
                    return Err(cycle.chain([parent]).collect());
                }
                Some(parent) => path.push(parent),
                None => {
                    depths[node] =
                        Some(parents().filter_map(|p| depths[p]).max().map_or(0, |d| d + 1));
                    path.pop();
                }
            }
        }
    }
    Ok(depths.into_iter().flatten().collect())
}
