//! A linear layer, y = Wx + b, whose product is taken in 8-bit integers.
//!
//! A few features of a transformer are far larger than the others, and rounding to their scale
//! would lose the rest. Three steps even them out, and leave the product as it is:
//!
//! 1. Each input loses its usual mean, which moves into the bias unrounded.
//! 2. Inputs that vary widely shrink, and their weights grow (SmoothQuant, Xiao et al. 2023).
//! 3. Inputs and weights turn by the same Hadamard matrix (QuaRot, Ashkboos et al. 2024).
//!
//! Each token is then rounded to a scale of its own, so it does not depend on its neighbours.

use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16, prelude::*};
use protmetric_dense::Aligned;

use super::{
    Matrix,
    math::{LANES, Line, gelu, load},
    product::Weights,
};

/// The byte that stands for an input of 0. Inputs take the bytes from 0 to twice this.
const ZERO: i32 = 95;
/// AVX2 adds each two neighbouring products in 16 bits. They fit if the weights' sum is within
/// this before rounding, and then every processor gets the same exact integers.
const LARGEST_PAIR: f32 = (i16::MAX as i32 / (2 * ZERO) - 1) as f32;
/// The features that are turned together.
const BLOCK: usize = 2 * LANES;

/// What becomes of a layer's results.
#[derive(Clone, Copy)]
pub(super) enum Then {
    Store,
    /// They are stored after the activation function.
    Activate,
    /// They are added to the output, which is the residual stream.
    Add,
}

pub(super) struct Linear {
    /// An input x becomes `x * gain + shift`.
    gains: Aligned<f32>,
    shifts: Aligned<f32>,
    weights: Weights,
    /// For each output: its sum for inputs of [`ZERO`], what one step of its weights is worth,
    /// and its bias.
    offsets: Aligned<i32>,
    steps: Aligned<f32>,
    biases: Aligned<f32>,
}

/// Memory that products reuse.
#[derive(Default)]
pub(super) struct Scratch {
    turned: Aligned<f32>,
    bytes: Aligned<u8>,
    steps: Vec<f32>,
    sums: Aligned<i32>,
}

impl Linear {
    /// Rounds weights, which have a row for each output, to suit inputs like those of `sample`.
    pub fn new(level: Level, mut weights: Matrix, mut biases: Vec<f32>, sample: &Matrix) -> Self {
        let (means, width) = (sample.means(), weights.width);
        let (spreads, sizes) = (sample.spreads(&means), weights.spreads(&vec![0.0; width]));
        // A feature that is still in the sample need not be so in other proteins.
        let floor = 0.3 * spreads.iter().sum::<f32>() / width as f32 + 1e-6;
        let gain = |at: usize| ((sizes[at] + 1e-6) / (spreads[at] + floor)).sqrt();
        let gains: Vec<_> = (0..width).map(gain).collect();
        let shifts: Vec<_> = means.iter().zip(&gains).map(|(mean, gain)| -mean * gain).collect();

        let (mut offsets, mut steps) = (Vec::new(), Vec::new());
        let mut bytes = Aligned::from(vec![0; weights.values.len()]);
        let rows = weights.lines_mut().zip(bytes.chunks_exact_mut(width)).zip(&mut biases);
        dispatch!(level, simd => for ((row, bytes), bias) in rows {
            let mut at_mean = f32x16::splat(simd, 0.0);
            for ((line, mean), gain) in row.iter_mut().zip(means.as_chunks().0).zip(gains.as_chunks().0) {
                at_mean = load(simd, line).mul_add(load(simd, mean), at_mean);
                *line = (load(simd, line) / load(simd, gain)).into();
            }
            *bias += at_mean.reduce_sum();
            let mut largest = f32x16::splat(simd, f32::MIN_POSITIVE);
            for block in row.as_chunks_mut::<2>().0 {
                let (x, y) = turn(load(simd, &block[0]), load(simd, &block[1]));
                let (even, odd) = x.deinterleave(y);
                largest = largest.max(x.abs()).max(y.abs()).max((even + odd).abs() * (127.0 / LARGEST_PAIR));
                *block = [x.into(), y.into()];
            }
            let scale = (127.0 / largest.reduce_max()).min(f32::MAX);
            round(simd, row, scale, 0, bytes);
            offsets.push(ZERO * bytes.iter().map(|byte| i32::from(byte.cast_signed())).sum::<i32>());
            steps.push(1.0 / scale / BLOCK as f32);
        });
        let weights = Weights::new(level, &bytes, [biases.len(), width]);
        let [gains, shifts, steps, biases] = [gains, shifts, steps, biases].map(Aligned::from);
        Self { gains, shifts, weights, offsets: offsets.into(), steps, biases }
    }

    pub fn apply(
        &self,
        level: Level,
        input: &Matrix,
        (then, output): (Then, &mut Matrix),
        scratch: &mut Scratch,
    ) {
        let (tokens, width) = (input.len(), self.biases.len());
        dispatch!(level, simd => self.round_inputs(simd, input, scratch));
        let Scratch { bytes, steps, sums, .. } = scratch;
        let sums = self.weights.multiply(level, bytes, [tokens, input.width, width], sums);
        output.reshape(tokens, width);
        let rows = output.lines_mut().zip(sums).zip(&*steps);
        dispatch!(level, simd => for ((row, sums), &token_step) in rows {
            let outputs = row.iter_mut().zip(sums.as_chunks::<LANES>().0);
            let terms = self.steps.as_chunks().0.iter().zip(self.biases.as_chunks().0);
            let offsets = self.offsets.as_chunks::<LANES>().0;
            for (((out, &sums), (steps, biases)), &offsets) in outputs.zip(terms).zip(offsets) {
                let sums = i32x16::simd_from(simd, sums) - i32x16::simd_from(simd, offsets);
                let y = sums.to_float::<f32x16<_>>();
                let y = y.mul_add(load(simd, steps) * token_step, load(simd, biases));
                *out = match then {
                    Then::Store => y.into(),
                    Then::Activate => gelu(simd, y).into(),
                    Then::Add => (y + load(simd, out)).into(),
                };
            }
        });
    }

    /// Turns each token into bytes, and notes what one step of them is worth.
    #[inline(always)]
    fn round_inputs<S: Simd>(&self, simd: S, input: &Matrix, scratch: &mut Scratch) {
        fn blocks(values: &[f32]) -> &[[Line; 2]] {
            values.as_chunks().0.as_chunks().0
        }
        let Scratch { turned, bytes, steps, .. } = scratch;
        let (turned, bytes) =
            (turned.reuse(input.width).as_chunks_mut().0, bytes.reuse(input.values.len()));
        steps.clear();
        for (row, bytes) in input.rows().zip(bytes.chunks_exact_mut(input.width)) {
            let mut largest = f32x16::splat(simd, 1e-20);
            let terms = blocks(row).iter().zip(blocks(&self.gains)).zip(blocks(&self.shifts));
            for (out, ((x, gain), shift)) in turned.as_chunks_mut().0.iter_mut().zip(terms) {
                let (x, y) = turn(
                    load(simd, &x[0]).mul_add(load(simd, &gain[0]), load(simd, &shift[0])),
                    load(simd, &x[1]).mul_add(load(simd, &gain[1]), load(simd, &shift[1])),
                );
                largest = largest.max(x.abs().max(y.abs()));
                *out = [x.into(), y.into()];
            }
            let scale = ZERO as f32 / largest.reduce_max();
            round(simd, turned, scale, ZERO, bytes);
            steps.push(1.0 / scale);
        }
    }
}

/// Multiplies a block by a Hadamard matrix, which multiplies its dot products by [`BLOCK`].
#[inline(always)]
fn turn<S: Simd>(mut x: f32x16<S>, mut y: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    for _ in 0..BLOCK.ilog2() {
        let (even, odd) = x.deinterleave(y);
        (x, y) = (even + odd, even - odd);
    }
    (x, y)
}

/// Writes the low byte of the integer nearest to each `value * scale + zero`.
#[inline(always)]
fn round<S: Simd>(simd: S, values: &[Line], scale: f32, zero: i32, bytes: &mut [u8]) {
    // Adding this leaves the nearest integer in the low bits of the sum.
    let rounder = ((3 << 22) + zero) as f32;
    for ([x, y], bytes) in values.as_chunks().0.iter().zip(bytes.as_chunks_mut::<BLOCK>().0) {
        let x: i32x16<S> = load(simd, x).mul_add(scale, rounder).bitcast();
        let y: i32x16<S> = load(simd, y).mul_add(scale, rounder).bitcast();
        let halves: i16x32<S> = x.narrow(y);
        let (x, y) = halves.split();
        *bytes = <[i8; BLOCK]>::from(x.narrow(y)).map(i8::cast_unsigned);
    }
}
