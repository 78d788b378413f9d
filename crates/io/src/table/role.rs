//! What a column is for, and how a header or a user names it.

use std::{fmt, str::FromStr};

/// What a column holds, with the headings under which it is known.
///
/// Headings are compared by their letters and digits alone, in any case, so `GO ID`, `go_id` and
/// R's `GO.ID` are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    what: &'static str,
    headings: &'static [&'static str],
}

impl Role {
    /// The id of a protein or a gene.
    pub const ID: Self = Self::new(
        "ids",
        &["id identifier entry acc accession protein gene query queryid queryname qseqid seq*id \
           gene*id *geneid protein*id protein*accession uniprot* ensembl* entrez* refseq* locus* \
           orf transcript transcript*id dbobjectid from"],
    );

    /// The first id of a pair.
    pub const X: Self = Self::new(
        "first ids",
        &[
            "x query queryid queryacc* qseqid qacc* *id1 protein1 gene1 seq1 node1 ida proteina genea",
        ],
    );
    /// The second id of a pair.
    pub const Y: Self = Self::new(
        "second ids",
        &[
            "y target targetid subject subjectid subjectacc* sseqid sacc* hit *id2 protein2 gene2 seq2 \
           node2 idb proteinb geneb",
        ],
    );

    /// A role that messages call `what`. Each item of `headings` lists some, in lower case and
    /// between spaces, and is preferred to the later items. A `*` stands for any text.
    pub const fn new(what: &'static str, headings: &'static [&'static str]) -> Self {
        Self { what, headings }
    }

    /// Whether a heading is one of this role's.
    pub fn matches(&self, heading: &str) -> bool {
        self.rank(heading).is_some()
    }

    /// Lower is better.
    pub(super) fn rank(&self, heading: &str) -> Option<usize> {
        let heading = plain(heading);
        let fits = |pattern: &str| match pattern.split_once('*') {
            Some((start, end)) => {
                heading.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
            }
            None => heading == pattern,
        };
        self.headings.iter().position(|patterns| patterns.split_whitespace().any(fits))
    }

    /// The heading to recommend.
    pub(super) fn heading(&self) -> &'static str {
        self.headings.first().and_then(|best| best.split(' ').next()).unwrap_or(self.what)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.what)
    }
}

/// A column that the user chose. It parses from a number, counted from 1, or from a heading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// Its position, counted from 0.
    Position(usize),
    /// Its heading.
    Heading(String),
}

impl FromStr for Column {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<usize>() {
            Ok(number) => number.checked_sub(1).map(Self::Position).ok_or("columns count from 1"),
            Err(_) => Ok(Self::Heading(text.into())),
        }
    }
}

pub(super) fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
