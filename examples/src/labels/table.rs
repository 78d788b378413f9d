use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use protmetric::io::{
    Ids, Sample, read_file,
    table::{self, Row},
};

use super::{composed, note_doubts};
use crate::note;

/// What programs write for a missing value. `NA` is not here, as it also stands for neuraminidase.
const MISSING: [&str; 6] = ["-", ".", "?", "n/a", "#n/a", "nan"];

/// The label of each id, from a table. What does not join is named in notes.
///
/// The ids are in the first column that holds any.
pub fn read_table(path: &Path, ids: &[&str]) -> Result<Vec<Option<String>>> {
    let index = Ids::new(ids.iter().copied()).context("labels cannot be joined by id")?;
    let (by_spaces, rows) = read_file(path, |text| {
        let reader = table::Reader::new(text)?;
        Ok::<_, table::Error>((reader.delimiter() == ' ', reader.collect::<Result<Vec<_>, _>>()?))
    })?;
    let file = path.display();
    let cells = |column| rows.iter().filter_map(move |row| row.cell(column).ok());
    let joins = |cell: &str| index.find(cell.trim_start_matches('>')).is_some();
    let id_column = (0..width(&rows)).find(|&column| cells(column).any(joins)).unwrap_or(0);
    let label_column = label_column(path, &rows, id_column, by_spaces)?;
    let is_label = |cell: &&str| !MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark));

    let (mut labels, mut unknown) = (vec![None::<String>; ids.len()], Vec::new());
    for (number, row) in rows.iter().enumerate() {
        let id = match row.id(id_column) {
            Err(table::Error::Missing { .. }) if number == 0 => "",
            id => id.with_context(|| file.to_string())?.trim_start_matches('>'),
        };
        match (index.find(id), row.cell(label_column).ok().filter(is_label)) {
            (Some(position), Some(label)) => {
                let label = composed(label);
                let known = labels[position].get_or_insert_with(|| label.clone());
                ensure!(
                    *known == label,
                    "{file}: line {}: {id} is labelled both {known:?} and {label:?}",
                    row.line()
                );
            }
            (Some(_), None) => {}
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
    note_doubts(ids, &labels);
    Ok(labels)
}

/// The column headed `label`, or else the first that holds anything but the ids.
fn label_column(path: &Path, rows: &[Row], id_column: usize, by_spaces: bool) -> Result<usize> {
    let headed = rows[0].cells().position(|cell| cell.eq_ignore_ascii_case("label"));
    if let Some(column) = headed.filter(|&column| column != id_column) {
        return Ok(column);
    }
    let is_used = |&column: &usize| rows.iter().any(|row| row.cell(column).is_ok());
    let mut used = (0..width(rows)).filter(|&column| column != id_column).filter(is_used);
    let (first, file) = (used.next().unwrap_or(usize::MAX), path.display());
    // The first row may be a title.
    let Some(next) = used.find(|&column| rows[1..].iter().any(|row| row.cell(column).is_ok()))
    else {
        return Ok(first);
    };
    let has_word = |row: &&Row| row.cell(next).is_ok() && row.number(next).is_err();
    if let Some(row) = rows[1..].iter().find(has_word).filter(|_| by_spaces) {
        bail!(
            "{file}: line {}: \"{} {}\" may be one label or two columns; part the cells by tabs or commas",
            row.line(),
            row.cell(first)?,
            row.cell(next)?
        );
    }
    note(format!(
        "{file}: took column {} for the labels; head another `label` to take that",
        first + 1
    ));
    Ok(first)
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells().len()).max().unwrap_or(0)
}
