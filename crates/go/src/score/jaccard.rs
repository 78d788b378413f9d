//! `simgic` and `simui`, negated into costs. Two subgraphs share a term with the lesser of their
//! confidences in it.

use fearless_simd::Level;
use protmetric_diffusion::lanes::{LANES, aligned, min, zip};
use protmetric_pairwise::{Block, cut};

use super::{sets::store, side::TermSets};
use crate::{Base, Model, lists::Lists};

pub(super) struct Jaccard {
    nodes: usize,
    rows: Subgraphs,
    columns: Subgraphs,
    pub level: Level,
}

struct Subgraphs {
    nodes: Lists<u32>,
    /// Each node's weight, times the confidence in it.
    weights: Lists<f64>,
    totals: Vec<f64>,
}

impl Subgraphs {
    #[inline(always)]
    fn of(&self, item: usize) -> impl Iterator<Item = (usize, f64)> {
        self.nodes[item]
            .iter()
            .zip(&self.weights[item])
            .map(|(&node, &weight)| (node as usize, weight))
    }
}

impl Jaccard {
    pub fn new(model: &Model, space: usize, rows: &TermSets, columns: &TermSets) -> Self {
        let information = &model.graph().namespaces()[space].information;
        let weigh = |(node, confidence): (u32, f64)| match model.measure().base {
            Base::SimUi => confidence,
            _ => confidence * information[node as usize],
        };
        let [rows, columns] = [rows, columns].map(|sets| {
            let weights: Lists<f64> =
                (0..sets.matched.len()).map(|item| sets.weighed(item).map(weigh)).collect();
            let totals =
                weights.iter().map(|weights| weights.iter().fold(0.0, |sum, w| sum + w)).collect();
            Subgraphs { nodes: sets.matched.clone(), weights, totals }
        });
        Self { nodes: information.len(), rows, columns, level: model.level }
    }

    pub fn cost(&self, row: usize, column: usize) -> f64 {
        let (x, y) = (&self.rows.nodes[row], &self.columns.nodes[column]);
        let shared = self.rows.of(row).filter_map(|(node, weight)| {
            Some(min(weight, self.columns.weights[column][y.binary_search(&(node as u32)).ok()?]))
        });
        let shared = shared.fold(0.0, |sum, weight| sum + weight);
        match self.rows.totals[row] + self.columns.totals[column] {
            0.0 => -f64::from(x == y),
            both => -shared / (both - shared),
        }
    }

    /// Spreads a group of columns' weights over the nodes, and sums them over each row's subgraph.
    #[inline(always)]
    pub fn fill(&self, block: &Block, out: &mut [f64]) {
        let mut memory = Vec::new();
        let spread = aligned(&mut memory, self.nodes);
        for (group, lanes, at) in cut(&block.columns, LANES) {
            let mut totals = [0.0; LANES];
            let members = || lanes.clone().map(|lane| (lane, group * LANES + lane));
            for (lane, column) in members() {
                totals[lane] = self.columns.totals[column];
                self.columns.of(column).for_each(|(node, weight)| spread[node][lane] = weight);
            }
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len())) {
                let (own, mut shared) = (self.rows.totals[row], [0.0; LANES]);
                for (node, weight) in self.rows.of(row) {
                    shared = zip(shared, &spread[node], |sum, other| sum + min(weight, other));
                }
                let mut costs =
                    zip(shared, &totals, |shared, other| -shared / (own + other - shared));
                if own == 0.0 {
                    members().for_each(|(lane, column)| costs[lane] = self.cost(row, column));
                }
                store(&costs, &lanes, &mut out[at..]);
            }
            for (lane, column) in members() {
                self.columns.of(column).for_each(|(node, _)| spread[node][lane] = 0.0);
            }
        }
    }
}
