//! Labels, from the second word of FASTA headers or from a table.

mod table;

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use protmetric::{fasta::Record, io::Sample};
use unicode_normalization::UnicodeNormalization;

pub use self::table::read_table;
use crate::{ids, note};

/// A key tells no more colours and markers apart at a glance.
const MOST_COLOURS: usize = 24;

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
        let labels = match &self.labels {
            Some(path) => coarsened(read_table(path, ids)?),
            None => {
                let labels = coarsened(from_headers(records));
                let most = MOST_COLOURS.min(labels.len() / 2);
                if (2..=most).contains(&count_classes(&labels)) { labels } else { Vec::new() }
            }
        };
        Ok(Colours(ids.iter().zip(labels).filter_map(|(&id, label)| Some((id, label?))).collect()))
    }
}

/// Cuts dotted labels to the deepest level that has few enough classes to colour.
fn coarsened(mut labels: Vec<Option<String>>) -> Vec<Option<String>> {
    let depth = labels.iter().flatten().map(|label| label.matches('.').count()).max().unwrap_or(0);
    for dots in (0..depth).rev() {
        if count_classes(&labels) <= MOST_COLOURS {
            break;
        }
        for label in labels.iter_mut().flatten() {
            label.truncate(label.match_indices('.').nth(dots).map_or(label.len(), |dot| dot.0));
        }
    }
    labels
}

fn count_classes(labels: &[Option<String>]) -> usize {
    BTreeSet::from_iter(labels).len()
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

/// Notes what may not be meant.
fn note_doubts(ids: &[&str], labels: &[Option<String>]) {
    let bare: Vec<_> =
        ids.iter().zip(labels).filter(|pair| pair.1.is_none()).map(|p| p.0).collect();
    if !bare.is_empty() {
        note(format!("{} of {} have no label: {}", bare.len(), ids.len(), Sample(&bare)));
    }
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
