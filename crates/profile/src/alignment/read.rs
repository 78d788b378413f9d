use std::{collections::HashMap, io::BufRead};

use protmetric_io::{
    Lines,
    fasta::{self, Record},
};

use super::{Alignment, GAP, Row, tidy};
use crate::{Error, model::About};

/// What a file of a family's members holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Members {
    /// Sequences without gaps, for [`Alignment::new`].
    Unaligned(Vec<Record>),
    /// Sequences with gaps that do not line up, also for [`Alignment::new`].
    Ragged(Vec<Record>),
    /// An alignment, or from Stockholm one for each family.
    Aligned(Vec<Alignment>),
}

impl Members {
    /// Reads FASTA, aligned FASTA, A2M, A3M or Stockholm, which it tells apart by their content.
    ///
    /// The conserved columns are the capitals of A2M and A3M, or those that a Stockholm file marks
    /// in `#=GC RF`. Otherwise they are chosen by their share of gaps.
    ///
    /// ```
    /// use protmetric_profile::Members;
    ///
    /// let a3m = ">a\nMKVLEW\n>b\nMK-LggEW\n";
    /// let Members::Aligned(families) = Members::read(a3m.as_bytes())? else { panic!() };
    /// assert_eq!(families[0].states(), 6);
    /// # Ok::<(), protmetric_profile::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is in none of them, or is an alignment of DNA or of nothing.
    pub fn read(mut text: impl BufRead) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        text.read_to_end(&mut bytes)?;
        if bytes.trim_ascii_start().starts_with(b"# STOCKHOLM") {
            return stockholm(&bytes).map(Self::Aligned);
        }
        let records = fasta::read(&bytes[..])?;
        let rows =
            records.iter().zip(fasta_rows(&bytes)?).filter(|pair| !pair.0.sequence.is_empty());
        let mut rows: Vec<_> =
            rows.map(|(record, text)| Row { id: record.id.clone(), text }).collect();

        let has = |wanted: fn(&u8) -> bool| rows.iter().flat_map(|row| &row.text).any(wanted);
        let agree = |counted: fn(&&u8) -> bool| {
            let mut counts = rows.iter().map(|row| row.text.iter().filter(counted).count());
            counts.next().is_some_and(|first| rows.len() > 1 && counts.all(|count| count == first))
        };
        let (has_gaps, is_even) = (has(|x| b"-.".contains(x)), agree(|_| true));
        let is_a3m = has(u8::is_ascii_lowercase)
            && has(u8::is_ascii_uppercase)
            && (has_gaps || !is_even)
            && agree(|x| !x.is_ascii_lowercase() && **x != b'.');
        let alignment = if is_a3m {
            for Row { text, .. } in &mut rows {
                text.retain(|&letter| letter != b'.');
                text.iter_mut().filter(|x| !x.is_ascii_lowercase()).for_each(|x| *x = tidy(*x));
            }
            Alignment::of_rows(rows)
        } else if has_gaps && is_even {
            Alignment::of_columns(rows, None)
        } else {
            return Ok(if has_gaps { Self::Ragged(records) } else { Self::Unaligned(records) });
        };
        Ok(Self::Aligned(vec![alignment?]))
    }
}

fn is_cell(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || b"-.*".contains(byte)
}

/// The letters and gaps of each record of valid FASTA, as they were written.
fn fasta_rows(text: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    let (mut lines, mut rows) = (Lines::new(text), Vec::<Vec<u8>>::new());
    while let Some((_, line)) = lines.next_line()? {
        match (line.trim_ascii_start(), rows.last_mut()) {
            ([b'>', ..], _) => rows.push(Vec::new()),
            ([b';', ..], _) | (_, None) => {}
            (line, Some(row)) => row.extend(line.iter().copied().filter(is_cell)),
        }
    }
    // An aligner gives a final stop a column, like any residue.
    for row in &mut rows {
        let last = row.iter_mut().rfind(|letter| !b"-.".contains(letter));
        last.filter(|letter| **letter == b'*').into_iter().for_each(|stop| *stop = 0);
    }
    let has_gaps = rows.iter().flatten().any(|letter| b"-.".contains(letter));
    for row in &mut rows {
        row.retain(|&letter| has_gaps || letter != 0);
        row.iter_mut().filter(|letter| **letter == 0).for_each(|stop| *stop = GAP);
    }
    Ok(rows)
}

/// One alignment of a Stockholm file, so far.
#[derive(Default)]
struct Entry {
    about: About,
    rows: Vec<Row>,
    positions: HashMap<String, usize>,
    reference: Vec<u8>,
}

fn stockholm(text: &[u8]) -> Result<Vec<Alignment>, Error> {
    let (mut lines, mut entry, mut alignments) = (Lines::new(text), Entry::default(), Vec::new());
    while let Some((line, text)) = lines.next_line()? {
        let text = String::from_utf8_lossy(text);
        match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["//"] => alignments.push(std::mem::take(&mut entry).finish()?),
            ["#=GF", "ID", name, ..] => entry.about.name = name.into(),
            ["#=GF", "AC", accession, ..] => entry.about.accession = Some(accession.into()),
            ["#=GF", "DE", ref words @ ..] if !words.is_empty() => {
                entry.about.description = Some(words.join(" "))
            }
            ["#=GF", tag, ref words @ ..] => _ = entry.about.set_cutoff(tag, words),
            ["#=GC", "RF", marks] => entry.reference.extend(marks.bytes()),
            [] => {}
            [first, ..] if first.starts_with('#') => {}
            [id, cells] if cells.bytes().all(|x| is_cell(&x) || b"_~".contains(&x)) => {
                let at = *entry.positions.entry(id.into()).or_insert_with(|| {
                    entry.rows.push(Row { id: id.into(), text: Vec::new() });
                    entry.rows.len() - 1
                });
                entry.rows[at].text.extend(cells.bytes());
            }
            _ => return Err(Error::unexpected(line, "an id, then residues and gaps", &text)),
        }
    }
    if entry.rows.is_empty() && !alignments.is_empty() {
        Ok(alignments)
    } else {
        Err(Error::CutOff)
    }
}

impl Entry {
    fn finish(self) -> Result<Alignment, Error> {
        let first = self.rows.first().ok_or(Error::NoMembers)?;
        let reference = (!self.reference.is_empty()).then_some(("#=GC RF", self.reference.len()));
        let mut widths = self.rows.iter().map(|row| (&*row.id, row.text.len())).chain(reference);
        if let Some((id, found)) = widths.find(|width| width.1 != first.text.len()) {
            let (first, expected) = (first.id.clone(), first.text.len());
            return Err(Error::Ragged { id: id.into(), found, first, expected });
        }
        let conserved =
            reference.map(|_| self.reference.iter().map(|mark| !b"-._~".contains(mark)).collect());
        Ok(Alignment { about: self.about, ..Alignment::of_columns(self.rows, conserved)? })
    }
}
