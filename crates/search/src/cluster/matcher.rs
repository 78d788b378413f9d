//! Decides whether two proteins meet the thresholds: by shared seeds, then by a banded estimate of
//! their identity, and last by their exact alignment.

use std::{cmp::Reverse, ops::Range};

use foldhash::HashMap;
use protmetric_align::{
    Significance,
    filter::{
        Level,
        bands::{Band, Profile},
    },
};
use protmetric_alphabet::Sequence;

use super::{
    Thresholds,
    seeds::{Hit, Index, Seed, Seeding},
};
use crate::Error;

/// The largest E-value of a match.
const EVALUE: f64 = 1e-3;
/// A split must also part near copies of a peptide or a repeat. From this identity on, it asks
/// only for this E-value, with no correction for bias.
const NEAR_COPY: (f64, f64) = (0.8, 0.1);
/// Seeds share a band if their diagonals are this near.
const NEAR: i32 = 20;
/// What a gap costs in the estimate, above a mismatch. Cheaper gaps would find identities anywhere.
const OPEN: i8 = 6;
/// Below this identity, seeds and estimates miss many matches, above all of short proteins.
pub(super) const REMOTE: f64 = 0.45;

/// An alignment that meets the thresholds.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub target: usize,
    pub identity: f64,
    /// The share of the query that it covers.
    pub coverage: f64,
    /// The residues of the target that it covers.
    pub region: Range<usize>,
}

/// Whose coverage counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Covering {
    Query,
    Either,
}

/// Distinct proteins, longest first, and the test of their pairs.
pub(super) struct Matcher<'a> {
    pub proteins: &'a [&'a Sequence],
    thresholds: Thresholds,
    seeding: Seeding,
    significance: Significance,
    /// What a mismatch costs in the estimate. A match gains 10 less that.
    mismatch: i8,
    table: [[i8; 32]; 32],
}

impl<'a> Matcher<'a> {
    pub fn new(thresholds: Thresholds, proteins: &'a [&'a Sequence]) -> Self {
        let residues = proteins.iter().map(|protein| protein.len()).sum();
        // A stretch then scores above 0 if its identity is within about 0.1 of the threshold.
        let mismatch = ((10.0 * thresholds.identity - 0.99) as i8).clamp(2, 8);
        let score = |a, b| if a == b && a > 0 { 10 - mismatch } else { -mismatch };
        let table = std::array::from_fn(|a| std::array::from_fn(|b| score(a, b)));
        let seeding = Seeding::new(thresholds.identity, residues);
        Self {
            proteins,
            thresholds,
            seeding,
            significance: Significance::new(residues),
            mismatch,
            table,
        }
    }

    pub fn seeds(&self, protein: usize) -> Vec<Seed> {
        self.seeding.seeds(self.proteins[protein])
    }

    /// An empty index, with room for some proteins.
    pub fn index(&self, proteins: &[usize]) -> Index {
        Index::new(self.seeding, proteins.iter().map(|&protein| self.proteins[protein].len()).sum())
    }

    /// The targets with the most hits whose estimates come near the thresholds, the best first.
    pub fn candidates(&self, query: usize, index: &Index, hits: &[Hit]) -> Vec<usize> {
        let mut counts: HashMap<u32, u32> = HashMap::default();
        hits.iter().for_each(|hit| *counts.entry(hit.target).or_default() += 1);
        let mut ranked: Vec<_> =
            counts.into_iter().map(|(target, count)| (Reverse(count), target)).collect();
        // The lower the identity, the less the number of hits says about it.
        let top = if self.thresholds.identity >= 0.8 { 8 } else { 16 };
        if ranked.len() > top {
            ranked.select_nth_unstable(top);
            ranked.truncate(top);
        }
        if ranked.is_empty() {
            return Vec::new();
        }
        let mut diagonals: HashMap<u32, Vec<i32>> =
            ranked.iter().map(|top| (top.1, Vec::new())).collect();
        for hit in hits {
            diagonals.entry(hit.target).and_modify(|diagonals| diagonals.push(hit.diagonal));
        }
        let targets =
            diagonals.into_iter().map(|(target, all)| (index.targets[target as usize], all));
        let mut estimates = self.estimates(query, targets.collect());
        estimates.retain(|&(score, target)| f64::from(score) >= self.least_estimate(query, target));
        estimates.sort_unstable_by_key(|&(score, target)| (Reverse(score), target));
        estimates.into_iter().map(|estimate| estimate.1).collect()
    }

    /// Each target's score for identities, summed over a band around each group of its diagonals.
    fn estimates(&self, query: usize, targets: Vec<(usize, Vec<i32>)>) -> Vec<(i32, usize)> {
        let query = self.proteins[query].as_bytes();
        let (mut bands, mut owners) = (Vec::new(), Vec::new());
        for (target, mut diagonals) in targets {
            let letters = self.proteins[target].as_bytes();
            diagonals.sort_unstable();
            let (mut groups, mut rest) = (Vec::new(), &diagonals[..]);
            while let Some(&low) = rest.first() {
                let group;
                (group, rest) = rest.split_at(rest.partition_point(|&high| high - low <= NEAR));
                groups.push((Reverse(group.len()), (low + group[group.len() - 1]) as isize / 2));
            }
            // Repeats give many groups, but an alignment passes through only a few.
            groups.sort_unstable();
            for &(_, diagonal) in groups.iter().take(2 + query.len() / 200) {
                bands.push(Band::around(diagonal, 0..isize::MAX, query, letters));
                owners.push(target);
            }
        }
        let mut profile = Profile::default();
        profile.set(Level::new(), &self.table, query);
        let scores = profile.scores(Level::new(), self.mismatch + OPEN, &bands);
        let scores: Vec<_> = scores.into_iter().zip(owners).collect();
        let sum = |own: &[(i32, usize)]| (own.iter().map(|band| band.0).sum(), own[0].1);
        scores.chunk_by(|a, b| a.1 == b.1).map(sum).collect()
    }

    /// What an alignment right at both thresholds would score, less an allowance for its gaps.
    fn least_estimate(&self, query: usize, target: usize) -> f64 {
        let Thresholds { identity, coverage } = self.thresholds;
        let shorter = self.proteins[query].len().min(self.proteins[target].len());
        let allowance = if identity < REMOTE { 0.4 } else { 0.85 };
        allowance * (10.0 * identity - f64::from(self.mismatch)) * coverage * shorter as f64
    }

    /// The pair's exact alignment, if it meets the thresholds and chance does not explain it.
    pub fn link(
        &self,
        query: usize,
        target: usize,
        covering: Covering,
    ) -> Result<Option<Link>, Error> {
        let (x, y) = (self.proteins[query], self.proteins[target]);
        let alignment = self.significance.aligner().align(x, y)?;
        let identity = alignment.known_identities() as f64 / alignment.len().max(1) as f64;
        let (coverage, region) =
            (alignment.query().len() as f64 / x.len() as f64, alignment.reference());
        let other =
            if covering == Covering::Either { region.len() as f64 / y.len() as f64 } else { 0.0 };
        let evalue = |score| self.significance.least_evalue(x.len().min(y.len()), score);
        let is_significant = || match covering {
            Covering::Either if identity >= NEAR_COPY.0 => evalue(alignment.score()) <= NEAR_COPY.1,
            _ => evalue(self.significance.corrected(&alignment)) <= EVALUE,
        };
        let is_match = identity >= self.thresholds.identity
            && coverage.max(other) >= self.thresholds.coverage
            && is_significant();
        Ok(is_match.then_some(Link { target, identity, coverage, region }))
    }
}
