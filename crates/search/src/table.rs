//! Matches as text: BLAST's tabular format (`-outfmt 6`), and alignments to read.

use std::{
    io::{self, Write},
    str::FromStr,
};

use protmetric_alphabet::StandardMatrix;

use crate::{Error, Match};

/// The first word of a FASTA header, and the rest.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    /// The id.
    pub id: &'a str,
    /// The description, which may be empty.
    pub description: &'a str,
}

/// A match with what it takes to print it.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The query's header.
    pub query: Header<'a>,
    /// The reference's header.
    pub reference: Header<'a>,
    /// The match.
    pub found: &'a Match,
    /// The matrix that it was aligned under.
    pub matrix: StandardMatrix,
}

type Cell = fn(&Row<'_>, &mut dyn Write) -> io::Result<()>;

macro_rules! columns {
    ($($name:literal: |$row:ident| $format:literal, $value:expr;)*) => {
        &[$(($name, |$row, out| write!(out, $format, $value)),)*]
    };
}

/// BLAST's twelve standard columns come first.
const COLUMNS: &[(&str, Cell)] = columns! {
    "qseqid": |row| "{}", row.query.id;
    "sseqid": |row| "{}", row.reference.id;
    "pident": |row| "{:.3}", 100.0 * row.found.alignment.identity();
    "length": |row| "{}", row.found.alignment.len();
    "mismatch": |row| "{}", row.found.alignment.mismatches();
    "gapopen": |row| "{}", row.found.alignment.gap_openings();
    "qstart": |row| "{}", row.found.region.query.start + 1;
    "qend": |row| "{}", row.found.region.query.end;
    "sstart": |row| "{}", row.found.region.reference.start + 1;
    "send": |row| "{}", row.found.region.reference.end;
    "evalue": |row| "{}", scientific(row.found.evalue);
    "bitscore": |row| "{:.1}", row.found.bits;
    "score": |row| "{}", row.found.region.score;
    "qlen": |row| "{}", row.found.alignment.sequences()[0].len();
    "slen": |row| "{}", row.found.alignment.sequences()[1].len();
    "qseq": |row| "{}", row.found.alignment.rows()[0];
    "sseq": |row| "{}", row.found.alignment.rows()[1];
    "cigar": |row| "{}", row.found.alignment.cigar();
    "nident": |row| "{}", row.found.alignment.identities();
    "gaps": |row| "{}", row.found.alignment.gaps();
    "positive": |row| "{}", row.positives();
    "ppos": |row| "{:.2}", 100.0 * row.positives() as f64 / row.found.alignment.len() as f64;
    "qcovhsp": |row| "{:.0}", 100.0 * row.found.query_coverage;
    "scovhsp": |row| "{:.0}", 100.0 * row.found.reference_coverage;
    "qtitle": |row| "{}", row.query.title();
    "stitle": |row| "{}", row.reference.title();
};

/// The columns of a table; by default, BLAST's twelve.
///
/// They parse from BLAST's names with commas or spaces between them, where `std` is the twelve:
/// `qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore`. The
/// others are `score qlen slen qseq sseq cigar nident gaps positive ppos qcovhsp scovhsp qtitle stitle`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(Vec<usize>);

impl Columns {
    /// Writes a row's cells with tabs between them, and ends the line. Residues count from 1.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, mut out: impl Write, row: &Row<'_>) -> io::Result<()> {
        for (place, &column) in self.0.iter().enumerate() {
            out.write_all(if place > 0 { b"\t" } else { b"" })?;
            COLUMNS[column].1(row, &mut out)?;
        }
        writeln!(out)
    }
}

impl Default for Columns {
    fn default() -> Self {
        Self((0..12).collect())
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self, Error> {
        let unknown = |name: &str| Error::UnknownColumn {
            name: name.into(),
            known: Vec::from_iter(COLUMNS.iter().map(|column| column.0)).join(", "),
        };
        let mut columns = Vec::new();
        for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            match COLUMNS.iter().position(|column| column.0 == name) {
                Some(column) => columns.push(column),
                None if name == "std" => columns.extend(Self::default().0),
                None => return Err(unknown(name)),
            }
        }
        if columns.is_empty() { Err(unknown(names)) } else { Ok(Self(columns)) }
    }
}

impl Row<'_> {
    /// Writes the alignment for a person to read, under its headers and its scores.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_alignment(&self, mut out: impl Write) -> io::Result<()> {
        let Match { alignment, bits, evalue, .. } = self.found;
        let share = |count: usize| {
            format!(
                "{count}/{} ({:.0}%)",
                alignment.len(),
                100.0 * count as f64 / alignment.len() as f64
            )
        };
        writeln!(out, "Query= {}\n> {}", self.query.title(), self.reference.title())?;
        writeln!(
            out,
            " Score = {bits:.1} bits ({}), Expect = {}",
            alignment.score(),
            scientific(*evalue)
        )?;
        let [identities, positives, gaps] =
            [alignment.identities(), self.positives(), alignment.gaps()].map(share);
        writeln!(
            out,
            " Identities = {identities}, Positives = {positives}, Gaps = {gaps}\n\n{alignment}"
        )
    }

    /// The number of pairs that score above 0.
    fn positives(&self) -> usize {
        let ([a, b], matrix) = (self.found.alignment.sequences(), self.matrix.matrix());
        let score = |(i, j): (usize, usize)| matrix.score(a.as_bytes()[i], b.as_bytes()[j]);
        self.found.alignment.pairs().filter_map(score).filter(|&score| score > 0.0).count()
    }
}

impl Header<'_> {
    fn title(&self) -> String {
        format!("{} {}", self.id, self.description).trim_end().replace('\t', " ")
    }
}

/// As BLAST prints an E-value. Some readers refuse a number too small for full precision.
fn scientific(evalue: f64) -> String {
    match format!("{evalue:.2e}")
        .split_once('e')
        .map(|(digits, power)| (digits, power.parse::<i32>()))
    {
        Some((digits, Ok(power))) if evalue >= f64::MIN_POSITIVE => format!("{digits}e{power:+03}"),
        _ => "0.0".into(),
    }
}
