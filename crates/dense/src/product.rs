//! The blocked product of rows and columns, in `f64` or in 16-bit integers.
//!
//! Columns are packed side by side, one in each vector lane, and a few rows at a time pass over
//! them with their sums in registers. Each sum adds its terms in order, so it has the same bits in
//! any block, for a single pair, and at every SIMD level.

use std::{array::from_fn, ops::Range};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f64x8, i16x32, i32x16, prelude::*};
use protmetric_pairwise::prefetch;

use crate::{Aligned, aligned::LINE};

/// The rows that share each load of the columns.
const ROWS: usize = 6;
/// The panels that share each load of a row, where there are registers for their 24 sums.
const PANELS: usize = 4;

/// What is summed over the places of two vectors.
pub trait Term {
    /// What a vector has at one place, and also a sum.
    type Cell: Pod;
    /// A cache line of cells.
    type Line: Pod;
    /// The same in registers.
    type Lanes<S: Simd>: Copy;

    /// Puts a line in registers.
    fn load<S: Simd>(simd: S, line: &Self::Line) -> Self::Lanes<S>;
    /// Takes it out again.
    fn store<S: Simd>(lanes: Self::Lanes<S>) -> Self::Line;
    /// Adds to each sum the term of `x` and that lane of `y`.
    fn add<S: Simd>(
        simd: S,
        sums: Self::Lanes<S>,
        x: Self::Cell,
        y: Self::Lanes<S>,
    ) -> Self::Lanes<S>;
}

/// Terms of `f64`: (x − y)² if `DIFFERENCE`, or else xy.
#[derive(Debug)]
pub struct Floats<const DIFFERENCE: bool>;
/// The terms of a dot product.
pub type Products = Floats<false>;
/// The terms of a squared distance. Unlike x² + y² − 2xy, they lose nothing when x is near y.
pub type SquaredDifferences = Floats<true>;

impl<const DIFFERENCE: bool> Term for Floats<DIFFERENCE> {
    type Cell = f64;
    type Line = [f64; 8];
    type Lanes<S: Simd> = f64x8<S>;

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &[f64; 8]) -> f64x8<S> {
        (*line).simd_into(simd)
    }

    #[inline(always)]
    fn store<S: Simd>(lanes: f64x8<S>) -> [f64; 8] {
        lanes.into()
    }

    #[inline(always)]
    fn add<S: Simd>(simd: S, sums: f64x8<S>, x: f64, y: f64x8<S>) -> f64x8<S> {
        let x = f64x8::splat(simd, x);
        if DIFFERENCE { (x - y).mul_add_precise(x - y, sums) } else { x.mul_add_precise(y, sums) }
    }
}

/// The terms of a dot product of `i16`, with [two](Self::cell) to a cell. Sums must fit an `i32`.
#[derive(Debug)]
pub struct Integers;

impl Integers {
    /// Two neighbouring values as one cell.
    #[inline(always)]
    pub fn cell([first, second]: [i16; 2]) -> i32 {
        i32::from(first.cast_unsigned()) | i32::from(second) << 16
    }
}

impl Term for Integers {
    type Cell = i32;
    type Line = [i32; 16];
    type Lanes<S: Simd> = i32x16<S>;

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &[i32; 16]) -> i32x16<S> {
        (*line).simd_into(simd)
    }

    #[inline(always)]
    fn store<S: Simd>(lanes: i32x16<S>) -> [i32; 16] {
        lanes.into()
    }

    #[inline(always)]
    fn add<S: Simd>(simd: S, sums: i32x16<S>, x: i32, y: i32x16<S>) -> i32x16<S> {
        let x: i16x32<S> = i32x16::splat(simd, x).bitcast();
        sums + x.pairwise_dot_product(y.bitcast::<i16x32<S>>())
    }
}

/// Columns, packed in panels that are one cache line wide.
#[derive(Debug)]
pub struct Columns<T: Term> {
    cells: Aligned<T::Cell>,
    depth: usize,
}

impl<T: Term> Default for Columns<T> {
    fn default() -> Self {
        Self { cells: Aligned::default(), depth: 0 }
    }
}

impl<T: Term> Columns<T> {
    const LANES: usize = LINE / size_of::<T::Cell>();
    /// Columns are multiplied in groups of so many.
    pub const GROUP: usize = PANELS * Self::LANES;

    /// Replaces the columns with `count` others, each of `depth` cells, which may not be 0.
    #[inline]
    pub fn pack<'a>(
        &mut self,
        count: usize,
        depth: usize,
        column: impl Fn(usize) -> &'a [T::Cell],
    ) {
        self.cells.reuse(count.next_multiple_of(Self::GROUP) * depth);
        self.depth = depth;
        for at in 0..count {
            let panel = &mut self.cells[at / Self::LANES * Self::LANES * depth..];
            for (line, &cell) in panel.chunks_exact_mut(Self::LANES).zip(&column(at)[..depth]) {
                line[at % Self::LANES] = cell;
            }
        }
    }

    /// Overwrites `sums` with those of `count` rows and some columns, which start at a multiple of
    /// [`GROUP`](Self::GROUP). Returns the length of a row of sums, which may end in padding.
    pub fn multiply<'a>(
        &self,
        level: Level,
        (count, row): (usize, impl Fn(usize) -> &'a [T::Cell]),
        columns: Range<usize>,
        sums: &mut Aligned<T::Cell>,
    ) -> usize {
        let (depth, width) = (self.depth, columns.len().next_multiple_of(Self::GROUP));
        let lines = &self.cells[columns.start * depth..][..width * depth];
        let sums = sums.reuse(count.next_multiple_of(ROWS) * width);
        let rows: Vec<[_; ROWS]> = (0..count)
            .step_by(ROWS)
            .map(|first| from_fn(|at| row((first + at).min(count - 1))))
            .collect();
        let (lines, sums) = (bytemuck::cast_slice(lines), bytemuck::cast_slice_mut(sums));
        dispatch!(level, simd => sweep::<T, _>(simd, &rows, lines, depth, sums));
        width
    }
}

#[inline(always)]
fn sweep<T: Term, S: Simd>(
    simd: S,
    rows: &[[&[T::Cell]; ROWS]],
    lines: &[T::Line],
    depth: usize,
    sums: &mut [T::Line],
) {
    if size_of::<S::f64s>() == LINE {
        sweep_by::<T, S, PANELS>(simd, rows, lines, depth, sums);
    } else {
        sweep_by::<T, S, 1>(simd, rows, lines, depth, sums);
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "loops of fixed length keep the sums in registers")]
fn sweep_by<T: Term, S: Simd, const P: usize>(
    simd: S,
    rows: &[[&[T::Cell]; ROWS]],
    lines: &[T::Line],
    depth: usize,
    out: &mut [T::Line],
) {
    let (width, zero) = (lines.len() / depth, T::load(simd, &Zeroable::zeroed()));
    for first in (0..width).step_by(P) {
        let mut panels = [lines; P];
        for p in 0..P {
            panels[p] = &lines[(first + p) * depth..][..depth];
        }
        // The next panels arrive while these are at work, by so many bytes at each step.
        let (mut ahead, step) =
            ((first + P) * depth * LINE, (P * LINE).div_ceil(rows.len().max(P)));
        for (&(mut rows), out) in rows.iter().zip(out.chunks_exact_mut(ROWS * width)) {
            for r in 0..ROWS {
                rows[r] = &rows[r][..depth];
            }
            let (mut sums, mut y) = ([[zero; P]; ROWS], [zero; P]);
            for place in 0..depth {
                prefetch(bytemuck::cast_slice::<_, u8>(lines), ahead);
                ahead += step;
                for p in 0..P {
                    y[p] = T::load(simd, &panels[p][place]);
                }
                for r in 0..ROWS {
                    for p in 0..P {
                        sums[r][p] = T::add(simd, sums[r][p], rows[r][place], y[p]);
                    }
                }
            }
            for r in 0..ROWS {
                let out = &mut out[r * width + first..][..P];
                for p in 0..P {
                    out[p] = T::store(sums[r][p]);
                }
            }
        }
    }
}

/// The sums of `x` with one vector for each place of `out`, with nothing packed.
pub(crate) fn listed<'a, const DIFFERENCE: bool>(
    level: Level,
    x: &[f64],
    y: impl Fn(usize) -> &'a [f64],
    out: &mut [f64],
) {
    /// Each term waits for the one before, so several sums go side by side.
    const AT_ONCE: usize = 4;
    for (first, out) in (0..).step_by(AT_ONCE).zip(out.chunks_mut(AT_ONCE)) {
        let ys: [_; AT_ONCE] = from_fn(|at| &y(first + at.min(out.len() - 1))[..x.len()]);
        let mut sums = [0.0; AT_ONCE];
        dispatch!(level, _ => for (place, &x) in x.iter().enumerate() {
            for at in 0..AT_ONCE {
                let y = ys[at][place];
                let (a, b) = if DIFFERENCE { (x - y, x - y) } else { (x, y) };
                sums[at] = a.mul_add(b, sums[at]);
            }
        });
        out.copy_from_slice(&sums[..out.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Term>(vectors: &[Vec<T::Cell>], plain: impl Fn(usize, usize) -> T::Cell)
    where
        T::Cell: PartialEq + std::fmt::Debug,
    {
        let (mut columns, mut sums) = (Columns::<T>::default(), Aligned::default());
        columns.pack(vectors.len(), vectors[0].len(), |at| &vectors[at]);
        let wanted = Columns::<T>::GROUP..vectors.len();
        for level in protmetric_pairwise::simd_levels() {
            let width = columns.multiply(level, (7, |at| &vectors[at]), wanted.clone(), &mut sums);
            for row in 0..7 {
                let expected: Vec<_> = wanted.clone().map(|column| plain(row, column)).collect();
                assert_eq!(sums[row * width..][..wanted.len()], expected);
            }
        }
    }

    #[test]
    fn floats_have_the_bits_of_single_sums_at_every_level() {
        let vector = |i: usize| (0..13).map(|j| ((i * 13 + j) as f64).sin()).collect();
        let vectors: Vec<Vec<f64>> = (0..77).map(vector).collect();
        let (mut dots, mut squares) = ([[0.0; 77]; 7], [[0.0; 77]; 7]);
        for row in 0..7 {
            listed::<false>(Level::new(), &vectors[row], |at| &vectors[at], &mut dots[row]);
            listed::<true>(Level::new(), &vectors[row], |at| &vectors[at], &mut squares[row]);
        }
        check::<Products>(&vectors, |row, column| dots[row][column]);
        check::<SquaredDifferences>(&vectors, |row, column| squares[row][column]);
    }

    #[test]
    fn integers_are_exact_at_every_level() {
        let value = |i: usize, j: usize| ((i * 7919 + j * j * 104_729) % 16_001) as i16 - 8000;
        let cells = |i| (0..9).map(move |j| Integers::cell([value(i, 2 * j), value(i, 2 * j + 1)]));
        let vectors: Vec<Vec<_>> = (0..150).map(|i| cells(i).collect()).collect();
        let dot = |x, y| (0..18).map(|j| i32::from(value(x, j)) * i32::from(value(y, j))).sum();
        check::<Integers>(&vectors, dot);
    }
}
