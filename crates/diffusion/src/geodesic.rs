use std::{cmp::Reverse, collections::BinaryHeap};

use fearless_simd::{Level, dispatch};

use crate::{
    Error, Graph,
    elimination::{Algebra, Factor, Order},
    lanes::{LANES, Lanes, all_are, min, zip},
};

struct Length;

impl Algebra for Length {
    const NONE: f64 = f64::INFINITY;

    fn edge(weight: f64) -> f64 {
        1.0 / weight
    }

    fn parallel(a: f64, b: f64) -> f64 {
        min(a, b)
    }

    fn series(a: f64, b: f64, _: f64) -> f64 {
        a + b
    }
}

/// Shortest paths, by the route that suits the graph.
pub(crate) enum Geodesics {
    /// Two sweeps over the eliminated graph, for all lanes at once.
    Sweeps(Factor, Level),
    /// Dijkstra's search, for graphs that elimination would make dense.
    Search(Graph),
}

impl Geodesics {
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let order = Order::minimum_degree(graph)?;
        Ok(if order.fill > 20.0 * graph.weights().nnz() as f64 {
            Self::Search(graph.clone())
        } else {
            Self::Sweeps(Factor::new::<Length>(graph, order)?, graph.level)
        })
    }

    pub fn nodes(&self) -> usize {
        match self {
            Self::Sweeps(factor, _) => factor.order.len(),
            Self::Search(graph) => graph.nodes(),
        }
    }

    /// Fills a lane of `lengths` for each source.
    pub fn columns(&self, sources: &[usize], lengths: &mut [Lanes], scratch: &mut [Lanes]) {
        lengths.fill([f64::INFINITY; LANES]);
        for (lane, &source) in sources.iter().enumerate() {
            lengths[source][lane] = 0.0;
            if let Self::Search(graph) = self {
                search(graph, source, lane, lengths);
            }
        }
        if let Self::Sweeps(factor, level) = self {
            dispatch!(*level, _ => sweep(factor, lengths, scratch));
        }
    }
}

/// Some shortest path first climbs to nodes removed later, and then only descends.
#[inline(always)]
fn sweep(factor: &Factor, lengths: &mut [Lanes], x: &mut [Lanes]) {
    for (x, &node) in x.iter_mut().zip(&factor.order) {
        *x = lengths[node];
    }
    for step in 0..lengths.len() {
        let here = x[step];
        if !all_are(&here, f64::INFINITY) {
            for (end, length) in factor.edges(step) {
                x[end] = zip(x[end], &here, |best, here| min(best, here + length));
            }
        }
    }
    for (step, &node) in factor.order.iter().enumerate().rev() {
        let mut best = x[step];
        for (end, length) in factor.edges(step) {
            best = zip(best, &x[end], |best, there| min(best, there + length));
        }
        (x[step], lengths[node]) = (best, best);
    }
}

fn search(graph: &Graph, source: usize, lane: usize, lengths: &mut [Lanes]) {
    // Numbers that are not negative sort as their bits do.
    let mut frontier = BinaryHeap::from([Reverse((0, source))]);
    while let Some(Reverse((bits, node))) = frontier.pop() {
        let here = f64::from_bits(bits);
        if here > lengths[node][lane] {
            continue;
        }
        for (next, weight) in graph.neighbours(node) {
            let there = here + Length::edge(weight);
            if there < lengths[next][lane] {
                lengths[next][lane] = there;
                frontier.push(Reverse((there.to_bits(), next)));
            }
        }
    }
}
