//! The class of each protein, such as its family, from a table or from FASTA headers.
//!
//! ```
//! use protmetric_io::labels::{self, LABEL};
//!
//! let text = "Table S1\nid,length,family\nP69905,142,globin\n";
//! let read = labels::read(text.as_bytes(), &["sp|P69905|HBA_HUMAN", "P00918"], LABEL, None)?;
//! assert_eq!(read.value, [Some("globin".into()), None]);
//! # Ok::<(), protmetric_io::table::Error>(())
//! ```

#[cfg(feature = "fasta")]
mod headers;

use std::io::BufRead;

use foldhash::{HashMap, HashSet};
#[cfg(feature = "fasta")]
pub use headers::{NoLabels, from_headers};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Ids, accession, parent_accession,
    table::{Column, Error, Joined, Reader, Role, Row, Table},
};

const KINDS: &str = "class family subfamily superfamily proteinfamil* fold cluster category";
/// The column of a protein's class.
pub const LABEL: Role = Role::new("labels", &["label labels", KINDS, "group"]);
/// The column of a protein's group, which a table may give beside its label.
pub const GROUP: Role = Role::new("groups", &["group groups", "label labels", KINDS]);

/// The label of each of `ids`, or `None` where the table gives none.
///
/// An isoform that is not listed takes its protein's label. The columns are found as by
/// [`read_members`].
///
/// # Errors
///
/// As there, and if `ids` repeat, one has two labels, or none has any.
pub fn read(
    text: impl BufRead,
    ids: &[&str],
    role: Role,
    column: Option<&Column>,
) -> Result<Joined<Vec<Option<String>>>, Error> {
    let index = Ids::new(ids)?;
    let parent = |id| parent_accession(accession(id));
    let parents: HashSet<_> = ids.iter().map(|id| parent(id)).collect();
    let is_known = |id: &str| index.find(id).is_some() || parents.contains(accession(id));
    let mut rows = Vec::new();
    let read = each_row(text, is_known, role, column, |line, id, label| {
        rows.push((line, id.to_owned(), label));
    })?;

    // A row for the very record comes before one for another version or isoform of it.
    let closeness = |id: &str, at: usize| (id == ids[at], index.find_same(id).is_some());
    let (mut best, mut by_parent) = (vec![None; ids.len()], HashMap::default());
    let mut unknown = Vec::new();
    for (line, id, label) in &rows {
        by_parent.insert(accession(id), label);
        let Some(at) = index.find(id) else {
            unknown.extend((!is_known(id)).then(|| id.clone()));
            continue;
        };
        let (close, first) = *best[at].get_or_insert((closeness(id, at), label));
        if close < closeness(id, at) {
            best[at] = Some((closeness(id, at), label));
        } else if close == closeness(id, at) && first != label {
            let problem = format!("{} is labelled both {first:?} and {label:?}", ids[at]);
            return Err(Error::Row { line: *line, problem });
        }
    }
    let label = |(id, best): (&&str, Option<(_, &String)>)| {
        best.map(|(_, label)| label)
            .or_else(|| by_parent.get(parent_accession(accession(id))).copied())
            .cloned()
    };
    let value: Vec<_> = ids.iter().zip(best).map(label).collect();
    if value.iter().all(Option::is_none) {
        return Err(Error::NoJoin { unknown });
    }
    Ok(Joined { value, unknown, header_lines: read.header_lines, choice: read.choice })
}

/// Each row's id and group, where an id may be in several groups.
///
/// The ids are in the column that holds ones that are known. The groups are in the `column` given,
/// or else in the one that is headed for them, or else in the only other one. Rows with an empty
/// cell, `-`, `.`, `?`, `N/A` or `NaN` there are left out. `NA` counts: it stands for neuraminidase.
///
/// # Errors
///
/// If several columns could hold the groups, or no id is known.
pub fn read_members(
    text: impl BufRead,
    is_known: impl Fn(&str) -> bool,
    column: Option<&Column>,
) -> Result<Joined<Vec<(String, String)>>, Error> {
    let mut value = Vec::<(String, _)>::new();
    let read =
        each_row(text, &is_known, GROUP, column, |_, id, group| value.push((id.into(), group)))?;
    if !value.iter().any(|(id, _)| is_known(id)) {
        return Err(Error::NoJoin { unknown: value.into_iter().map(|(id, _)| id).collect() });
    }
    Ok(Joined { value, unknown: Vec::new(), header_lines: read.header_lines, choice: read.choice })
}

/// Cuts dotted labels such as `a.1.1.2` to the deepest level that has at most `most` classes, or
/// else to the first. Returns the number of classes, among which no label counts as one.
pub fn coarsen(labels: &mut [Option<String>], most: usize) -> usize {
    let mut dots =
        labels.iter().flatten().map(|label| label.matches('.').count()).max().unwrap_or(0);
    while dots > 0 && HashSet::from_iter(&*labels).len() > most {
        dots -= 1;
        for label in labels.iter_mut().flatten() {
            label.truncate(label.match_indices('.').nth(dots).map_or(label.len(), |dot| dot.0));
        }
    }
    HashSet::from_iter(&*labels).len()
}

fn each_row(
    text: impl BufRead,
    is_known: impl Fn(&str) -> bool,
    role: Role,
    given: Option<&Column>,
    mut visit: impl FnMut(usize, &str, String),
) -> Result<Joined<()>, Error> {
    let is_data = |row: &Row| row.cells().any(&is_known);
    let mut table = Table::new(Reader::new(text)?, &[Role::ID, role], is_data)?;
    // A cluster's label may be the id of its representative.
    let mut ids = table.id_columns(1, &is_known);
    ids.sort_by_key(|&at| (role.matches(table.heading(at)), !Role::ID.matches(table.heading(at))));
    let (id, by_spaces) = (ids[0], table.is_split_by_spaces());
    let mut others = table.columns();
    others.retain(|&column| column != id);
    let is_choice = others.len() > 1;
    // With no header, names that are followed only by numbers are the labels.
    if !table.has_header() && others.first().is_some_and(|&first| !table.is_numeric(first)) {
        others.retain(|&column| !table.is_numeric(column));
        others.truncate(if by_spaces { 1 } else { usize::MAX });
    }
    let column = table.choose(role, given, &others)?;
    let choice = is_choice.then(|| format!("{} for the {role}", table.describe(column)));

    let next = Some(column + 1).filter(|&next| next != id && table.heading(next).is_empty());
    let next = next.filter(|_| by_spaces && given.is_none());
    for row in &mut table {
        let row = row?;
        let kept =
            |cell: &&str| ["NA", "none", "null"].iter().any(|word| word.eq_ignore_ascii_case(cell));
        let Some(label) = row.value(column).or(row.cell(column).ok().filter(kept)) else {
            continue;
        };
        if let Some(word) = next.filter(|&at| row.number(at).is_err()).and_then(|at| row.value(at))
        {
            let problem = format!(
                "\"{label} {word}\" may be one label or two columns; part the cells by tabs or commas"
            );
            return Err(Error::Row { line: row.line(), problem });
        }
        visit(row.line(), row.id(id)?, composed(label));
    }
    Ok(Joined { choice, ..table.joined((), Vec::new()) })
}

/// Systems differ in how they store an accented letter or a space, and that must not split a class.
fn composed(label: &str) -> String {
    label.nfc().map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}
