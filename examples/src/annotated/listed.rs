use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use anyhow::{Result, ensure};
use protmetric::{
    go::{Annotations, Entity},
    io::{Sample, pairs, read_file},
    pairwise::Selection,
};

use crate::{PairColumns, note, note_ids};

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
        ids: Option<&Path>,
        pairs: Option<(&Path, &PairColumns)>,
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
            let names = read_names(path, |id| find(id).is_some())?;
            let unknown: Vec<_> = names.iter().filter(|name| add(name).is_none()).collect();
            note_ids(&format!("left out of {} for an unknown id", path.display()), &unknown);
        } else if let Some((path, columns)) = pairs {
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

impl<'a> Listed<&'a Entity> {
    /// The entities that `--ids` lists, or else all. One that it lists under two names keeps the first.
    pub fn entities(annotations: &'a Annotations, ids: Option<&Path>) -> Result<Self> {
        let all = annotations.entities().iter().map(|entity| (entity.id(), entity));
        let Self { names, items, pairs } =
            Self::read(ids, None, all, |name| annotations.get(name))?;
        let mut seen = HashSet::new();
        let firsts: Selection = items.iter().map(|entity| seen.insert(entity.id())).collect();
        let repeated: Vec<_> = firsts.left_out().iter().map(|&at| &names[at]).collect();
        note_ids("are other names of listed entities", &repeated);
        Ok(Self { names: firsts.pick(names), items: firsts.pick(items), pairs })
    }
}

/// The names in a list of ids, of which at least one `is_known`.
pub fn read_names(path: &Path, is_known: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let names = read_file(path, |text| pairs::read_ids(text, &is_known))?;
    let (file, shown) = (path.display(), Sample(&names));
    ensure!(
        names.iter().any(|name| is_known(name)),
        "{file}: every row has an unknown id: {shown}"
    );
    Ok(names)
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
