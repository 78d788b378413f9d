//! Each format's mark, and what its columns mean. Columns count from 0.

use protmetric_io::parent_accession;

use super::{Row, is_negation, row::COLUMNS, words};
use crate::{Annotation, Builder, Domain, Error};

fn is_id(cell: &[u8]) -> bool {
    cell.contains(&b':') && cell.last().is_some_and(u8::is_ascii_digit)
}

fn predicted<'a>(id: &'a str, symbol: &'a str) -> Annotation<'a> {
    Annotation { id, symbol, evidence: "IEA", ..Annotation::default() }
}

pub fn is_gaf(row: &Row<'_>) -> bool {
    let is_code =
        |cell: &[u8]| (2..=3).contains(&cell.len()) && cell.iter().all(u8::is_ascii_alphabetic);
    row.has(9) && is_id(row.bytes(4)) && is_code(row.bytes(6))
}

pub fn gaf(row: &Row<'_>, builder: &mut Builder) -> Result<(), Error> {
    row.require(9, "GAF")?;
    let (symbol, qualifiers, evidence) = (&row.text(2), &row.text(3), &row.text(6));
    let (id, database, synonyms) = (row.id(1)?, &row.text(0), &row.text(10));
    let (negated, confidence) = (is_negation(qualifiers), None);
    let annotation =
        Annotation { id, database, symbol, synonyms, evidence, negated, qualifiers, confidence };
    builder.add_with(annotation, [row.id(4)?]);
    Ok(())
}

pub fn is_gpad(row: &Row<'_>) -> bool {
    is_id(row.bytes(3)) && row.bytes(5).starts_with(b"ECO:")
}

pub fn gpad(row: &Row<'_>, builder: &mut Builder) -> Result<(), Error> {
    row.require(6, "GPAD")?;
    // Version 2 joins the database and the id, and gives `NOT` the column that this frees.
    let (database, id, qualifier) = match row.id(0)?.split_once(':') {
        Some((database, id)) => (database, id, row.text(1)),
        None => (row.id(0)?, row.id(1)?, row.text(2)),
    };
    let properties = row.text(11);
    let stated = properties.split('|').find_map(|property| {
        property.strip_prefix("go_evidence=").or(property.strip_prefix("comment=go_evidence:"))
    });
    let (evidence, negated) = (stated.map_or_else(|| row.id(5), Ok)?, is_negation(&qualifier));
    // GAF names the protein too, and keeps the isoform or chain in a column of its own.
    let (id, qualifiers) = (parent_accession(id), &row.text(2));
    let annotation =
        Annotation { id, database, evidence, negated, qualifiers, ..Annotation::default() };
    builder.add_with(annotation, [row.id(3)?]);
    Ok(())
}

pub fn is_interproscan(row: &Row<'_>) -> bool {
    row.has(11)
        && [2, 6, 7].into_iter().all(|column| row.count(column).is_ok())
        && row.count(4).is_err()
}

pub fn interproscan(row: &Row<'_>, builder: &mut Builder) -> Result<(), Error> {
    let domain = Domain::parse(row)?;
    builder.add_with(predicted(&domain.protein, ""), &domain.terms);
    Ok(())
}

/// A seed orthologue such as `224308.BSU00010`, its E-value and its score.
pub fn is_eggnog(row: &Row<'_>) -> bool {
    let numbers = [2, 3].into_iter().all(|column| row.text(column).parse::<f64>().is_ok());
    row.has(10) && numbers && row.bytes(1).contains(&b'.')
}

/// The column of terms, which has moved between versions of eggNOG-mapper.
pub fn eggnog_column(head: &[u8]) -> usize {
    let is_terms = |cell: &[u8]| {
        matches!(cell, b"GOs" | b"GO_terms") || cell.starts_with(b"GO:") && !cell.contains(&b' ')
    };
    let mut rows = head.split(|byte| matches!(byte, b'\n' | b'\r')).map(|line| Row::new(0, line));
    rows.find_map(|row| (1..COLUMNS).find(|&at| is_terms(row.bytes(at)))).unwrap_or(9)
}

/// In every version the symbol stands just before the terms.
pub fn eggnog(row: &Row<'_>, terms: usize, builder: &mut Builder) -> Result<(), Error> {
    row.require(terms + 1, "eggNOG-mapper's output")?;
    builder.add_with(predicted(row.id(0)?, &row.text(terms - 1)), words(&row.text(terms)));
    Ok(())
}

/// The three parts of `Pfam:PF00001 7tm_1 > GO:receptor activity ; GO:0004930`.
fn mapping(line: &str) -> Option<(&str, &str, &str)> {
    let (source, target) = line.split_once(" > ")?;
    let (id, name) = source.split_once(' ').unwrap_or((source, ""));
    let id = id.split_once(':').map_or(id, |(_database, id)| id);
    Some((id, name.trim(), target.rsplit_once(';')?.1.trim()))
}

pub fn is_pfam2go(row: &Row<'_>) -> bool {
    mapping(&row.text(0)).is_some_and(|(.., term)| is_id(term.as_bytes()))
}

pub fn pfam2go(row: &Row<'_>, builder: &mut Builder) -> Result<(), Error> {
    let line = row.text(0);
    let (id, name, term) = mapping(&line)
        .filter(|(id, ..)| !id.contains(char::REPLACEMENT_CHARACTER))
        .ok_or_else(|| row.error("expected `source name > GO:name ; GO:id` in UTF-8".into()))?;
    builder.add_with(predicted(id, name), [term]);
    Ok(())
}
