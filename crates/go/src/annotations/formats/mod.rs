//! The formats of annotations, and telling them apart.

mod row;
mod table;
mod tools;

use std::{
    fmt,
    io::{BufRead, Read},
    str::FromStr,
};

use protmetric_io::Lines;
pub(super) use row::{Row, rows};
pub(crate) use table::TERMS;
pub(super) use tools::is_interproscan;

use super::Builder;
use crate::Error;

/// A file format of annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `gaf`: GAF 2.0 to 2.2.
    Gaf,
    /// `gpad`: GPAD 1.1 to 2.0.
    Gpad,
    /// `interproscan`: InterProScan's TSV output. The entities are the proteins.
    InterProScan,
    /// `eggnog`: eggNOG-mapper's `.annotations` file.
    EggNog,
    /// `pfam2go`: that file, or another of the external2go family.
    Pfam2Go,
    /// `table`: a column of ids, and terms in any others, one or many to a cell.
    ///
    /// A header may name the ids, symbols, synonyms and evidence, as those of QuickGO and UniProt
    /// do. If it names the terms' column after the ontology, as `hpo_id` or `GO terms` do, only
    /// columns that are so named, or not named at all, give terms. With no header, the ids are in
    /// the first column that has no terms, and a column between the two holds the symbol. A cell
    /// that is `NOT`, and a column of evidence codes, count as such.
    ///
    /// Confidences are in a column that is headed `confidence` or `probability`, or `score` if that
    /// runs from 0 to 1. With no header they are the last of three columns, as in CAFA's format.
    Table,
}

const NAMES: [(Format, &str); 6] = [
    (Format::Gaf, "gaf"),
    (Format::Gpad, "gpad"),
    (Format::InterProScan, "interproscan"),
    (Format::EggNog, "eggnog"),
    (Format::Pfam2Go, "pfam2go"),
    (Format::Table, "table"),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(format, _)| *format).ok_or_else(|| Error::UnknownFormat(text.into()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

/// Enough to pass any header.
const HEAD_BYTES: u64 = 1 << 18;

pub(super) fn read(
    mut text: impl BufRead,
    format: Option<Format>,
    builder: &mut Builder,
) -> Result<(), Error> {
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
    let text = head.chain(text);
    builder.report.header_lines += match format.map_or_else(|| detect(head), Ok)? {
        Format::Gaf => rows(text, tools::is_gaf, |row| tools::gaf(row, builder))?,
        Format::Gpad => rows(text, tools::is_gpad, |row| tools::gpad(row, builder))?,
        Format::InterProScan => {
            rows(text, is_interproscan, |row| tools::interproscan(row, builder))?
        }
        Format::EggNog => {
            let terms = tools::eggnog_column(head);
            rows(text, tools::is_eggnog, |row| tools::eggnog(row, terms, builder))?
        }
        Format::Pfam2Go => rows(text, tools::is_pfam2go, |row| tools::pfam2go(row, builder))?,
        Format::Table => table::read(text, builder)?,
    };
    Ok(())
}

fn detect(head: &[u8]) -> Result<Format, Error> {
    let (mut lines, mut tried) = (Lines::new(head), 0);
    while let Some((number, line)) = lines.next_line()?.filter(|_| tried < 20) {
        let starts = |start: &str| line.trim_ascii_start().starts_with(start.as_bytes());
        let row = Row::new(number, line);
        if starts("format-version:") || starts("[Term]") {
            return Err(Error::NotAnnotations("it is an ontology"));
        } else if starts(">") {
            return Err(Error::NotAnnotations("it is FASTA"));
        } else if !row.is_data() {
            continue;
        }
        let tests =
            [tools::is_gaf, tools::is_gpad, is_interproscan, tools::is_eggnog, tools::is_pfam2go];
        if let Some(found) = tests.iter().position(|test| test(&row)) {
            return Ok(NAMES[found].0);
        }
        tried += 1;
    }
    Ok(Format::Table)
}

/// The pieces of a cell that could be terms.
pub(crate) fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c)).filter(|w| !w.is_empty())
}

/// Whether a qualifier such as `NOT|enables` negates.
fn is_negation(qualifier: &str) -> bool {
    qualifier.split(['|', ' ', ',']).any(|word| word.eq_ignore_ascii_case("NOT"))
}
