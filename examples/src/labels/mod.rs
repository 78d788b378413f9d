//! Labels, from the second word of FASTA headers or from a table.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use protmetric::{
    fasta::Record,
    io::{Ids, Sample, read_file, table},
};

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
        Ok(labels)
    }
}

/// The second word of each header.
pub fn from_headers(records: &[Record]) -> Vec<Option<String>> {
    records.iter().map(|record| record.label().map(String::from)).collect()
}

/// The label of each id, from a table's first two columns. What does not join is named in notes.
pub fn read_table(path: &Path, ids: &[&str]) -> Result<Vec<Option<String>>> {
    let index = Ids::new(ids.iter().copied()).context("labels cannot be joined by id")?;
    let (rows, file) = (read_file(path, table::read)?, path.display());
    let (mut labels, mut unknown) = (vec![None::<String>; ids.len()], Vec::new());
    for (number, row) in rows.iter().enumerate() {
        let id = row.id(0).with_context(|| file.to_string())?.trim_start_matches('>');
        match (index.find(id), row.cell(1)) {
            (Some(position), Ok(label)) => {
                let known = labels[position].get_or_insert_with(|| label.into());
                ensure!(
                    known == label,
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
        "{file}: no row holds one of the ids ({}) and then a label",
        Sample(ids)
    );
    if !unknown.is_empty() {
        note(format!("{file}: {} ids match nothing: {}", unknown.len(), Sample(&unknown)));
    }
    note_unlabelled(ids, &labels);
    Ok(labels)
}

fn note_unlabelled(ids: &[&str], labels: &[Option<String>]) {
    let bare: Vec<_> =
        ids.iter().zip(labels).filter(|pair| pair.1.is_none()).map(|p| p.0).collect();
    if !bare.is_empty() {
        note(format!("{} of {} have no label: {}", bare.len(), ids.len(), Sample(&bare)));
    }
}
