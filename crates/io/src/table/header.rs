//! Telling titles and the header from the first rows of data.

use foldhash::HashSet;

use super::{Role, Row};

/// No header stands under more titles than this.
const MOST_TITLES: usize = 20;

/// The evidence by which a table's header is found.
pub(super) struct HeaderSearch<'a> {
    /// Rows that are certainly data, or else all that were read. There is at least one.
    pub(super) data: &'a [Row],
    pub(super) roles: &'a [Role],
    /// Where spaces part the cells, a title's words are cells too.
    pub(super) by_spaces: bool,
}

impl HeaderSearch<'_> {
    /// The row that has the most known headings, if any has one.
    pub(super) fn known_header(&self, rows: &[Row]) -> Option<usize> {
        let first = &self.data[0];
        let is_heading = |cell: &str| self.roles.iter().any(|role| role.matches(cell));
        let headings = |row: &Row| {
            // A word that comes again in its column is a value.
            let recurs = |at, cell| first.line() != row.line() && first.value(at) == Some(cell);
            let narrowest = if self.by_spaces { 1 } else { first.width().clamp(1, 3) - 1 };
            let widest = if self.by_spaces { self.width() } else { usize::MAX };
            let cells = row.cells().enumerate();
            let count = cells.filter(|&(at, cell)| is_heading(cell) && !recurs(at, cell)).count();
            let is_title =
                row.width() == 1 && row.cells().any(|cell| cell.matches(' ').count() > 2);
            if (narrowest..=widest).contains(&row.width()) && !is_title { count } else { 0 }
        };
        let counts = rows.iter().take(MOST_TITLES).map(headings).enumerate();
        counts
            .rev()
            .filter(|&(_, count)| count > 0)
            .max_by_key(|&(_, count)| count)
            .map(|(at, _)| at)
    }

    /// Without known headings: the number of titles, which do not have the data's width, and
    /// whether a header follows them, which holds only words.
    pub(super) fn unknown_header(&self, rows: &[Row]) -> (usize, bool) {
        let first = &self.data[0];
        let is_wide = |row: &Row| match self.by_spaces {
            true => (first.width()..=self.width()).contains(&row.width()),
            false => row.width() >= first.width(),
        };
        let is_title = |row: &&Row| !(is_wide(row) || self.is_short(row) && self.is_numbered());
        let titles = rows.iter().take(MOST_TITLES).take_while(is_title).count();
        let is_header = |row: &Row| {
            let mut used = (0..row.width()).filter(|&at| row.cell(at).is_ok());
            row.cell(0).is_err() && first.cell(0).is_ok()
                || used.all(|at| row.value(at).is_some() && row.number(at).is_err())
        };
        (titles, rows.get(titles).is_some_and(is_header))
    }

    /// The heading of each column. R writes none above its row names, but a short header that
    /// starts with the ids' heading and is not quoted may only lack its last.
    pub(super) fn headings(&self, header: &Row) -> Vec<String> {
        let is_id = |cell| [Role::ID, Role::X, Role::Y].iter().any(|role| role.matches(cell));
        let is_quoted =
            header.has_quotes && self.data.iter().all(|row| row.width() == self.width());
        let shifted = self.is_short(header)
            && self.has_distinct_starts()
            && (is_quoted || self.is_numbered() || !header.cell(0).is_ok_and(is_id));
        shifted.then_some("").into_iter().chain(header.cells()).map(String::from).collect()
    }

    fn is_short(&self, row: &Row) -> bool {
        row.width() + 1 == self.width() && row.cell(0).is_ok()
    }

    /// Whether the first column holds distinct whole numbers.
    pub(super) fn is_numbered(&self) -> bool {
        let is_whole = |row: &Row| row.number(0).is_ok_and(|number| number.fract() == 0.0);
        self.data.iter().all(is_whole) && self.has_distinct_starts()
    }

    fn has_distinct_starts(&self) -> bool {
        let mut seen = HashSet::default();
        self.data.iter().all(|row| seen.insert(row.cell(0).ok()))
    }

    pub(super) fn width(&self) -> usize {
        self.data.iter().map(Row::width).max().unwrap_or(0)
    }
}
