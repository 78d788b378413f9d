use std::{
    collections::HashSet,
    io::{self, Write},
    ops::Range,
};

use super::{
    Error,
    cells::{Cells, Layout},
};
use crate::{
    Lines,
    table::{self, escape},
};

/// The columns that PHYLIP's own programs take for a name.
pub(super) const NAME_WIDTH: usize = 10;

/// Unique names of at most 10 characters, as PHYLIP's own programs need. Ids that suit them stay
/// as they are, and the others are cut and numbered.
///
/// ```
/// let names = protmetric_io::matrix::strict_names(&["HBA", "RPOC_ECOLI_1", "RPOC_ECOLI_2", "a(b)"]);
/// assert_eq!(names, ["HBA", "RPOC_ECO~1", "RPOC_ECO~2", "ab~3"]);
/// ```
pub fn strict_names<S: AsRef<str>>(ids: &[S]) -> Vec<String> {
    let allowed = |c: char| c.is_ascii_graphic() && !"():;,[]'~".contains(c);
    let (mut kept, mut renamed) = (HashSet::new(), 0);
    let name = |id: &'_ S| {
        let id = id.as_ref();
        if (1..=NAME_WIDTH).contains(&id.len())
            && id.chars().all(allowed)
            && kept.insert(id.to_owned())
        {
            return id.to_owned();
        }
        renamed += 1;
        let number = format!("~{renamed}");
        let room = NAME_WIDTH.saturating_sub(number.len());
        id.chars().filter(|&c| allowed(c)).take(room).chain(number.chars()).collect()
    };
    ids.iter().map(name).collect()
}

/// Writes a table that leads from each of the [`strict_names`] back to its id.
///
/// # Errors
///
/// If writing fails.
pub fn write_strict_names(mut out: impl Write, ids: &[&str]) -> io::Result<()> {
    let names = strict_names(ids);
    let mut rows = [("name", &"id")].into_iter().chain(names.iter().map(String::as_str).zip(ids));
    rows.try_for_each(|(name, id)| writeln!(out, "{}\t{}", escape(name), escape(id)))
}

/// The number of taxa, if the text starts as PHYLIP does.
pub(super) fn size(text: &[u8]) -> Result<Option<usize>, Error> {
    Ok(next_line(&mut Lines::new(text))?.and_then(|(_, line)| line.trim().parse().ok()))
}

/// Nothing in the file says how its names and rows are laid out, so each way is tried. A wrong
/// one fails within a row or two; if all fail, the one that got furthest explains why.
pub(super) fn read(text: &[u8], size: usize) -> Result<Cells, Error> {
    use Layout::*;
    let mut furthest = (0, Error::NotAMatrix);
    for layout in [Whole, BelowDiagonal, ToDiagonal, AboveDiagonal, FromDiagonal] {
        for strict in [false, true] {
            let mut attempt = Attempt { lines: Lines::new(text), layout, strict, progress: 0 };
            match attempt.read(size) {
                Ok(cells) => return Ok(cells),
                Err(error) if attempt.progress > furthest.0 => furthest = (attempt.progress, error),
                Err(_) => {}
            }
        }
    }
    Err(furthest.1)
}

fn next_line(lines: &mut Lines<&[u8]>) -> Result<Option<(usize, String)>, Error> {
    while let Some((number, line)) = lines.next_line()? {
        if !line.trim_ascii().is_empty() {
            return Ok(Some((number, String::from_utf8_lossy(line).into_owned())));
        }
    }
    Ok(None)
}

struct Attempt<'a> {
    lines: Lines<&'a [u8]>,
    layout: Layout,
    strict: bool,
    /// The names and values that fitted.
    progress: usize,
}

impl Attempt<'_> {
    fn read(&mut self, size: usize) -> Result<Cells, Error> {
        next_line(&mut self.lines)?;
        self.progress += 1;
        let (mut ids, mut rows) = (Vec::new(), Vec::new());
        while let Some((line, text)) = next_line(&mut self.lines)? {
            if rows.len() == size {
                return Err(Error::Rows { expected: size, found: size + 1 });
            }
            let (id, rest) = self.split_name(&text);
            if id.is_empty() {
                return Err(table::Error::Missing { line, column: 0 }.into());
            } else if id.contains(char::REPLACEMENT_CHARACTER) {
                return Err(table::Error::IdEncoding { line, id: id.into() }.into());
            }
            let row = self.read_row(line, id, rest, self.layout.columns(rows.len(), size))?;
            // Only this tells a diagonal from the last word of a strict name such as "Strain 12".
            if let Layout::ToDiagonal | Layout::FromDiagonal = self.layout
                && let Some(&found) = row.get(rows.len())
                && found != 0.0
            {
                return Err(Error::Diagonal { line, row: id.into(), found });
            }
            self.progress += 1;
            ids.push(id.to_owned());
            rows.push(row);
        }
        if rows.len() < size {
            return Err(Error::Rows { expected: size, found: rows.len() });
        }
        Ok(Cells { column_ids: ids.clone(), row_ids: ids, rows })
    }

    fn split_name<'t>(&self, text: &'t str) -> (&'t str, &'t str) {
        if self.strict {
            let end = text.char_indices().nth(NAME_WIDTH).map_or(text.len(), |(end, _)| end);
            (text[..end].trim(), &text[end..])
        } else {
            text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""))
        }
    }

    fn read_row(
        &mut self,
        line: usize,
        id: &str,
        rest: &str,
        columns: Range<usize>,
    ) -> Result<Vec<f64>, Error> {
        let (expected, start) = (columns.len(), columns.start);
        let ragged = |end| Error::Ragged { line, row: id.into(), expected, found: end - start };
        let (mut row, mut piece) = (vec![f64::NAN; start], (line, rest.to_owned()));
        loop {
            for (i, text) in piece.1.split_whitespace().enumerate() {
                match text.parse::<f64>() {
                    Ok(value) if value.is_finite() => row.push(value),
                    // The next row's name, which has come too soon.
                    Err(_) if i == 0 && piece.0 > line => return Err(ragged(row.len())),
                    _ => {
                        let (line, column) = (piece.0, (row.len() + 1).to_string());
                        return Err(Error::Number {
                            line,
                            row: id.into(),
                            column,
                            text: text.into(),
                        });
                    }
                }
                self.progress += usize::from(row.len() <= columns.end);
            }
            if row.len() >= columns.end {
                return if row.len() == columns.end { Ok(row) } else { Err(ragged(row.len())) };
            }
            piece = next_line(&mut self.lines)?.ok_or_else(|| ragged(row.len()))?;
        }
    }
}
