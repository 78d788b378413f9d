//! Scorers of entities and terms.
//!
//! All work is on *costs*, which are distances or negated similarities, so that the best match is
//! always the minimum. For each namespace, `terms` gives the costs between terms, `nearest` turns them
//! into each term's cost to each entity, `sources` sums those over an entity's terms, and `sets` joins
//! the two directions. `mean` joins the namespaces, and `batches` bounds the memory.

mod batches;
mod blend;
mod classic;
mod compare;
mod jaccard;
mod mean;
mod nearest;
mod paths;
mod sets;
mod side;
mod sources;
mod terms;
#[cfg(test)]
mod tests;

use std::{fmt, sync::Arc};

pub use batches::Batches;
use fearless_simd::dispatch;
use jaccard::Jaccard;
pub(crate) use mean::Mean;
pub(crate) use paths::Paths;
use protmetric_pairwise::{
    Block, BoxedError, Filler, Scorer, Selection, Sense, Shape, Tile, adapt::SelfScores,
};
use sets::{Scratch, SetCosts};
pub(crate) use side::{Side, TermSets};
use terms::TermCosts;

use crate::{Error, Model};

/// A [`Scorer`] of entities or terms, from which a [`Run`](protmetric_pairwise::Run) collects a matrix
/// or nearest neighbours.
///
/// Rows and columns are the inputs that were kept: see [`rows`](Self::rows). Every pair of entities
/// has a value, but a term has none outside its namespace. As a [`Scorer`] it then gives the infinity
/// that means least alike, which sorts last and passes no threshold.
pub struct Comparison {
    model: Model,
    shape: Shape,
    rows: Arc<Side>,
    columns: Arc<Side>,
    spaces: Vec<Space>,
}

/// The costs in one namespace.
struct Space {
    /// `None` if no row or no column is annotated in it.
    part: Option<SetCosts>,
    /// Whether each row is annotated in it.
    rows: Vec<bool>,
    columns: Vec<bool>,
}

impl Space {
    fn cost(&self, row: usize, column: usize) -> Option<f64> {
        let part = self.part.as_ref().filter(|_| self.rows[row] && self.columns[column])?;
        Some(part.cost(row, column))
    }

    /// Merges each pair's cost into `out`, with infinity for a pair that has none.
    #[inline(always)]
    fn merge_into(
        &self,
        block: &Block,
        (out, costs, scratch): (&mut [f64], &mut [f64], &mut Scratch),
        step: impl Fn(f64, f64) -> f64,
    ) {
        self.part.iter().for_each(|part| part.fill(block, costs, scratch));
        let (width, columns) = (block.columns.len(), &self.columns[block.columns.clone()]);
        let lines = out.chunks_mut(width).zip(costs.chunks(width));
        for ((out, costs), &row) in lines.zip(&self.rows[block.rows.clone()]) {
            for ((out, &cost), &column) in out.iter_mut().zip(costs).zip(columns) {
                *out = step(*out, if row & column { cost } else { f64::INFINITY });
            }
        }
    }
}

impl Comparison {
    /// `columns` is `None` where the rows are compared with each other.
    fn new(
        model: &Model,
        rows: &Arc<Side>,
        columns: Option<&Arc<Side>>,
        mut matches: impl FnMut(usize, &TermSets, &TermSets) -> Result<SetCosts, Error>,
    ) -> Result<Self, Error> {
        let shape = match columns {
            None => Shape::Symmetric(rows.len()),
            Some(columns) => Shape::Cross { rows: rows.len(), columns: columns.len() },
        };
        let columns = columns.unwrap_or(rows);
        let spaces = rows.spaces.iter().zip(&columns.spaces).enumerate().map(|(space, (x, y))| {
            let shared = !x.direct.items().is_empty() && !y.direct.items().is_empty();
            let part = shared.then(|| match model.measure().is_jaccard() {
                true => Ok(SetCosts::Jaccard(Jaccard::new(model, space, x, y).into())),
                false => matches(space, x, y),
            });
            Ok(Space { part: part.transpose()?, rows: x.annotated(), columns: y.annotated() })
        });
        let spaces = spaces.collect::<Result<_, Error>>()?;
        let (rows, columns) = (rows.clone(), columns.clone());
        Ok(Self { model: model.clone(), shape, rows, columns, spaces })
    }

    pub(crate) fn square(model: &Model, side: Arc<Side>) -> Result<Self, Error> {
        Self::new(model, &side, None, |space, x, _| SetCosts::square(model, space, x))
    }

    fn cross(model: &Model, rows: &Arc<Side>, columns: &Arc<Side>) -> Result<Self, Error> {
        Self::new(model, rows, Some(columns), |space, x, y| {
            let costs = TermCosts::new(model, space, &[x.matched.items(), y.matched.items()], 0)?;
            SetCosts::cross(model, space, &costs, x, y)
        })
    }

    pub(crate) fn of_terms(model: &Model, terms: Side, sets: Option<Side>) -> Result<Self, Error> {
        let (terms, sets) = (Arc::new(terms), sets.map(Arc::new));
        let matches = |space, x: &_, y: &_| SetCosts::of_terms(model, space, x, y);
        let mut comparison = Self::new(model, &terms, sets.as_ref(), matches)?;
        // A term lies in one namespace.
        comparison.model.mean = None;
        Ok(comparison)
    }

    /// Which inputs became rows, and which were left out for want of annotations.
    pub fn rows(&self) -> &Selection {
        &self.rows.selection
    }

    /// Which inputs became columns.
    pub fn columns(&self) -> &Selection {
        &self.columns.selection
    }

    /// The score of a pair, or `None` if it is out of range or a term meets another namespace.
    pub fn value(&self, row: usize, column: usize) -> Option<f64> {
        let inside = row < self.shape.rows() && column < self.shape.columns();
        inside.then(|| self.cost(row, column))?.map(|cost| self.sense().rank(cost))
    }

    fn cost(&self, row: usize, column: usize) -> Option<f64> {
        let mut costs = self.spaces.iter().map(|space| space.cost(row, column));
        let Some(mean) = &self.model.mean else { return costs.find_map(|cost| cost) };
        // Whatever is unknown about an entity, it is no different from itself there.
        let itself = self.rows.fingerprints[row] == self.columns.fingerprints[column];
        let counted = costs.zip(&mean.shares).filter(|(cost, _)| cost.is_some() || !itself);
        let (sum, weight) = counted.fold((0.0, 0.0), |(sum, weight), (cost, &share)| {
            (sum + mean.summand(share, cost.unwrap_or(f64::INFINITY)), weight + share.weight)
        });
        Some(mean.finish(sum, weight))
    }

    /// The number of pairs that have no value, which only terms can lack. Within one collection,
    /// each counts once.
    pub fn pairs_without_value(&self) -> u64 {
        if self.model.mean.is_some() {
            return 0;
        }
        let count = |annotated: &[bool]| annotated.iter().map(|&is| u64::from(is)).sum::<u64>();
        let shared = self.spaces.iter().map(|space| count(&space.rows) * count(&space.columns));
        let apart = self.shape.rows() as u64 * self.shape.columns() as u64 - shared.sum::<u64>();
        apart / if self.shape.is_symmetric() { 2 } else { 1 }
    }

    /// Does for a block what [`cost`](Self::cost) does for one pair.
    #[inline(always)]
    fn fill(&self, block: &Block, out: &mut [f64], costs: &mut Vec<f64>, scratch: &mut Scratch) {
        let Some(mean) = &self.model.mean else {
            let used = || self.spaces.iter().filter(|space| space.part.is_some());
            let is_whole = |space: &&Space| space.rows.iter().chain(&space.columns).all(|&is| is);
            if let Some(Space { part: Some(part), .. }) = used().find(is_whole) {
                return part.fill(block, out, scratch);
            }
            costs.resize(out.len(), 0.0);
            out.fill(f64::INFINITY);
            return used()
                .for_each(|space| space.merge_into(block, (out, costs, scratch), f64::min));
        };
        costs.resize(out.len(), 0.0);
        out.fill(0.0);
        let mut weight = 0.0;
        for (space, &share) in self.spaces.iter().zip(&mean.shares) {
            space.merge_into(block, (out, costs, scratch), |sum, cost| {
                sum + mean.summand(share, cost)
            });
            weight += share.weight;
        }
        let others = &self.columns.fingerprints[block.columns.clone()];
        for (row, out) in block.rows.clone().zip(out.chunks_mut(others.len())) {
            out.iter_mut().for_each(|sum| *sum = mean.finish(*sum, weight));
            let own = self.rows.fingerprints[row];
            if others.contains(&own) {
                for at in (0..others.len()).filter(|&at| others[at] == own) {
                    out[at] = self.cost(row, block.columns.start + at).unwrap_or(out[at]);
                }
            }
        }
    }
}

impl Scorer for Comparison {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        self.model.measure().sense()
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.value(row, column).unwrap_or(self.sense().rank(f64::INFINITY))
    }

    fn self_scores(&self) -> Result<SelfScores, protmetric_pairwise::Error> {
        if self.shape.is_symmetric() || self.rows.fingerprints.is_empty() {
            return SelfScores::diagonal(self);
        }
        let [rows, columns] = [&self.rows, &self.columns].map(|side| {
            Self::square(&self.model, side.clone()).map_err(BoxedError::from)?.self_scores()
        });
        Ok(SelfScores { rows: rows?.rows, columns: columns?.rows })
    }

    /// Large, so that what is fetched of the table of costs serves many entities.
    fn tile(&self) -> Tile {
        Tile { rows: 1024, columns: 2032 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let (mut costs, mut scratch, sense) = (Vec::new(), Scratch::default(), self.sense());
        Box::new(move |block: &Block, out: &mut [f64]| {
            dispatch!(self.model.level, _ => {
                self.fill(block, out, &mut costs, &mut scratch);
                for cost in out {
                    *cost = sense.rank(*cost);
                }
            });
        })
    }
}

impl fmt::Debug for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Comparison").field("shape", &self.shape).field("sense", &self.sense()))
            .finish_non_exhaustive()
    }
}
