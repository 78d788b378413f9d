use fearless_simd::{Level, dispatch};

use crate::{
    Graph,
    graph::places,
    lanes::{LANES, Lanes, add_scaled, zip},
};

/// A matrix with the pattern of a graph and a diagonal, in a numbering of its own that makes
/// products fast.
pub(super) struct Sparse {
    /// The node of each row.
    pub order: Vec<usize>,
    lengths: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
    level: Level,
}

impl Sparse {
    /// `edge` maps `(row, column, weight)` to an entry, and `diagonal` gives what a node adds to its own.
    pub fn new(
        graph: &Graph,
        diagonal: impl Fn(usize) -> f64,
        edge: impl Fn(usize, usize, f64) -> f64,
    ) -> Self {
        // Neighbours lie close for the cache, and equal lengths together for the branch predictor.
        let mut order = graph.depth_first();
        for window in order.chunks_mut(512) {
            window.sort_by_key(|&node| graph.neighbours(node).len());
        }
        let places = places(&order);
        let (mut lengths, mut columns, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for &node in &order {
            let start = columns.len();
            let edges = graph.neighbours(node).map(|(next, w)| (next, edge(node, next, w)));
            for (next, value) in edges.chain([(node, diagonal(node))]).filter(|e| e.1 != 0.0) {
                columns.push(places[next] as u32);
                values.push(value);
            }
            lengths.push((columns.len() - start) as u32);
        }
        Self { order, lengths, columns, values, level: graph.level }
    }

    /// Copies vectors into this matrix's numbering.
    pub fn enter(&self, vectors: &[Lanes], inner: &mut [Lanes]) {
        for (row, &node) in inner.iter_mut().zip(&self.order) {
            *row = vectors[node];
        }
    }

    /// Copies vectors back into the graph's numbering.
    pub fn leave(&self, inner: &[Lanes], vectors: &mut [Lanes]) {
        for (row, &node) in inner.iter().zip(&self.order) {
            vectors[node] = *row;
        }
    }

    /// y ← Ax.
    pub fn product(&self, x: &[Lanes], y: &mut [Lanes]) {
        dispatch!(self.level, _ => self.sweep::<false>(x, y));
    }

    /// y ← Ax − y, the step of Chebyshev's recurrence.
    pub fn product_minus(&self, x: &[Lanes], y: &mut [Lanes]) {
        dispatch!(self.level, _ => self.sweep::<true>(x, y));
    }

    #[inline(always)]
    fn sweep<const MINUS: bool>(&self, x: &[Lanes], y: &mut [Lanes]) {
        let (mut columns, mut values) = (&self.columns[..], &self.values[..]);
        for (y, &length) in y.iter_mut().zip(&self.lengths) {
            let (own_columns, own_values);
            (own_columns, columns) = columns.split_at(length as usize);
            (own_values, values) = values.split_at(length as usize);
            let mut sum = [0.0; LANES];
            for (&column, &value) in own_columns.iter().zip(own_values) {
                sum = add_scaled(sum, value, &x[column as usize]);
            }
            *y = if MINUS { zip(sum, y, |sum, y| sum - y) } else { sum };
        }
    }
}
