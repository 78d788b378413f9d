use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use protmetric::{
    io::{Ids, Output, Sample, read_file, table},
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

/// The row and column of each pair in a table's first two columns. Others are counted in a note.
pub fn read_pairs(path: &Path, [row_ids, column_ids]: [&[&str]; 2]) -> Result<Vec<(usize, usize)>> {
    let (rows, columns) =
        (Ids::new(row_ids.iter().copied())?, Ids::new(column_ids.iter().copied())?);
    let (mut pairs, mut unmatched) = (Vec::new(), Vec::new());
    read_file(path, |text| {
        for (number, row) in table::Reader::new(text)?.enumerate() {
            let row = row?;
            // A sheet's table need not start in its first column.
            let first = row.cells().take_while(|cell| cell.is_empty()).count();
            let (x, y) = (row.id(first)?, row.id(first + 1));
            let is_title = pairs.is_empty() && y.is_err() && rows.find(x).is_none();
            let y = if is_title { "" } else { y? };
            match (rows.find(x), columns.find(y)) {
                (Some(x), Some(y)) => pairs.push((x, y)),
                (None, None) if number == 0 => {
                    note(format!("took line {} for a header", row.line()))
                }
                _ => unmatched.push(format!("{x} and {y}")),
            }
        }
        Ok::<_, table::Error>(())
    })?;
    ensure!(pairs.len() + unmatched.len() > 0, "{}: the table has no pair", path.display());
    let left_out = format!("{} pairs with an unknown id: {}", unmatched.len(), Sample(&unmatched));
    ensure!(!pairs.is_empty(), "{}: no pair can be scored; there are {left_out}", path.display());
    if !unmatched.is_empty() {
        note(format!("left out {left_out}"));
    }
    Ok(pairs)
}
