//! Searches behind a [`Screen`]: each item keeps a shortlist by bounds, which is scored at the end.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    Meter, Run,
    sweep::{Extent, Sweep},
};
use crate::{Cutoff, Error, Estimate, Hit, Scorer, Screen, hits::Sieve};

/// The pairs of one row that could still be its hits.
struct Shortlist {
    estimates: Vec<Estimate>,
    count: usize,
    /// The worst rank that can still be a hit.
    limit: f64,
}

impl Shortlist {
    fn new(scorer: &dyn Scorer, cutoff: Cutoff) -> Self {
        let limit = cutoff.threshold().map_or(f64::INFINITY, |score| scorer.sense().rank(score));
        Self { estimates: Vec::new(), count: cutoff.count().unwrap_or(usize::MAX).max(1), limit }
    }

    fn offer(&mut self, scorer: &dyn Scorer, estimate: Estimate) {
        if estimate.best > self.limit {
            return;
        }
        self.estimates.push(estimate);
        if self.estimates.len() / 2 > self.count {
            self.prune();
            // Bounds cannot part near ties, which would pile up.
            if self.estimates.len() > self.count + self.count / 2 {
                let scores = self.scores(scorer);
                for (estimate, score) in self.estimates.iter_mut().zip(scores) {
                    let rank = scorer.sense().rank(score);
                    (estimate.best, estimate.worst) = (rank, rank);
                }
                self.prune();
                self.estimates.truncate(self.count);
            }
        }
    }

    /// Puts first the `count` surest, and drops those that cannot match them.
    fn prune(&mut self) {
        if self.estimates.len() > self.count {
            let order = |a: &Estimate, b: &Estimate| {
                a.worst.total_cmp(&b.worst).then(a.column.cmp(&b.column))
            };
            let last = self.estimates.select_nth_unstable_by(self.count - 1, order).1;
            self.limit = self.limit.min(last.worst);
            self.estimates.retain(|estimate| estimate.best <= self.limit);
        }
    }

    fn scores(&self, scorer: &dyn Scorer) -> Vec<f64> {
        let columns: Vec<_> = self.estimates.iter().map(|estimate| estimate.column).collect();
        let mut scores = vec![0.0; columns.len()];
        if let Some(first) = self.estimates.first() {
            scorer.score_listed(first.row, &columns, &mut scores);
        }
        scores
    }

    fn finish(mut self, meter: &Meter<'_>, cutoff: Cutoff) -> Result<Vec<Hit>, Error> {
        self.prune();
        let scorer = meter.scorer;
        let (scores, mut sieve) = (self.scores(scorer), Sieve::new(scorer.sense(), cutoff, 0..0));
        meter.vet(&scores, |at| (self.estimates[at].row, self.estimates[at].column))?;
        sieve.offer(&scores, |at| self.estimates[at].column);
        Ok(sieve.finish())
    }
}

impl Sweep<'_> {
    /// The hits of each row of a strip, but for its `barred` columns.
    pub(super) fn screened(
        &self,
        screen: &dyn Screen,
        strip: &Range<usize>,
        cutoff: Cutoff,
        barred: impl Fn(usize) -> Range<usize>,
    ) -> Result<Vec<Vec<Hit>>, Error> {
        let scorer = self.meter.scorer;
        let mut lists: Vec<_> = strip.clone().map(|_| Shortlist::new(scorer, cutoff)).collect();
        for block in self.blocks(strip) {
            let limits: Vec<_> = lists.iter().map(|list| list.limit).collect();
            let none = vec![f64::NEG_INFINITY; block.columns.len()];
            for estimate in screen.pass(&block, [&limits, &none]) {
                if !barred(estimate.row).contains(&estimate.column) {
                    lists[estimate.row - strip.start].offer(scorer, estimate);
                }
            }
            self.meter.advance(block.area())?;
        }
        lists.into_iter().map(|list| list.finish(&self.meter, cutoff)).collect()
    }
}

impl Run<'_> {
    /// The hits of every item of a symmetric scorer, with each pair screened once for both.
    pub(super) fn screened_mirrored(
        self,
        scorer: &dyn Scorer,
        screen: &dyn Screen,
        cutoff: Cutoff,
    ) -> Result<Vec<Vec<Hit>>, Error> {
        let (items, new) = (0..scorer.shape().rows(), || Shortlist::new(scorer, cutoff));
        let lists: Vec<_> = items.clone().map(|_| Mutex::new(new())).collect();
        // Copies that need no lock. An old one only lets more pairs through.
        let limits: Vec<_> = items.clone().map(|_| AtomicU64::new(new().limit.to_bits())).collect();
        let limit = |item: usize| f64::from_bits(limits[item].load(Relaxed));
        let offer = |estimate: Estimate| {
            if estimate.best <= limit(estimate.row) {
                let mut list = lists[estimate.row].lock().unwrap_or_else(PoisonError::into_inner);
                list.offer(scorer, estimate);
                limits[estimate.row].store(list.limit.to_bits(), Relaxed);
            }
        };
        let sweep = Sweep::new(self, scorer, items, Extent::LowerTriangle, usize::MAX)?;
        let screen_strip = |strip| {
            sweep.blocks(strip).try_for_each(|block| {
                let [rows, columns] = [&block.rows, &block.columns]
                    .map(|side| Vec::from_iter(side.clone().map(limit)));
                for estimate in screen.pass(&block, [&rows, &columns]) {
                    if estimate.column < estimate.row {
                        offer(estimate);
                        offer(Estimate { row: estimate.column, column: estimate.row, ..estimate });
                    }
                }
                sweep.meter.advance(block.area())
            })
        };
        // In order, so that the columns have limits by the time that a strip meets them.
        sweep.strips.iter().par_bridge().try_for_each(screen_strip)?;
        let lists = lists.into_par_iter().map(|list| list.into_inner());
        lists
            .map(|list| list.unwrap_or_else(PoisonError::into_inner).finish(&sweep.meter, cutoff))
            .collect()
    }
}
