//! Reads and writes FASTA. Residues are cleaned as [`Sequence`] describes.
//!
//! Lines that start with `;` are comments. Records without residues and records with the same id
//! are all kept: what to do about them is the caller's choice. A record that holds
//! [no sequence](Remark::NotASequence), such as BioMart's `Sequence unavailable`, is empty.
//!
//! ```
//! let text = ">sp|P69905|HBA_HUMAN Haemoglobin alpha\nMVLSPADK\ntnvkaaw*\n";
//! let records = protmetric_io::fasta::read(text.as_bytes())?;
//! assert_eq!(records[0].id, "sp|P69905|HBA_HUMAN");
//! assert_eq!(records[0].sequence.as_str(), "MVLSPADKTNVKAAW");
//! # Ok::<(), protmetric_io::fasta::Error>(())
//! ```

mod batches;
mod reader;
mod remarks;

use std::{
    io::{self, BufRead, Write},
    path::Path,
};

use protmetric_alphabet::{InvalidResidue, Sequence};

pub use self::{batches::Batches, reader::Reader, remarks::Remark};
use crate::FileError;

/// One FASTA record: a sequence and its header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Record {
    /// The header's first word.
    pub id: String,
    /// The rest of the header.
    pub description: String,
    /// The residues.
    pub sequence: Sequence,
}

impl Record {
    /// The header's second word, where labelled sets keep the class.
    pub fn label(&self) -> Option<&str> {
        self.description.split_whitespace().next()
    }
}

impl AsRef<Sequence> for Record {
    fn as_ref(&self) -> &Sequence {
        &self.sequence
    }
}

/// Why text is not FASTA.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty: it has no FASTA record")]
    Empty,
    #[error("line {line}: {start:?} comes before any '>' header, so this is not FASTA")]
    NoHeader { line: usize, start: String },
    #[error("line {line}: the header has no id")]
    NoId { line: usize },
    #[error("line {line}: the id {id:?} is not valid UTF-8")]
    IdEncoding { line: usize, id: String },
    #[error("line {line}, record {id}: {residue}")]
    Residue { line: usize, id: String, residue: InvalidResidue },
}

/// Reads every record of a FASTA file, which may be gzipped or UTF-16.
///
/// # Errors
///
/// If the file cannot be read, has no record, or is not FASTA.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<Record>, FileError<Error>> {
    crate::read_file(path, read)
}

/// Reads every record from FASTA text.
///
/// # Errors
///
/// If reading fails, there is no record, or the text is not FASTA.
pub fn read(text: impl BufRead) -> Result<Vec<Record>, Error> {
    Reader::new(text).collect()
}

/// Writes records as FASTA, 60 residues to a line.
///
/// # Errors
///
/// If writing fails.
pub fn write<'a>(
    mut out: impl Write,
    records: impl IntoIterator<Item = &'a Record>,
) -> io::Result<()> {
    for Record { id, description, sequence } in records {
        writeln!(out, ">{}", format!("{id} {description}").replace(['\n', '\r'], " ").trim_end())?;
        for line in sequence.as_bytes().chunks(60) {
            out.write_all(line)?;
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}
