//! The route for dense rows: a panel of rows side by side, one in each vector lane.
//!
//! The loops run over arrays of fixed length, which the compiler vectorises at each SIMD level.
//! Panels that would take more memory than their rows are packed as they are needed.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use protmetric_pairwise::{Pages, prefetch};
use rayon::prelude::*;

use crate::{Error, Row, Scratch, Value, number::Number};

/// The lanes of a panel of counts: one cache line of bytes.
pub(crate) const LANES: usize = 64;

/// The lanes whose reals fit in the registers together.
pub(crate) const IN_REGISTERS: usize = 16;

/// The most columns for which a panel is worth its memory.
pub(crate) const WIDEST: usize = 1 << 18;

/// Up to `L` rows as a dense table, in which a column's cells are neighbours.
pub(crate) struct Panel<'a, C, const L: usize> {
    pub(crate) cells: &'a [[C; L]],
    /// The lanes from this one on are not read, and need no sum.
    pub(crate) live: usize,
    /// Each lane's total; 1 for an idle lane.
    pub(crate) totals: [f64; L],
    /// The largest sum of squares of any lane.
    pub(crate) squares: f64,
    /// How many cells to add in `u8` before widening; more would risk overflow.
    pub(crate) run: usize,
}

impl<'a, C, const L: usize> Panel<'a, C, L> {
    fn new<V>(cells: &'a [[C; L]], rows: &[Row<V>]) -> Self {
        let (mut totals, mut squares, mut total) = ([1.0; L], 0_f64, 1_f64);
        for (lane, row) in rows.iter().enumerate() {
            totals[lane] = row.moments.total;
            (squares, total) = (squares.max(row.moments.squares), total.max(row.moments.total));
        }
        let run = (100.0 * cells.len() as f64 / total) as usize;
        Self { cells, live: rows.len(), totals, squares, run }
    }
}

impl<C, const L: usize> Panel<'_, C, L> {
    /// Starts to fetch the cells of the column that comes somewhat after `place`.
    #[inline(always)]
    pub(crate) fn fetch_ahead(&self, columns: &[u32], place: usize) {
        if let Some(&column) = columns.get(place + 16) {
            let lines = (0..L).step_by(64 / size_of::<C>());
            lines.for_each(|lane| prefetch(self.cells.as_flattened(), column as usize * L + lane));
        }
    }
}

/// A sum of one row with every lane of a panel.
pub(crate) trait Fold<V> {
    fn fold<C: Number, const L: usize>(
        &self,
        simd: impl Simd,
        x: &Row<V>,
        panel: &Panel<'_, C, L>,
    ) -> [f64; L];
}

/// The references' panels of bytes, packed once. One with a larger count is left empty.
#[derive(Debug)]
pub(crate) struct Packed(Pages<[u8; LANES]>);

impl Packed {
    /// Packs rows if that takes at most half of their own memory, or little anyway.
    pub(crate) fn new<V: Value>(rows: &[Row<V>], width: usize) -> Result<Option<Self>, Error> {
        let entries: usize = rows.iter().map(|row| row.columns.len()).sum();
        let affordable = (4 * entries).max((32 * entries).min(1 << 25));
        if !V::IS_COUNT || !(1..=WIDEST).contains(&width) || width * rows.len() > affordable {
            return Ok(None);
        }
        let mut cells = Pages::zeros((width * rows.len().div_ceil(LANES)) as u128)?;
        let panels = cells.par_chunks_mut(width).zip(rows.par_chunks(LANES));
        panels.filter(|panel| fit_bytes(panel.1)).for_each(|(cells, rows)| {
            pack(cells, rows, |value| value.count() as u8);
        });
        Ok(Some(Self(cells)))
    }
}

fn fit_bytes<V>(rows: &[Row<V>]) -> bool {
    rows.iter().all(|row| row.largest <= u8::MAX.into())
}

fn pack<V: Value, C, const L: usize>(cells: &mut [[C; L]], rows: &[Row<V>], cell: impl Fn(V) -> C) {
    for (lane, row) in (0..L).zip(rows) {
        row.entries().for_each(|(column, value)| cells[column][lane] = cell(value));
    }
}

/// Fills a block with sums of counts, from cells of one byte wherever they fit.
pub(crate) fn fill_counts(fold: &impl Fold<u32>, job: &mut Job<'_, u32>) {
    /// So few rows are faster one by one than among idle lanes.
    const FEW: usize = 4;
    let (all, wanted) = job.side_in_lanes();
    let packed = job.packed.filter(|_| !job.reversed);
    if job.width > WIDEST || wanted.len() <= FEW {
        return fill::<_, 1>(fold, job);
    }
    let start = if packed.is_some() { wanted.start / LANES * LANES } else { wanted.start };
    for first in (start..wanted.end).step_by(LANES) {
        let part = first.max(wanted.start)..wanted.end.min(first + LANES);
        let (place, whole) = (part.start - wanted.start, &all[first..all.len().min(first + LANES)]);
        match packed {
            Some(packed) if fit_bytes(whole) => {
                let cells = &packed.0[first / LANES * job.width..][..job.width];
                let panel = Panel { live: part.end - first, ..Panel::new(cells, whole) };
                fold_panel(fold, &panel, part.start - first..part.end - first, place, job);
            }
            _ if fit_bytes(&all[part.clone()]) => {
                pack_and_fold::<_, _, LANES>(fold, job, place, &all[part], u8::of_count);
            }
            _ => pack_and_fold::<_, _, LANES>(fold, job, place, &all[part], u32::of_count),
        }
    }
}

/// Fills a block from panels of `L` lanes that hold the values as they are.
pub(crate) fn fill<V: Value, const L: usize>(fold: &impl Fold<V>, job: &mut Job<'_, V>) {
    let (all, wanted) = job.side_in_lanes();
    for (place, rows) in (0..).step_by(L).zip(all[wanted].chunks(L)) {
        pack_and_fold::<_, _, L>(fold, job, place, rows, |value| value);
    }
}

/// Packs `rows`, which start at `place` on their side of the block, and folds the other side.
fn pack_and_fold<V: Value, C: Number, const L: usize>(
    fold: &impl Fold<V>,
    job: &mut Job<'_, V>,
    place: usize,
    rows: &[Row<V>],
    cell: impl Fn(V) -> C,
) {
    let mut scratch = std::mem::take(job.scratch);
    let cells = scratch.zeros::<[C; L]>(job.width);
    pack(cells, rows, cell);
    fold_panel(fold, &Panel::new(cells, rows), 0..rows.len(), place, job);
    if size_of_val(cells) <= 64 * rows.iter().map(|row| row.columns.len()).sum::<usize>() {
        cells.fill([C::default(); L]);
    } else {
        pack(cells, rows, |_| C::default());
    }
    *job.scratch = scratch;
}

/// Folds the other side with some lanes of a panel, which start at `place` on theirs.
fn fold_panel<V: Value, C: Number, const L: usize>(
    fold: &impl Fold<V>,
    panel: &Panel<'_, C, L>,
    lanes: Range<usize>,
    place: usize,
    job: &mut Job<'_, V>,
) {
    let (stride, reversed, out) = (job.columns.len(), job.reversed, &mut *job.out);
    let streamed = if reversed { &job.references[job.columns.clone()] } else { job.rows };
    dispatch!(job.level, simd => for (i, x) in streamed.iter().enumerate() {
        let sums = fold.fold(simd, x, panel);
        if reversed {
            (place..).zip(&sums[lanes.clone()]).for_each(|(row, &sum)| out[row * stride + i] = sum);
        } else if lanes.len() == L {
            out[i * stride + place..][..L].copy_from_slice(&sums);
        } else {
            out[i * stride + place..][..lanes.len()].copy_from_slice(&sums[lanes.clone()]);
        }
    });
}

/// A block to fill.
pub(crate) struct Job<'a, V> {
    pub(crate) rows: &'a [Row<V>],
    /// All the references, and those that are the block's columns.
    pub(crate) references: &'a [Row<V>],
    pub(crate) columns: Range<usize>,
    pub(crate) packed: Option<&'a Packed>,
    pub(crate) width: usize,
    /// Whether the block's columns take the place of x in the sum.
    pub(crate) reversed: bool,
    pub(crate) level: Level,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) out: &'a mut [f64],
}

impl<'a, V> Job<'a, V> {
    /// The side that is y in the sum, and the part of it that the block has.
    fn side_in_lanes(&self) -> (&'a [Row<V>], Range<usize>) {
        match self.reversed {
            true => (self.rows, 0..self.rows.len()),
            false => (self.references, self.columns.clone()),
        }
    }
}
