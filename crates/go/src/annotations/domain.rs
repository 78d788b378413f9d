use std::io::BufRead;

use super::formats::{Row, is_interproscan, rows, words};
use crate::Error;

/// A stretch of a protein that matches a signature: one row of InterProScan's TSV output.
///
/// ```
/// let row = "P1\tmd5\t8\tPfam\tPF00042\tGlobin\t3\t6\t1e-9\tT\t01-01-2020\t-\t-\tGO:0020037(InterPro)";
/// let domains = protmetric_go::Domain::read(row.as_bytes())?;
/// assert_eq!(domains[0].id(), "P1/3-6/PF00042");
/// assert_eq!(domains[0].cut(b"MVLSPADK")?, b"LSPA");
/// assert_eq!(domains[0].terms, ["GO:0020037"]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Domain {
    /// The protein's id.
    pub protein: String,
    /// The protein's length.
    pub length: usize,
    /// The member database, such as `Pfam`.
    pub analysis: String,
    /// The family, such as `PF00042`.
    pub signature: String,
    /// The family's description, which may be empty.
    pub description: String,
    /// The first residue, counted from 1.
    pub start: usize,
    /// The last residue.
    pub end: usize,
    /// The InterPro entry that the family belongs to.
    pub interpro: Option<String>,
    /// The ids of the terms that this match gives.
    pub terms: Vec<String>,
}

impl Domain {
    /// Every match in InterProScan's TSV output.
    ///
    /// # Errors
    ///
    /// If the file is empty or of another format, or a row is malformed.
    pub fn read(text: impl BufRead) -> Result<Vec<Self>, Error> {
        let mut domains = Vec::new();
        rows(text, is_interproscan, |row| {
            domains.push(Self::parse(row)?);
            Ok(())
        })?;
        Ok(domains)
    }

    pub(super) fn parse(row: &Row<'_>) -> Result<Self, Error> {
        row.require(11, "InterProScan's output")?;
        let (length, start, end) = (row.count(2)?, row.count(6)?, row.count(7)?);
        if start == 0 || start > end || end > length {
            return Err(row.error(format!("{start} to {end} is not within {length} residues")));
        }
        Ok(Self {
            protein: row.id(0)?.into(),
            length,
            analysis: row.id(3)?.into(),
            signature: row.id(4)?.into(),
            description: row.text(5).into(),
            start,
            end,
            interpro: Some(row.text(11).into_owned()).filter(|entry| !entry.is_empty()),
            terms: go_ids(&row.text(13)),
        })
    }

    /// A name for this instance: `protein/start-end/signature`.
    pub fn id(&self) -> String {
        format!("{}/{}-{}/{}", self.protein, self.start, self.end, self.signature)
    }

    /// Cuts the domain out of its protein's residues, in any encoding.
    ///
    /// # Errors
    ///
    /// If the sequence has another length than the one that was scanned.
    pub fn cut<'a, T>(&self, residues: &'a [T]) -> Result<&'a [T], Error> {
        let (expected, found) = (self.length, residues.len());
        let part =
            residues.get(self.start.saturating_sub(1)..self.end).filter(|_| found == expected);
        part.ok_or_else(|| Error::SequenceLength { domain: self.id(), expected, found })
    }
}

/// A term may be followed by its sources, and pathways take this column if terms were not asked for.
fn go_ids(cell: &str) -> Vec<String> {
    words(cell).filter(|word| word.starts_with("GO:")).map(String::from).collect()
}
