//! Gaussian elimination of a graph's nodes, which gives resistances or shortest paths.
//!
//! Removing a node joins each two of its neighbours by an edge that stands for the way through it.
//! With conductances this is the Cholesky factorisation of the Laplacian, free of subtraction and so
//! accurate at any spread of weights. With lengths it is a contraction hierarchy.

use std::mem::{replace, take};

use faer::{
    dyn_stack::{MemBuffer, MemStack},
    sparse::{SymbolicSparseColMatRef, linalg::amd},
};

use crate::{Error, Graph, graph::places};

/// How edges combine.
pub(crate) trait Algebra {
    /// The value of no edge.
    const NONE: f64;

    /// The value of an edge of some weight.
    fn edge(weight: f64) -> f64;

    /// Two edges side by side.
    fn parallel(a: f64, b: f64) -> f64;

    /// Two edges through a removed node, all of whose edges side by side make `total`.
    fn series(a: f64, b: f64, total: f64) -> f64;
}

/// An order of removal that adds few edges.
pub(crate) struct Order {
    nodes: Vec<usize>,
    /// About how many edges the factor will have.
    pub fill: f64,
}

impl Order {
    pub fn minimum_degree(graph: &Graph) -> Result<Self, Error> {
        let (n, weights) = (graph.nodes(), graph.weights());
        let starts = weights.proper_indptr();
        let pattern = SymbolicSparseColMatRef::new_checked(n, n, &starts, None, weights.indices());
        let needed = amd::order_scratch::<usize>(n, weights.nnz());
        let refused = || Error::Memory { bytes: needed.size_bytes() as u128 };
        let mut memory = MemBuffer::try_new(needed).map_err(|_| refused())?;
        let (mut nodes, mut inverse) = (vec![0; n], vec![0; n]);
        let stack = MemStack::new(&mut memory);
        let cost = amd::order(&mut nodes, &mut inverse, pattern, amd::Control::default(), stack);
        Ok(Self { fill: cost.map_err(|_| refused())?.n_div, nodes })
    }
}

/// The edges that each node had when it was removed, all to nodes removed later.
pub(crate) struct Factor {
    /// The node removed at each step. Everything else is numbered by step.
    pub order: Vec<usize>,
    /// Each node's edges side by side; `NONE` for the last of a component.
    pub totals: Vec<f64>,
    starts: Vec<usize>,
    later: Vec<u32>,
    values: Vec<f64>,
}

impl Factor {
    pub fn new<A: Algebra>(graph: &Graph, order: Order) -> Result<Self, Error> {
        let (mut later, mut values) = (Vec::<u32>::new(), Vec::new());
        let fill = order.fill as usize;
        (values.try_reserve(fill).and(later.try_reserve(fill)))
            .map_err(|_| Error::Memory { bytes: 12 * fill as u128 })?;
        let (n, steps) = (graph.nodes(), places(&order.nodes));
        let (mut starts, mut totals) = (vec![0], Vec::with_capacity(n));
        // For each node, the removed nodes whose next edge leads to it, and where that edge is.
        let mut waiting = vec![Vec::<(usize, usize)>::new(); n];
        let (mut edges, mut ends) = (vec![A::NONE; n], Vec::new());
        for (step, &node) in order.nodes.iter().enumerate() {
            for (next, weight) in graph.neighbours(node).filter(|&(next, _)| steps[next] > step) {
                edges[steps[next]] = A::edge(weight);
                ends.push(steps[next] as u32);
            }
            for (removed, at) in take(&mut waiting[step]) {
                let rest = at + 1..starts[removed + 1];
                // Whatever edges a later neighbour is given, the first has handed on to it.
                if at == starts[removed] {
                    ends.extend_from_slice(&later[rest.clone()]);
                }
                if !rest.is_empty() {
                    waiting[later[rest.start] as usize].push((removed, rest.start));
                }
                let (near, total) = (values[at], totals[removed]);
                for (&end, &far) in later[rest.clone()].iter().zip(&values[rest]) {
                    let edge = &mut edges[end as usize];
                    *edge = A::parallel(*edge, A::series(near, far, total));
                }
            }
            ends.sort();
            ends.dedup();
            if let Some(&first) = ends.first() {
                waiting[first as usize].push((step, later.len()));
            }
            values.extend(ends.iter().map(|&end| replace(&mut edges[end as usize], A::NONE)));
            totals.push(values[later.len()..].iter().copied().fold(A::NONE, A::parallel));
            later.append(&mut ends);
            starts.push(later.len());
        }
        Ok(Self { order: order.nodes, totals, starts, later, values })
    }

    /// The edges of the node removed at `step`.
    #[inline(always)]
    pub fn edges(&self, step: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let range = self.starts[step]..self.starts[step + 1];
        self.later[range.clone()]
            .iter()
            .zip(&self.values[range])
            .map(|(&end, &v)| (end as usize, v))
    }
}
