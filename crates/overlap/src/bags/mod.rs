//! Dot products of *bags*: k-mer vectors that are given uncounted, as a code for each occurrence,
//! in any order.
//!
//! Nothing is sorted or tallied, which is most of the time of an [`Index`](crate::Index) where
//! each sequence is counted under dozens of patterns.

mod dense;
mod layout;
mod lists;
mod panel;
mod rows;
mod sparse;

use std::ops::Range;

use fearless_simd::Level;
use protmetric_pairwise::{Tile, prefetch};

use self::{dense::Dense, panel::Panel, rows::Rows, sparse::Sparse};
use crate::{Error, Scratch, bits::PER_LINE};

/// The bags of some rows. Each row has one for each member of each family.
///
/// A product is the sum over all members. What a family's bags have in common is compared only
/// once, which suits patterns that are shifts of each other.
pub trait BagSource: Sync {
    /// For each row, the most codes in one of its bags.
    fn lengths(&self) -> &[usize];

    /// Appends the codes that are in the bags of all members of a family.
    fn common(&self, family: usize, row: usize, codes: &mut Vec<usize>);

    /// Appends the rest of one member's bag.
    fn own(&self, family: usize, member: usize, row: usize, codes: &mut Vec<usize>);
}

/// Reference bags, prepared for dot products.
///
/// ```
/// use protmetric_overlap::{BagIndex, BagSource, Scratch};
///
/// struct Two;
/// impl BagSource for Two {
///     fn lengths(&self) -> &[usize] {
///         &[3, 2]
///     }
///     fn common(&self, _: usize, row: usize, codes: &mut Vec<usize>) {
///         codes.extend([&[4, 0, 4][..], &[8, 4]][row]);
///     }
///     fn own(&self, _: usize, _: usize, _: usize, _: &mut Vec<usize>) {}
/// }
///
/// let index = BagIndex::new(99, &[1], &Two)?.unwrap();
/// let mut out = [0.0; 4];
/// index.add(1.0, (index.references(), 0..2), 0..2, &mut Scratch::default(), &mut out);
/// assert_eq!(out, [5.0, 2.0, 2.0, 2.0]);
/// # Ok::<(), protmetric_overlap::Error>(())
/// ```
#[derive(Debug)]
pub struct BagIndex {
    route: Route,
    references: Bags,
    squares: Vec<u64>,
    level: Level,
}

#[derive(Debug)]
enum Route {
    Dense(Dense),
    Sparse(Sparse),
}

/// Bags in the columns of one [`BagIndex`], and for use only with that index.
#[derive(Debug)]
pub struct Bags {
    /// Empty on the sparse route.
    panels: Vec<Panel>,
    /// What is looked up in each of the route's lists.
    listed: Vec<Rows>,
}

/// An index's route and references, and the dot product of each with itself.
type Built<R> = Option<(R, Bags, Vec<u64>)>;

impl BagIndex {
    /// The size of block that is filled fastest.
    pub const TILE: Tile = Tile::whole_rows(PER_LINE);

    /// Indexes references whose codes are below `dimension`, in families of so many `members`.
    ///
    /// It is `None` where codes repeat so much, in one bag or across them, that an
    /// [`Index`](crate::Index) is faster.
    ///
    /// # Errors
    ///
    /// If the codes are more than was said, too many to number, or do not fit in memory.
    pub fn new(
        dimension: usize,
        members: &[usize],
        source: &impl BagSource,
    ) -> Result<Option<Self>, Error> {
        u32::try_from(source.lengths().len()).map_err(|_| Error::TooMany)?;
        let built = if Dense::suits(dimension, members, source) {
            Dense::new(dimension, members, source)?.map(|(a, b, c)| (Route::Dense(a), b, c))
        } else {
            Sparse::new(dimension, members, source)?.map(|(a, b, c)| (Route::Sparse(a), b, c))
        };
        let level = Level::new();
        Ok(built.map(|(route, references, squares)| Self { route, references, squares, level }))
    }

    /// Uses another SIMD level than the processor's best.
    #[doc(hidden)]
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The references.
    pub fn references(&self) -> &Bags {
        &self.references
    }

    /// The dot product of each reference with itself.
    pub fn squares(&self) -> &[u64] {
        &self.squares
    }

    /// Makes other bags, of the same families, to compare with the references.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn queries(&self, source: &impl BagSource) -> Result<Bags, Error> {
        match &self.route {
            Route::Dense(dense) => dense.queries(source),
            Route::Sparse(sparse) => sparse.queries(source),
        }
    }

    /// Adds to `out` `weight` times the dot product of some bags with some references, row after row.
    ///
    /// # Panics
    ///
    /// If `out` has another length, a row or reference does not exist, or the bags are another
    /// index's.
    pub fn add(
        &self,
        weight: f64,
        (bags, rows): (&Bags, Range<usize>),
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        assert_eq!(out.len(), rows.len() * references.len(), "one result for each pair");
        let job = Job { weight, bags, rows, references, level: self.level };
        match &self.route {
            _ if out.is_empty() => {}
            Route::Dense(dense) => dense.add(&job, &self.references.panels, scratch, out),
            Route::Sparse(sparse) => sparse.add(&job, out),
        }
    }
}

struct Job<'a> {
    weight: f64,
    bags: &'a Bags,
    rows: Range<usize>,
    references: Range<usize>,
    level: Level,
}

impl Job<'_> {
    /// Each row with its sums. Lists would touch those in scattered order, so they are fetched first.
    fn rows<'a>(&self, out: &'a mut [f64]) -> impl Iterator<Item = (usize, &'a mut [f64])> {
        let fetch =
            |sums: &&mut [f64]| (0..sums.len()).step_by(8).for_each(|at| prefetch(sums, at));
        self.rows.clone().zip(out.chunks_exact_mut(self.references.len()).inspect(fetch))
    }
}
