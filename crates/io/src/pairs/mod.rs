//! Lists of ids and of pairs of ids, and tables of scored pairs such as search hits.
//!
//! ```
//! use protmetric_io::{Ids, pairs};
//!
//! let ids = Ids::new(["P69905", "P68871"])?;
//! let find = |id: &str| ids.find(id);
//! let text = ",x,y\n0,P68871,P69905\n1,P68871,P02144\n";
//! let read = pairs::read(text.as_bytes(), None, [&find, &find])?;
//! assert_eq!((read.value, read.unknown), (vec![(1, 0)], vec!["P68871 and P02144".into()]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "matrix")]
mod write;

use std::io::{self, BufRead, Write};

#[cfg(feature = "matrix")]
pub use write::PairTable;

use crate::table::{Column, Error, Joined, Reader, Role, Row, Table};

/// A lookup from an id to its position or record, which gives `None` for an unknown id.
pub type Find<'a, T> = &'a dyn Fn(&str) -> Option<T>;

/// Reads a pair from each row. `find` looks up its first id and its second.
///
/// The ids are in the `columns` given, or else in the two that hold known ids.
///
/// # Errors
///
/// If more columns hold ids and no header tells them apart, a cell is empty, or no pair is known.
pub fn read<T>(
    text: impl BufRead,
    columns: Option<&[Column; 2]>,
    find: [Find<'_, T>; 2],
) -> Result<Joined<Vec<(T, T)>>, Error> {
    let is_known = |id: &str| find.iter().any(|find| find(id).is_some());
    let mut table =
        Table::new(Reader::new(text)?, &[Role::X, Role::Y], |row| row.cells().any(is_known))?;
    let [x, y] = choose(&table, columns, is_known)?;
    let (mut pairs, mut unknown) = (Vec::new(), Vec::new());
    for row in &mut table {
        let row = row?;
        let (x, y) = (row.id(x)?, row.id(y)?);
        match find[0](x).zip(find[1](y)) {
            Some(pair) => pairs.push(pair),
            None => unknown.push(format!("{x} and {y}")),
        }
    }
    if pairs.is_empty() { Err(Error::NoJoin { unknown }) } else { Ok(table.joined(pairs, unknown)) }
}

/// The columns of a pair's two ids.
pub(crate) fn choose(
    table: &Table<impl BufRead>,
    given: Option<&[Column; 2]>,
    is_known: impl Fn(&str) -> bool,
) -> Result<[usize; 2], Error> {
    let candidates = table.id_columns(2, is_known);
    // BLAST can write one id in several spellings.
    let [x, y] = [Role::X, Role::Y].map(|role| table.headed(role, &candidates).first().copied());
    match (given, x.zip(y), &candidates[..]) {
        (None, Some((x, y)), _) | (None, None, &[x, y]) => Ok([x, y]),
        _ => Ok([
            table.choose(Role::X, given.map(|given| &given[0]), &candidates)?,
            table.choose(Role::Y, given.map(|given| &given[1]), &candidates)?,
        ]),
    }
}

/// Reads an id from each row, in the first column that holds one that `is_known`.
///
/// If the ids are yet to be met, as in a FASTA file that is read afterwards, let `is_known` be
/// false for all. The first column but for row numbers then counts, its heading included.
///
/// # Errors
///
/// If the file is empty, or a cell is.
pub fn read_ids(text: impl BufRead, is_known: impl Fn(&str) -> bool) -> Result<Vec<String>, Error> {
    let is_data = |row: &Row| row.cells().any(&is_known);
    let table = Table::new(Reader::new(text)?, &[Role::ID], is_data)?;
    let is_sure = table.sample().any(is_data);
    let column = if is_sure || table.has_header() { table.id_columns(1, &is_known)[0] } else { 0 };
    let doubtful = table.above().iter().filter(|_| !is_sure).filter_map(|row| row.id(column).ok());
    let doubtful: Vec<_> = doubtful.map(|id| Ok(id.into())).collect();
    doubtful
        .into_iter()
        .chain(table.map(|row| Ok(row?.id(column)?.trim_start_matches('>').into())))
        .collect()
}

/// Writes an id on each line, as it is.
///
/// # Errors
///
/// If writing fails.
pub fn write_ids(mut out: impl Write, ids: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
    ids.into_iter().try_for_each(|id| writeln!(out, "{}", id.as_ref()))
}
