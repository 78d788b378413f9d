use std::{
    io::{self, Write},
    num::NonZeroUsize,
};

use anyhow::{Context, Result};
use protmetric::{
    io::{Ids, Output, table},
    pairwise::{Cutoff, Hit},
};

use crate::note;

/// The flags that ask for hits in place of a matrix.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Limits {
    /// List the N nearest of each, best first
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub top: Option<NonZeroUsize>,
    /// List the pairs at least as alike as X, in the units of --measure; alone, it gives a symmetric pair once
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub within: Option<f64>,
}

impl Limits {
    /// What counts as a hit, if either flag is given.
    pub fn cutoff(self) -> Option<Cutoff> {
        match (self.top.map(usize::from), self.within) {
            (Some(count), Some(threshold)) => Some(Cutoff::NearestWithin(count, threshold)),
            (Some(count), None) => Some(Cutoff::Nearest(count)),
            (None, threshold) => threshold.map(Cutoff::Within),
        }
    }
}

/// Parses a count that may not be 0.
pub fn at_least_one(text: &str) -> Result<NonZeroUsize> {
    text.parse().ok().context("give a whole number of at least 1")
}

/// Notes an id that a list of hits cannot tell from another.
pub fn note_repeated(ids: &[&str]) {
    if let Err(repeated) = Ids::new(ids.iter().copied()) {
        note(format!("{repeated}; each record is listed, under that id"));
    }
}

/// Writes rows of `x`, `y` and `value`.
#[derive(Debug)]
pub struct PairTable<'a> {
    out: &'a mut Output,
    /// What is yet to be written. The header waits here, so that an early error prints nothing.
    line: Vec<u8>,
}

impl<'a> PairTable<'a> {
    /// Starts the table, or a later part of it, which has no header.
    pub fn new(out: &'a mut Output, header: bool) -> Self {
        Self { out, line: if header { b"x\ty\tvalue\n".into() } else { Vec::new() } }
    }

    /// Writes the hits of one item.
    pub fn hits(&mut self, x: &str, hits: &[Hit], column_ids: &[&str]) -> io::Result<()> {
        let x = table::escape(x);
        for hit in hits {
            for id in [&x, &table::escape(column_ids[hit.column])] {
                self.line.extend_from_slice(id.as_bytes());
                self.line.push(b'\t');
            }
            table::push_number(&mut self.line, hit.score);
            self.line.push(b'\n');
        }
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }

    /// Writes listed pairs and their scores.
    pub fn pairs(
        &mut self,
        pairs: &[(usize, usize)],
        scores: &[f64],
        ids: [&[&str]; 2],
    ) -> io::Result<()> {
        let mut scored = pairs.iter().zip(scores);
        scored.try_for_each(|(&(row, column), &score)| {
            self.hits(ids[0][row], &[Hit { column, score }], ids[1])
        })
    }

    /// Writes the header, if no row has brought it out.
    pub fn finish(self) -> io::Result<()> {
        self.out.write_all(&self.line)
    }
}
