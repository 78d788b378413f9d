//! The hits of entities whose scores come block by block, in any order.

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use protmetric_pairwise::{Block, Cutoff, Error, Hit, Sense};

/// One entity's hits.
#[derive(Clone)]
pub(super) struct Best {
    sense: Sense,
    count: Option<usize>,
    /// The worst rank that can still be a hit.
    bound: f64,
    /// With a count they are sorted, best first.
    hits: Vec<Hit>,
}

impl Best {
    pub fn new(sense: Sense, cutoff: Cutoff) -> Result<Self, Error> {
        let (count, bound) = match cutoff {
            Cutoff::Nearest(count) => (Some(count), f64::INFINITY),
            Cutoff::Within(score) => (None, sense.rank(score)),
            Cutoff::NearestWithin(count, score) => (Some(count), sense.rank(score)),
        };
        if bound.is_nan() {
            Err(Error::Threshold)
        } else {
            Ok(Self { sense, count, bound, hits: Vec::new() })
        }
    }

    pub fn count(&self) -> Option<usize> {
        self.count
    }

    fn offer(&mut self, hit: Hit) {
        let Some(count) = self.count else { return self.hits.push(hit) };
        let is_before = |other: &Hit| {
            self.sense.order(other.score, hit.score).then(other.column.cmp(&hit.column)).is_lt()
        };
        if self.hits.len() < count || self.hits.last().is_some_and(|last| !is_before(last)) {
            let place = self.hits.partition_point(is_before);
            self.hits.truncate(count - 1);
            self.hits.insert(place, hit);
            if let Some(last) = self.hits.get(count - 1) {
                self.bound = self.sense.rank(last.score);
            }
        }
    }

    pub fn take(&mut self) -> Vec<Hit> {
        if self.count.is_none() {
            self.hits.sort_unstable_by_key(|hit| hit.column);
        }
        std::mem::take(&mut self.hits)
    }
}

/// Offers each score of a block to its row, and if `is_mirrored` to its column, unless the column
/// is `barred` for the row.
pub(super) fn offer(
    best: &[Mutex<Best>],
    block: &Block,
    scores: &[f64],
    barred: impl Fn(usize) -> Range<usize>,
    is_mirrored: bool,
) {
    const STRIDE: usize = 16;
    let lock = |entity: usize| best[entity].lock().unwrap_or_else(PoisonError::into_inner);
    let sign = lock(block.rows.start).sense.rank(1.0);
    let bound = |column| if is_mirrored { lock(column).bound } else { f64::NEG_INFINITY };
    let mut bounds: Vec<f64> = block.columns.clone().map(bound).collect();
    for (row, scores) in block.rows.clone().zip(scores.chunks(bounds.len())) {
        let (mut own, barred) = (lock(row).bound, barred(row));
        let runs = scores.chunks(STRIDE).zip(bounds.chunks_mut(STRIDE));
        for ((scores, bounds), first) in runs.zip(block.columns.clone().step_by(STRIDE)) {
            // Hits are rare, and a test with no branch per score is done in vector registers.
            let tests = scores.iter().zip(&*bounds);
            if !tests.fold(false, |any, (score, bound)| {
                any | (sign * score <= own) | (sign * score <= *bound)
            }) {
                continue;
            }
            for ((column, &score), bound) in (first..).zip(scores).zip(bounds) {
                for (entity, other, bound) in [(row, column, &mut own), (column, row, bound)] {
                    if sign * score <= *bound && !barred.contains(&column) {
                        let mut best = lock(entity);
                        best.offer(Hit { column: other, score });
                        *bound = best.bound;
                    }
                }
            }
        }
    }
}
