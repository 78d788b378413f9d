mod build;
mod squares;

use std::{borrow::Cow, fmt, ops::Range, sync::Arc};

use fearless_simd::Level;
use protmetric_pairwise::Tile;
use sprs::CsVec;

pub use self::squares::{Square, Squares};
use crate::{
    Error, Moments, Pair, Row, Scratch, Sum, Value,
    columns::Columns,
    lanes::{Job, LANES, Packed},
    postings::{Postings, Query, Sharing},
};

/// The algorithm by which an [`Index`] computes its sums. Sums of reals may differ between routes
/// in their last bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// An inverted index, with a posting list for each column. It suits sparse rows.
    Postings,
    /// Dense panels, with a reference in each SIMD lane. It suits rows that share many columns.
    Lanes,
}

/// Enough rows to repay packing a panel, and few enough to stay in cache. It is not a power of 2,
/// at which stride a block's rows would evict each other.
const SQUARE: usize = 5 * LANES;

/// Makes the vector of a reference again.
type Remake<V> = Box<dyn Fn(usize) -> CsVec<V> + Send + Sync>;

/// An index of sparse reference vectors, which computes [`Sum`]s with any query vectors. Clones
/// share it.
#[derive(Clone)]
pub struct Index<V = u32> {
    shared: Arc<Shared<V>>,
    level: Level,
}

struct Shared<V> {
    columns: Columns,
    /// The rows, unless they are made again whenever they are needed.
    rows: Arc<[Row<V>]>,
    remake: Option<Remake<V>>,
    totals: Vec<f64>,
    squares: Vec<f64>,
    postings: Option<Postings<V>>,
    packed: Option<Packed>,
    sharing: Sharing,
}

impl<V: Value> Index<V> {
    /// Uses another SIMD level than the processor's best.
    #[doc(hidden)]
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The route that it took.
    pub fn route(&self) -> Route {
        if self.shared.postings.is_some() { Route::Postings } else { Route::Lanes }
    }

    /// The size of block that is filled fastest.
    pub fn tile(&self) -> Tile {
        match (self.route(), &self.shared.packed) {
            (Route::Postings, _) => Tile::whole_rows(1),
            (Route::Lanes, Some(_)) => Tile { rows: LANES, columns: SQUARE },
            (Route::Lanes, None) => Tile { rows: SQUARE, columns: SQUARE },
        }
    }

    /// Whether so few pairs share a column that a search is faster by [`list`](Self::list).
    pub fn is_sparse(&self) -> bool {
        let Sharing { ones, others, .. } = self.shared.sharing;
        self.route() == Route::Postings && ones + others < 0.3
    }

    /// The total and the sum of squares of each reference.
    pub fn moments(&self) -> impl ExactSizeIterator<Item = Moments> {
        let Shared { totals, squares, .. } = &*self.shared;
        totals.iter().zip(squares).map(|(&total, &squares)| Moments { total, squares })
    }

    /// A range of the references, as rows to query with.
    ///
    /// # Panics
    ///
    /// If one does not exist, or a [lean](Self::lean) index is not given its vector again.
    pub fn references(&self, range: Range<usize>) -> Cow<'_, [Row<V>]> {
        let Shared { columns, rows, remake, .. } = &*self.shared;
        let Some(remake) = remake else { return Cow::Borrowed(&rows[range]) };
        range.map(|i| columns.row(remake(i)).expect("this vector has been indexed")).collect()
    }

    /// Converts query vectors to this index's rows.
    ///
    /// # Errors
    ///
    /// If a vector has another dimension than the references, or holds too large values.
    pub fn queries(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        self.shared.columns.rows(vectors)
    }

    /// Lines up a row and one reference. Their sums are exactly those that [`fill`](Self::fill)
    /// gives.
    pub fn pair(&self, row: &Row<V>, reference: usize) -> Pair<V> {
        Pair::of_rows(row, &self.references(reference..reference + 1)[0], self.route())
    }

    /// Computes a sum for each of `rows` with each of `references`, into `out` in row-major order.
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
        self.fill_each(std::slice::from_ref(sum), rows, references, scratch, &mut [out]);
    }

    /// As [`fill`](Self::fill), for several sums in one pass over the posting lists.
    ///
    /// # Panics
    ///
    /// As for `fill`, and unless there is a block for each sum.
    pub fn fill_each(
        &self,
        sums: &[Sum<V>],
        rows: &[Row<V>],
        references: Range<usize>,
        scratch: &mut Scratch,
        blocks: &mut [&mut [f64]],
    ) {
        let width = references.len();
        let fits =
            blocks.len() == sums.len() && blocks.iter().all(|b| b.len() == rows.len() * width);
        assert!(fits, "one result for each sum and pair");
        let Shared { columns, totals, postings, packed, .. } = &*self.shared;
        match postings {
            _ if rows.is_empty() || width == 0 => {}
            Some(postings) if sums.iter().all(Sum::is_over_shared) => {
                for (i, row) in rows.iter().enumerate() {
                    let mut out: Vec<_> =
                        blocks.iter_mut().map(|b| &mut b[i * width..][..width]).collect();
                    postings.fill(
                        &self.query(sums, row, references.clone()),
                        &mut scratch.walk,
                        &mut out,
                    );
                }
            }
            // Each sum keeps to its own route, whatever it is filled with.
            Some(_) if sums.len() > 1 => {
                for (sum, out) in sums.iter().zip(blocks) {
                    self.fill(sum, rows, references.clone(), scratch, out);
                }
            }
            _ => {
                let first = if packed.is_some() { 0 } else { references.start };
                let last = if packed.is_some() { totals.len() } else { references.end };
                let all = self.references(first..last);
                for (sum, out) in sums.iter().zip(blocks) {
                    sum.kernel.by_lanes(&mut Job {
                        rows,
                        references: &all,
                        columns: references.start - first..references.end - first,
                        packed: packed.as_ref(),
                        width: columns.width(),
                        reversed: sum.reversed,
                        level: self.level,
                        scratch,
                        out,
                    });
                }
            }
        }
    }

    /// Finds the references that share a column with `row`, in time proportional to what they
    /// share.
    ///
    /// They are written to `listed` in any order, and each sum's values for them to one of
    /// `values`.
    ///
    /// # Panics
    ///
    /// Unless the route is postings, and each sum is [over shared columns](Sum::is_over_shared).
    pub fn list(
        &self,
        sums: &[Sum<V>],
        row: &Row<V>,
        references: Range<usize>,
        scratch: &mut Scratch,
        (listed, values): (&mut Vec<u32>, &mut [Vec<f64>]),
    ) {
        let postings = self.shared.postings.as_ref().expect("only postings can list references");
        postings.list(&self.query(sums, row, references), &mut scratch.walk, (listed, values));
    }

    fn query<'a>(
        &'a self,
        sums: &'a [Sum<V>],
        row: &'a Row<V>,
        references: Range<usize>,
    ) -> Query<'a, V> {
        let totals = &self.shared.totals[references.clone()];
        Query { sums, row, references, totals, level: self.level }
    }
}

impl<V: Value> fmt::Debug for Index<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.shared.totals.len();
        f.debug_struct("Index").field("rows", &rows).field("route", &self.route()).finish()
    }
}
