//! Scores of the local alignment kernel, with the same bits by every route.
//!
//! A floating-point sum depends on which sequence runs down the table. So scores are rounded to six
//! decimals, and the rare one that could round either way is summed again in one fixed order.

use fearless_simd::Level;

use crate::dp::{self, Packing, Weights, Width};

const GRID: f64 = 1e6;

pub(super) struct Sums<'a> {
    pub level: Level,
    pub weights: &'a Weights,
    pub beta: f64,
}

impl Sums<'_> {
    /// A lone pair takes a lane like any other, so only empty targets are left out.
    pub fn pack(&self, targets: &[&[u8]]) -> Packing {
        Packing::all(targets, dp::lane_count(self.level, Width::I64))
    }

    /// The score of each query against each packed target, row after row.
    pub fn scores(&self, queries: &[&[u8]], targets: &[&[u8]], packing: &Packing) -> Vec<f64> {
        let logarithms = dp::ln_sums(self.level, self.weights, queries, packing, targets.len());
        let pairs = queries.iter().flat_map(|a| targets.iter().map(move |b| (a, b)));
        pairs.zip(logarithms).map(|((a, b), logarithm)| self.settle(logarithm, a, b)).collect()
    }

    fn settle(&self, logarithm: f64, a: &[u8], b: &[u8]) -> f64 {
        let (m, n, scale) = (a.len() as f64, b.len() as f64, GRID / self.beta);
        // All terms are positive, so each operation on the way to a sum adds one rounding at most.
        let doubt = (m * n + 8.0 * (m + n) + 8000.0) * f64::EPSILON * scale;
        let mut steps = logarithm * scale;
        if !steps.is_finite() || (steps.fract() - 0.5).abs() <= doubt {
            steps = self.weights.ln_sum(a.min(b), a.max(b)) * scale;
        }
        steps.round() / GRID
    }
}
