//! Self-attention with rotary positions, in `f32`.
//!
//! ESM-2's heads are only 16 to 128 features wide, which suits no matrix library. Here queries lie
//! side by side in vector lanes, so that a softmax runs down the keys and never across a vector.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::{
    LONGEST, Matrix,
    math::{LANES, Line, exp2, load},
};

/// The keys, or the features of the values, that share each load of the lanes.
const ROWS: usize = 4;

pub(super) struct Attention {
    heads: usize,
    /// The features of one head.
    size: usize,
    /// For each position, the cosines and then the sines by which its features turn.
    angles: Vec<f32>,
}

/// One head's numbers, in memory that all heads reuse.
#[derive(Default)]
pub(super) struct Scratch {
    queries: Vec<f32>,
    /// Groups of [`ROWS`] keys, feature by feature.
    keys: Vec<[f32; ROWS]>,
    /// Groups of [`ROWS`] features, token by token.
    values: Vec<[f32; ROWS]>,
    features: Vec<Line>,
    weights: Vec<Line>,
}

impl Attention {
    pub fn new(heads: usize, size: usize) -> Self {
        let rates = (0..size / 2).map(|at| 1e4_f64.powf(-2.0 * at as f64 / size as f64));
        let mut angles = Vec::new();
        for position in 0..LONGEST + 2 {
            angles.extend(rates.clone().map(|rate| (rate * position as f64).cos() as f32));
            angles.extend(rates.clone().map(|rate| (rate * position as f64).sin() as f32));
        }
        Self { heads, size, angles }
    }

    /// Each row of `input` holds a token's query, key and value for all heads, in that order.
    pub fn apply(&self, level: Level, input: &Matrix, output: &mut Matrix, scratch: &mut Scratch) {
        output.reshape(input.len(), self.heads * self.size);
        for head in 0..self.heads {
            self.gather(input, head, scratch);
            dispatch!(level, simd => self.attend_all(simd, head, scratch, output));
        }
    }

    #[inline(always)]
    fn attend_all<S: Simd>(
        &self,
        simd: S,
        head: usize,
        scratch: &mut Scratch,
        output: &mut Matrix,
    ) {
        let has_registers = size_of::<S::f32s>() == size_of::<Line>();
        let mut done = 0;
        while done < output.len() {
            done += match (output.len() - done).div_ceil(LANES) {
                4.. if has_registers => self.attend::<S, 4>(simd, (head, done), scratch, output),
                2.. if has_registers => self.attend::<S, 2>(simd, (head, done), scratch, output),
                _ => self.attend::<S, 1>(simd, (head, done), scratch, output),
            };
        }
    }

    /// Lays out one head, with its queries and keys turned to their positions.
    fn gather(&self, input: &Matrix, head: usize, scratch: &mut Scratch) {
        let Scratch { queries, keys, values, .. } = scratch;
        let (size, tokens) = (self.size, input.len());
        queries.resize(tokens * size, 0.0);
        keys.resize(tokens.div_ceil(ROWS) * size, [0.0; ROWS]);
        values.resize(size / ROWS * tokens, [0.0; ROWS]);
        for (token, (row, angles)) in input.rows().zip(self.angles.chunks_exact(size)).enumerate() {
            let part = |which: usize| &row[(which * self.heads + head) * size..][..size];
            let query = &mut queries[token * size..][..size];
            rotate(part(1), angles, query);
            for (key, &feature) in keys[token / ROWS * size..].iter_mut().zip(&*query) {
                key[token % ROWS] = feature;
            }
            rotate(part(0), angles, query);
            for (group, &features) in part(2).as_chunks().0.iter().enumerate() {
                values[group * tokens + token] = features;
            }
        }
    }

    /// Writes one head's results for `N` vectors of queries from `first` on, and counts those.
    #[inline(always)]
    fn attend<S: Simd, const N: usize>(
        &self,
        simd: S,
        (head, first): (usize, usize),
        scratch: &mut Scratch,
        output: &mut Matrix,
    ) -> usize {
        let Scratch { queries, keys, values, features, weights } = scratch;
        let (size, tokens) = (self.size, output.len());
        features.resize(features.len().max(size * N), [0.0; LANES]);
        weights.resize(weights.len().max(tokens.next_multiple_of(ROWS) * N), [0.0; LANES]);
        let features = &mut features.as_chunks_mut::<N>().0[..size];
        let weights = weights.as_chunks_mut::<N>().0;
        for (lane, query) in queries[first * size..].chunks_exact(size).take(N * LANES).enumerate()
        {
            for (lanes, &feature) in features.iter_mut().zip(query) {
                lanes.as_flattened_mut()[lane] = feature;
            }
        }

        multiply(simd, keys, features, weights);
        let sums =
            softmax(simd, &mut weights[..tokens], std::f32::consts::LOG2_E / (size as f32).sqrt());
        multiply(simd, values, &weights[..tokens], features);

        let rows = output.values[first * output.width..].chunks_exact_mut(output.width);
        for (lane, row) in rows.take(N * LANES).enumerate() {
            let share = 1.0 / sums.as_flattened()[lane];
            for (out, lanes) in row[head * size..].iter_mut().zip(&*features) {
                *out = lanes.as_flattened()[lane] * share;
            }
        }
        N * LANES
    }
}

/// Turns each feature of the first half, with its partner in the second, by its angle.
#[inline(always)]
fn rotate(features: &[f32], angles: &[f32], out: &mut [f32]) {
    let half = features.len() / 2;
    let [(x, y), (cos, sin)] =
        [features, angles].map(|all| all.as_chunks::<4>().0.split_at(half / 4));
    let (first, second) = out.as_chunks_mut::<4>().0.split_at_mut(half / 4);
    for at in 0..half / 4 {
        let (x, y, cos, sin) = (x[at], y[at], cos[at], sin[at]);
        first[at] = std::array::from_fn(|i| x[i] * cos[i] - y[i] * sin[i]);
        second[at] = std::array::from_fn(|i| y[i] * cos[i] + x[i] * sin[i]);
    }
}

/// The product of rows, which come in groups and place by place, and the columns in the lanes.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "loops of fixed length keep the sums in registers")]
fn multiply<S: Simd, const N: usize>(
    simd: S,
    rows: &[[f32; ROWS]],
    columns: &[[Line; N]],
    out: &mut [[Line; N]],
) {
    for (rows, out) in rows.chunks_exact(columns.len()).zip(out.as_chunks_mut::<ROWS>().0) {
        let mut sums = [[f32x16::splat(simd, 0.0); N]; ROWS];
        for (rows, columns) in rows.iter().zip(columns) {
            for r in 0..ROWS {
                for n in 0..N {
                    sums[r][n] = load(simd, &columns[n]).mul_add(rows[r], sums[r][n]);
                }
            }
        }
        for r in 0..ROWS {
            for n in 0..N {
                out[r][n] = sums[r][n].into();
            }
        }
    }
}

/// Replaces each score s by 2^(`scale` × s), up to a factor for each lane, and sums the lanes.
#[inline(always)]
fn softmax<S: Simd, const N: usize>(simd: S, scores: &mut [[Line; N]], scale: f32) -> [Line; N] {
    let mut highest = [f32x16::splat(simd, f32::MIN); N];
    for scores in &*scores {
        for n in 0..N {
            highest[n] = highest[n].max(load(simd, &scores[n]));
        }
    }
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for scores in scores {
        for n in 0..N {
            let weights = exp2(simd, (load(simd, &scores[n]) - highest[n]) * scale);
            (scores[n], sums[n]) = (weights.into(), sums[n] + weights);
        }
    }
    sums.map(Into::into)
}
