/// Labels each node by the first node of its connected component.
pub(crate) fn components(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut first: Vec<usize> = (0..nodes).collect();
    for (a, b) in edges {
        let [a, b] = [a, b].map(|mut node| {
            while first[node] != node {
                first[node] = first[first[node]];
                node = first[node];
            }
            node
        });
        first[a.max(b)] = a.min(b);
    }
    for node in 0..nodes {
        first[node] = first[first[node]];
    }
    first
}
