use crate::Sense;

/// A column that is near some row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The column.
    pub column: usize,
    /// Its score against the row.
    pub score: f64,
}

/// Which of a row's columns count as hits. An item is never its own hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    /// So many of the most alike, best first. Ties go to the earlier column.
    Nearest(usize),
    /// All that are at least as alike as a score, in column order. A symmetric scorer gives each
    /// pair once, in the row that comes first.
    Within(f64),
    /// The nearest so many, among those at least as alike as a score.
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

/// Keeps the hits of one row as its scores pass by, in column order.
pub(crate) struct Sieve {
    sense: Sense,
    count: Option<usize>,
    /// The worst rank that can still be a hit, or NaN if none can.
    bound: f64,
    hits: Vec<Hit>,
}

impl Sieve {
    pub(crate) fn new(sense: Sense, cutoff: Cutoff) -> Self {
        let bound = cutoff.threshold().map_or(f64::INFINITY, |score| sense.rank(score));
        Self { sense, count: cutoff.count(), bound, hits: Vec::new() }
    }

    /// Offers the scores of consecutive columns, of which `admit` may rule some out.
    pub(crate) fn offer(&mut self, first: usize, scores: &[f64], admit: impl Fn(usize) -> bool) {
        const STRIDE: usize = 16;
        let sign = self.sense.rank(1.0);
        for (start, scores) in (first..).step_by(STRIDE).zip(scores.chunks(STRIDE)) {
            // Hits are rare, and a test with no branch per score is done in vector registers.
            if scores.iter().fold(false, |any, &score| any | (sign * score <= self.bound)) {
                for (column, &score) in (start..).zip(scores).filter(|hit| admit(hit.0)) {
                    self.offer_one(Hit { column, score });
                }
            }
        }
    }

    fn offer_one(&mut self, hit: Hit) {
        if self.sense.rank(hit.score) <= self.bound {
            self.hits.push(hit);
            if let Some(count) = self.count.filter(|&count| self.hits.len() / 2 >= count) {
                self.keep_best(count);
                // A later column loses a tie, so it must be strictly better.
                let worst = self.hits.last().map(|worst| self.sense.rank(worst.score));
                self.bound = worst.map_or(f64::NAN, f64::next_down);
            }
        }
    }

    fn keep_best(&mut self, count: usize) {
        sort_best_first(&mut self.hits, self.sense);
        self.hits.truncate(count);
    }

    pub(crate) fn finish(mut self) -> Vec<Hit> {
        if let Some(count) = self.count {
            self.keep_best(count);
        }
        self.hits.shrink_to_fit();
        self.hits
    }
}

pub(crate) fn sort_best_first(hits: &mut [Hit], sense: Sense) {
    hits.sort_by(|a, b| sense.order(a.score, b.score).then(a.column.cmp(&b.column)));
}
