//! The functions between the matrix products, on 16 values at a time.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use protmetric_dense::Aligned;

use super::Matrix;

/// The values that one vector of the processor holds.
pub(super) type Line = [f32; LANES];
pub(super) const LANES: usize = 16;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line) -> f32x16<S> {
    (*line).simd_into(simd)
}

/// Exchanges the rows and columns of a square.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, lines: [&Line; LANES]) -> [Line; LANES] {
    let mut square = [f32x16::splat(simd, 0.0); LANES];
    for at in 0..LANES {
        square[at] = load(simd, lines[at]);
    }
    for _ in 0..LANES.ilog2() {
        let before = square;
        for at in 0..LANES / 2 {
            (square[2 * at], square[2 * at + 1]) = before[at].interleave(before[at + LANES / 2]);
        }
    }
    square.map(Into::into)
}

/// 2 to the power of `x`, which must be under 128, to a relative error of 10⁻⁵.
#[inline(always)]
pub(super) fn exp2<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    // Adding this leaves the nearest integer in the low bits of the sum.
    const ROUNDER: f32 = (3 << 22) as f32;
    // Far smaller results would make subnormal products, which are slow.
    let x = x.max(-60.0);
    let shifted = x + ROUNDER;
    let rest = x - (shifted - ROUNDER);
    let mut power = f32x16::splat(simd, 0.009_570_1);
    for coefficient in [0.055_917_86, 0.240_247_45, 0.693_121_8, 0.999_999_3] {
        power = power.mul_add(rest, coefficient);
    }
    (power.bitcast::<i32x16<S>>() + (shifted.bitcast::<i32x16<S>>() << 23)).bitcast()
}

/// The activation x Φ(x), with the normal distribution Φ as the logistic of a polynomial.
#[inline(always)]
pub(super) fn gelu<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    let near = x.max(-7.0).min(7.0);
    let square = near * near;
    let slope = square.mul_add(0.001_014_263, -0.106_775_72).mul_add(square, -2.301_121_3);
    x / (exp2(simd, near * slope) + 1.0)
}

/// Layer normalisation: gives each row a mean of 0 and a variance of 1, then a gain and a bias.
pub(super) struct LayerNorm {
    pub gain: Aligned<f32>,
    pub bias: Aligned<f32>,
    pub epsilon: f32,
}

impl LayerNorm {
    pub fn apply(&self, level: Level, input: &Matrix, output: &mut Matrix) {
        let (gain, bias) = (self.gain.as_chunks().0, self.bias.as_chunks().0);
        let share = 1.0 / input.width as f32;
        output.reshape(input.len(), input.width);
        dispatch!(level, simd => for (row, out) in input.lines().zip(output.lines_mut()) {
            let (mut sum, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for line in row {
                sum += load(simd, line);
            }
            let mean = sum.reduce_sum() * share;
            for line in row {
                let x = load(simd, line) - mean;
                squares = x.mul_add(x, squares);
            }
            let scale = 1.0 / (squares.reduce_sum() * share + self.epsilon).sqrt();
            for (((out, line), gain), bias) in out.iter_mut().zip(row).zip(gain).zip(bias) {
                let x = (load(simd, line) - mean) * scale;
                *out = x.mul_add(load(simd, gain), load(simd, bias)).into();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approximations_hold_their_bounds() {
        // Φ by the midpoint rule, a step at a time.
        let (step, mut normal) = (1.0 / 256.0, 0.0);
        for x in (-12 * 256..12 * 256).map(|at| f64::from(at) * step) {
            let [power, activation] = dispatch!(Level::new(), simd => {
                let x = f32x16::splat(simd, x as f32);
                [exp2(simd, x * 4.0)[0], gelu(simd, x)[0]].map(f64::from)
            });
            assert!((power / (4.0 * x).exp2() - 1.0).abs() < 1e-5, "2^{x}");
            assert!((activation - x * normal).abs() < 5e-5, "gelu({x})");
            normal += step * (-(x + step / 2.0).powi(2) / 2.0).exp() / std::f64::consts::TAU.sqrt();
        }
    }
}
