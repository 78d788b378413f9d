use protmetric_pairwise::Clusters;

/// Each node's connected component, numbered in the order of their first nodes.
pub(crate) fn components(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut clusters = Clusters::new(nodes);
    edges.for_each(|(a, b)| clusters.join(a, b));
    clusters.numbers()
}
