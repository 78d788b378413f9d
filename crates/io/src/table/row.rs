use std::ops::Range;

use super::{Error, write::looks_like_formula};

/// The cells of one line, without quotes or padding. Empty cells at its end are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    line: usize,
    text: String,
    cells: Vec<Range<usize>>,
    /// R quotes its headings.
    pub(super) has_quotes: bool,
}

impl Row {
    pub(super) fn new<'a>(line: usize, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut row = Self { line, text: String::new(), cells: Vec::new(), has_quotes: false };
        for cell in cells.map(str::trim) {
            let unguarded = cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest));
            let start = row.text.len();
            row.text.push_str(unguarded.unwrap_or(cell));
            row.cells.push(start..row.text.len());
        }
        while row.cells.pop_if(|cell| cell.start == cell.end).is_some() {}
        row
    }

    /// Its line in the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Every cell.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The text in a column, counted from 0, unless it is empty or marks a missing value, as `-`,
    /// `NA` and `NaN` do.
    pub fn value(&self, column: usize) -> Option<&str> {
        let marks = ["-", ".", "?", "NA", "N/A", "#N/A", "NaN", "none", "null"];
        self.cell(column).ok().filter(|cell| !marks.iter().any(|m| m.eq_ignore_ascii_case(cell)))
    }

    /// The text in a column, counted from 0.
    ///
    /// # Errors
    ///
    /// If the cell is missing or empty.
    pub fn cell(&self, column: usize) -> Result<&str, Error> {
        match self.cells.get(column) {
            Some(cell) if !cell.is_empty() => Ok(&self.text[cell.clone()]),
            _ => Err(Error::Missing { line: self.line, column }),
        }
    }

    /// A cell that serves as an id, and so must be valid UTF-8.
    ///
    /// # Errors
    ///
    /// If it is missing, empty or was not UTF-8.
    pub fn id(&self, column: usize) -> Result<&str, Error> {
        match self.cell(column)? {
            id if id.contains(char::REPLACEMENT_CHARACTER) => {
                Err(Error::IdEncoding { line: self.line, id: id.into() })
            }
            id => Ok(id),
        }
    }

    /// A cell as a number, which may be infinite. A decimal comma is read, unless it could be a
    /// mark of thousands, as in `1,234`.
    ///
    /// # Errors
    ///
    /// If it is missing, NaN or not a number.
    pub fn number(&self, column: usize) -> Result<f64, Error> {
        let text = self.cell(column)?;
        let with_comma = || {
            let (whole, fraction) = text.split_once(',')?;
            let digits = whole.trim_start_matches(['-', '+']);
            let thousands = fraction.len() == 3 && digits.len() <= 3 && !digits.starts_with('0');
            format!("{whole}.{fraction}").parse().ok().filter(|_| !thousands)
        };
        let number = text.parse().ok().or_else(with_comma).filter(|number: &f64| !number.is_nan());
        number.ok_or_else(|| Error::Number { line: self.line, column, text: text.into() })
    }
}
