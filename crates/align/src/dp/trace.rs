//! Traceback: the path of a best alignment, found from the values of the cells alone.
//!
//! A small table is kept whole. Of a large one, only every so many columns are kept as checkpoints,
//! and the stretch after each is filled again when the path gets there. That takes twice the time,
//! and memory m·√n.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Step, Vector},
    recurrence::Recurrence,
    striped::{Column, Stripes},
};

/// The bytes of a table that is kept whole.
const WHOLE: usize = if cfg!(test) { 1 << 10 } else { 1 << 23 };

/// What a column of an alignment holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// A residue of each sequence, identical or not: `M` in a CIGAR string.
    Pair,
    /// A residue of the query against a gap: `I`.
    Insertion,
    /// A residue of the reference against a gap: `D`.
    Deletion,
}

/// A best alignment: its value, the residues of query and target before it, and its operations.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path {
    pub value: i64,
    pub start: [usize; 2],
    pub runs: Vec<(Operation, usize)>,
}

impl Path {
    fn push(&mut self, operation: Operation, count: usize) {
        match self.runs.last_mut() {
            Some((last, run)) if *last == operation => *run += count,
            _ if count > 0 => self.runs.push((operation, count)),
            _ => {}
        }
    }

    /// The positions in query and target of each pair.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let runs = self.runs.iter().scan(self.start, |next, &(operation, count)| {
            let [i, j] = *next;
            next[0] += if operation == Operation::Deletion { 0 } else { count };
            next[1] += if operation == Operation::Insertion { 0 } else { count };
            Some((i..next[0]).zip(j..next[1]))
        });
        runs.flatten()
    }

    /// The global alignment of some residues with none.
    pub(super) fn gap(value: i64, query: usize, target: usize) -> Self {
        let mut path = Self { value, ..Self::default() };
        path.push(Operation::Insertion, query);
        path.push(Operation::Deletion, target);
        path
    }
}

/// The cells of a pair's table, of which one stretch of columns is at hand.
struct Table<'a, S: Simd, T: Cell, const LOCAL: bool> {
    simd: S,
    recurrence: &'a Recurrence,
    stripes: &'a Stripes<S, T, LOCAL>,
    target: &'a [u8],
    /// The columns of a stretch, and the column before each stretch.
    stretch: usize,
    checkpoints: Vec<Column<S, T>>,
    /// The columns before the stretch at hand, and for each of its own the cells and entering gaps.
    first: usize,
    cells: Vec<Vector<S, T>>,
}

impl<S: Simd, T: Cell, const LOCAL: bool> Table<'_, S, T, LOCAL> {
    #[inline(always)]
    fn store(&mut self, column: &Column<S, T>) {
        self.cells.extend(column.rows.iter().map(|row| row.0));
        self.cells.push(column.entering);
    }

    #[inline(always)]
    fn holds(&self, j: usize) -> bool {
        j > self.first && j <= self.first + self.stretch
    }

    #[cold]
    fn refill(&mut self, j: usize) {
        let checkpoint = (j - 1) / self.stretch;
        self.first = checkpoint * self.stretch;
        self.cells.clear();
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut column = self.checkpoints[checkpoint].clone();
                for &letter in self.target[self.first..].iter().take(self.stretch) {
                    self.stripes.advance(&mut column, letter, &mut { self.stripes.rules.zero });
                    self.store(&column);
                }
            },
        );
    }

    /// The value of the cell after `i` residues of the query and `j` of the target.
    #[inline(always)]
    fn value(&mut self, i: usize, j: usize) -> i64 {
        if i == 0 || j == 0 {
            return if i == j { 0 } else { self.recurrence.border() };
        }
        if !self.holds(j) {
            self.refill(j);
        }
        let Stripes { ref rules, height, .. } = *self.stripes;
        let column = &self.cells[(j - 1 - self.first) * (height + 1)..][..=height];
        let (row, lane) = ((i - 1) % height, (i - 1) / height);
        let entering = rules.value(column[height][lane], 0) - self.recurrence.extend() * row as i64;
        rules.value(column[row][lane], 0).max(entering)
    }

    /// The gap that gives a cell its value. Gaps are mostly short, so both kinds are tried in turn.
    #[inline(always)]
    fn gap(&mut self, i: usize, j: usize, value: i64) -> (Operation, usize) {
        let (open, extend) = (self.recurrence.open(), self.recurrence.extend());
        let source = |length: usize| value + open + extend * (length as i64 - 1);
        let mut across = 1;
        for down in 1..=i + j {
            if down <= i && self.value(i - down, j) == source(down) {
                return (Operation::Insertion, down);
            }
            if across <= j && (down > i || self.holds(j - across)) {
                if self.value(i, j - across) == source(across) {
                    return (Operation::Deletion, across);
                }
                across += 1;
            }
        }
        unreachable!("a cell's value comes from a pair or from a gap")
    }
}

/// Neither sequence may be empty. A value that has overflowed comes without its path.
#[inline(always)]
pub(super) fn run<S: Simd, T: Cell, const LOCAL: bool>(
    simd: S,
    recurrence: &Recurrence,
    query: &[u8],
    target: &[u8],
) -> Path {
    let stripes = &Stripes::<S, T, LOCAL>::new(simd, recurrence, query);
    let column_bytes = (stripes.height + 1) * size_of::<Vector<S, T>>();
    let is_small = column_bytes * target.len() <= WHOLE;
    let stretch = if is_small { target.len() } else { (2 * target.len()).isqrt() };
    let cells = Vec::with_capacity(stretch * (stripes.height + 1));
    let checkpoints = vec![stripes.border()];
    let mut table =
        Table { simd, recurrence, stripes, target, stretch, checkpoints, first: 0, cells };
    let best = stripes.fill(
        target,
        #[inline(always)]
        |j, column| {
            if j <= stretch {
                table.store(column);
            }
            if !is_small && j % stretch == 0 {
                table.checkpoints.push(column.clone());
            }
        },
    );

    let mut path = Path { value: best.value, ..Path::default() };
    if !recurrence.is_exact(best.value, T::WIDTH) {
        return path;
    }
    let (mut i, mut j, mut value) = (if LOCAL { 0 } else { query.len() }, best.end, best.value);
    while table.value(i, j) != value {
        i += 1;
    }
    while i > 0 && j > 0 && !(LOCAL && value == 0) {
        let score = recurrence.table()[usize::from(query[i - 1])][usize::from(target[j - 1])];
        if table.value(i - 1, j - 1) + score == value {
            (i, j, value) = (i - 1, j - 1, value - score);
            path.push(Operation::Pair, 1);
        } else {
            let (operation, length) = table.gap(i, j, value);
            *(if operation == Operation::Insertion { &mut i } else { &mut j }) -= length;
            value = table.value(i, j);
            path.push(operation, length);
        }
    }
    if LOCAL {
        path.start = [i, j];
    } else {
        path.push(Operation::Insertion, i);
        path.push(Operation::Deletion, j);
    }
    path.runs.reverse();
    path
}
