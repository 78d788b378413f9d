//! The hits of one row of a sparse scorer, among its candidates (references that share a k-mer with
//! it) and its strangers (those that share none).

use std::ops::Range;

use super::Meter;
use crate::{Candidates, Error, Filler, Hit, Strangers, hits::Sieve};

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Search {
    candidates: Candidates,
    /// A bit for each column, set only while strangers are told from candidates.
    listed: Vec<u64>,
}

impl Search {
    /// Offers `sieve` every one of `columns` that could be a hit of `row`.
    pub(super) fn run(
        &mut self,
        (filler, strangers): (&mut dyn Filler, &Strangers),
        (row, columns): (usize, Range<usize>),
        sieve: &mut Sieve,
        meter: &Meter<'_>,
    ) -> Result<(), Error> {
        if columns.is_empty() {
            return Ok(());
        }
        filler.candidates(row, columns.clone(), &mut self.candidates);
        let Candidates { columns: listed, scores } = &self.candidates;
        meter.vet(scores, |i| (row, listed[i] as usize))?;
        sieve.offer(scores, |i| listed[i] as usize);
        sieve.tighten();

        let mut is_marked = false;
        for group in strangers.groups() {
            let score = filler.stranger(row, group[0] as usize);
            meter.vet(&[score], |_| (row, group[0] as usize))?;
            if !sieve.could_take(score) {
                if strangers.is_best_first() {
                    break;
                }
                continue;
            }
            if !std::mem::replace(&mut is_marked, true) {
                self.flip_marks(columns.end);
            }
            let first = group.partition_point(|&column| (column as usize) < columns.start);
            let members = group[first..].iter().map(|&column| column as usize);
            let members =
                members.filter(|column| self.listed[column / 64] >> (column % 64) & 1 == 0);
            // They tie, so the first few win. One of those may be the row itself.
            for column in members.take(sieve.count().saturating_add(1)) {
                sieve.offer_one(Hit { column, score });
            }
        }
        if is_marked {
            self.flip_marks(columns.end);
        }
        meter.advance(columns.len())
    }

    fn flip_marks(&mut self, columns: usize) {
        self.listed.resize(columns.div_ceil(64), 0);
        for &column in &self.candidates.columns {
            self.listed[column as usize / 64] ^= 1 << (column % 64);
        }
    }
}
