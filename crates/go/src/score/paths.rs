//! A namespace cut into paths that lead down from parent to child.
//!
//! A subgraph holds every ancestor of its terms, so it meets a path in a stretch from the path's
//! start. A sum over a subgraph is then one running sum for each path that it meets, which in GO
//! are less than half as many as its terms.

use crate::lists::Lists;

#[derive(Clone, Debug)]
pub(crate) struct Paths {
    /// For each node, the child that follows it on its path.
    pub next: Vec<Option<u32>>,
    /// All nodes, path after path.
    pub order: Vec<u32>,
}

impl Paths {
    /// Nodes are numbered from the most used down. Each follows its rarest parent that is still free.
    pub fn new(parents: &Lists<u32>) -> Self {
        let (mut next, mut starts) = (vec![None; parents.len()], Vec::new());
        for (node, parents) in (0..).zip(parents.iter()) {
            match parents.iter().filter(|&&parent| next[parent as usize].is_none()).max() {
                Some(&parent) => next[parent as usize] = Some(node),
                None => starts.push(node),
            }
        }
        let path = |start| std::iter::successors(Some(start), |&node| next[node as usize]);
        Self { order: starts.into_iter().flat_map(path).collect(), next }
    }
}
