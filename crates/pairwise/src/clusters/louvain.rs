//! The Louvain method, in integers and in input order, so that its result is always the same.

use std::collections::BTreeMap;

use super::Clusters;

/// Each node's neighbours, with the number of links to each. A loop counts both its ends.
type Adjacency = Vec<Vec<(usize, u64)>>;

impl Clusters {
    /// Each item's community by the Louvain method: a connected group with more links inside than its
    /// degrees predict. It numbers them, and panics, as [`components`](Self::components) does.
    pub fn communities(
        items: usize,
        links: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Vec<usize> {
        let mut graph: Adjacency = vec![Vec::new(); items];
        for (x, y) in links.clone() {
            graph[x].push((y, 1));
            graph[y].push((x, 1));
        }
        let mut clusters: Vec<usize> = (0..items).collect();
        while let Some(groups) = regroup(&graph) {
            clusters.iter_mut().for_each(|cluster| *cluster = groups[*cluster]);
            let mut merged = vec![BTreeMap::<usize, u64>::new(); items];
            for (node, edges) in graph.iter().enumerate() {
                for &(next, count) in edges {
                    *merged[groups[node]].entry(groups[next]).or_default() += count;
                }
            }
            graph = merged.into_iter().map(Vec::from_iter).collect();
        }
        // A node that moves away can leave its old cluster in pieces.
        Self::components(items, links.filter(|&(x, y)| clusters[x] == clusters[y]))
    }
}

/// Moves nodes to neighbouring groups while modularity grows. `None` if none moves.
fn regroup(graph: &Adjacency) -> Option<Vec<usize>> {
    let degree = |edges: &Vec<(usize, u64)>| edges.iter().map(|edge| i128::from(edge.1)).sum();
    let degrees: Vec<i128> = graph.iter().map(degree).collect();
    let total: i128 = degrees.iter().sum();
    let mut groups: Vec<usize> = (0..graph.len()).collect();
    let (mut volumes, mut shared) = (degrees.clone(), vec![0_u64; graph.len()]);
    let (mut touched, mut changed) = (Vec::new(), false);
    loop {
        let mut moved = false;
        for (node, edges) in graph.iter().enumerate() {
            for &(next, count) in edges.iter().filter(|edge| edge.0 != node) {
                touched.extend((shared[groups[next]] == 0).then_some(groups[next]));
                shared[groups[next]] += count;
            }
            volumes[groups[node]] -= degrees[node];
            let gain =
                |group: usize| i128::from(shared[group]) * total - volumes[group] * degrees[node];
            let better = |best, &group| if gain(group) > gain(best) { group } else { best };
            let best = touched.iter().fold(groups[node], better);
            moved |= best != groups[node];
            groups[node] = best;
            volumes[best] += degrees[node];
            touched.drain(..).for_each(|group| shared[group] = 0);
        }
        if !moved {
            return changed.then_some(groups);
        }
        changed = true;
    }
}
