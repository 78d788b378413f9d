//! Labels, from the second word of FASTA headers or from a table.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use protmetric::{
    fasta::Record,
    io::{
        labels::{self, GROUP, LABEL, from_headers},
        table::Column,
    },
};

use crate::{ids, note, note_ids, read_joined};

/// A key tells no more colours and markers apart at a glance.
const MOST_COLOURS: usize = 24;

/// The flags that say where labels come from.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LabelSource {
    /// A table with an id and its class label on each row [default: the second word of each FASTA header]
    #[arg(long, value_name = "TABLE")]
    pub labels: Option<PathBuf>,
    /// That table's column of the labels, by number or heading [default: the one headed label]
    #[arg(long, value_name = "COLUMN", requires = "labels")]
    label_column: Option<Column>,
}

impl LabelSource {
    /// The label of each id in the table, if one is named.
    pub fn table(&self, ids: &[&str]) -> Result<Option<Vec<Option<String>>>> {
        let Some(path) = &self.labels else { return Ok(None) };
        let column = self.label_column.as_ref();
        let labels =
            read_joined(path, "--label-column", |text| labels::read(text, ids, LABEL, column))?;
        note_doubts(ids, &labels);
        Ok(Some(labels))
    }

    /// The label of each record. Some must have one; those that have none are named in a note.
    pub fn read(&self, records: &[Record]) -> Result<Vec<Option<String>>> {
        if let Some(labels) = self.table(&ids(records))? {
            return Ok(labels);
        }
        let labels = from_headers(records).map_err(|error| {
            anyhow!("{error}; give --labels TABLE, with an id and its label on each row, or write headers as `>id label`")
        })?;
        note_doubts(&ids(records), &labels);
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
        let table = self.table(ids)?;
        let is_given = table.is_some();
        let mut labels = table.unwrap_or_else(|| from_headers(records).unwrap_or_default());
        let classes = labels::coarsen(&mut labels, MOST_COLOURS);
        if !is_given && !(2..=MOST_COLOURS.min(labels.len() / 2)).contains(&classes) {
            labels.clear();
        }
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

/// The group of each id, from a table.
pub fn read_groups(path: &Path, ids: &[&str]) -> Result<Vec<Option<String>>> {
    let groups = read_joined(path, "", |text| labels::read(text, ids, GROUP, None))?;
    note_doubts(ids, &groups);
    Ok(groups)
}

/// Notes what may not be meant.
fn note_doubts(ids: &[&str], labels: &[Option<String>]) {
    let bare: Vec<_> =
        ids.iter().zip(labels).filter(|pair| pair.1.is_none()).map(|p| p.0).collect();
    note_ids(&format!("of {} have no label", ids.len()), &bare);
    let classes: BTreeSet<_> = labels.iter().flatten().map(String::as_str).collect();
    if let (1, Some(only), 2..) = (classes.len(), classes.first(), ids.len() - bare.len()) {
        note(format!("every label is {only:?}"));
    }
    if classes.contains("NA") {
        note("\"NA\" counts as a label; for none, leave it out");
    }
    // A stray capital would split a class unnoticed.
    let mut spellings = HashMap::new();
    let twins = |label: &str| {
        Some((spellings.insert(label.to_lowercase(), label.to_owned())?, label.to_owned()))
    };
    if let Some((first, second)) = classes.into_iter().find_map(twins) {
        note(format!("{first:?} and {second:?} count as different labels"));
    }
}
