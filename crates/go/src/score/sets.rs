use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, dispatch};
use protmetric_diffusion::lanes::{LANES, Lanes, max};
use protmetric_pairwise::{Block, cut};

use super::{TermCosts, directed::Directed, jaccard::Jaccard, side::TermSets};
use crate::{Combine, Error, Measure, Model, Weights};

/// The costs within one namespace. They mean nothing for an item that is not annotated there.
pub(super) enum SetCosts {
    Matches(Matches),
    Jaccard(Jaccard),
}

pub(super) struct Matches {
    forward: Arc<Directed>,
    /// From the columns to the rows, unless the rows are terms.
    backward: Option<Arc<Directed>>,
    combine: Combine,
    level: Level,
}

impl SetCosts {
    /// Entities against each other.
    pub fn square(model: &Model, space: usize, sets: &TermSets) -> Result<Self, Error> {
        let costs = TermCosts::new(model, space, &[sets.matched.items()], sets.direct.len())?;
        let both = Arc::new(Directed::new(model, model.measure(), space, &costs, (sets, sets))?);
        Ok(Self::matches(model, both.clone(), Some(both)))
    }

    /// Queries against references, with costs that cover the terms of both.
    pub fn cross(
        model: &Model,
        space: usize,
        costs: &TermCosts,
        x: &TermSets,
        y: &TermSets,
    ) -> Result<Self, Error> {
        let from = |sides| Directed::new(model, model.measure(), space, costs, sides).map(Arc::new);
        Ok(Self::matches(model, from((x, y))?, Some(from((y, x))?)))
    }

    /// Terms against sets, or against each other.
    pub fn of_terms(
        model: &Model,
        space: usize,
        terms: &TermSets,
        sets: &TermSets,
    ) -> Result<Self, Error> {
        let costs =
            TermCosts::new(model, space, &[terms.matched.items(), sets.matched.items()], 0)?;
        let best = Measure { combine: Combine::Best, weights: Weights::Equal, ..model.measure() };
        Ok(Self::matches(
            model,
            Directed::new(model, best, space, &costs, (terms, sets))?.into(),
            None,
        ))
    }

    fn matches(model: &Model, forward: Arc<Directed>, backward: Option<Arc<Directed>>) -> Self {
        let (combine, level) = (model.measure().combine, model.level);
        Self::Matches(Matches { forward, backward, combine, level })
    }

    pub fn cost(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Matches(matches) => dispatch!(matches.level, _ => matches.cost(row, column)),
            Self::Jaccard(jaccard) => jaccard.cost(row, column),
        }
    }

    pub fn fill(&self, block: &Block, out: &mut [f64]) {
        match self {
            Self::Matches(matches) => dispatch!(matches.level, _ => matches.fill(block, out)),
            Self::Jaccard(jaccard) => dispatch!(jaccard.level, _ => jaccard.fill(block, out)),
        }
    }
}

impl Matches {
    #[inline(always)]
    fn join(&self, forward: f64, backward: f64, total: f64) -> f64 {
        match self.combine {
            Combine::ModifiedHausdorff | Combine::Hausdorff => max(forward, backward),
            Combine::Pooled => (forward + backward) / total,
            _ => (forward + backward) / 2.0,
        }
    }

    #[inline(always)]
    fn cost(&self, row: usize, column: usize) -> f64 {
        let forward = self.forward.costs(row, self.forward.group(column / LANES))[column % LANES];
        let Some(backward) = &self.backward else { return forward };
        let back = backward.costs(column, backward.group(row / LANES))[row % LANES];
        self.join(forward, back, self.forward.total(row) + backward.total(column))
    }

    /// Each group of targets meets all the sources while its part of the table is in cache.
    #[inline(always)]
    fn fill(&self, block: &Block, out: &mut [f64]) {
        let width = block.columns.len();
        for (group, lanes, at) in cut(&block.columns, LANES) {
            let group = self.forward.group(group);
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(width)) {
                store(&self.forward.costs(row, group), &lanes, &mut out[at..]);
            }
        }
        let Some(backward) = &self.backward else { return };
        let (mut tile, mut totals) = ([[0.0; LANES]; LANES], [0.0; LANES]);
        for (group, lanes, at) in cut(&block.rows, LANES) {
            let group = backward.group(group);
            for first in (0..width).step_by(LANES) {
                for (column, slot) in block.columns.clone().skip(first).zip(0..LANES) {
                    tile[slot] = backward.costs(column, group);
                    totals[slot] = backward.total(column);
                }
                let rows = (block.rows.start + at..).zip(out[at * width..].chunks_exact_mut(width));
                for (lane, (row, out)) in lanes.clone().zip(rows) {
                    let own = self.forward.total(row);
                    for ((cost, back), total) in out[first..].iter_mut().zip(&tile).zip(totals) {
                        *cost = self.join(*cost, back[lane % LANES], own + total);
                    }
                }
            }
        }
    }
}

/// Copies some lanes to the start of `out`; all of them without a call to `memcpy`.
#[inline(always)]
pub(super) fn store(costs: &Lanes, lanes: &Range<usize>, out: &mut [f64]) {
    match out.first_chunk_mut() {
        Some(whole) if lanes.len() == LANES => *whole = *costs,
        _ => out[..lanes.len()].copy_from_slice(&costs[lanes.clone()]),
    }
}
