//! The cost from one entity to another, through a table of each term's cost to each entity.

use std::array::from_fn;

use fearless_simd::dispatch;
use protmetric_diffusion::lanes::{LANES, Lanes, for_each_with_scratch, max, min, zip};
use protmetric_pairwise::{OutOfMemory, Pages};

use super::{TermCosts, side::TermSets};
use crate::{Combine, Error, Measure, Model, Namespace, Terms, Weights, lists::Lists};

/// The directed costs from some sources to some targets.
pub(super) struct Directed {
    /// For each strip of terms, for each group of [`LANES`] targets, a row for each term. A strip is
    /// written by one thread, and a group's rows are few enough to stay in cache.
    table: Pages<Lanes>,
    /// Where each source's terms are in the table, for the first group.
    rows: Lists<u32>,
    /// The terms' weights, unless they are equal.
    weights: Option<Lists<f64>>,
    totals: Vec<f64>,
    combine: Combine,
}

impl Directed {
    pub fn new(
        model: &Model,
        measure: Measure,
        space: usize,
        costs: &TermCosts,
        (sources, targets): (&TermSets, &TermSets),
    ) -> Result<Self, Error> {
        let space = &model.graph().namespaces()[space];
        let terms = sources.matched.map(|&node| costs.row(node) as usize);
        let mut needed = vec![false; costs.nodes.len().div_ceil(LANES)];
        terms.items().iter().for_each(|term| needed[term / LANES] = true);
        let strips: Vec<usize> = (0..needed.len()).filter(|&strip| needed[strip]).collect();
        // An odd number of groups keeps the strips from falling into the same sets of the cache.
        let stride = (targets.direct.len().div_ceil(LANES) | 1) * LANES;
        let rows = strips.len() as u128 * stride as u128;
        u32::try_from(rows)
            .map_err(|_| OutOfMemory { bytes: rows * size_of::<Lanes>() as u128 })?;
        let mut table = Pages::zeros(rows)?;

        let reduction = Reduction::new(space, costs, targets, measure.combine);
        let jobs = strips.iter().zip(table.chunks_mut(stride));
        for_each_with_scratch(
            jobs,
            costs.nodes.len() + costs.scratch(),
            |(&strip, out), scratch| {
                let (columns, scratch) = scratch.split_at_mut(costs.nodes.len());
                costs.strip(space, strip, columns, scratch);
                dispatch!(model.level, _ => reduction.apply(columns, out));
            },
        )?;

        let mut starts = vec![0; needed.len()];
        strips.iter().enumerate().for_each(|(slot, &strip)| starts[strip] = slot * stride);
        let weigh = |nodes| term_weights(space, measure.weights, nodes);
        let weights: Option<Lists<f64>> = (measure.weights != Weights::Equal)
            .then(|| sources.matched.iter().map(weigh).collect());
        let totals = match &weights {
            Some(weights) => weights.iter().map(|weights| weights.iter().sum()).collect(),
            None => terms.iter().map(|terms| terms.len() as f64).collect(),
        };
        let rows = terms.map(|term| (starts[term / LANES] + term % LANES) as u32);
        Ok(Self { table, rows, weights, totals, combine: measure.combine })
    }

    /// The part of the table that [`costs`](Self::costs) needs for a group of targets.
    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Lanes] {
        &self.table[group * LANES..]
    }

    /// The sum of the weights of a source's terms.
    #[inline(always)]
    pub fn total(&self, source: usize) -> f64 {
        self.totals[source]
    }

    /// The costs from a source to each target of a group. Pooled ones are sums, and not yet means.
    #[inline(always)]
    pub fn costs(&self, source: usize, group: &[Lanes]) -> Lanes {
        let rows = &self.rows[source];
        let sum = match (self.combine, &self.weights) {
            (Combine::Best, _) => return reduce_rows(group, rows, f64::INFINITY, min),
            (Combine::Hausdorff, _) => return reduce_rows(group, rows, f64::NEG_INFINITY, max),
            (_, None) => reduce_rows(group, rows, 0.0, |sum, cost| sum + cost),
            (_, Some(weights)) => {
                let mut sum = [0.0; LANES];
                for (&row, &weight) in rows.iter().zip(&weights[source]) {
                    sum = zip(sum, &group[row as usize], |sum, cost| sum + weight * cost);
                }
                sum
            }
        };
        if self.combine == Combine::Pooled {
            return sum;
        }
        zip(sum, &[self.totals[source]; LANES], |sum, total| sum / total)
    }
}

/// Each term's weight, or 1 each if none has any.
fn term_weights(space: &Namespace, kind: Weights, nodes: &[u32]) -> impl Iterator<Item = f64> {
    let weights = nodes.iter().map(move |&node| match kind {
        Weights::Equal => 1.0,
        Weights::Information => space.information[node as usize],
        Weights::Rarity => space.rarity(node as usize),
    });
    let none = weights.clone().all(|weight| weight == 0.0);
    weights.map(move |weight| if none { 1.0 } else { weight })
}

#[inline(always)]
pub(super) fn reduce_rows(
    table: &[Lanes],
    rows: &[u32],
    start: f64,
    step: impl Fn(f64, f64) -> f64,
) -> Lanes {
    let mut result = [start; LANES];
    for &row in rows {
        result = zip(result, &table[row as usize], &step);
    }
    result
}

/// Turns costs to terms into costs to targets.
struct Reduction {
    /// If not empty, each row first takes the best of its parents' rows. The best over a whole
    /// subgraph is then the best over its direct terms, which are a tenth as many.
    parents: Lists<u32>,
    members: Lists<u32>,
    average: bool,
}

impl Reduction {
    fn new(space: &Namespace, costs: &TermCosts, targets: &TermSets, combine: Combine) -> Self {
        let average = combine == Combine::Average;
        let inherit = targets.kind == Terms::Subgraph && !average;
        // A row that lacks a parent here belongs to a source alone, and no target reads it.
        let parents = costs.nodes.iter().filter(|_| inherit).map(|&node| {
            let parents = space.parents[node as usize].iter();
            parents.filter(|&&parent| costs.covers(&[parent])).map(|&parent| costs.row(parent))
        });
        let members = if inherit { &targets.direct } else { &targets.matched };
        Self { parents: parents.collect(), members: members.map(|&node| costs.row(node)), average }
    }

    #[inline(always)]
    fn apply(&self, columns: &mut [Lanes], out: &mut [Lanes]) {
        for row in 0..self.parents.len() {
            let inherited = reduce_rows(columns, &self.parents[row], f64::INFINITY, min);
            columns[row] = zip(inherited, &columns[row], min);
        }
        let mut tile = [[0.0; LANES]; LANES];
        for (first, out) in (0..self.members.len()).step_by(LANES).zip(out.chunks_mut(LANES)) {
            for (target, costs) in (first..self.members.len()).zip(&mut tile) {
                let members = &self.members[target];
                *costs = if self.average {
                    let sum = reduce_rows(columns, members, 0.0, |sum, cost| sum + cost);
                    zip(sum, &[members.len() as f64; LANES], |sum, count| sum / count)
                } else {
                    reduce_rows(columns, members, f64::INFINITY, min)
                };
            }
            for (term, out) in out.iter_mut().enumerate().take(LANES) {
                *out = from_fn(|target| tile[target][term]);
            }
        }
    }
}
