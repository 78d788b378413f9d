//! Cuts a scorer's pairs into strips of rows, and strips into blocks.

use std::ops::Range;

use rayon::prelude::*;

use super::{Meter, Run, search::Search};
use crate::{
    Block, Error, Filler, Scorer, Spares, Strangers, cut, hits::Sieve, pipeline::pipeline,
};

/// The columns that a collector needs of each row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    All,
    LowerTriangle,
    UpperTriangle,
}

impl Extent {
    fn columns(self, strip: &Range<usize>, columns: usize) -> Range<usize> {
        match self {
            Self::All => 0..columns,
            Self::LowerTriangle => 0..strip.end,
            Self::UpperTriangle => strip.start..columns,
        }
    }
}

/// One pass over some rows of a scorer.
pub(super) struct Sweep<'a> {
    scorer: &'a dyn Scorer,
    extent: Extent,
    pub(super) strips: Vec<Range<usize>>,
    pub(super) meter: Meter<'a>,
    /// Rayon would make new scratch space for every job that it splits off; this lends it out.
    idle: Spares<Worker<'a>>,
}

struct Worker<'a> {
    filler: Box<dyn Filler + 'a>,
    scores: Vec<f64>,
    search: Search,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        run: Run<'a>,
        scorer: &'a dyn Scorer,
        rows: Range<usize>,
        extent: Extent,
        most_rows: usize,
    ) -> Result<Self, Error> {
        let shape = scorer.shape();
        if rows.end > shape.rows() {
            return Err(Error::OutOfRange { row: rows.end - 1, column: 0, shape });
        }
        // Several strips a thread even the load out, and waste little beyond a triangle's edge. But
        // a sliver of a tile may cost a scorer as much as the whole.
        let (threads, tallest) = (rayon::current_num_threads(), scorer.tile().rows);
        let even = rows.len().div_ceil(threads * if extent == Extent::All { 2 } else { 8 });
        let has_tiles_enough = rows.len() >= 3 * threads * tallest.min(rows.len());
        let least = if has_tiles_enough { tallest } else { tallest / 4 };
        let least = least.min(rows.len().div_ceil(threads));
        let height = even.max(least).min(tallest).min(most_rows).max(1);
        let strips: Vec<_> =
            rows.clone().step_by(height).map(|first| first..rows.end.min(first + height)).collect();
        let area = |strip| extent.columns(strip, shape.columns()).len() as u64 * strip.len() as u64;
        let meter = run.meter(scorer, strips.iter().map(area).sum());
        Ok(Self { scorer, extent, strips, meter, idle: Spares::default() })
    }

    /// Shows `visit` each row of each block of a strip: the row, its first column, and the scores.
    /// A row's pieces come from left to right.
    pub(super) fn visit(
        &self,
        strip: &Range<usize>,
        mut visit: impl FnMut(usize, usize, &[f64]),
    ) -> Result<(), Error> {
        let mut show = |block: &Block, scores: &[f64]| {
            for (row, scores) in block.rows.clone().zip(scores.chunks_exact(block.columns.len())) {
                visit(row, block.columns.start, scores);
            }
        };
        if self.strips.len() >= rayon::current_num_threads() {
            return self.blocks(strip).try_for_each(|block| self.fill(&block, &mut show));
        }
        // Too few rows to occupy the threads, as with one query: they share the columns instead.
        let blocks: Vec<_> = self.blocks(strip).collect();
        let filled = blocks.par_iter().map(|block| self.fill(block, |_, scores| scores.to_vec()));
        for (block, scores) in blocks.iter().zip(filled.collect::<Result<Vec<_>, _>>()?) {
            show(block, &scores);
        }
        Ok(())
    }

    /// Offers the sieve of each row of a strip the columns that could be its hits.
    pub(super) fn search(
        &self,
        strip: &Range<usize>,
        strangers: &Strangers,
        sieves: &mut [Sieve],
    ) -> Result<(), Error> {
        let columns = self.extent.columns(strip, self.scorer.shape().columns());
        let mut worker = self.hire();
        for (row, sieve) in strip.clone().zip(sieves) {
            let scorer = (&mut *worker.filler as &mut dyn Filler, strangers);
            worker.search.run(scorer, (row, columns.clone()), sieve, &self.meter)?;
        }
        self.idle.give(worker);
        Ok(())
    }

    pub(super) fn blocks(&self, strip: &Range<usize>) -> impl Iterator<Item = Block> {
        let all = self.extent.columns(strip, self.scorer.shape().columns());
        cut(&all, self.scorer.tile().columns.max(1)).map(move |(_, part, at)| Block {
            rows: strip.clone(),
            columns: all.start + at..all.start + at + part.len(),
        })
    }

    fn fill<T>(&self, block: &Block, take: impl FnOnce(&Block, &[f64]) -> T) -> Result<T, Error> {
        let mut worker = self.hire();
        worker.scores.resize(block.area().max(worker.scores.len()), 0.0);
        let scores = &mut worker.scores[..block.area()];
        worker.filler.fill(block, scores);

        let width = block.columns.len();
        self.meter
            .accept(scores, |i| (block.rows.start + i / width, block.columns.start + i % width))?;
        let taken = take(block, scores);
        self.idle.give(worker);
        Ok(taken)
    }

    fn hire(&self) -> Worker<'a> {
        self.idle.take().unwrap_or_else(|| Worker {
            filler: self.scorer.filler(),
            scores: Vec::new(),
            search: Search::default(),
        })
    }

    /// Maps the strips in parallel and gives the results to `sink` in order, on the calling
    /// thread. Only two waves of strips are held at a time.
    pub(super) fn in_order<T: Send, E: From<Error>>(
        &self,
        map: impl Fn(&Range<usize>) -> Result<Vec<T>, Error> + Sync,
        mut sink: impl FnMut(usize, T) -> Result<(), E>,
    ) -> Result<(), E> {
        const ROWS_PER_THREAD: usize = 64;
        let height = self.strips.first().map_or(1, Range::len);
        let strips_per_thread = (ROWS_PER_THREAD / height).max(2);
        let waves = self.strips.chunks(strips_per_thread * rayon::current_num_threads());
        pipeline(
            waves,
            |wave| (wave, wave.par_iter().with_max_len(1).map(&map).collect::<Vec<_>>()),
            |(wave, mapped)| {
                wave.iter().zip(mapped).try_for_each(|(strip, results)| {
                    strip.clone().zip(results?).try_for_each(|(row, result)| sink(row, result))
                })
            },
        )
    }
}
