use std::{collections::VecDeque, io::BufRead};

use csv_core::ReadFieldResult;

use super::{Error, Row};
use crate::Lines;

/// How many lines vote on the delimiter, so that a title cannot decide it.
const VOTING_LINES: usize = 16;

/// Reads every row of a table, titles and header included.
///
/// # Errors
///
/// If reading fails, there is no row, or a quote is left open.
pub fn read(text: impl BufRead) -> Result<Vec<Row>, Error> {
    Reader::new(text)?.collect()
}

/// An iterator over the rows of a table of any size.
#[derive(Debug)]
pub struct Reader<R> {
    lines: DataLines<R>,
    ahead: VecDeque<(usize, String)>,
    /// The `#` lines above the first row, without that mark.
    pub(super) comments: Vec<(usize, String)>,
    delimiter: char,
    unquoter: Box<csv_core::Reader>,
}

impl<R: BufRead> Reader<R> {
    /// Reads the first lines, to learn the delimiter.
    ///
    /// # Errors
    ///
    /// If reading fails, or there is no row.
    pub fn new(text: R) -> Result<Self, Error> {
        Self::ignoring(text, &[])
    }

    /// As [`new`](Self::new), for a format in which the lines with one of these starts are no rows.
    ///
    /// # Errors
    ///
    /// If reading fails, or there is no row.
    pub fn ignoring(text: R, starts: &'static [&'static str]) -> Result<Self, Error> {
        let (mut lines, mut comments) = (DataLines { lines: Lines::new(text), starts }, Vec::new());
        let first = lines.next(|line, text| comments.push((line, text.into()))).transpose();
        let more = std::iter::from_fn(|| lines.next(|_, _| {}).transpose());
        let ahead: VecDeque<_> =
            first.into_iter().chain(more).take(VOTING_LINES).collect::<Result<_, _>>()?;
        let votes = |delimiter| ahead.iter().filter(|l| first_delimiter(&l.1) == delimiter).count();
        // Of equals the last wins. Lines with one cell abstain.
        let delimiter = [' ', ',', ';', '\t'].into_iter().max_by_key(|&mark| votes(Some(mark)));
        let delimiter = delimiter.filter(|_| !ahead.is_empty()).ok_or(Error::Empty)?;
        let unquoter = Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter as u8).build());
        Ok(Self { lines, ahead, comments, delimiter, unquoter })
    }

    /// The character between cells: a tab, semicolon, comma or space.
    pub fn delimiter(&self) -> char {
        self.delimiter
    }

    pub(super) fn split(&mut self, line: usize, text: &str) -> Result<Row, Error> {
        let delimiter = self.delimiter;
        let is_cell = |cell: &&str| delimiter != ' ' || !cell.is_empty();
        if text.contains('"') {
            let cells = self.unquote(text).ok_or(Error::Quote { line })?;
            let mut row = Row::new(line, cells.iter().map(String::as_str).filter(is_cell));
            row.has_quotes = true;
            Ok(row)
        } else {
            Ok(Row::new(line, text.split(delimiter).filter(is_cell)))
        }
    }

    /// The cells of a line, or `None` if it ends inside quotes.
    fn unquote(&mut self, text: &str) -> Option<Vec<String>> {
        self.unquoter.reset();
        let text = format!("{text}{}", self.delimiter);
        let (mut rest, mut cell, mut cells) = (&*text, vec![0; text.len()], Vec::new());
        while !rest.is_empty() {
            rest = rest.trim_start_matches(|c| c == ' ' && c != self.delimiter);
            let (result, read, written) = self.unquoter.read_field(rest.as_bytes(), &mut cell);
            let ReadFieldResult::Field { .. } = result else { return None };
            cells.push(String::from_utf8_lossy(&cell[..written]).into_owned());
            rest = &rest[read..];
        }
        Some(cells)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let ahead = self.ahead.pop_front().map(Ok);
        let line = ahead.or_else(|| self.lines.next(|_, _| {}).transpose())?;
        Some(line.and_then(|(line, text)| self.split(line, &text)))
    }
}

/// The lines that are not blank, comments or ignored.
#[derive(Debug)]
struct DataLines<R> {
    lines: Lines<R>,
    starts: &'static [&'static str],
}

impl<R: BufRead> DataLines<R> {
    fn next(
        &mut self,
        mut on_comment: impl FnMut(usize, &str),
    ) -> Result<Option<(usize, String)>, Error> {
        while let Some((number, line)) = self.lines.next_line()? {
            let text = String::from_utf8_lossy(line);
            let start = text.trim_start_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
            if let Some(comment) = text.trim_start().strip_prefix('#') {
                on_comment(number, comment);
            } else if !start.is_empty() && !self.starts.iter().any(|mark| start.starts_with(mark)) {
                return Ok(Some((number, text.into_owned())));
            }
        }
        Ok(None)
    }
}

/// Outside quotes: a tab if there is one, else the first comma or semicolon, else an inner space.
fn first_delimiter(line: &str) -> Option<char> {
    let unquoted = line.trim_matches(' ').split('"').step_by(2).collect::<String>();
    let find = |marks: &[char]| unquoted.chars().find(|c| marks.contains(c));
    // The comma in `0,5;` is a decimal one.
    let is_number = |(cell, _): &(&str, _)| cell.replacen(',', ".", 1).parse::<f64>().is_ok();
    let after_number = || unquoted.split_once(';').filter(is_number).map(|_| ';');
    find(&['\t']).or_else(after_number).or_else(|| find(&[',', ';'])).or_else(|| find(&[' ']))
}
