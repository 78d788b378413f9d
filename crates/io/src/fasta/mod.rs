//! FASTA records, cleaned as [`Sequence`] describes.
//!
//! Lines that start with `;` are comments. Records without residues and records with the same id
//! are all kept: what to do about them is the caller's choice.
//!
//! ```
//! let text = ">sp|P69905|HBA_HUMAN Haemoglobin alpha\nMVLSPADK\ntnvkaaw*\n";
//! let records = protmetric_io::fasta::read(text.as_bytes())?;
//! assert_eq!(records[0].id, "sp|P69905|HBA_HUMAN");
//! assert_eq!(records[0].sequence.as_str(), "MVLSPADKTNVKAAW");
//! # Ok::<(), protmetric_io::fasta::Error>(())
//! ```

mod batches;

use std::{
    io::{self, BufRead, Write},
    path::Path,
};

use protmetric_alphabet::{InvalidResidue, Sequence, SequenceBuilder};

pub use self::batches::Batches;
use crate::{FileError, Lines};

/// A sequence and its header.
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

/// Every record of a file, which may be gzipped or UTF-16.
///
/// # Errors
///
/// If the file cannot be read, has no record, or is not FASTA.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<Record>, FileError<Error>> {
    crate::read_file(path, read)
}

/// Every record of a text.
///
/// # Errors
///
/// If reading fails, there is no record, or the text is not FASTA.
pub fn read(text: impl BufRead) -> Result<Vec<Record>, Error> {
    Reader::new(text).collect()
}

/// Writes records, 60 residues to a line.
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

/// Records one at a time, for files of any size. It ends after an error.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    /// The record whose residues are being read.
    open: Option<Record>,
    residues: SequenceBuilder,
    ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// Starts on a text.
    pub fn new(text: R) -> Self {
        Self { lines: Lines::new(text), open: None, residues: Default::default(), ended: false }
    }

    fn read_record(&mut self) -> Result<Record, Error> {
        let record = loop {
            let Some((line, text)) = self.lines.next_line()? else {
                self.ended = true;
                break self.open.take().ok_or(Error::Empty)?;
            };
            match (text.trim_ascii_start(), &self.open) {
                ([] | [b';', ..], _) | ([b'#', ..], None) => {}
                ([b'>', header @ ..], _) => {
                    if let Some(record) = self.open.replace(parse_header(line, header)?) {
                        break record;
                    }
                }
                (_, Some(Record { id, .. })) => {
                    let fault = |residue| Error::Residue { line, id: id.clone(), residue };
                    self.residues.push(text).map_err(fault)?;
                }
                (text, None) => {
                    let start = String::from_utf8_lossy(&text[..text.len().min(30)]).into();
                    return Err(Error::NoHeader { line, start });
                }
            }
        };
        Ok(Record { sequence: self.residues.take(), ..record })
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.ended).then(|| self.read_record().inspect_err(|_| self.ended = true))
    }
}

fn parse_header(line: usize, header: &[u8]) -> Result<Record, Error> {
    let header = String::from_utf8_lossy(header);
    // NCBI joins the headers of identical sequences with control-A.
    let is_gap = |c: char| c.is_whitespace() || c.is_control();
    let header = header.trim_matches(is_gap);
    match header.split_once(is_gap).unwrap_or((header, "")) {
        ("", _) => Err(Error::NoId { line }),
        (id, _) if id.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Error::IdEncoding { line, id: id.into() })
        }
        (id, rest) => {
            Ok(Record { id: id.into(), description: rest.trim().into(), ..Record::default() })
        }
    }
}
