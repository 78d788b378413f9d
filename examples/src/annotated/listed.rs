use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use protmetric::{
    io::{Sample, read_file, table},
    pairwise::Selection,
};

use crate::note;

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
        all: impl Iterator<Item = (&'a str, T)>,
        find: impl Fn(&str) -> Option<T>,
    ) -> Result<Self> {
        let Some(path) = ids.or(pairs) else {
            let (names, items) = all.map(|(name, item)| (name.into(), item)).unzip();
            return Ok(Self { names, items, pairs: Vec::new() });
        };
        let width = if ids.is_some() { 1 } else { 2 };
        Self::from_rows(&read_file(path, table::read)?, width, find)
            .with_context(|| path.display().to_string())
    }

    /// Each name, borrowed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    fn from_rows(
        rows: &[table::Row],
        width: usize,
        find: impl Fn(&str) -> Option<T>,
    ) -> Result<Self> {
        let mut listed = Self { names: Vec::new(), items: Vec::new(), pairs: Vec::new() };
        let (mut positions, mut unknown) = (HashMap::new(), Vec::new());
        for row in rows {
            if listed.names.is_empty() && row.cells().take(width).all(|name| find(name).is_none()) {
                // A title, a header, or only unknown: the note shows it either way.
                unknown.push(row.cells().take(width).collect::<Vec<_>>().join(" and "));
                continue;
            }
            let names = [row.id(0)?, row.id(width - 1)?];
            let found = names.map(|name| {
                *positions.entry(name).or_insert_with(|| {
                    listed.items.push(find(name)?);
                    listed.names.push(name.into());
                    Some(listed.names.len() - 1)
                })
            });
            match found {
                [Some(x), Some(y)] => listed.pairs.extend((width == 2).then_some((x, y))),
                _ => unknown.push(names[..width].join(" and ")),
            }
        }
        let shown = Sample(&unknown);
        ensure!(unknown.len() < rows.len(), "every row has an unknown id: {shown}");
        if !unknown.is_empty() {
            note(format!("left out {} rows with an unknown id: {shown}", unknown.len()));
        }
        Ok(listed)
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
