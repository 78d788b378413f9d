use std::{fmt, ops::Range};

/// The size of a table of scores, and how its rows relate to its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// N items, all against all, where a pair scores exactly the same in both directions.
    Symmetric(usize),
    /// N items, all against all, where the direction matters.
    Directed(usize),
    /// Queries against references.
    Cross {
        /// The number of queries.
        rows: usize,
        /// The number of references.
        columns: usize,
    },
}

impl Shape {
    /// The shape of queries against references, or with `None`, of the references against each
    /// other.
    pub fn new(queries: Option<usize>, references: usize, is_symmetric: bool) -> Self {
        match queries {
            Some(rows) => Self::Cross { rows, columns: references },
            None if is_symmetric => Self::Symmetric(references),
            None => Self::Directed(references),
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        let (Self::Symmetric(rows) | Self::Directed(rows) | Self::Cross { rows, .. }) = self;
        rows
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        let (Self::Symmetric(n) | Self::Directed(n) | Self::Cross { columns: n, .. }) = self;
        n
    }

    /// Whether row `i` and column `i` are the same item.
    pub fn is_one_collection(self) -> bool {
        !matches!(self, Self::Cross { .. })
    }

    /// Whether it is [symmetric](Self::Symmetric), so that one triangle holds every score.
    pub fn is_symmetric(self) -> bool {
        matches!(self, Self::Symmetric(_))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symmetric(n) => write!(f, "{n} × {n} (symmetric)"),
            Self::Directed(n) => write!(f, "{n} × {n} (directed)"),
            Self::Cross { rows, columns } => write!(f, "{rows} queries × {columns} references"),
        }
    }
}

/// A rectangle in a table of scores: a range of rows by a range of columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// Its rows.
    pub rows: Range<usize>,
    /// Its columns.
    pub columns: Range<usize>,
}

impl Block {
    /// The number of pairs.
    pub fn area(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// Every `(row, column)`, row after row.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| (row, column)))
    }

    /// The block with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self { rows: self.columns.clone(), columns: self.rows.clone() }
    }
}

/// Cuts a range at every multiple of `size`. For each piece it gives the number of its group of
/// `size` items, its place in that group, and its offset in the range.
#[doc(hidden)]
#[inline(always)]
pub fn cut(
    items: &Range<usize>,
    size: usize,
) -> impl Iterator<Item = (usize, Range<usize>, usize)> + use<> {
    let Range { start, end } = *items;
    (start / size..if start < end { end.div_ceil(size) } else { 0 }).map(move |group| {
        let first = group * size;
        (group, start.max(first) - first..(end - first).min(size), first.saturating_sub(start))
    })
}

/// The size of [`Block`] that a scorer prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The most rows. Collectors take fewer when threads would otherwise idle.
    pub rows: usize,
    /// The most columns. Collectors cut rows at multiples of it.
    pub columns: usize,
}

impl Tile {
    /// A tile of `rows` rows and every column.
    pub const fn whole_rows(rows: usize) -> Self {
        Self { rows, columns: usize::MAX }
    }
}

impl Default for Tile {
    fn default() -> Self {
        Self { rows: 32, columns: 256 }
    }
}
