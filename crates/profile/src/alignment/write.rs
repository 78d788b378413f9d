use std::{
    collections::HashSet,
    io::{self, Write},
};

use super::{Alignment, GAP, Row};

/// A file format of alignments. In each, residues outside the conserved columns are small letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Aligned FASTA.
    Fasta,
    /// FASTA without the gaps that face insertions.
    A3m,
    /// Stockholm, in which several alignments may follow each other.
    Stockholm,
}

impl Alignment {
    /// Writes it, with a line for each row.
    ///
    /// # Errors
    ///
    /// If writing fails, or Stockholm is asked to hold an id that it would misread.
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        let mut widths = vec![0; self.states() + 1];
        for row in self.rows.iter().filter(|_| format != Format::A3m) {
            widths.iter_mut().zip(row.insertions()).for_each(|(w, own)| *w = own.len().max(*w));
        }
        let padded = |row: &Row, filler: u8| {
            let (mut text, mut columns) = (Vec::new(), row.columns());
            for (inserted, &width) in row.insertions().zip(&widths) {
                text.extend(
                    inserted.iter().copied().chain((inserted.len()..width).map(|_| filler)),
                );
                text.extend(columns.next());
            }
            text.into_iter().map(char::from).collect::<String>()
        };
        if format != Format::Stockholm {
            return self
                .rows
                .iter()
                .try_for_each(|row| writeln!(out, ">{}\n{}", row.id, padded(row, GAP)));
        }

        let mut seen = HashSet::new();
        if let Some(row) =
            self.rows.iter().find(|row| row.id.starts_with(['#', '/']) || !seen.insert(&row.id))
        {
            let message = format!(
                "in Stockholm an id stands once and starts with neither # nor /, unlike {}",
                row.id
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        writeln!(out, "# STOCKHOLM 1.0")?;
        self.name().iter().try_for_each(|name| writeln!(out, "#=GF ID {name}"))?;
        let reference = Row { id: "#=GC RF".into(), text: vec![b'X'; self.states()] };
        let width =
            self.rows.iter().map(|row| row.id.len()).fold(reference.id.len(), usize::max).min(200);
        for row in self.rows.iter().chain([&reference]) {
            writeln!(out, "{:width$} {}", row.id, padded(row, b'.'))?;
        }
        writeln!(out, "//")
    }
}
