//! Scorers of entities and terms.
//!
//! All work is on *costs*, which are distances or negated similarities, so that the best match is
//! always the minimum. For each namespace, `terms` gives the costs between terms, `directed` turns them
//! into each term's cost to each entity, and `part` sums those over an entity's terms.

mod blend;
mod classic;
mod directed;
mod jaccard;
mod part;
mod references;
mod side;
mod terms;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, fmt};

use part::Part;
use protmetric_pairwise::{Block, Filler, Scorer, Selection, Sense, Shape, Tile};
pub use references::References;
pub(crate) use side::Side;
use terms::TermCosts;

use crate::{Base, Error, Model};

/// Entities or terms, prepared for the collectors of `protmetric_pairwise`.
///
/// Rows and columns are the inputs that were kept: see [`rows`](Self::rows). A pair that shares no
/// namespace has no value. As a [`Scorer`] it then gives the infinity that means least alike, which
/// sorts last and passes no threshold; leave such pairs out of lists.
pub struct Comparison {
    shape: Shape,
    sense: Sense,
    rows: Selection,
    columns: Selection,
    spaces: Vec<Space>,
    /// Whether the mean over namespaces is a root mean square, in which signs are kept.
    squared: bool,
}

/// A namespace in which some rows and some columns are annotated.
struct Space {
    part: Part,
    /// What it counts for in the mean over namespaces.
    weight: f64,
    /// Whether each row is annotated in it.
    rows: Vec<bool>,
    columns: Vec<bool>,
}

impl Space {
    /// Whether its costs alone are the scores, if it is the only one.
    fn is_whole(&self) -> bool {
        self.weight == 1.0 && !self.rows.contains(&false) && !self.columns.contains(&false)
    }
}

impl Comparison {
    /// `columns` is `None` where the rows are compared with each other.
    fn new(
        model: &Model,
        rows: &Side,
        columns: Option<&Side>,
        part: impl Fn(usize) -> Result<Part, Error>,
    ) -> Result<Self, Error> {
        let shape = match columns {
            None => Shape::Symmetric(rows.len()),
            Some(columns) => Shape::Cross { rows: rows.len(), columns: columns.len() },
        };
        let columns = columns.unwrap_or(rows);
        let (mut spaces, is_blend) = (Vec::new(), model.measure().base == Base::Blend);
        for (space, (x, y)) in rows.spaces.iter().zip(&columns.spaces).enumerate() {
            if !x.direct.items().is_empty() && !y.direct.items().is_empty() {
                let weight = if is_blend { blend::weight(model.graph(), space) } else { 1.0 };
                let (rows, columns) = (x.annotated(), y.annotated());
                spaces.push(Space { part: part(space)?, weight, rows, columns });
            }
        }
        let (rows, columns) = (rows.selection.clone(), columns.selection.clone());
        Ok(Self { shape, sense: model.measure().sense(), rows, columns, spaces, squared: is_blend })
    }

    pub(crate) fn square(model: &Model, side: Side) -> Result<Self, Error> {
        Self::new(model, &side, None, |space| Part::square(model, space, &side.spaces[space]))
    }

    pub(crate) fn of_terms(model: &Model, terms: Side, sets: Option<Side>) -> Result<Self, Error> {
        Self::new(model, &terms, sets.as_ref(), |space| {
            let sets = sets.as_ref().map(|sets| &sets.spaces[space]);
            Part::of_terms(model, space, &terms.spaces[space], sets)
        })
    }

    /// Which inputs became rows, and which were left out for want of annotations.
    pub fn rows(&self) -> &Selection {
        &self.rows
    }

    /// Which inputs became columns.
    pub fn columns(&self) -> &Selection {
        &self.columns
    }

    /// The score of a pair, or `None` if it shares no namespace or lies outside.
    pub fn value(&self, row: usize, column: usize) -> Option<f64> {
        let inside = row < self.shape.rows() && column < self.shape.columns();
        let shared =
            self.spaces.iter().filter(|space| inside && space.rows[row] && space.columns[column]);
        let (sum, total) = shared.fold((0.0, 0.0), |(sum, total), space| {
            (sum + space.weight * self.raise(space.part.cost(row, column)), total + space.weight)
        });
        (total > 0.0).then(|| self.sense.rank(self.lower(sum / total)))
    }

    #[inline]
    fn raise(&self, cost: f64) -> f64 {
        if self.squared { cost * cost.abs() } else { cost }
    }

    /// Undoes [`raise`](Self::raise), to the bit.
    #[inline]
    fn lower(&self, mean: f64) -> f64 {
        if self.squared { mean.abs().sqrt().copysign(mean) } else { mean }
    }

    /// The number of pairs that have no value. Within one collection, each counts once.
    pub fn pairs_without_value(&self) -> u64 {
        let (mut rows, mut columns) =
            (BTreeMap::<Vec<bool>, u64>::new(), BTreeMap::<Vec<bool>, u64>::new());
        for row in 0..self.shape.rows() {
            *rows.entry(self.spaces.iter().map(|s| s.rows[row]).collect()).or_default() += 1;
        }
        for column in 0..self.shape.columns() {
            *columns.entry(self.spaces.iter().map(|s| s.columns[column]).collect()).or_default() +=
                1;
        }
        let kinds = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
        let apart = kinds.filter(|(x, y)| !x.0.iter().zip(y.0).any(|(&x, &y)| x && y));
        apart.map(|(x, y)| x.1 * y.1).sum::<u64>() / if self.shape.is_symmetric() { 2 } else { 1 }
    }

    /// Averages the namespaces' costs over a block, as [`value`](Self::value) does for one pair.
    fn fill_mean(&self, block: &Block, out: &mut [f64], costs: &mut Vec<f64>) {
        let width = block.columns.len();
        costs.resize(out.len(), 0.0);
        out.fill(0.0);
        for Space { part, weight, rows, columns } in &self.spaces {
            part.fill(block, costs);
            let lines =
                out.chunks_mut(width).zip(costs.chunks(width)).zip(&rows[block.rows.clone()]);
            for ((sums, costs), _) in lines.filter(|(_, annotated)| **annotated) {
                for ((sum, &cost), &annotated) in
                    sums.iter_mut().zip(costs).zip(&columns[block.columns.clone()])
                {
                    *sum += if annotated { weight * self.raise(cost) } else { 0.0 };
                }
            }
        }
        for (row, sums) in block.rows.clone().zip(out.chunks_mut(width)) {
            let totals = &mut costs[..width];
            totals.fill(0.0);
            for space in self.spaces.iter().filter(|space| space.rows[row]) {
                for (total, &annotated) in
                    totals.iter_mut().zip(&space.columns[block.columns.clone()])
                {
                    *total += space.weight * f64::from(annotated);
                }
            }
            for (sum, &total) in sums.iter_mut().zip(&*totals) {
                *sum = if total > 0.0 { self.lower(*sum / total) } else { f64::INFINITY };
            }
        }
    }
}

impl Scorer for Comparison {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.value(row, column).unwrap_or(self.sense.rank(f64::INFINITY))
    }

    /// Large, so that what is fetched of the table of costs serves many entities.
    fn tile(&self) -> Tile {
        Tile { rows: 1024, columns: 2032 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut costs = Vec::new();
        Box::new(move |block: &Block, out: &mut [f64]| {
            match &self.spaces[..] {
                [only] if only.is_whole() => only.part.fill(block, out),
                _ => self.fill_mean(block, out, &mut costs),
            }
            out.iter_mut().for_each(|cost| *cost = self.sense.rank(*cost));
        })
    }
}

impl fmt::Debug for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Comparison").field("shape", &self.shape).field("sense", &self.sense))
            .finish_non_exhaustive()
    }
}
