//! Bounds on scores from 16-bit copies of the vectors, whose products cost a quarter as much.
//!
//! Each measure but the dot product follows the distance between two *points*: the vectors
//! themselves, or for the cosine those of length 1. A point's copy lies within a known *radius* of
//! it, so by the triangle inequality the distance between two copies is off by at most the sum of
//! their radii. The copies' dot products are exact integers.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use protmetric_pairwise::{Block, Estimate, Screen, check_memory, cut};
use rayon::prelude::*;

use crate::{
    Aligned, Measure, Vector,
    measure::mean,
    product::{Columns, Integers},
};

/// The length of a copy, in its own steps. Its values then fit an `i16`, and dot products an `i32`.
const LENGTH: f64 = i16::MAX as f64;
/// Up to this dimension, rounding adds less than 512 to that length.
const MOST_DIMENSIONS: usize = 1 << 20;
/// The columns that are packed together.
const BATCH: usize = 128;
const LANES: usize = 8;

/// The copies of the references.
pub(crate) struct Quantised {
    measure: Measure,
    /// The origin of the copies. Embeddings lie close together far from 0, which would waste bits.
    centre: Vec<f64>,
    copies: Copies,
    packed: Vec<Columns<Integers>>,
}

/// The copies of some vectors, each being its integers times its step.
struct Copies {
    cells: Vec<i32>,
    /// The next three are padded to whole batches.
    steps: Vec<f64>,
    squares: Vec<f64>,
    radii: Vec<f64>,
}

impl Quantised {
    /// `None` if the measure follows no distance, or the copies would not fit.
    pub(crate) fn new(measure: Measure, vectors: &[Vector]) -> Option<Self> {
        let dimension = vectors.first()?.len();
        (measure != Measure::Dot && dimension <= MOST_DIMENSIONS).then_some(())?;
        check_memory(4 * dimension as u128 * vectors.len() as u128).ok()?;
        // Any centre is right, so a sample will do.
        let sample = vectors.iter().step_by(vectors.len().div_ceil(1024));
        let centre = mean(sample.map(|vector| (&vector[..], to_point(measure, vector))));
        let (copies, depth) = (Copies::new(measure, &centre, vectors), dimension.div_ceil(2));
        let packed = copies.cells.par_chunks(BATCH * depth).map(|cells| {
            let mut packed = Columns::default();
            packed.pack(cells.len() / depth, depth, |at| &cells[at * depth..]);
            packed
        });
        Some(Self { measure, centre, packed: packed.collect(), copies })
    }
}

/// The factor that turns a vector into its point.
fn to_point(measure: Measure, vector: &Vector) -> f64 {
    if measure == Measure::Cosine { vector.square.sqrt().recip() } else { 1.0 }
}

impl Copies {
    fn new(measure: Measure, centre: &[f64], vectors: &[Vector]) -> Self {
        let (depth, level) = (centre.len().div_ceil(2), Level::new());
        // Rounding moves an exact cosine by up to (d + 8)ε, and so its distance by up to √(2(d + 8)ε).
        let rounding = match measure {
            Measure::Cosine => ((centre.len() + 8) as f64 * f64::EPSILON).sqrt(),
            _ => 1e-150,
        };
        let mut cells = vec![0; vectors.len() * depth];
        let scratch = || vec![0.0; centre.len().next_multiple_of(LANES)];
        let each = cells.par_chunks_mut(depth).zip(vectors).with_min_len(64);
        let sizes = each.map_init(scratch, |point, (cells, vector)| {
            let factor = to_point(measure, vector);
            dispatch!(level, simd => {
                for ((point, value), centre) in point.iter_mut().zip(vector.iter()).zip(centre) {
                    *point = factor * value - centre;
                }
                quantise(simd, point, cells)
            })
        });
        let mut sizes: Vec<_> = sizes.collect();
        sizes.resize(vectors.len().next_multiple_of(BATCH), [0.0; 3]);
        let [steps, squares, radii] =
            [0, 1, 2].map(|at| Vec::from_iter(sizes.iter().map(|s| s[at])));
        Self { cells, steps, squares, radii: radii.iter().map(|r| r + rounding).collect() }
    }
}

/// Rounds a point into cells, using it up. Returns the copy's step, squared length and radius.
#[inline(always)]
fn quantise<S: Simd>(simd: S, point: &mut [f64], cells: &mut [i32]) -> [f64; 3] {
    let zero = f64x8::splat(simd, 0.0);
    let (mut square, mut copy_square, mut missed) = (zero, zero, zero);
    for values in point.as_chunks::<LANES>().0 {
        let values = f64x8::from_slice(simd, values);
        square += values * values;
    }
    // The least length keeps every square clear of underflow.
    let length = square.reduce_sum().sqrt().max(1e-140);
    let step = length / LENGTH;
    for values in point.as_chunks_mut::<LANES>().0 {
        let exact = f64x8::from_slice(simd, values) * step.recip();
        let rounded = exact.round_ties_even();
        copy_square += rounded * rounded;
        missed += (exact - rounded) * (exact - rounded);
        // Adding 1.5 × 2⁵² leaves a whole number in the low bits, with no branch for overflow.
        *values = (rounded + 6_755_399_441_055_744.0).into();
    }
    for (cell, pair) in cells.iter_mut().zip(point.as_chunks::<2>().0) {
        *cell = Integers::cell([pair[0].to_bits() as i16, pair[1].to_bits() as i16]);
    }
    point.fill(0.0);
    // A distance from x² + y² − 2xy is off by under √(8ε) ≈ 4·10⁻⁸ of the two lengths.
    let radius = step * missed.reduce_sum().sqrt() + 1e-7 * length;
    [step, step * step * copy_square.reduce_sum(), radius]
}

/// The copies of the rows beside those of the references.
pub(crate) struct QuantisedScreen<'a> {
    references: &'a Quantised,
    queries: Option<Copies>,
}

impl<'a> QuantisedScreen<'a> {
    pub(crate) fn new(references: &'a Quantised, queries: Option<&[Vector]>) -> Option<Self> {
        let Quantised { measure, centre, .. } = references;
        check_memory(2 * centre.len() as u128 * queries.map_or(0, <[_]>::len) as u128).ok()?;
        Some(Self { references, queries: queries.map(|rows| Copies::new(*measure, centre, rows)) })
    }

    /// The best and the worst rank of points that lie so near and so far.
    #[inline(always)]
    fn ranks(&self, near: f64, far: f64) -> (f64, f64) {
        match self.references.measure {
            Measure::Cosine => (near * near / 2.0 - 1.0, far * far / 2.0 - 1.0),
            Measure::Radial { gamma } => {
                let [best, worst] =
                    [near, far].map(|distance| -(-gamma * distance * distance).exp());
                (best.next_down().next_down(), worst.next_up().next_up())
            }
            _ => (near, far),
        }
    }

    /// A distance past which no pair has so good a rank.
    #[inline(always)]
    fn distance(&self, rank: f64) -> f64 {
        match self.references.measure {
            Measure::Cosine => (2.0 + 2.0 * rank).max(0.0).sqrt(),
            Measure::Radial { gamma } => {
                let least =
                    (-rank * (1.0 - 4.0 * f64::EPSILON) - f64::MIN_POSITIVE).clamp(0.0, 1.0);
                (-least.ln() / gamma).sqrt()
            }
            _ => rank.max(0.0),
        }
    }

    /// Tests one row's dot products with a batch of columns, which starts at `first`.
    #[inline(always)]
    fn test<S: Simd>(
        &self,
        simd: S,
        (row, limit): (usize, f64),
        (first, limits): (usize, &[f64; BATCH]),
        dots: &[i32],
        mut pass: impl FnMut(Estimate),
    ) {
        let columns = &self.references.copies;
        let rows = self.queries.as_ref().unwrap_or(columns);
        let (factor, square, radius) = (-2.0 * rows.steps[row], rows.squares[row], rows.radii[row]);
        let steps = &columns.steps[first..][..BATCH];
        let (squares, radii) =
            (&columns.squares[first..][..BATCH], &columns.radii[first..][..BATCH]);
        let (mut between, mut passed) = ([0.0; BATCH], 0_u128);
        for (at, dots) in (0..BATCH).step_by(LANES).zip(dots.as_chunks::<LANES>().0) {
            let mut floats = [0.0; LANES];
            for lane in 0..LANES {
                floats[lane] = f64::from(dots[lane]);
            }
            let scale = f64x8::from_slice(simd, &steps[at..at + LANES]) * factor;
            let both = f64x8::from_slice(simd, &squares[at..at + LANES]) + square;
            let squared = scale.mul_add(f64x8::from_slice(simd, &floats), both);
            let reach = f64x8::from_slice(simd, &limits[at..at + LANES]).max(limit)
                + (f64x8::from_slice(simd, &radii[at..at + LANES]) + radius);
            passed |= u128::from(squared.simd_le(reach * reach).to_bitmask()) << at;
            squared.store_slice(&mut between[at..at + LANES]);
        }
        while passed != 0 {
            let at = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            let (distance, error) = (between[at].max(0.0).sqrt(), radius + radii[at]);
            let (best, worst) = self.ranks((distance - error).max(0.0), distance + error);
            pass(Estimate { row, column: first + at, best, worst });
        }
    }
}

impl Screen for QuantisedScreen<'_> {
    fn pass(&self, block: &Block, [row_limits, column_limits]: [&[f64]; 2]) -> Vec<Estimate> {
        let Quantised { centre, copies, packed, .. } = self.references;
        let (depth, level) = (centre.len().div_ceil(2), Level::new());
        let cells = &self.queries.as_ref().unwrap_or(copies).cells[block.rows.start * depth..];
        let (mut dots, mut passed) = (Aligned::default(), Vec::new());
        for (batch, lanes, at) in cut(&block.columns, BATCH) {
            let (first, mut limits) = (batch * BATCH, [0.0; BATCH]);
            for (lane, &limit) in lanes.clone().zip(&column_limits[at..]) {
                limits[lane] = self.distance(limit);
            }
            let rows = (block.rows.len(), |at| &cells[at * depth..]);
            let width = packed[batch].multiply(level, rows, 0..lanes.end, &mut dots);
            let rows = block.rows.clone().zip(row_limits).zip(dots.chunks_exact(width));
            dispatch!(level, simd => for ((row, &limit), dots) in rows {
                self.test(simd, (row, self.distance(limit)), (first, &limits), dots, |estimate| {
                    if block.columns.contains(&estimate.column) {
                        passed.push(estimate);
                    }
                });
            });
        }
        passed
    }
}
