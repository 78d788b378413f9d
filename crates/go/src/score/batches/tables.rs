//! The tables of one batch against another, which take over each other's memory.

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use protmetric_diffusion::lanes::LANES;
use protmetric_pairwise::{Block, Progress, Run, Scorer};
use rayon::prelude::*;

use super::Batches;
use crate::{
    Error, Model,
    score::{
        Comparison, Side, TermCosts, TermSets,
        nearest::Nearest,
        sets::{Directed, SetCosts},
        sources::Sources,
    },
};

/// The bytes that a table of all of a side's terms takes for each target.
pub(super) fn bytes_per_target(model: &Model, side: &Side) -> usize {
    let terms = side.spaces.iter().zip(model.graph().namespaces()).map(|(sets, space)| {
        let mut is_used = vec![false; space.terms().len()];
        sets.matched.items().iter().for_each(|&node| is_used[node as usize] = true);
        is_used.into_iter().filter(|&is| is).count()
    });
    if model.measure().is_jaccard() { 0 } else { size_of::<f64>() * terms.sum::<usize>() }
}

pub(super) struct Tables<'a> {
    job: &'a Batches,
    run: Run<'a>,
    /// The most entities in a batch.
    pub batch: usize,
    spaces: Vec<Space>,
    done: AtomicU64,
    total: u64,
}

struct Space {
    costs: TermCosts,
    /// All the columns.
    columns: Sources,
    /// From the terms of all columns to the batch of rows, and whether it is still of that batch.
    to_rows: (Option<Arc<Nearest>>, bool),
    /// From the terms of the batch of rows to the batch of columns.
    to_columns: Option<Arc<Nearest>>,
}

impl<'a> Tables<'a> {
    pub fn new(job: &'a Batches, run: Run<'a>, memory: usize) -> Result<Self, Error> {
        let Batches { model, rows, columns, .. } = job;
        let space = |(at, namespace)| {
            let (x, y): (&TermSets, &TermSets) = (&rows.spaces[at], &columns.spaces[at]);
            let costs = TermCosts::new(model, at, &[x.matched.items(), y.matched.items()], 0)?;
            let columns = Sources::new(namespace, model.measure(), &costs, y);
            Ok(Space {
                costs: costs.stored(namespace)?,
                columns,
                to_rows: (None, false),
                to_columns: None,
            })
        };
        let spaces = model
            .graph()
            .namespaces()
            .iter()
            .enumerate()
            .map(space)
            .collect::<Result<_, Error>>()?;
        // A batch has some two thirds of the terms.
        let bytes = bytes_per_target(model, columns) + bytes_per_target(model, rows) * 2 / 3;
        let batch = (memory / bytes.max(1)).max(1).next_multiple_of(LANES);
        Ok(Self { job, run, batch, spaces, done: AtomicU64::new(0), total: 0 })
    }

    /// Says how many pairs will be swept, for progress reports.
    pub fn expect(&mut self, pairs: usize) {
        self.total = pairs as u64;
    }

    pub fn batches(&self, items: Range<usize>) -> Vec<Range<usize>> {
        pieces(items, self.batch).collect()
    }

    /// Shows `visit` the scores of a batch of rows against any columns, block by block and on any
    /// thread. In a `triangle` it skips the blocks that lie below the diagonal.
    pub fn sweep(
        &mut self,
        rows: &Range<usize>,
        columns: Range<usize>,
        triangle: bool,
        visit: impl Fn(&Block, &[f64]) + Sync,
    ) -> Result<(), Error> {
        let row_side = self.turn_to(&Vec::from_iter(rows.clone()));
        for columns in self.batches(columns) {
            let column_side = Arc::new(self.job.columns.pick(&Vec::from_iter(columns.clone())));
            let is_same = self.job.shape.is_symmetric() && *rows == columns;
            let scorer = self.compare(&row_side, (!is_same).then_some(&column_side))?;
            let tile = scorer.tile();
            let tiles = pieces(0..rows.len(), tile.rows).flat_map(|rows| {
                pieces(0..columns.len(), tile.columns)
                    .map(move |columns| Block { rows: rows.clone(), columns })
            });
            let worker = || (scorer.filler(), Vec::new());
            tiles.par_bridge().try_for_each_init(worker, |(filler, scores), own| {
                let shift = |part: &Range<usize>, by: usize| part.start + by..part.end + by;
                let block = Block {
                    rows: shift(&own.rows, rows.start),
                    columns: shift(&own.columns, columns.start),
                };
                if !triangle || block.columns.end > block.rows.start {
                    scores.resize(own.area(), 0.0);
                    filler.fill(&own, scores);
                    visit(&block, scores);
                }
                let done = self.done.fetch_add(own.area() as u64, Relaxed) + own.area() as u64;
                self.run.report(Progress { done, total: self.total })
            })?;
        }
        Ok(())
    }

    /// Scores listed pairs, as many at a time as have a batch of rows and of columns between them.
    pub fn pairs(&mut self, pairs: &[(usize, usize)]) -> Result<Vec<f64>, Error> {
        let mut order = Vec::from_iter(0..pairs.len());
        order.sort_by_key(|&at| (pairs[at].0 / self.batch, pairs[at].1));
        let (mut scores, mut rest) = (vec![0.0; pairs.len()], &order[..]);
        while !rest.is_empty() {
            let (mut rows, mut columns) = (BTreeSet::new(), BTreeSet::new());
            let fits = |&&at: &&usize| {
                let fits =
                    |set: &BTreeSet<usize>, item| set.len() < self.batch || set.contains(&item);
                let both = fits(&rows, pairs[at].0) && fits(&columns, pairs[at].1);
                if both {
                    rows.insert(pairs[at].0);
                    columns.insert(pairs[at].1);
                }
                both
            };
            let part;
            (part, rest) = rest.split_at(rest.iter().take_while(fits).count());
            let [rows, columns] = [rows, columns].map(Vec::from_iter);
            let (row_side, column_side) =
                (self.turn_to(&rows), Arc::new(self.job.columns.pick(&columns)));
            let place = |items: &[usize], item| items.partition_point(|&other| other < item);
            let own =
                part.iter().map(|&at| (place(&rows, pairs[at].0), place(&columns, pairs[at].1)));
            let scored = self
                .run
                .pairs(&self.compare(&row_side, Some(&column_side))?, &Vec::from_iter(own))?;
            part.iter().zip(scored).for_each(|(&at, score)| scores[at] = score);
        }
        Ok(scores)
    }

    /// Makes some rows the batch.
    fn turn_to(&mut self, rows: &[usize]) -> Arc<Side> {
        self.spaces.iter_mut().for_each(|space| space.to_rows.1 = false);
        Arc::new(self.job.rows.pick(rows))
    }

    /// The batch of rows against some columns, or against itself. The last comparison must be gone.
    fn compare(
        &mut self,
        rows: &Arc<Side>,
        columns: Option<&Arc<Side>>,
    ) -> Result<Comparison, Error> {
        let (model, measure) = (&self.job.model, self.job.model.measure());
        Comparison::new(model, rows, columns, |at, x, y| {
            let Space { costs, columns: all, to_rows: (to_rows, is_current), to_columns } =
                &mut self.spaces[at];
            let renew = |table: &mut Option<Arc<Nearest>>, sides| {
                let old = table.take().and_then(Arc::into_inner);
                Ok::<_, Error>(
                    table
                        .insert(Nearest::new(model, (measure, at), costs, sides, old)?.into())
                        .clone(),
                )
            };
            let sources = |sets| {
                Arc::new(Sources::new(&model.graph().namespaces()[at], measure, costs, sets))
            };
            let nearest = match to_rows.clone().filter(|_| *is_current) {
                Some(current) => current,
                None => renew(to_rows, (all, x))?,
            };
            *is_current = true;
            let backward = Directed { sources: sources(y), nearest };
            let sources = sources(x);
            let nearest = if columns.is_some() {
                renew(to_columns, (&sources, y))?
            } else {
                backward.nearest.clone()
            };
            Ok(SetCosts::matches(model, Directed { sources, nearest }, Some(backward)))
        })
    }
}

/// Cuts a range into even pieces of at most `most`, in whole groups of lanes if that is.
fn pieces(items: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let size = items
        .len()
        .div_ceil(items.len().div_ceil(most).max(1))
        .next_multiple_of(LANES)
        .clamp(1, most);
    items.clone().step_by(size).map(move |first| first..items.end.min(first + size))
}
