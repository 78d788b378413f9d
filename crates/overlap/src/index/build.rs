//! Making an index, and choosing its route.

use std::sync::Arc;

use fearless_simd::Level;
use rayon::prelude::*;
use sprs::CsVec;

use super::{Index, Route, Shared};
use crate::{
    Error, Row, Sum, Value,
    columns::Columns,
    lanes::{LANES, Packed, WIDEST},
    postings::{Builder, Sharing, Sizes},
};

/// The entries of a lean index that are held as rows at a time, about.
const BATCH_ENTRIES: usize = 1 << 22;

impl<V: Value> Index<V> {
    /// Indexes vectors by the route that should be fastest for `sums`. Other sums work too.
    ///
    /// # Errors
    ///
    /// If the vectors differ in dimension, are too many, or hold too large values.
    pub fn new(vectors: Vec<CsVec<V>>, sums: &[Sum<V>]) -> Result<Self, Error> {
        Self::build(vectors, |sharing, shape| cheaper_route(sharing, shape, sums))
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
        choose: impl Fn(Sharing, (usize, usize)) -> Route,
    ) -> Result<Self, Error> {
        u32::try_from(vectors.len()).map_err(|_| Error::TooMany)?;
        let (dimension, entries) =
            (vectors.first().map_or(0, CsVec::dim), vectors.iter().map(CsVec::nnz).sum());
        let codes =
            |all: &mut Vec<_>| vectors.iter().for_each(|vector| all.extend(vector.indices()));
        let columns = Columns::new(dimension, entries, codes)?;
        Self::of_rows(columns.rows(vectors)?.into(), columns, choose)
    }

    /// The route that [`new`](Self::new) would take for other sums.
    pub(super) fn route_for(&self, sums: &[Sum<V>]) -> Route {
        let Shared { sharing, rows, columns, .. } = &*self.shared;
        cheaper_route(*sharing, (rows.len(), columns.width()), sums)
    }

    /// An index of the same rows by another route.
    pub(super) fn rerouted(&self, route: Route) -> Result<Self, Error> {
        Self::of_rows(self.shared.rows.clone(), self.shared.columns.clone(), |_, _| route)
    }

    fn of_rows(
        rows: Arc<[Row<V>]>,
        columns: Columns,
        choose: impl Fn(Sharing, (usize, usize)) -> Route,
    ) -> Result<Self, Error> {
        let width = columns.width();
        let mut sizes = Sizes::new(width, &rows)?;
        sizes.add(&rows);
        let sharing = sizes.sharing(rows.len());

        let mut shared = Shared::new(columns, sharing);
        shared.add_moments(&rows);
        match choose(sharing, (rows.len(), width)) {
            Route::Lanes => shared.packed = Packed::new(&rows, width)?,
            Route::Postings => {
                let mut builder = Builder::new(sizes)?;
                builder.add(&rows);
                shared.postings = Some(builder.finish_with_bitmaps()?);
            }
        }
        Ok(Self { shared: Arc::new(Shared { rows, ..shared }), level: Level::new() })
    }

    /// An inverted index in a third of the memory, which does not keep its `count` vectors but
    /// calls `vector` whenever it needs one. `entries` estimates their non-zero values in all.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn lean(
        count: usize,
        entries: usize,
        vector: impl Fn(usize) -> CsVec<V> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        u32::try_from(count).map_err(|_| Error::TooMany)?;
        let size = count.div_ceil(entries / BATCH_ENTRIES + 1).max(1);
        let batches = || {
            (0..count)
                .step_by(size)
                .map(|first| (first..count.min(first + size)).into_par_iter().map(&vector))
        };
        let codes = |all: &mut Vec<_>| {
            for batch in batches() {
                batch.collect::<Vec<_>>().iter().for_each(|vector| all.extend(vector.indices()));
            }
        };
        let columns = Columns::new(if count > 0 { vector(0).dim() } else { 0 }, entries, codes)?;
        let rows =
            || batches().map(|batch| batch.map(|v| columns.row(v)).collect::<Result<Vec<_>, _>>());

        let mut sizes =
            Sizes::new(columns.width(), &rows().next().transpose()?.unwrap_or_default())?;
        rows().try_for_each(|rows| rows.map(|rows| sizes.add(&rows)))?;
        let mut shared = Shared::new(Columns::all(0), sizes.sharing(count));
        let mut builder = Builder::new(sizes)?;
        for rows in rows() {
            let rows = rows?;
            builder.add(&rows);
            shared.add_moments(&rows);
        }
        let postings = Some(builder.finish_with_bitmaps()?);
        let shared = Shared { columns, postings, remake: Some(Box::new(vector)), ..shared };
        Ok(Self { shared: Arc::new(shared), level: Level::new() })
    }
}

impl<V: Value> Shared<V> {
    fn new(columns: Columns, sharing: Sharing) -> Self {
        let (rows, totals, squares) = Default::default();
        Self { columns, rows, remake: None, totals, squares, postings: None, packed: None, sharing }
    }

    fn add_moments(&mut self, rows: &[Row<V>]) {
        self.totals.extend(rows.iter().map(|row| row.moments.total));
        self.squares.extend(rows.iter().map(|row| row.moments.squares));
    }
}

/// Compares the cycles that each route should take for an average pair of references.
fn cheaper_route<V: Value>(pair: Sharing, (rows, width): (usize, usize), sums: &[Sum<V>]) -> Route {
    if !sums.iter().all(Sum::is_over_shared) {
        return Route::Lanes;
    }
    // A lane costs more where many stand idle, and where a panel outgrows the cache.
    let waste = (LANES as f64 / rows.max(1) as f64).max(1.0)
        * if width > WIDEST { LANES as f64 } else { 1.0 };
    let fetch = match width {
        ..=2048 => 0.0,
        2049..=16384 => 0.04,
        _ => 0.2,
    };
    let costs = || sums.iter().map(|sum| sum.kernel.cost());
    let lanes = pair.columns * waste * costs().map(|cost| cost.lane + fetch).sum::<f64>();
    // Ones are counted through their lists or through bitmaps, whichever is faster.
    let ones = (2.0 * pair.ones).min(0.015 * pair.columns + 1.0);
    let postings = ones + pair.others * (4.0 + costs().map(|cost| cost.other).sum::<f64>());
    if lanes < postings { Route::Lanes } else { Route::Postings }
}
