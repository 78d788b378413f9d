//! `simgic` and `simui`, negated into costs.

use fearless_simd::Level;
use protmetric_diffusion::lanes::{LANES, Lanes, zip};
use protmetric_pairwise::{Block, cut};

use super::{directed::reduce_rows, sets::store, side::TermSets};
use crate::{Base, Model, lists::Lists};

pub(super) struct Jaccard {
    weights: Vec<f64>,
    rows: Subgraphs,
    columns: Subgraphs,
    pub level: Level,
}

struct Subgraphs {
    nodes: Lists<u32>,
    totals: Vec<f64>,
}

impl Jaccard {
    pub fn new(model: &Model, space: usize, rows: &TermSets, columns: &TermSets) -> Self {
        let mut weights = model.graph().namespaces()[space].information.clone();
        if model.measure().base == Base::SimUi {
            weights.fill(1.0);
        }
        let [rows, columns] = [rows, columns].map(|sets| {
            let total =
                |nodes: &[u32]| nodes.iter().fold(0.0, |sum, &node| sum + weights[node as usize]);
            Subgraphs {
                totals: sets.matched.iter().map(total).collect(),
                nodes: sets.matched.clone(),
            }
        });
        Self { weights, rows, columns, level: model.level }
    }

    pub fn cost(&self, row: usize, column: usize) -> f64 {
        let (x, y) = (&self.rows.nodes[row], &self.columns.nodes[column]);
        let shared = x.iter().filter(|node| y.binary_search(node).is_ok());
        let shared = shared.fold(0.0, |sum, &node| sum + self.weights[node as usize]);
        match self.rows.totals[row] + self.columns.totals[column] {
            0.0 => -f64::from(x == y),
            both => -shared / (both - shared),
        }
    }

    /// Spreads a group of columns' weights over the nodes, and sums them over each row's subgraph.
    #[inline(always)]
    pub fn fill(&self, block: &Block, out: &mut [f64]) {
        let mut memory = vec![0.0; (self.weights.len() + 1) * LANES];
        let aligned = memory.as_ptr().align_offset(size_of::<Lanes>()).min(LANES);
        let spread = memory[aligned..].as_chunks_mut::<LANES>().0;
        for (group, lanes, at) in cut(&block.columns, LANES) {
            let mut totals = [0.0; LANES];
            let members = || lanes.clone().map(|lane| (lane, group * LANES + lane));
            for (lane, column) in members() {
                totals[lane] = self.columns.totals[column];
                for &node in &self.columns.nodes[column] {
                    spread[node as usize][lane] = self.weights[node as usize];
                }
            }
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len())) {
                let own = self.rows.totals[row];
                let shared =
                    reduce_rows(spread, &self.rows.nodes[row], 0.0, |sum, weight| sum + weight);
                let mut costs =
                    zip(shared, &totals, |shared, other| -shared / (own + other - shared));
                if own == 0.0 {
                    members().for_each(|(lane, column)| costs[lane] = self.cost(row, column));
                }
                store(&costs, &lanes, &mut out[at..]);
            }
            for (lane, column) in members() {
                self.columns.nodes[column]
                    .iter()
                    .for_each(|&node| spread[node as usize][lane] = 0.0);
            }
        }
    }
}
