use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::error::{self, Error};

/// The running sums of an inner product. Their number fixes its bits on every processor.
const LANES: usize = 64;

/// Items as explicit vectors, whose inner products are the kernel: what [`Svm::fit_linear`] takes.
///
/// They take memory linear in the number of items, where a Gram matrix takes its square.
///
/// [`Svm::fit_linear`]: crate::Svm::fit_linear
#[derive(Clone, Debug)]
pub struct Features {
    /// Each item's vector is its pieces, end to end.
    rows: Vec<Vec<Piece>>,
    /// The kernel is the inner product of two rows, plus both their offsets and a constant.
    pub(crate) offsets: Vec<f64>,
    pub(crate) squares: Vec<f64>,
}

/// Values in whole groups of lanes. Each equal stretch of them has a scale.
#[derive(Clone, Debug)]
struct Piece {
    values: Values,
    scales: Vec<f32>,
}

#[derive(Clone, Debug)]
enum Values {
    Floats(Vec<f32>),
    Bytes(Vec<i8>),
}

/// What a sum of rows is kept in.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Line([f32; LANES]);

impl Features {
    /// From `count` vectors, which `row` gives twice each. They are kept in `f32`, less their mean,
    /// which saves digits and steps.
    ///
    /// # Errors
    ///
    /// If the vectors differ in length, or one is not finite, or they spread by more than 10¹² or
    /// less than 10⁻¹².
    pub fn new<R: AsRef<[f64]>>(
        count: usize,
        row: impl Fn(usize) -> R + Sync,
    ) -> Result<Self, Error> {
        error::need("vectors", 1, count)?;
        let mut mean = vec![0.0; row(0).as_ref().len()];
        error::need("values in a vector", 1, mean.len())?;
        for values in (0..count).map(&row) {
            error::expect("values in each vector", mean.len(), values.as_ref().len())?;
            mean.iter_mut().zip(values.as_ref()).for_each(|(sum, value)| *sum += value);
        }
        mean.iter_mut().for_each(|sum| *sum /= count as f64);
        let centred = |item| {
            let (row, mut values) = (row(item), vec![0.0; mean.len().next_multiple_of(LANES)]);
            let differences = || row.as_ref().iter().zip(&mean).map(|(value, mean)| value - mean);
            values.iter_mut().zip(differences()).for_each(|(value, x)| *value = x as f32);
            let piece = Piece { values: Values::Floats(values), scales: vec![1.0] };
            (piece, differences().zip(&mean).map(|(x, mean)| x * mean).sum::<f64>())
        };
        let features = Self::of_pieces((0..count).into_par_iter().map(centred));
        match features.squares.iter().sum::<f64>() / count as f64 {
            1e-24..1e24 => Ok(features),
            variance => Err(Error::Spread(variance.sqrt())),
        }
    }

    /// From vectors rounded to bytes, in a quarter of the memory. `row` gives so many `CHUNKS` of
    /// values, each with what 1 stands for in it. A chunk is a multiple of 64 long.
    pub fn of_bytes<const CHUNKS: usize, const CHUNK: usize>(
        count: usize,
        row: impl Fn(usize) -> (Box<[[i8; CHUNK]; CHUNKS]>, [f32; CHUNKS]) + Sync,
    ) -> Self {
        const { assert!(CHUNKS * CHUNK > 0 && CHUNK.is_multiple_of(LANES)) };
        Self::of_pieces((0..count).into_par_iter().map(|item| {
            let (values, scales) = row(item);
            let values = Values::Bytes(Vec::from(values as Box<[_]>).into_flattened());
            (Piece { values, scales: scales.into() }, 0.0)
        }))
    }

    fn of_pieces(pieces: impl ParallelIterator<Item = (Piece, f64)>) -> Self {
        let row = |(piece, offset): (Piece, f64)| (piece.square(), (vec![piece], offset));
        let (squares, (rows, offsets)) = pieces.map(row).unzip();
        Self { rows, offsets, squares }
    }

    /// The features of a weighted sum of kernels, from each one's weight and features.
    ///
    /// # Errors
    ///
    /// If there is none, a weight is not above 0, or they differ in their number of items.
    pub fn sum(parts: Vec<(f64, Self)>) -> Result<Self, Error> {
        error::need("kernels", 1, parts.len())?;
        let count = parts[0].1.rows.len();
        let (offsets, squares) = (vec![0.0; count], vec![0.0; count]);
        let mut sum = Self { rows: vec![Vec::new(); count], offsets, squares };
        for (weight, part) in parts {
            error::positive("a kernel's weight", weight)?;
            error::expect("items", count, part.rows.len())?;
            for (item, mut pieces) in part.rows.into_iter().enumerate() {
                let scales = pieces.iter_mut().flat_map(|piece| &mut piece.scales);
                scales.for_each(|scale| *scale *= weight.sqrt() as f32);
                sum.rows[item].extend(pieces);
                sum.offsets[item] += weight * part.offsets[item];
                sum.squares[item] += weight * part.squares[item];
            }
        }
        Ok(sum)
    }

    /// Refuses an item that there is not.
    pub(crate) fn check(&self, items: impl Iterator<Item = usize>) -> Result<(), Error> {
        error::need("items", items.max().map_or(1, |last| last.saturating_add(1)), self.rows.len())
    }

    /// A sum of no rows.
    pub(crate) fn zero(&self) -> Vec<Line> {
        vec![Line([0.0; LANES]); self.rows[0].iter().map(Piece::lines).sum()]
    }

    #[inline(always)]
    pub(crate) fn dot(&self, item: usize, mut sum: &[Line]) -> f64 {
        let mut total = 0.0;
        for piece in &self.rows[item] {
            let lines;
            (lines, sum) = sum.split_at(piece.lines());
            total += match &piece.values {
                Values::Floats(values) => dot(values, &piece.scales, lines),
                Values::Bytes(values) => dot(values, &piece.scales, lines),
            };
        }
        total
    }

    #[inline(always)]
    pub(crate) fn add(&self, item: usize, factor: f64, mut sum: &mut [Line]) {
        for piece in &self.rows[item] {
            let lines;
            (lines, sum) = sum.split_at_mut(piece.lines());
            match &piece.values {
                Values::Floats(values) => add(values, &piece.scales, factor as f32, lines),
                Values::Bytes(values) => add(values, &piece.scales, factor as f32, lines),
            }
        }
    }
}

impl Piece {
    #[inline(always)]
    fn lines(&self) -> usize {
        match &self.values {
            Values::Floats(values) => values.len() / LANES,
            Values::Bytes(values) => values.len() / LANES,
        }
    }

    fn square(&self) -> f64 {
        #[inline(always)]
        fn square<T: Copy + Into<f32>>(values: &[T], scales: &[f32]) -> f64 {
            let mut copy = vec![Line([0.0; LANES]); values.len() / LANES];
            add(values, scales, 1.0, &mut copy);
            dot(values, scales, &copy)
        }
        dispatch!(Level::new(), _ => match &self.values {
            Values::Floats(values) => square(values, &self.scales),
            Values::Bytes(values) => square(values, &self.scales),
        })
    }
}

#[inline(always)]
fn dot<T: Copy + Into<f32>>(values: &[T], scales: &[f32], sum: &[Line]) -> f64 {
    let (size, mut totals) = (sum.len() / scales.len(), [0.0; LANES]);
    let stretches = values.as_chunks::<LANES>().0.chunks(size).zip(sum.chunks(size));
    for ((values, sum), scale) in stretches.zip(scales) {
        let mut lanes = [0.0; LANES];
        for (values, line) in values.iter().zip(sum) {
            for ((lane, &value), weight) in lanes.iter_mut().zip(values).zip(&line.0) {
                *lane += value.into() * weight;
            }
        }
        totals.iter_mut().zip(lanes).for_each(|(total, lane)| *total += scale * lane);
    }
    for half in [32, 16, 8, 4, 2, 1] {
        (0..half).for_each(|lane| totals[lane] += totals[half + lane]);
    }
    totals[0].into()
}

#[inline(always)]
fn add<T: Copy + Into<f32>>(values: &[T], scales: &[f32], factor: f32, sum: &mut [Line]) {
    let size = sum.len() / scales.len();
    let stretches = values.as_chunks::<LANES>().0.chunks(size).zip(sum.chunks_mut(size));
    for ((values, sum), scale) in stretches.zip(scales) {
        for (values, line) in values.iter().zip(sum) {
            for (weight, &value) in line.0.iter_mut().zip(values) {
                *weight += factor * scale * value.into();
            }
        }
    }
}
