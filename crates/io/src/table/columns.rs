//! A table whose columns are found by what they hold.

use std::{collections::VecDeque, io::BufRead};

use super::{Column, Error, Reader, Role, Row, header::HeaderSearch, role::plain};

/// How many rows of data are inspected to tell what each column holds.
const SAMPLE: usize = 1000;
/// How many rows are held while looking for one that is certainly data.
const MOST_HELD: usize = 100_000;

/// A table's rows of data, with its title rows and header set aside, and its columns found by heading.
///
/// The header may also be a comment, such as `#tax_id GeneID` or BLAST's `# Fields:`. Row numbers,
/// as R and pandas write them, are never taken for data. Iterating gives the rows.
///
/// ```
/// use protmetric_io::table::{Reader, Role, Table};
///
/// const MASS: Role = Role::new("masses", &["mass weight"]);
/// let text = "Table S1\n,id,length,mass\n0,P69905,142,15258\n";
/// let is_data = |row: &protmetric_io::table::Row| row.number(2).is_ok();
/// let mut table = Table::new(Reader::new(text.as_bytes())?, &[Role::ID, MASS], is_data)?;
/// let mass = table.choose(MASS, None, &table.columns())?;
/// assert_eq!(table.next().unwrap()?.number(mass)?, 15258.0);
/// # Ok::<(), protmetric_io::table::Error>(())
/// ```
#[derive(Debug)]
pub struct Table<R> {
    rest: Reader<R>,
    /// Rows that were read ahead. The sample is their end, from `sample` on.
    held: VecDeque<Row>,
    sample: usize,
    above: Vec<Row>,
    headings: Vec<String>,
    width: usize,
    is_numbered: bool,
}

/// The result of reading a table against the caller's ids, with what was left out on the way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joined<T> {
    /// The labels, pairs, scores or profiles.
    pub value: T,
    /// The ids, or pairs of ids, that joined nothing and were left out.
    pub unknown: Vec<String>,
    /// The lines at the top that were taken for titles and a header.
    pub header_lines: usize,
    /// The column that was taken, and for what, if there was a choice: `3 (mass) for the scores`.
    pub choice: Option<String>,
}

impl<R: BufRead> Table<R> {
    /// Finds the header. It stands above the first row that `is_data`, as one with a known id is,
    /// and the headings of `roles` tell it from titles.
    ///
    /// # Errors
    ///
    /// If reading fails.
    pub fn new(
        mut rest: Reader<R>,
        roles: &[Role],
        is_data: impl Fn(&Row) -> bool,
    ) -> Result<Self, Error> {
        let (mut rows, mut first) = (Vec::new(), None);
        while rows.len() < first.map_or(MOST_HELD, |first| first + SAMPLE) {
            let Some(row) = rest.next().transpose()? else { break };
            first = first.or_else(|| is_data(&row).then_some(rows.len()));
            rows.push(row);
        }
        if rows.is_empty() {
            return Err(Error::Empty);
        }
        let by_spaces = rest.delimiter() == ' ';
        let top = HeaderSearch { data: &rows[first.unwrap_or(rows.len() / 2)..], roles, by_spaces };
        let doubtful = &rows[..first.unwrap_or(rows.len())];
        let (titles, has_header) = match (top.known_header(doubtful), first) {
            (Some(titles), _) => (titles, true),
            (None, Some(_)) => top.unknown_header(doubtful),
            (None, None) => (0, false),
        };
        let headings = match has_header {
            true => top.headings(&rows[titles]),
            false => commented_headings(&mut rest, &top),
        };
        let (width, is_numbered) = (top.width().max(headings.len()), top.is_numbered());
        let above: Vec<_> = rows.drain(..titles + usize::from(has_header)).collect();
        let sample = first.map_or(0, |first| first - above.len());
        Ok(Self { rest, held: rows.into(), sample, above, headings, width, is_numbered })
    }

    /// The rows above the data: any titles, then the header if there is one.
    pub fn above(&self) -> &[Row] {
        &self.above
    }

    /// Whether the columns have headings.
    pub fn has_header(&self) -> bool {
        !self.headings.is_empty()
    }

    /// A column's heading, which is empty if it has none.
    pub fn heading(&self, column: usize) -> &str {
        self.headings.get(column).map_or("", String::as_str)
    }

    /// The first thousand rows of data, to inspect before iterating.
    pub fn sample(&self) -> impl Iterator<Item = &Row> + Clone {
        self.held.iter().skip(self.sample)
    }

    /// A column's values in the [`sample`](Self::sample).
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample().filter_map(move |row| row.value(column))
    }

    /// The columns that have a heading or a value, but for row numbers.
    pub fn columns(&self) -> Vec<usize> {
        let is_used =
            |&at: &usize| !self.heading(at).is_empty() || self.values(at).next().is_some();
        (usize::from(self.has_row_numbers())..self.width).filter(is_used).collect()
    }

    /// Whether most of a column's values are numbers.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numbers = self.sample().filter(|row| row.number(column).is_ok()).count();
        2 * numbers > self.values(column).count()
    }

    /// Those of the `candidates` that have the best heading for a role.
    pub fn headed(&self, role: Role, candidates: &[usize]) -> Vec<usize> {
        let rank = |&column: &usize| role.rank(self.heading(column));
        let best = candidates.iter().filter_map(rank).min();
        candidates.iter().copied().filter(|at| best.is_some() && rank(at) == best).collect()
    }

    /// The column for a role: the one `given`, or else the candidate that is headed for it, or
    /// else the only candidate.
    ///
    /// # Errors
    ///
    /// If that leaves none, or several.
    pub fn choose(
        &self,
        role: Role,
        given: Option<&Column>,
        candidates: &[usize],
    ) -> Result<usize, Error> {
        let headed = self.headed(role, candidates);
        match (given, if headed.is_empty() { candidates } else { &headed }) {
            (Some(&Column::Position(column)), _) => Ok(column),
            (Some(Column::Heading(name)), _) => {
                let position = |is: &dyn Fn(&String) -> bool| self.headings.iter().position(is);
                let found = position(&|h| h == name).or(position(&|h| plain(h) == plain(name)));
                found.ok_or_else(|| Error::NoColumn(format!("{role} that is headed {name:?}")))
            }
            (None, &[only]) => Ok(only),
            (None, []) => Err(Error::NoColumn(role.to_string())),
            (None, several) => {
                let columns = several.iter().map(|&column| self.describe(column)).collect();
                Err(Error::Ambiguous { role, columns })
            }
        }
    }

    /// The columns that hold known ids. If fewer than `count` do, the headed or first ones, in
    /// which the ids are then reported as unknown.
    pub(crate) fn id_columns(&self, count: usize, is_known: impl Fn(&str) -> bool) -> Vec<usize> {
        let joins = |at| self.sample().filter(|row| row.cell(at).is_ok_and(&is_known)).count();
        let mut counts: Vec<_> = self.columns().into_iter().map(|at| (joins(at), at)).collect();
        // A word of another column may be a gene's symbol by chance.
        let most = counts.iter().map(|&(joined, _)| joined).max().unwrap_or(0);
        if counts.iter().filter(|(joined, _)| 4 * joined > most).count() >= count {
            counts.retain(|(joined, _)| 4 * joined > most);
        }
        let mut found = Vec::new();
        for (_, column) in counts.into_iter().filter(|&(joined, _)| joined > 0) {
            // Where ids are numbers, so are lengths and counts.
            if found.len() < count || !self.is_numeric(column) || self.has_header() {
                found.push(column);
            }
        }
        let numbers = (self.has_row_numbers() && joins(0) > 0).then_some(0);
        for column in numbers.into_iter().chain(self.columns()).chain(0..) {
            if found.len() >= count {
                break;
            }
            found.extend((!found.contains(&column)).then_some(column));
        }
        found.sort_unstable();
        found
    }

    /// Gives a standard layout's headings to the columns from `first` on.
    #[cfg(feature = "matrix")]
    pub(crate) fn head(&mut self, first: usize, headings: &str) {
        let headings = std::iter::repeat_n("", first).chain(headings.split(' '));
        self.headings = headings.map(String::from).collect();
    }

    pub(crate) fn is_split_by_spaces(&self) -> bool {
        self.rest.delimiter() == ' '
    }

    /// A column's number and heading, for a message.
    pub(crate) fn describe(&self, column: usize) -> String {
        match (self.heading(column), self.values(column).next()) {
            ("", None) => (column + 1).to_string(),
            ("", Some(value)) => format!("{} ({:.20}, …)", column + 1, value),
            (heading, _) => format!("{} ({heading})", column + 1),
        }
    }

    /// A result, with the lines that were set aside for it.
    pub(crate) fn joined<T>(&self, value: T, unknown: Vec<String>) -> Joined<T> {
        Joined { value, unknown, header_lines: self.above.len(), choice: None }
    }

    fn has_row_numbers(&self) -> bool {
        let numbers = self.held.iter().map(|row| row.number(0).ok());
        let counts_from =
            |start| numbers.clone().zip(start..).all(|(n, at)| n == Some(f64::from(at)));
        let id_headings = self.headings.iter().filter(|heading| Role::ID.matches(heading)).count();
        self.is_numbered
            && self.width > 1
            && match plain(self.heading(0)).as_str() {
                "" | "unnamed0" | "index" if self.has_header() => true,
                heading if Role::ID.matches(heading) && id_headings == 1 => false,
                _ => self.held.len() > 1 && (counts_from(0) || counts_from(1)),
            }
    }
}

impl<R: BufRead> Iterator for Table<R> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let row = self.held.pop_front().map(Ok).or_else(|| self.rest.next())?;
            // Files that were joined repeat their header.
            let header = self.above.last().filter(|_| self.has_header());
            if !row.as_ref().is_ok_and(|row| header.is_some_and(|h| h.cells().eq(row.cells()))) {
                return Some(row);
            }
        }
    }
}

/// The headings in BLAST's or DIAMOND's `# Fields:`, or in a last comment of the data's width.
fn commented_headings(reader: &mut Reader<impl BufRead>, top: &HeaderSearch<'_>) -> Vec<String> {
    let comments = std::mem::take(&mut reader.comments);
    if let Some(fields) = comments.iter().rev().find_map(|(_, c)| c.trim().strip_prefix("Fields:"))
    {
        return fields.split(',').map(|field| field.trim().into()).collect();
    }
    let last = comments.last().and_then(|(line, text)| reader.split(*line, text).ok());
    let header = last.filter(|row| {
        row.width() >= top.width() && top.known_header(std::slice::from_ref(row)).is_some()
    });
    header.map_or_else(Vec::new, |row| top.headings(&row))
}
