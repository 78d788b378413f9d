//! Rows of the formats that tools write: tabs between cells, and no quoting.

use std::{borrow::Cow, io::BufRead};

use protmetric_io::Lines;

use crate::{Error, error::id_text};

/// No format needs more.
pub const COLUMNS: usize = 14;

pub struct Row<'a> {
    number: usize,
    line: &'a [u8],
    /// Where each of the first cells ends.
    ends: [usize; COLUMNS],
    columns: usize,
}

impl<'a> Row<'a> {
    pub fn new(number: usize, line: &'a [u8]) -> Self {
        let (mut ends, mut columns) = ([0; COLUMNS], 0);
        for (slot, end) in ends.iter_mut().zip(memchr::memchr_iter(b'\t', line).chain([line.len()]))
        {
            (*slot, columns) = (end, columns + 1);
        }
        Self { number, line, ends, columns }
    }

    /// Neither blank nor a comment.
    pub fn is_data(&self) -> bool {
        let first = self.line.iter().find(|&&byte| !byte.is_ascii_whitespace() && byte != b'"');
        first.is_some_and(|byte| !matches!(byte, b'!' | b'#'))
    }

    /// A cell without padding or the quotes that spreadsheets add. `-` is empty, as is a missing cell.
    pub fn bytes(&self, column: usize) -> &'a [u8] {
        if column >= self.columns {
            return &[];
        }
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before] + 1);
        match self.line[start..self.ends[column]].trim_ascii() {
            b"-" => &[],
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            cell => cell,
        }
    }

    pub fn text(&self, column: usize) -> Cow<'a, str> {
        let bytes = self.bytes(column);
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
    }

    pub fn id(&self, column: usize) -> Result<&'a str, Error> {
        match self.bytes(column) {
            [] => Err(self.error(format!("column {} is empty", column + 1))),
            bytes => id_text(self.number, bytes),
        }
    }

    pub fn count(&self, column: usize) -> Result<usize, Error> {
        let text = self.text(column);
        text.parse()
            .map_err(|_| self.error(format!("column {}, {text:?}, is no count", column + 1)))
    }

    pub fn has(&self, columns: usize) -> bool {
        self.columns >= columns
    }

    pub fn require(&self, columns: usize, format: &str) -> Result<(), Error> {
        let problem = || format!("{} tab-separated columns are too few for {format}", self.columns);
        if self.has(columns) { Ok(()) } else { Err(self.error(problem())) }
    }

    pub fn error(&self, problem: String) -> Error {
        let record = String::from_utf8_lossy(&self.line[..self.line.len().min(40)]);
        Error::line(self.number, format!("{problem}, in the row that starts {record:?}"))
    }

    /// Whether the line holds something like `GO:0005515`, as no title or header does.
    fn mentions_an_id(&self) -> bool {
        let is_id = |w: &[u8]| {
            w[0].is_ascii_alphabetic() && w[1] == b':' && w[2..].iter().all(u8::is_ascii_digit)
        };
        self.line.windows(9).any(is_id)
    }
}

/// Shows `visit` each row of data, and counts the titles and headers above the first that `fits`.
pub fn rows(
    text: impl BufRead,
    fits: fn(&Row<'_>) -> bool,
    mut visit: impl FnMut(&Row<'_>) -> Result<(), Error>,
) -> Result<usize, Error> {
    let (mut lines, mut headers, mut started) = (Lines::new(text), 0, false);
    while let Some((number, line)) = lines.next_line()? {
        // Files that were joined keep their byte-order marks.
        let row = Row::new(number, line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
        if row.is_data() {
            started = started || fits(&row) || row.mentions_an_id();
            if started { visit(&row)? } else { headers += 1 }
        }
    }
    match (started, headers) {
        (true, _) => Ok(headers),
        (false, 0) => Err(Error::Empty),
        (false, _) => Err(Error::NotAnnotations("no row has the columns of its format")),
    }
}
