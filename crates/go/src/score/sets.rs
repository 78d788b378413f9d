use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, Simd, dispatch};
use protmetric_diffusion::lanes::{LANES, Lanes, aligned, max, transpose, zip};
use protmetric_pairwise::{Block, cut};

use super::{
    TermCosts,
    jaccard::Jaccard,
    nearest::{Nearest, Selected},
    side::TermSets,
    sources::Sources,
};
use crate::{Combine, Error, Measure, Model, Weights};

/// The costs within one namespace. They mean nothing for an item that is not annotated there.
pub(super) enum SetCosts {
    Matches(Matches),
    Jaccard(Box<Jaccard>),
}

pub(super) struct Matches {
    forward: Directed,
    /// From the columns to the rows, unless the rows are terms.
    backward: Option<Directed>,
    combine: Combine,
    level: Level,
}

/// The costs from some sources to some targets.
#[derive(Clone)]
pub(super) struct Directed {
    pub sources: Arc<Sources>,
    pub nearest: Arc<Nearest>,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    selected: Selected,
    rows: Vec<f64>,
}

impl Directed {
    fn new(
        model: &Model,
        (measure, space): (Measure, usize),
        costs: &TermCosts,
        (sources, targets): (&TermSets, &TermSets),
    ) -> Result<Self, Error> {
        let sources = Sources::new(&model.graph().namespaces()[space], measure, costs, sources);
        let nearest = Nearest::new(model, (measure, space), costs, (&sources, targets), None)?;
        Ok(Self { sources: sources.into(), nearest: nearest.into() })
    }

    #[inline(always)]
    fn cost(&self, source: usize, target: usize) -> f64 {
        let table = |row| self.nearest.get(row, target / LANES);
        self.sources.costs(source, &self.sources.rows[source], table)[target % LANES]
    }

    /// Prepares for the costs from some sources to one group of targets after another.
    #[inline(always)]
    fn part<'a>(&'a self, sources: &Range<usize>, scratch: &'a mut Scratch) -> Part<'a> {
        let (Scratch { selected, rows }, span) = (scratch, self.sources.rows.span(sources.clone()));
        self.nearest.select(&self.sources.rows.items()[span.clone()], selected);
        let gathered = aligned(rows, selected.terms.len());
        Part { whole: self, offset: span.start, selected, gathered }
    }
}

struct Part<'a> {
    whole: &'a Directed,
    /// Where the first source's rows start among those of all.
    offset: usize,
    selected: &'a Selected,
    gathered: &'a mut [Lanes],
}

impl Part<'_> {
    #[inline(always)]
    fn turn_to(&mut self, group: usize) {
        self.whole.nearest.gather(self.selected, group, self.gathered);
    }

    #[inline(always)]
    fn costs(&self, source: usize) -> Lanes {
        let span = self.whole.sources.rows.span(source..source + 1);
        let rows = &self.selected.local[span.start - self.offset..span.end - self.offset];
        self.whole.sources.costs(source, rows, |row| &self.gathered[row as usize])
    }
}

impl SetCosts {
    /// Entities against each other.
    pub fn square(model: &Model, space: usize, sets: &TermSets) -> Result<Self, Error> {
        let costs = TermCosts::new(model, space, &[sets.matched.items()], sets.direct.len())?;
        let both = Directed::new(model, (model.measure(), space), &costs, (sets, sets))?;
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
        let from = |sides| Directed::new(model, (model.measure(), space), costs, sides);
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
        Ok(Self::matches(model, Directed::new(model, (best, space), &costs, (terms, sets))?, None))
    }

    pub fn matches(model: &Model, forward: Directed, backward: Option<Directed>) -> Self {
        let (combine, level) = (model.measure().combine, model.level);
        Self::Matches(Matches { forward, backward, combine, level })
    }

    pub fn cost(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Matches(matches) => dispatch!(matches.level, _ => matches.cost(row, column)),
            Self::Jaccard(jaccard) => jaccard.cost(row, column),
        }
    }

    pub fn fill(&self, block: &Block, out: &mut [f64], scratch: &mut Scratch) {
        match self {
            Self::Matches(matches) => {
                dispatch!(matches.level, simd => matches.fill(simd, block, out, scratch))
            }
            Self::Jaccard(jaccard) => dispatch!(jaccard.level, _ => jaccard.fill(block, out)),
        }
    }
}

impl Matches {
    /// One row's costs to some columns, from both directions and the total weights of each side.
    #[inline(always)]
    fn join(&self, forward: Lanes, backward: &Lanes, own: f64, others: &Lanes) -> Lanes {
        let both = zip(forward, backward, |forward, backward| forward + backward);
        match self.combine {
            Combine::ModifiedHausdorff | Combine::Hausdorff => zip(forward, backward, max),
            Combine::Pooled => zip(both, others, |both, other| both / (own + other)),
            _ => zip(both, others, |both, _| both / 2.0),
        }
    }

    #[inline(always)]
    fn cost(&self, row: usize, column: usize) -> f64 {
        let forward = self.forward.cost(row, column);
        let Some(backward) = &self.backward else { return forward };
        let (own, other) = (self.forward.sources.totals[row], backward.sources.totals[column]);
        self.join([forward; LANES], &[backward.cost(column, row); LANES], own, &[other; LANES])[0]
    }

    /// Each group of targets meets all the sources while its part of the table is in cache.
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, block: &Block, out: &mut [f64], scratch: &mut Scratch) {
        let (width, mut part) = (block.columns.len(), self.forward.part(&block.rows, scratch));
        for (group, lanes, at) in cut(&block.columns, LANES) {
            part.turn_to(group);
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(width)) {
                store(&part.costs(row), &lanes, &mut out[at..]);
            }
        }
        let Some(backward) = &self.backward else { return };
        let mut part = backward.part(&block.columns, scratch);
        let (mut by_column, mut by_row) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
        for (group, lanes, at) in cut(&block.rows, LANES) {
            part.turn_to(group);
            for first in (0..width).step_by(LANES) {
                let (count, start) = (LANES.min(width - first), block.columns.start + first);
                for (column, costs) in (start..start + count).zip(&mut by_column) {
                    *costs = part.costs(column);
                }
                transpose(simd, &by_column, &mut by_row);
                let totals = load(&backward.sources.totals[start..]);
                let rows = (block.rows.start + at..).zip(out[at * width..].chunks_exact_mut(width));
                for (back, (row, out)) in by_row[lanes.clone()].iter().zip(rows) {
                    let own = self.forward.sources.totals[row];
                    let joined = self.join(load(&out[first..]), back, own, &totals);
                    store(&joined, &(0..count), &mut out[first..]);
                }
            }
        }
    }
}

/// The first values, padded if they are too few.
#[inline(always)]
fn load(values: &[f64]) -> Lanes {
    match values.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(1.0)),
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
