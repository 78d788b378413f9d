//! The route for dense rows: a panel of rows side by side, one in each vector lane.
//!
//! The loops run over arrays of fixed length, which the compiler vectorises at each SIMD level.
//! Panels are packed as they are needed, so no dense copy of the collection is ever held.

use fearless_simd::dispatch;

use crate::{Row, Value, index::Job, number::Number};

/// The lanes of a panel of counts: one cache line of bytes.
pub(crate) const LANES: usize = 64;

/// The most columns for which a panel is worth its memory.
pub(crate) const WIDEST: usize = 1 << 18;

/// Up to `L` rows as a dense table, in which a column's cells are neighbours.
pub(crate) struct Panel<'a, C, const L: usize> {
    pub(crate) cells: &'a [[C; L]],
    /// Each lane's total; 1 for an idle lane.
    pub(crate) totals: [f64; L],
    /// The largest sum of squares of any lane.
    pub(crate) squares: f64,
}

/// A sum of one row with every lane of a panel.
pub(crate) trait Fold<V> {
    fn fold<C: Number, const L: usize>(&self, x: &Row<V>, panel: &Panel<'_, C, L>) -> [f64; L];
}

/// Fills a block with sums of counts, from cells of one byte wherever they fit.
pub(crate) fn fill_counts(fold: &impl Fold<u32>, job: &mut Job<'_, u32>) {
    if job.width > WIDEST {
        return fill::<_, 1>(fold, job);
    }
    let (packed, _) = job.sides();
    for (first, rows) in (0..).step_by(LANES).zip(packed.chunks(LANES)) {
        if rows.iter().all(|row| row.largest <= u8::MAX.into()) {
            fill_panel::<_, _, LANES>(fold, job, first, rows, u8::of_count);
        } else {
            fill_panel::<_, _, LANES>(fold, job, first, rows, u32::of_count);
        }
    }
}

/// Fills a block from panels of `L` lanes that hold the values as they are.
pub(crate) fn fill<V: Value, const L: usize>(fold: &impl Fold<V>, job: &mut Job<'_, V>) {
    let (packed, _) = job.sides();
    for (first, rows) in (0..).step_by(L).zip(packed.chunks(L)) {
        fill_panel::<_, _, L>(fold, job, first, rows, |value| value);
    }
}

/// Packs `rows`, which start at `first` on their side of the block, and folds the other side.
fn fill_panel<V: Value, C: Number, const L: usize>(
    fold: &impl Fold<V>,
    job: &mut Job<'_, V>,
    first: usize,
    rows: &[Row<V>],
    cell: impl Fn(V) -> C,
) {
    let (_, streamed) = job.sides();
    let (stride, reversed, out) = (job.columns.len(), job.reversed, &mut *job.out);
    let cells = job.scratch.zeros::<[C; L]>(job.width);
    let (mut totals, mut squares, mut entries) = ([1.0; L], 0_f64, 0);
    for (lane, row) in rows.iter().enumerate() {
        row.entries().for_each(|(column, value)| cells[column][lane] = cell(value));
        totals[lane] = row.moments.total;
        squares = squares.max(row.moments.squares);
        entries += row.columns.len();
    }

    let panel = Panel { cells, totals, squares };
    dispatch!(job.level, _ => for (i, x) in streamed.iter().enumerate() {
        let sums = fold.fold(x, &panel);
        if reversed {
            (first..).zip(&sums[..rows.len()]).for_each(|(row, &sum)| out[row * stride + i] = sum);
        } else if rows.len() == L {
            out[i * stride + first..][..L].copy_from_slice(&sums);
        } else {
            out[i * stride + first..][..rows.len()].copy_from_slice(&sums[..rows.len()]);
        }
    });

    if size_of_val(cells) <= entries * 64 {
        cells.fill([C::default(); L]);
    } else {
        for (lane, row) in rows.iter().enumerate() {
            row.columns.iter().for_each(|&column| cells[column as usize][lane] = C::default());
        }
    }
}
