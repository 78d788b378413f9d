//! Labels in FASTA headers, and telling them from a database's descriptions.

use foldhash::HashSet;

use super::composed;
use crate::{accession, fasta::Record};

/// Why FASTA headers give no labels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum NoLabels {
    #[error("no FASTA header has a second word to serve as its label")]
    OnlyIds,
    #[error("the FASTA headers hold descriptions and not labels, as in \"{id} {description:.60}\"")]
    Descriptions { id: String, description: String },
}

/// The label of each record: the second word of its header, if it has one.
///
/// # Errors
///
/// If no header has one, or they are as UniProt, NCBI, Ensembl or a gene finder writes them, where
/// that word only starts a description.
pub fn from_headers(records: &[Record]) -> Result<Vec<Option<String>>, NoLabels> {
    let labels: Vec<_> = records.iter().map(|record| record.label().map(composed)).collect();
    let count = labels.iter().flatten().count();
    let described: Vec<_> = records.iter().filter(|record| is_from_a_database(record)).collect();
    // Labels that were put before a database's descriptions also form groups.
    let are_inserted = 2 * HashSet::from_iter(labels.iter().flatten()).len() <= count
        && 5 * described.iter().filter(|record| has_label_first(record)).count()
            >= 4 * described.len();
    let described =
        described.first().copied().filter(|_| 2 * described.len() > count && !are_inserted);
    match described.or_else(|| records.iter().find(|record| has_stock_name(record))) {
        Some(Record { id, description, .. }) => {
            Err(NoLabels::Descriptions { id: id.clone(), description: description.clone() })
        }
        None if count == 0 => Err(NoLabels::OnlyIds),
        None => Ok(labels),
    }
}

fn is_from_a_database(Record { id, description, .. }: &Record) -> bool {
    let is_refseq = matches!(id.as_bytes(), [b'A' | b'N' | b'W' | b'X' | b'Y', b'P', b'_', ..]);
    let marks = [" OS=", " Tax=", " gene_biotype:", " length:", " # ", "RecName:", "[protein="];
    description.contains(' ')
        && (accession(id) != id
            || is_refseq
            || description.ends_with(']')
            || marks.iter().any(|mark| description.contains(mark)))
}

/// As in `kinase Cyclin-dependent kinase 2`, and not `Probable kinase` or `50S ribosomal protein`.
fn has_label_first(record: &Record) -> bool {
    let mut words = record.description.split_whitespace();
    let (label, next) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let is_prose = label.starts_with(char::is_uppercase) && label.contains(char::is_lowercase);
    let is_code = label.contains(|c: char| c.is_ascii_digit() || c == '_');
    let starts_name = next.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    label.starts_with(char::is_alphanumeric)
        && (is_code || !is_prose)
        && starts_name
        && !next.contains('=')
}

/// What annotation pipelines call the proteins that they are not sure of.
fn has_stock_name(record: &Record) -> bool {
    let words = ["hypothetical", "uncharacterized", "putative", "probable", "PREDICTED:"];
    let first = record.description.split_once(' ').map(|(first, _)| first);
    first.is_some_and(|first| words.iter().any(|word| word.eq_ignore_ascii_case(first)))
}
