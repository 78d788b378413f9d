//! Notes and advice on the tables that examples read.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use protmetric_io::{
    self as io, Sample, Text, pairs, scores,
    table::{self, Column, Joined, Role},
};

use crate::note;

/// The flag that says where a table has its pairs.
#[derive(Clone, Debug, clap::Args)]
pub struct PairColumns {
    /// The table's columns of the two ids, by number or heading [default: those that hold known ids]
    #[arg(long, value_name = "X,Y", value_parser = two_columns)]
    pub pair_columns: Option<[Column; 2]>,
}

impl PairColumns {
    /// The pairs in a table. Those with an id that `find` lacks are counted in a note.
    pub fn read<T>(&self, path: &Path, find: [pairs::Find<'_, T>; 2]) -> Result<Vec<(T, T)>> {
        read_joined(path, "--pair-columns", |text| {
            pairs::read(text, self.pair_columns.as_ref(), find)
        })
    }
}

fn two_columns(text: &str) -> Result<[Column; 2], &'static str> {
    let (x, y) = text.split_once(',').ok_or("give two columns, as in 2,3")?;
    Ok([x.parse()?, y.parse()?])
}

/// Reads a table, and notes what was set aside. `flag` names its main column, if any flag does.
pub fn read_joined<T, E: Into<anyhow::Error>>(
    path: &Path,
    flag: &str,
    read: impl FnOnce(Text) -> Result<Joined<T>, E>,
) -> Result<T> {
    let file = path.display();
    let read = io::open(path).map_err(Into::into).and_then(|text| read(text).map_err(Into::into));
    let Joined { value, unknown, header_lines, choice, .. } =
        read.map_err(|error| advise(error, flag)).with_context(|| file.to_string())?;
    match header_lines {
        0 => {}
        1 => note(format!("{file}: took the first row for a header")),
        _ => note(format!("{file}: took the first {header_lines} rows for titles and a header")),
    }
    if let Some(choice) = choice {
        note(format!("{file}: took column {choice}"));
    }
    note_ids(&format!("left out of {file} for an unknown id"), &unknown);
    Ok(value)
}

/// Notes how many ids `what` is true of, if any, and shows some.
pub fn note_ids(what: &str, ids: &[impl AsRef<str>]) {
    if !ids.is_empty() {
        note(format!("{} {what}: {}", ids.len(), Sample(ids)));
    }
}

/// Adds the flag that settles what a table leaves open.
pub fn advise(error: anyhow::Error, flag: &str) -> anyhow::Error {
    let table = match error.downcast_ref() {
        Some(scores::Error::AreDistances(_)) => {
            return anyhow!("{error}; give --scores-are-distances");
        }
        Some(scores::Error::AreSimilarities(_)) => {
            return anyhow!(
                "{error}; leave out --scores-are-distances, or give another --score-column"
            );
        }
        Some(scores::Error::Table(table)) => Some(table),
        _ => error.downcast_ref(),
    };
    let is_pair = |role: &Role| [Role::X, Role::Y].contains(role);
    match table {
        Some(table::Error::Ambiguous { role, .. }) if !flag.is_empty() => {
            anyhow!("{error}, or give {}", if is_pair(role) { "--pair-columns" } else { flag })
        }
        _ => error,
    }
}
