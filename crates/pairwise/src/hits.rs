use std::{cmp::Ordering, ops::Range};

use crate::Sense;

/// A reference that a search found for a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The reference's position, which is its column in the scorer.
    pub column: usize,
    /// Its score against the query.
    pub score: f64,
}

/// Which hits a search reports for each query. An item is never its own hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    /// The best N, best first. Ties go to the earlier column.
    Nearest(usize),
    /// All that score a threshold or better, in column order. A symmetric scorer reports each pair
    /// once, in the earlier row.
    Within(f64),
    /// The best N of those that score a threshold or better.
    NearestWithin(usize, f64),
}

impl Cutoff {
    pub(crate) fn count(self) -> Option<usize> {
        match self {
            Self::Nearest(count) | Self::NearestWithin(count, _) => Some(count),
            Self::Within(_) => None,
        }
    }

    pub(crate) fn threshold(self) -> Option<f64> {
        match self {
            Self::Within(threshold) | Self::NearestWithin(_, threshold) => Some(threshold),
            Self::Nearest(_) => None,
        }
    }
}

/// Keeps the hits of one row as its scores pass by, in any order.
pub(crate) struct Sieve {
    sense: Sense,
    count: Option<usize>,
    /// The columns that are ruled out.
    barred: Range<usize>,
    /// The worst rank that can still be a hit, or NaN if none can.
    pub(crate) bound: f64,
    /// The first column that loses a tie at the bound.
    pub(crate) last_tie: usize,
    hits: Vec<Hit>,
}

impl Sieve {
    pub(crate) fn new(sense: Sense, cutoff: Cutoff, barred: Range<usize>) -> Self {
        let bound = cutoff.threshold().map_or(f64::INFINITY, |score| sense.rank(score));
        Self { sense, count: cutoff.count(), barred, bound, last_tie: usize::MAX, hits: Vec::new() }
    }

    /// The most hits that it keeps.
    pub(crate) fn count(&self) -> usize {
        self.count.unwrap_or(usize::MAX)
    }

    pub(crate) fn could_take(&self, score: f64) -> bool {
        self.sense.rank(score) <= self.bound
    }

    /// Offers the scores of consecutive columns.
    pub(crate) fn offer_from(&mut self, first: usize, scores: &[f64]) {
        self.sift(scores, |i| first + i, |start| first + start);
    }

    /// Offers scores, of which `column` tells where each belongs.
    pub(crate) fn offer(&mut self, scores: &[f64], column: impl Fn(usize) -> usize) {
        self.sift(scores, column, |_| 0);
    }

    /// `least` bounds the columns from a place on, which lets a run of ties be skipped whole.
    fn sift(
        &mut self,
        scores: &[f64],
        column: impl Fn(usize) -> usize,
        least: impl Fn(usize) -> usize,
    ) {
        const STRIDE: usize = 32;
        let sign = self.sense.rank(1.0);
        for (start, scores) in (0..).step_by(STRIDE).zip(scores.chunks(STRIDE)) {
            let bound = self.bound_at(least(start));
            // Hits are rare, and a test with no branch per score is done in vector registers.
            if scores.iter().fold(false, |any, &score| any | (sign * score <= bound)) {
                for (i, &score) in (start..).zip(scores).filter(|hit| sign * hit.1 <= bound) {
                    self.offer_one(Hit { column: column(i), score });
                }
            }
        }
    }

    fn bound_at(&self, column: usize) -> f64 {
        if column < self.last_tie { self.bound } else { self.bound.next_down() }
    }

    pub(crate) fn offer_one(&mut self, hit: Hit) {
        let is_near = self.sense.rank(hit.score) <= self.bound_at(hit.column);
        if is_near && !self.barred.contains(&hit.column) {
            self.hits.push(hit);
            if self.hits.len() / 2 >= self.count() {
                self.tighten();
            }
        }
    }

    /// Drops the hits past the count, so that the last one kept becomes the bound.
    pub(crate) fn tighten(&mut self) {
        let (count, sense) = (self.count(), self.sense);
        if count == 0 {
            (self.bound, self.hits) = (f64::NAN, Vec::new());
        } else if self.hits.len() >= count {
            let (_, last, _) =
                self.hits.select_nth_unstable_by(count - 1, |a, b| order(sense, a, b));
            (self.bound, self.last_tie) = (sense.rank(last.score), last.column);
            self.hits.truncate(count);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Hit> {
        self.tighten();
        match self.count {
            Some(_) => sort_best_first(&mut self.hits, self.sense),
            None => self.hits.sort_unstable_by_key(|hit| hit.column),
        }
        self.hits.shrink_to_fit();
        self.hits
    }
}

fn order(sense: Sense, a: &Hit, b: &Hit) -> Ordering {
    sense.order(a.score, b.score).then(a.column.cmp(&b.column))
}

pub(crate) fn sort_best_first(hits: &mut [Hit], sense: Sense) {
    hits.sort_unstable_by(|a, b| order(sense, a, b));
}
