use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::Level;
use sprs::CsVec;

use crate::{
    Error, Pair, Row, Sum, Value,
    columns::Columns,
    lanes::{LANES, WIDEST},
    postings::{Postings, column_sizes},
};

/// How an [`Index`] computes its sums. Sums of reals may differ between routes in their last bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Through an inverted index. Best filled one whole row at a time.
    Postings,
    /// Across vector lanes. Best filled in squares of [`Route::SQUARE`].
    Lanes,
}

impl Route {
    /// Enough rows to repay packing a panel, and few enough to stay in cache. It is not a power
    /// of 2, at which stride a block's rows would evict each other.
    pub const SQUARE: usize = 5 * LANES;
}

/// Reference rows, prepared for sums with any rows.
#[derive(Clone, Debug)]
pub struct Index<V = u32> {
    columns: Columns,
    rows: Vec<Row<V>>,
    totals: Vec<f64>,
    postings: Option<Postings<V>>,
    level: Level,
}

impl<V: Value> Index<V> {
    /// Indexes vectors by the route that should be fastest for `sums`. Other sums work too.
    ///
    /// # Errors
    ///
    /// If the vectors differ in dimension, are too many, or hold too large values.
    pub fn new(vectors: Vec<CsVec<V>>, sums: &[Sum<V>]) -> Result<Self, Error> {
        Self::build(vectors, |sizes, rows| cheaper_route(sizes, rows, sums))
    }

    /// Indexes vectors by a given route.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn by_route(vectors: Vec<CsVec<V>>, route: Route) -> Result<Self, Error> {
        Self::build(vectors, |_, _| route)
    }

    fn build(
        vectors: Vec<CsVec<V>>,
        choose: impl Fn(&[u32], usize) -> Route,
    ) -> Result<Self, Error> {
        let (columns, rows) = Columns::of(vectors)?;
        let sizes = column_sizes(&rows, columns.width());
        let sparse = choose(&sizes, rows.len()) == Route::Postings;
        let postings = sparse.then(|| Postings::new(&rows, &sizes));
        let totals = rows.iter().map(|row| row.moments.total).collect();
        Ok(Self { columns, rows, totals, postings, level: Level::new() })
    }

    /// Uses another SIMD level than the processor's best.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The route.
    pub fn route(&self) -> Route {
        if self.postings.is_some() { Route::Postings } else { Route::Lanes }
    }

    /// The references.
    pub fn rows(&self) -> &[Row<V>] {
        &self.rows
    }

    /// Makes rows of other vectors, to compare with the references.
    ///
    /// # Errors
    ///
    /// If a vector has another dimension than the references, or holds too large values.
    pub fn queries(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        self.columns.rows(vectors)
    }

    /// A row and one reference, whose sums have the bits that [`fill`](Self::fill) gives.
    pub fn pair(&self, row: &Row<V>, reference: usize) -> Pair<V> {
        Pair::of_rows(row, &self.rows[reference], self.route())
    }

    /// Overwrites `out` with the sum of each of `rows` with each of `references`, row after row.
    ///
    /// # Panics
    ///
    /// If `out` has another length, a reference does not exist, or the rows are another index's.
    pub fn fill(
        &self,
        sum: &Sum<V>,
        rows: &[Row<V>],
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        assert_eq!(out.len(), rows.len() * references.len(), "one result for each pair");
        if out.is_empty() {
            return;
        }
        let mut job = Job {
            rows,
            columns: &self.rows[references.clone()],
            totals: &self.totals[references.clone()],
            references,
            width: self.columns.width(),
            reversed: sum.reversed,
            level: self.level,
            scratch,
            out,
        };
        match &self.postings {
            Some(postings) => sum.kernel.by_postings(postings, &mut job),
            None => sum.kernel.by_lanes(&mut job),
        }
    }
}

/// Compares the cycles that each route should take for an average pair of references.
fn cheaper_route<V: Value>(column_sizes: &[u32], rows: usize, sums: &[Sum<V>]) -> Route {
    let count = rows.max(1) as f64;
    let total =
        |of: fn(u64) -> u64| column_sizes.iter().map(|&n| u128::from(of(n.into()))).sum::<u128>();
    let columns = total(|n| n) as f64 / count;
    let shared = total(|n| n * n) as f64 / (count * count);
    // A lane costs more where many stand idle, and where a panel outgrows the cache.
    let waste = (LANES as f64 / count).max(1.0);
    let waste = waste * if column_sizes.len() > WIDEST { LANES as f64 } else { 1.0 };
    let fetch = if column_sizes.len() > WIDEST / 16 { 0.15 } else { 0.0 };
    let gain =
        |cost: crate::sum::Cost| shared * cost.posting - columns * (cost.lane + fetch) * waste;
    let gain: f64 = sums.iter().map(|sum| gain(sum.kernel.cost())).sum();
    if gain > 0.0 { Route::Lanes } else { Route::Postings }
}

/// One thread's working memory. Keep it between blocks.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Vec<u64>);

impl Scratch {
    /// Zeros, aligned to a cache line. The borrower must leave zeros behind.
    pub(crate) fn zeros<T: Pod>(&mut self, count: usize) -> &mut [T] {
        const LINE: usize = 64;
        let bytes = count * size_of::<T>();
        if size_of_val(&*self.0) < bytes + LINE {
            self.0 = vec![0; (bytes + LINE).div_ceil(size_of::<u64>())];
        }
        let all: &mut [u8] = bytemuck::cast_slice_mut(&mut self.0);
        let start = all.as_ptr().addr().wrapping_neg() % LINE;
        bytemuck::cast_slice_mut(&mut all[start..start + bytes])
    }
}

/// A block to fill.
pub(crate) struct Job<'a, V> {
    pub(crate) rows: &'a [Row<V>],
    pub(crate) columns: &'a [Row<V>],
    /// The totals of `columns`, and their positions in the index.
    pub(crate) totals: &'a [f64],
    pub(crate) references: Range<usize>,
    pub(crate) width: usize,
    /// Whether the block's columns take the place of x in the sum.
    pub(crate) reversed: bool,
    pub(crate) level: Level,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) out: &'a mut [f64],
}

impl<'a, V> Job<'a, V> {
    /// The rows that are y in the sum, and those that are x.
    pub(crate) fn sides(&self) -> (&'a [Row<V>], &'a [Row<V>]) {
        if self.reversed { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }
}
