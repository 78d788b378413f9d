//! The cost from an entity to a target, given the cost from each of its terms.

use protmetric_diffusion::lanes::{LANES, Lanes, max, min, zip};

use super::{TermCosts, side::TermSets};
use crate::{Combine, Measure, Namespace, Terms, Weights, lists::Lists};

/// Entities as the rows of some term costs that they are made of.
pub(super) struct Sources {
    pub rows: Lists<u32>,
    /// The weight of each row, or none for an entity whose rows count alike.
    weights: Lists<f64>,
    /// The sum of the weights of each entity's terms.
    pub totals: Vec<f64>,
    combine: Combine,
}

/// Whether the rows of a measure's table are running sums along [paths](super::paths).
pub(super) fn is_summed_by_paths(measure: Measure) -> bool {
    (measure.terms, measure.weights) == (Terms::Subgraph, Weights::Equal)
        && !is_extreme(measure.combine)
}

fn is_extreme(combine: Combine) -> bool {
    matches!(combine, Combine::Best | Combine::Hausdorff)
}

impl Sources {
    pub fn new(space: &Namespace, measure: Measure, costs: &TermCosts, sets: &TermSets) -> Self {
        let mut totals = Vec::new();
        // Each node's weight in the entity at hand.
        let mut held = vec![0.0; space.terms().len()];
        let describe = |source: usize| {
            let mut terms = weigh(space, measure.weights, sets.weighed(source));
            totals.push(terms.iter().map(|pair| pair.1).sum());
            if is_summed_by_paths(measure) {
                // A running sum counts as often as its last term outweighs the next on the path.
                terms.iter().for_each(|&(node, weight)| held[node as usize] = weight);
                let after = |node: u32| {
                    space.paths.next[node as usize].map_or(0.0, |next| held[next as usize])
                };
                terms.iter_mut().for_each(|(node, weight)| *weight -= after(*node));
                terms.retain(|pair| pair.1 > 0.0);
                sets.matched[source].iter().for_each(|&node| held[node as usize] = 0.0);
            }
            let rows = terms.iter().map(|&(node, weight)| (costs.row(node), weight));
            match (terms.iter().all(|pair| pair.1 == 1.0), is_extreme(measure.combine)) {
                (true, _) => (rows.map(|pair| pair.0).collect(), Vec::new()),
                (false, true) => by_confidence(rows.collect()),
                (false, false) => rows.unzip(),
            }
        };
        let (rows, weights): (Vec<_>, Vec<_>) = (0..sets.direct.len()).map(describe).unzip();
        let (rows, weights) = (rows.into_iter().collect(), weights.into_iter().collect());
        Self { rows, weights, totals, combine: measure.combine }
    }

    /// The costs from a source to a group of targets, where `rows` name its rows in a `table`. Pooled
    /// ones are sums, and not yet means.
    #[inline(always)]
    pub fn costs<'a>(
        &self,
        source: usize,
        rows: &[u32],
        table: impl Fn(u32) -> &'a Lanes,
    ) -> Lanes {
        let weights = &self.weights[source];
        match self.combine {
            Combine::Best => extreme(table, rows, weights, f64::INFINITY, min),
            Combine::Hausdorff => extreme(table, rows, weights, f64::NEG_INFINITY, max),
            Combine::Pooled => sum(table, rows, weights),
            _ => zip(sum(table, rows, weights), &[self.totals[source]; LANES], |sum, total| {
                sum / total
            }),
        }
    }
}

/// Multiplies each term's confidence by its weight, unless none has any.
fn weigh(
    space: &Namespace,
    kind: Weights,
    terms: impl Iterator<Item = (u32, f64)> + Clone,
) -> Vec<(u32, f64)> {
    let weight = |node: u32| match kind {
        Weights::Equal => 1.0,
        Weights::Information => space.information[node as usize],
        Weights::Rarity => space.rarity(node as usize),
    };
    let weighed = terms.clone().map(|(node, confidence)| (node, confidence * weight(node)));
    if weighed.clone().all(|pair| pair.1 == 0.0) { terms.collect() } else { weighed.collect() }
}

/// Rows from the most confident down, each with how far the confidence drops after it.
pub(super) fn by_confidence(mut rows: Vec<(u32, f64)>) -> (Vec<u32>, Vec<f64>) {
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let later = rows.iter().skip(1).map(|pair| pair.1).chain([0.0]);
    rows.iter().zip(later).map(|(&(row, own), later)| (row, own - later)).unzip()
}

/// The sum of some rows, under their weights if they have any.
#[inline(always)]
pub(super) fn sum<'a>(table: impl Fn(u32) -> &'a Lanes, rows: &[u32], weights: &[f64]) -> Lanes {
    let mut sum = [0.0; LANES];
    if weights.is_empty() {
        for &row in rows {
            sum = zip(sum, table(row), |sum, cost| sum + cost);
        }
    }
    for (&row, &weight) in rows.iter().zip(weights) {
        sum = zip(sum, table(row), |sum, cost| sum + weight * cost);
    }
    sum
}

/// The least or the largest of some rows. With the `drops` of [`by_confidence`], it is the mean of
/// that over all cut-offs on the confidence.
#[inline(always)]
pub(super) fn extreme<'a>(
    table: impl Fn(u32) -> &'a Lanes,
    rows: &[u32],
    drops: &[f64],
    start: f64,
    step: impl Fn(f64, f64) -> f64,
) -> Lanes {
    let (mut running, mut mean) = ([start; LANES], [0.0; LANES]);
    if drops.is_empty() {
        for &row in rows {
            running = zip(running, table(row), &step);
        }
        return running;
    }
    for (&row, &drop) in rows.iter().zip(drops) {
        running = zip(running, table(row), &step);
        mean = zip(mean, &running, |mean, cost| mean + drop * cost);
    }
    mean
}
