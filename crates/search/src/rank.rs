//! Finds a query's best candidates, and aligns as few as it can.
//!
//! Candidates are scored in the order of their bounds, many at a time, and traced back in the order
//! of their scores. Both stop once none that is left could displace one that is kept.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    ops::Range,
};

use protmetric_align::Significance;
use protmetric_alphabet::Sequence;

use crate::{Error, Match};

/// The fewest candidates that fill the vector lanes, and the most that are scored at once.
const BATCH: Range<usize> = 64..512;
/// A further region of the query needs a seed this far outside those that are aligned.
const MARGIN: usize = 8;

/// A reference that may match a query.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub reference: usize,
    /// The most that it is taken to score. References are chosen by the lesser of this and their
    /// true score, so even where it is too low, the choice does not depend on the order of the work.
    pub bound: i32,
    /// Whether the bound has been lowered to about the exact score.
    pub is_scored: bool,
    /// The residues of the query that have evidence.
    pub seeded: Range<u32>,
}

impl Candidate {
    /// The bound of a reference that is the query's own sequence.
    pub const IDENTICAL: i32 = i32::MAX;

    /// One that is the query's own sequence.
    pub fn identical(reference: usize) -> Self {
        Self { reference, bound: Self::IDENTICAL, is_scored: true, seeded: 0..0 }
    }

    /// One of which nothing is known.
    pub fn unbounded(reference: usize) -> Self {
        Self { reference, bound: Self::IDENTICAL - 1, is_scored: false, seeded: 0..u32::MAX }
    }
}

/// Higher is better, and of equals the earlier reference.
type Rank = (i32, Reverse<usize>);

fn rank(candidate: &Candidate) -> Rank {
    (candidate.bound, Reverse(candidate.reference))
}

/// The best references of one query so far, each with its matches.
#[derive(Debug, Default)]
pub(crate) struct Best(BTreeMap<Rank, Vec<Match>>);

/// Gives the sequence of a candidate.
pub(crate) trait Sequences {
    fn sequence(&self, reference: usize) -> &Sequence;
}

/// One query, and what is asked of its matches.
#[derive(Clone, Copy)]
pub(crate) struct Ranker<'a> {
    pub query: &'a Sequence,
    pub significance: &'a Significance,
    pub references: &'a dyn Sequences,
    pub top: usize,
    pub evalue: f64,
    pub admits: &'a dyn Fn(&Match) -> bool,
}

impl Ranker<'_> {
    fn least(&self) -> i32 {
        self.significance.least_score(self.query.len(), self.evalue) as i32
    }

    /// Scores all candidates, and drops those that cannot match.
    pub fn thin(&self, candidates: &mut Vec<Candidate>) -> Result<(), Error> {
        candidates.chunks_mut(BATCH.end).try_for_each(|batch| self.score(batch))?;
        let least = self.least();
        candidates.retain(|candidate| candidate.bound >= least);
        Ok(())
    }

    /// Lowers bounds to about the exact scores. Copies of one sequence are scored once.
    fn score(&self, candidates: &mut [Candidate]) -> Result<(), Error> {
        // Copies have equal bounds, so they lie close together.
        let mut distinct = Vec::new();
        let mut place = |candidate: &Candidate| {
            let sequence = self.references.sequence(candidate.reference);
            let mut recent = (0..distinct.len()).rev().take(16);
            recent.find(|&place| distinct[place] == sequence).unwrap_or_else(|| {
                distinct.push(sequence);
                distinct.len() - 1
            })
        };
        let unscored = candidates.iter_mut().filter(|candidate| !candidate.is_scored);
        let unscored: Vec<_> = unscored.map(|candidate| (place(candidate), candidate)).collect();
        let scores = self.significance.aligner().upper_bounds(self.query, distinct)?;
        for (place, candidate) in unscored {
            (candidate.bound, candidate.is_scored) =
                (candidate.bound.min(scores[place] as i32), true);
        }
        Ok(())
    }

    /// Updates the best references with some more candidates.
    pub fn confirm(
        &self,
        mut candidates: Vec<Candidate>,
        Best(best): &mut Best,
    ) -> Result<(), Error> {
        candidates.sort_unstable_by_key(|candidate| Reverse(rank(candidate)));
        let least = self.least();
        // The candidates before `next` are scored, and those not yet traced wait in a heap.
        let (mut next, mut waiting) = (0, BinaryHeap::<(Rank, usize)>::new());
        let mut last: Option<(&Sequence, Vec<Match>)> = None;
        loop {
            let floor =
                best.first_key_value().filter(|_| best.len() >= self.top).map(|kept| *kept.0);
            let could_enter = |rank: Rank| rank.0 >= least && Some(rank) > floor;
            let unscored = candidates.get(next).map(rank);
            let highest = unscored.max(waiting.peek().map(|top| top.0));
            let Some(highest) = highest.filter(|&highest| could_enter(highest)) else {
                return Ok(());
            };

            if unscored == Some(highest) {
                let is_due = |&(count, candidate): &(usize, &Candidate)| {
                    could_enter(rank(candidate))
                        && (count < BATCH.start || candidate.bound >= highest.0 / 10 * 9)
                };
                let end = next
                    + candidates[next..]
                        .iter()
                        .enumerate()
                        .take(BATCH.end)
                        .take_while(is_due)
                        .count();
                self.score(&mut candidates[next..end])?;
                waiting.extend((next..end).map(|at| (rank(&candidates[at]), at)));
                next = end;
            } else if let Some((_, at)) = waiting.pop() {
                let candidate = &candidates[at];
                let sequence = self.references.sequence(candidate.reference);
                let mut matches = match last.take() {
                    Some((copy, matches)) if copy == sequence => matches,
                    _ => self.matches(candidate, least)?,
                };
                if let Some(first) = matches.first() {
                    let is_identical = candidate.bound == Candidate::IDENTICAL;
                    let priority = if is_identical {
                        candidate.bound
                    } else {
                        candidate.bound.min(first.corrected)
                    };
                    for found in &mut matches {
                        (found.reference, found.priority) = (candidate.reference, priority);
                    }
                    best.insert((priority, Reverse(candidate.reference)), matches.clone());
                    if best.len() > self.top {
                        best.pop_first();
                    }
                }
                last = Some((sequence, matches));
            }
        }
    }

    /// A candidate's matches in separate regions of the query, the best first.
    fn matches(&self, candidate: &Candidate, least: i32) -> Result<Vec<Match>, Error> {
        let (aligner, reference) =
            (self.significance.aligner(), self.references.sequence(candidate.reference));
        let seeded = candidate.seeded.start as usize..candidate.seeded.end as usize;
        let least = if candidate.bound == Candidate::IDENTICAL { 1 } else { least };
        let (mut matches, mut parts) = (Vec::new(), Vec::from_iter(Some(0..self.query.len())));
        while let Some(part) = parts.pop() {
            let alignment = aligner.align_part(self.query, part.clone(), reference)?;
            if alignment.score() < least.into() {
                continue;
            }
            let found = Match::new(candidate.reference, alignment, self.significance);
            let aligned = &found.region.query;
            if part.start.max(seeded.start) + MARGIN < aligned.start {
                parts.push(part.start..aligned.start);
            }
            if part.end.min(seeded.end) > aligned.end + MARGIN {
                parts.push(aligned.end..part.end);
            }
            if found.corrected >= least && (self.admits)(&found) {
                matches.push(found);
            }
        }
        matches.sort_by_key(|found| (Reverse(found.corrected), found.region.query.start));
        Ok(matches)
    }

    /// The matches that still pass, with their E-values; the best reference's first.
    pub fn finish(&self, best: Best) -> Vec<Match> {
        let least = self.least();
        let mut references: Vec<_> = best.0.into_values().collect();
        references.sort_by_key(|matches| (Reverse(matches[0].place()), matches[0].reference));
        let passes = |found: &Match| {
            found.priority == Candidate::IDENTICAL || found.priority.min(found.corrected) >= least
        };
        let mut matches: Vec<_> = references.into_iter().flatten().filter(passes).collect();
        matches.iter_mut().for_each(|found| found.judge(self.significance));
        matches
    }

    /// The matches among all of a query's candidates.
    pub fn rank(&self, candidates: Vec<Candidate>) -> Result<Vec<Match>, Error> {
        let mut best = Best::default();
        self.confirm(candidates, &mut best)?;
        Ok(self.finish(best))
    }
}

impl Best {
    /// The references that are kept.
    pub fn references(&self) -> impl Iterator<Item = usize> {
        self.0.keys().map(|rank| rank.1.0)
    }
}
