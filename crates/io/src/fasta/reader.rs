use std::io::BufRead;

use protmetric_alphabet::{Sequence, SequenceBuilder};

use super::{
    Error, Record,
    remarks::{Gaps, Remark, is_annotation, is_notice},
};
use crate::Lines;

/// An iterator over FASTA records, for files of any size. It ends after an error.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    /// The record whose residues are being read.
    open: Option<Record>,
    residues: SequenceBuilder,
    ended: bool,
    remark: Option<Remark>,
    widths: Widths,
}

/// How the numbers of columns, residues and gaps together, compare among the records so far.
#[derive(Clone, Copy, Debug)]
enum Widths {
    None,
    One(usize),
    Equal(usize),
    Unequal,
}

impl<R: BufRead> Reader<R> {
    /// Starts on a text.
    pub fn new(text: R) -> Self {
        let (lines, residues) = (Lines::new(text), SequenceBuilder::default());
        Self { lines, open: None, residues, ended: false, remark: None, widths: Widths::None }
    }

    /// What there is to say about the last record that was read.
    pub fn remark(&self) -> Option<Remark> {
        self.remark
    }

    /// Whether there have been several sequences so far, all of one length with their gaps.
    pub fn is_alignment(&self) -> bool {
        matches!(self.widths, Widths::Equal(_))
    }

    fn read_record(&mut self) -> Result<Record, Error> {
        let mut gaps = Gaps::default();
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
                    let before = self.residues.residues();
                    match self.residues.push(text) {
                        Ok(()) if self.residues.residues() == before + text.len() => {
                            gaps.pass_residue();
                        }
                        Ok(()) => gaps.add(text),
                        Err(_) if is_annotation(id) => {}
                        Err(residue) => {
                            return Err(Error::Residue { line, id: id.clone(), residue });
                        }
                    }
                }
                (text, None) => {
                    let start = String::from_utf8_lossy(&text[..text.len().min(30)]).into();
                    return Err(Error::NoHeader { line, start });
                }
            }
        };
        Ok(Record { sequence: self.close(&record.id, gaps), ..record })
    }

    fn close(&mut self, id: &str, gaps: Gaps) -> Sequence {
        let width = self.residues.residues() + gaps.count();
        let sequence = self.residues.take();
        if is_annotation(id) || is_notice(sequence.as_bytes()) {
            self.remark = Some(Remark::NotASequence);
            return Sequence::default();
        }
        self.remark = gaps.remark();
        self.widths = match self.widths {
            Widths::None => Widths::One(width),
            Widths::One(last) | Widths::Equal(last) if last == width => Widths::Equal(width),
            _ => Widths::Unequal,
        };
        sequence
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
    // NCBI joins the headers of identical sequences with control-A, which `Lines` shows so.
    let is_gap = |c: char| c.is_whitespace() || c == '␁';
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
