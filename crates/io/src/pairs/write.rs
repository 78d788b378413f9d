use std::io::{self, Write};

use protmetric_pairwise::Hit;

use crate::table::{escape, push_number};

/// Writes scored pairs as tab-separated rows of `x`, `y` and `value`.
#[derive(Debug)]
pub struct PairTable<'a, W> {
    out: &'a mut W,
    /// What is yet to be written. The header waits here, so that an early error prints nothing.
    line: Vec<u8>,
}

#[allow(clippy::missing_errors_doc, reason = "the errors are the writer's")]
impl<'a, W: Write> PairTable<'a, W> {
    /// Starts the table, or a later part of it, which has no header.
    pub fn new(out: &'a mut W, header: bool) -> Self {
        Self { out, line: if header { b"x\ty\tvalue\n".into() } else { Vec::new() } }
    }

    /// Writes the hits of the item `x`, each under the id of its column.
    pub fn hits(&mut self, x: &str, hits: &[Hit], column_ids: &[&str]) -> io::Result<()> {
        let x = escape(x);
        for hit in hits {
            for id in [&x, &escape(column_ids[hit.column])] {
                self.line.extend_from_slice(id.as_bytes());
                self.line.push(b'\t');
            }
            push_number(&mut self.line, hit.score);
            self.line.push(b'\n');
        }
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }

    /// Writes pairs of a row and a column with their scores, under the `ids` of rows and of columns.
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
