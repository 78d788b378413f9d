//! Labels, from the second word of FASTA headers or from a table.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use protmetric::{
    fasta::Record,
    io::{Ids, Sample, read_file, table},
};
use unicode_normalization::UnicodeNormalization;

use crate::{ids, note};

/// The flag that says where labels come from.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LabelSource {
    /// Rows of an id and its label [default: the second word of each FASTA header]
    #[arg(long, value_name = "TABLE")]
    pub labels: Option<PathBuf>,
}

impl LabelSource {
    /// The label of each record. Some must have one; those that have none are named in a note.
    pub fn read(&self, records: &[Record]) -> Result<Vec<Option<String>>> {
        if let Some(path) = &self.labels {
            return read_table(path, &ids(records));
        }
        let labels = from_headers(records);
        ensure!(
            labels.iter().any(Option::is_some),
            "no FASTA header has a second word to serve as its label; give --labels TABLE"
        );
        note_unlabelled(&ids(records), &labels);
        note_lookalikes(&labels);
        Ok(labels)
    }

    /// The records that have a label, and their labels.
    pub fn keep_labelled(&self, records: Vec<Record>) -> Result<(Vec<Record>, Vec<String>)> {
        let labels = self.read(&records)?;
        Ok(records
            .into_iter()
            .zip(labels)
            .filter_map(|(record, label)| Some((record, label?)))
            .unzip())
    }

    /// The labels to colour a figure by: the table's, or else the second words of any records.
    ///
    /// Second words are often just names, so they serve only if they form groups.
    pub fn colours<'a>(&self, ids: &[&'a str], records: &[Record]) -> Result<Colours<'a>> {
        let labels = match &self.labels {
            Some(path) => read_table(path, ids)?,
            None => {
                let labels = from_headers(records);
                let classes = labels.iter().collect::<HashSet<_>>().len();
                if classes > 1 && 2 * classes <= labels.len() { labels } else { Vec::new() }
            }
        };
        Ok(Colours(ids.iter().zip(labels).filter_map(|(&id, label)| Some((id, label?))).collect()))
    }
}

/// Labels by id, from [`LabelSource::colours`].
#[derive(Clone, Debug)]
pub struct Colours<'a>(HashMap<&'a str, String>);

impl Colours<'_> {
    /// The label of an id, which is empty if it has none.
    pub fn of(&self, id: &str) -> &str {
        self.0.get(id).map_or("", String::as_str)
    }
}

/// The second word of each header.
pub fn from_headers(records: &[Record]) -> Vec<Option<String>> {
    records.iter().map(|record| record.label().map(composed)).collect()
}

/// Systems differ in how they store an accented letter, and that must not split a class.
fn composed(label: &str) -> String {
    label.nfc().collect()
}

/// The label of each id, from a table. What does not join is named in notes.
///
/// The ids are in the first column that holds any. The labels are in the one headed `label`, or
/// else in the first other one that is not empty.
pub fn read_table(path: &Path, ids: &[&str]) -> Result<Vec<Option<String>>> {
    let index = Ids::new(ids.iter().copied()).context("labels cannot be joined by id")?;
    let (rows, file) = (read_file(path, table::read)?, path.display());
    let width = rows.iter().map(|row| row.cells().len()).max().unwrap_or(0);
    let cells = |column| rows.iter().filter_map(move |row| row.cell(column).ok());
    let joins = |cell: &str| index.find(cell.trim_start_matches('>')).is_some();
    let id_column = (0..width).find(|&column| cells(column).any(joins)).unwrap_or(0);
    let headed = rows
        .first()
        .and_then(|row| row.cells().position(|cell| cell.eq_ignore_ascii_case("label")));
    let other = (0..width).find(|&column| column != id_column && cells(column).next().is_some());
    let label_column = headed.filter(|&column| column != id_column).or(other).unwrap_or(width);

    let (mut labels, mut unknown) = (vec![None::<String>; ids.len()], Vec::new());
    for (number, row) in rows.iter().enumerate() {
        let id = match row.id(id_column) {
            Err(table::Error::Missing { .. }) if number == 0 => "",
            id => id.with_context(|| file.to_string())?.trim_start_matches('>'),
        };
        match (index.find(id), row.cell(label_column)) {
            (Some(position), Ok(label)) => {
                let label = composed(label);
                let known = labels[position].get_or_insert_with(|| label.clone());
                ensure!(
                    *known == label,
                    "{file}: line {}: {id} is labelled both {known:?} and {label:?}",
                    row.line()
                );
            }
            (Some(_), Err(_)) => {}
            (None, _) if number == 0 => {
                note(format!("{file}: took line {} for a header", row.line()))
            }
            (None, _) => unknown.push(id),
        }
    }
    ensure!(
        labels.iter().any(Option::is_some),
        "{file}: no row holds one of the ids ({}) and a label",
        Sample(ids)
    );
    if !unknown.is_empty() {
        note(format!("{file}: {} ids match nothing: {}", unknown.len(), Sample(&unknown)));
    }
    note_unlabelled(ids, &labels);
    note_lookalikes(&labels);
    Ok(labels)
}

/// Labels are compared exactly, and a stray capital would split a class unnoticed.
fn note_lookalikes(labels: &[Option<String>]) {
    let mut spellings = HashMap::new();
    for label in labels.iter().flatten() {
        let first = *spellings.entry(label.to_lowercase()).or_insert(label);
        if first != label {
            return note(format!("{first:?} and {label:?} count as different labels"));
        }
    }
}

fn note_unlabelled(ids: &[&str], labels: &[Option<String>]) {
    let bare: Vec<_> =
        ids.iter().zip(labels).filter(|pair| pair.1.is_none()).map(|p| p.0).collect();
    if !bare.is_empty() {
        note(format!("{} of {} have no label: {}", bare.len(), ids.len(), Sample(&bare)));
    }
}
