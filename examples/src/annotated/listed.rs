use std::{collections::HashMap, path::Path};

use anyhow::{Result, ensure};
use protmetric::{
    io::{Sample, pairs, read_file},
    pairwise::Selection,
};

use crate::{PairColumns, note, tables::note_ids};

/// The entities or terms to compare, under the names that the user gave them.
#[derive(Clone, Debug)]
pub struct Listed<T> {
    /// Each distinct name, in order of first mention.
    pub names: Vec<String>,
    /// What each name stands for.
    pub items: Vec<T>,
    /// The pairs that were asked for, as positions among the names.
    pub pairs: Vec<(usize, usize)>,
}

impl<T> Listed<T> {
    /// What `--ids` or `--pairs` lists, or else `all`. Names that `find` lacks are counted in a note.
    pub fn read<'a>(
        [ids, pairs]: [Option<&Path>; 2],
        columns: &PairColumns,
        all: impl Iterator<Item = (&'a str, T)>,
        find: impl Fn(&str) -> Option<T>,
    ) -> Result<Self> {
        let mut listed = Self { names: Vec::new(), items: Vec::new(), pairs: Vec::new() };
        let mut positions = HashMap::new();
        let mut add = |name: &str| {
            *positions.entry(name.to_owned()).or_insert_with(|| {
                listed.items.push(find(name)?);
                listed.names.push(name.into());
                Some(listed.names.len() - 1)
            })
        };
        if let Some(path) = ids {
            let names = read_file(path, |text| pairs::read_ids(text, |id| find(id).is_some()))?;
            let unknown: Vec<_> = names.iter().filter(|name| add(name).is_none()).collect();
            let (file, shown) = (path.display(), Sample(&unknown));
            ensure!(unknown.len() < names.len(), "{file}: every row has an unknown id: {shown}");
            note_ids(&format!("left out of {file} for an unknown id"), &unknown);
        } else if let Some(path) = pairs {
            let known = |name: &str| find(name).map(|_| name.to_owned());
            let pairs = columns.read(path, [&known, &known])?;
            listed.pairs = pairs.iter().filter_map(|(x, y)| add(x).zip(add(y))).collect();
        } else {
            (listed.names, listed.items) = all.map(|(name, item)| (name.into(), item)).unzip();
        }
        Ok(listed)
    }

    /// Each name, borrowed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

/// The names of what a scorer kept. The others, which have `lack`, are named in a note.
pub fn kept_names<'a>(
    selection: &Selection,
    names: impl IntoIterator<Item = &'a str>,
    lack: &str,
) -> Result<Vec<&'a str>> {
    let names: Vec<_> = names.into_iter().collect();
    let others: Vec<_> = selection.left_out().iter().map(|&position| names[position]).collect();
    ensure!(others.len() < names.len(), "all have {lack}: {}", Sample(&others));
    if !others.is_empty() {
        note(format!("left out {} with {lack}: {}", others.len(), others.join(", ")));
    }
    Ok(selection.pick(names))
}
