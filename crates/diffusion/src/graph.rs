use std::mem::replace;

use fearless_simd::Level;
use protmetric_pairwise::Clusters;
use sprs::{CsMat, CsMatView, TriMat};

use crate::{Error, lanes::Lanes};

/// An undirected graph with positive weights. A larger weight means more similar nodes.
///
/// ```
/// use protmetric_diffusion::Graph;
///
/// let graph = Graph::new(3, [(0, 1, 2.0)])?;
/// assert_eq!(graph.degree(1), 2.0);
/// assert_eq!(graph.components(), [0, 0, 1]);
/// # Ok::<(), protmetric_diffusion::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    weights: CsMat<f64>,
    /// The instruction set of every kernel on this graph.
    pub(crate) level: Level,
}

impl Graph {
    /// A graph of nodes `0..nodes` and `(from, to, weight)` edges, each given in one direction.
    ///
    /// Repeated edges add up, a weight of 0 is no edge, and a loop counts once in its node's degree.
    ///
    /// # Errors
    ///
    /// If an edge leaves the graph or has an unusable weight, or the nodes number 2³² or more.
    pub fn new(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        if u32::try_from(nodes).is_err() {
            return Err(Error::Memory { bytes: nodes as u128 * size_of::<Lanes>() as u128 });
        }
        let mut upper = TriMat::new((nodes, nodes));
        for (from, to, weight) in edges {
            if from.max(to) >= nodes {
                return Err(Error::NoSuchNode { node: from.max(to), nodes });
            } else if (1e-100..=1e100).contains(&weight) {
                upper.add_triplet(from.min(to), from.max(to), weight);
            } else if weight != 0.0 {
                return Err(Error::Weight { from, to, weight });
            }
        }
        // Mirroring after repeats are summed keeps the two directions equal to the bit.
        let mut both = TriMat::new((nodes, nodes));
        for (&weight, (from, to)) in &upper.to_csr::<usize>() {
            both.add_triplet(from, to, weight);
            if from != to {
                both.add_triplet(to, from, weight);
            }
        }
        Ok(Self { weights: both.to_csr(), level: Level::new() })
    }

    /// The graph of a symmetric matrix of weights.
    ///
    /// # Errors
    ///
    /// If the matrix is not square and symmetric, or holds an unusable weight.
    pub fn from_weights(weights: CsMatView<'_, f64>) -> Result<Self, Error> {
        let (rows, columns) = weights.shape();
        if rows != columns {
            return Err(Error::NotSquare { rows, columns });
        }
        let entries = || weights.iter().map(|(&weight, (row, column))| (row, column, weight));
        let graph = Self::new(rows, entries().filter(|(row, column, _)| row <= column))?;
        for (row, column, weight) in entries() {
            let mirror = weights.get(column, row).copied().unwrap_or(0.0);
            if weight != mirror {
                return Err(Error::NotSymmetric { row, column, weight, mirror });
            }
        }
        Ok(graph)
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.weights.rows()
    }

    /// The symmetric matrix of weights.
    pub fn weights(&self) -> CsMatView<'_, f64> {
        self.weights.view()
    }

    /// A node's neighbours in ascending order, with the weights. Panics on a node outside the graph.
    pub fn neighbours(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + '_ {
        let range = self.weights.indptr().outer_inds_sz(node);
        range.map(|at| (self.weights.indices()[at], self.weights.data()[at]))
    }

    /// The sum of a node's weights. Panics on a node outside the graph.
    pub fn degree(&self, node: usize) -> f64 {
        self.neighbours(node).fold(0.0, |sum, (_, weight)| sum + weight)
    }

    /// Each node's connected component, numbered in order of their first nodes.
    pub fn components(&self) -> Vec<usize> {
        Clusters::components(self.nodes(), self.weights.iter().map(|(_, ends)| ends))
    }

    pub(crate) fn degrees(&self) -> Vec<f64> {
        (0..self.nodes()).map(|node| self.degree(node)).collect()
    }

    /// Every node, neighbours close together.
    pub(crate) fn depth_first(&self) -> Vec<usize> {
        let mut seen = vec![false; self.nodes()];
        let (mut order, mut pending) = (Vec::new(), Vec::new());
        for start in 0..self.nodes() {
            pending.extend((!replace(&mut seen[start], true)).then_some(start));
            while let Some(node) = pending.pop() {
                order.push(node);
                let next = self.neighbours(node).map(|(next, _)| next);
                pending.extend(next.filter(|&next| !replace(&mut seen[next], true)));
            }
        }
        order
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.weights == other.weights
    }
}

/// Where each node stands in an order of all nodes.
pub(crate) fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, &node) in order.iter().enumerate() {
        places[node] = place;
    }
    places
}
