//! Self-attention with rotary positions.
//!
//! ESM-2's heads are only 16 to 128 features wide, which suits no matrix library. Here tokens lie
//! side by side in vector lanes, so that a softmax runs down the keys and never across a vector.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use protmetric_dense::Aligned;

use super::{
    LONGEST, Matrix,
    math::{LANES, Line, exp2, load, transpose},
};

/// The keys, or the features of the values, that share each load of the queries.
const ROWS: usize = 4;

pub(super) struct Attention {
    heads: usize,
    /// The features of one head.
    size: usize,
    /// For each group of positions, the cosines and then the sines by which its features turn.
    angles: Vec<Line>,
}

/// Memory that all layers reuse.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each group of [`LANES`] tokens, a line for each feature.
    groups: Aligned<f32>,
    /// The same for one head's queries, and then its results.
    features: Aligned<f32>,
    /// The same for each key's weights.
    weights: Aligned<f32>,
}

impl Attention {
    pub fn new(heads: usize, size: usize) -> Self {
        let mut angles = Vec::new();
        for first in (0..LONGEST + 2).step_by(LANES) {
            for function in [f64::cos, f64::sin] {
                for rate in (0..size / 2).map(|at| 1e4_f64.powf(-2.0 * at as f64 / size as f64)) {
                    angles.push(from_fn(|lane| function(rate * (first + lane) as f64) as f32));
                }
            }
        }
        Self { heads, size, angles }
    }

    /// Each row of `input` holds a token's query, key and value for all heads, in that order.
    pub fn apply(&self, level: Level, input: &Matrix, output: &mut Matrix, scratch: &mut Scratch) {
        output.reshape(input.len(), self.heads * self.size);
        dispatch!(level, simd => self.gather(simd, input, &mut scratch.groups));
        dispatch!(level, simd => self.attend_all(simd, input, scratch));
        dispatch!(level, simd => scatter(simd, &scratch.groups, output));
    }

    /// Puts the queries and keys in lanes, and turns them to their positions.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, input: &Matrix, groups: &mut Aligned<f32>) {
        let (height, half) = (2 * self.heads * self.size, self.size / 2);
        let groups = groups.reuse(input.len().next_multiple_of(LANES) * height).as_chunks_mut().0;
        let lines = input.values.as_chunks::<LANES>().0;
        let groups = groups.chunks_exact_mut(height).zip(self.angles.chunks_exact(self.size));
        for (first, (group, angles)) in (0..).step_by(LANES).zip(groups) {
            let rows: [_; LANES] =
                from_fn(|lane| (first + lane).min(input.len() - 1) * input.width / LANES);
            for (at, square) in group.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                *square = transpose(simd, from_fn(|lane| &lines[rows[lane] + at]));
            }
            let (cosines, sines) = angles.split_at(half);
            for head in group.chunks_exact_mut(self.size) {
                let (xs, ys) = head.split_at_mut(half);
                for (((x, y), cos), sin) in xs.iter_mut().zip(ys).zip(cosines).zip(sines) {
                    let (a, b, cos, sin) =
                        (load(simd, x), load(simd, y), load(simd, cos), load(simd, sin));
                    (*x, *y) = ((a * cos - b * sin).into(), (b * cos + a * sin).into());
                }
            }
        }
    }

    #[inline(always)]
    fn attend_all<S: Simd>(&self, simd: S, input: &Matrix, scratch: &mut Scratch) {
        let has_registers = size_of::<S::f32s>() == size_of::<Line>();
        let groups = input.len().div_ceil(LANES);
        for head in 0..self.heads {
            let mut done = 0;
            while done < groups {
                done += match groups - done {
                    3 | 5 | 6 if has_registers => {
                        self.attend::<S, 3>(simd, input, (head, done), scratch)
                    }
                    4.. if has_registers => self.attend::<S, 4>(simd, input, (head, done), scratch),
                    2.. if has_registers => self.attend::<S, 2>(simd, input, (head, done), scratch),
                    _ => self.attend::<S, 1>(simd, input, (head, done), scratch),
                };
            }
        }
    }

    /// Replaces one head's queries, in `N` groups from `first` on, with their results. Returns `N`.
    #[inline(always)]
    fn attend<S: Simd, const N: usize>(
        &self,
        simd: S,
        input: &Matrix,
        (head, first): (usize, usize),
        Scratch { groups, features, weights }: &mut Scratch,
    ) -> usize {
        let (size, width, tokens) = (self.size, self.heads * self.size, input.len());
        let groups = groups.as_chunks_mut::<LANES>().0;
        let [features, weights] = [(features, size), (weights, tokens.next_multiple_of(LANES))]
            .map(|(memory, len)| {
                memory.reuse(len * N * LANES).as_chunks_mut().0.as_chunks_mut::<N>().0
            });
        let query = |group: usize| (first + group) * 2 * width + head * size;
        // With this, a weight is 2 to the power of its score.
        let scale = std::f32::consts::LOG2_E / (size as f32).sqrt();
        for n in 0..N {
            for (lanes, query) in features.iter_mut().zip(&groups[query(n)..]) {
                lanes[n] = (load(simd, query) * scale).into();
            }
        }

        let mut highest = [f32x16::splat(simd, f32::MIN); N];
        for (at, scores) in
            weights.as_chunks_mut::<ROWS>().0[..tokens.div_ceil(ROWS)].iter_mut().enumerate()
        {
            let keys = &groups[at * ROWS / LANES * 2 * width + width + head * size..][..size];
            let keys = keys.iter().map(|lanes| &lanes.as_chunks().0[at % (LANES / ROWS)]);
            for (scores, sums) in scores.iter_mut().zip(multiply(simd, keys, features)) {
                for n in 0..N {
                    (scores[n], highest[n]) = (sums[n].into(), highest[n].max(sums[n]));
                }
            }
        }
        let mut totals = [f32x16::splat(simd, 0.0); N];
        for scores in &mut weights[..tokens] {
            for n in 0..N {
                let weights = exp2(simd, load(simd, &scores[n]) - highest[n]);
                (scores[n], totals[n]) = (weights.into(), totals[n] + weights);
            }
        }
        for at in (0..size).step_by(ROWS) {
            let values = input.values[2 * width + head * size + at..].as_chunks().0.iter();
            let sums = multiply(simd, values.step_by(input.width / ROWS), &weights[..tokens]);
            for (feature, sums) in (at..).zip(sums) {
                for n in 0..N {
                    groups[query(n) + feature] = (sums[n] / totals[n]).into();
                }
            }
        }
        N
    }
}

/// Takes the results, which lie where the queries did, out of the lanes.
#[inline(always)]
fn scatter<S: Simd>(simd: S, groups: &[f32], output: &mut Matrix) {
    let width = output.width;
    let outputs = output.values.as_chunks_mut().0.chunks_mut(width);
    for (group, rows) in groups.as_chunks().0.chunks_exact(2 * width).zip(outputs) {
        for (at, square) in group[..width].as_chunks::<LANES>().0.iter().enumerate() {
            for (row, line) in
                rows.chunks_exact_mut(width / LANES).zip(transpose(simd, square.each_ref()))
            {
                row[at] = line;
            }
        }
    }
}

/// The product of a few rows, which come place by place, and the columns in the lanes.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "loops of fixed length keep the sums in registers")]
fn multiply<'a, S: Simd, const N: usize>(
    simd: S,
    rows: impl Iterator<Item = &'a [f32; ROWS]>,
    columns: &[[Line; N]],
) -> [[f32x16<S>; N]; ROWS] {
    let mut sums = [[f32x16::splat(simd, 0.0); N]; ROWS];
    for (rows, columns) in rows.zip(columns) {
        for r in 0..ROWS {
            for n in 0..N {
                sums[r][n] = load(simd, &columns[n]).mul_add(rows[r], sums[r][n]);
            }
        }
    }
    sums
}
