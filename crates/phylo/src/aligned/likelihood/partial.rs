//! Felsenstein's conditional likelihoods, sixteen sites to a vector.
//!
//! A branch of length t multiplies by 1 + V·diag(e^(λt) − 1)·V⁻¹. In this form single precision
//! still holds the tiny chance of a change on a short branch.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::aligned::model::{LG, STATES};

/// One width at every SIMD level, so that all round alike.
pub(super) const LANES: usize = 16;
/// The range of branch lengths, in substitutions per site.
pub(super) const SHORTEST: f32 = 1e-6;
const LONGEST: f32 = 6.0;

/// For each amino acid, a number at each of some sites.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block(pub [[f32; LANES]; STATES]);

/// For each site and amino acid, the chance of the leaves on one side of a point that has it.
pub(super) type Partial = Vec<Block>;

type Vectors<S> = [f32x16<S>; STATES];

/// The weights and rates of sites, and the arithmetic on their partials.
pub(super) struct Sites {
    level: Level,
    /// Those past the last site are 0.
    weights: Vec<[f32; LANES]>,
    /// The rate of each class, which is a run of so many blocks.
    rates: Vec<f32>,
    class_blocks: usize,
}

/// The likelihood of each site, as a function of one branch's length t.
pub(super) struct Branch {
    /// At t = 0.
    at_zero: Vec<[f32; LANES]>,
    /// The factors of e^(λt) − 1.
    terms: Vec<Block>,
}

impl Sites {
    pub fn new(level: Level, weights: &[f32], rates: Vec<f32>, class_blocks: usize) -> Self {
        let padded = |some: &[f32]| from_fn(|lane| some.get(lane).copied().unwrap_or(0.0));
        Self { level, weights: weights.chunks(LANES).map(padded).collect(), rates, class_blocks }
    }

    /// The weighted sum of a number for each site.
    pub fn total(&self, values: &[[f32; LANES]]) -> f64 {
        let terms = values.as_flattened().iter().zip(self.weights.as_flattened());
        terms.map(|(value, weight)| f64::from(value * weight)).sum()
    }

    /// e^(λ·rate·length) − 1, for each rate and eigenvalue.
    #[inline(always)]
    fn decays<S: Simd>(&self, simd: S, length: f32) -> Vec<[[f32; LANES]; 2]> {
        let mut eigenvalues = [[0.0; LANES]; 2];
        eigenvalues.as_flattened_mut()[..STATES].copy_from_slice(&LG.eigenvalues);
        let [low, high] = eigenvalues.map(|half| f32x16::load_array(simd, half) * length);
        let mut decays = Vec::with_capacity(self.rates.len());
        for &rate in &self.rates {
            decays.push([exp_m1(low * rate).to_array(), exp_m1(high * rate).to_array()]);
        }
        decays
    }

    /// The partial at the other end of a branch.
    pub fn along(&self, partial: &[Block], length: f32) -> Partial {
        let model = &*LG;
        let mut moved = Vec::with_capacity(partial.len());
        dispatch!(self.level, simd => {
            let decays = self.decays(simd, length);
            for (at, block) in partial.iter().enumerate() {
                let class = at / self.class_blocks;
                let mut states = load(simd, block);
                let mut eigen = transform(simd, &model.to_eigen, &states);
                for (value, &decay) in eigen.iter_mut().zip(decays[class].as_flattened()) {
                    *value *= decay;
                }
                let changes = transform(simd, &model.from_eigen, &eigen);
                for (state, change) in states.iter_mut().zip(changes) {
                    // Rounding must not make a chance vanish, or turn negative.
                    *state = (*state + change).max(1e-12);
                }
                moved.push(store(&states));
            }
        });
        moved
    }

    /// The partial of two sides together, scaled to a mean of 1 at each site so that it cannot
    /// underflow. `scales` gains the logarithm of what each site was divided by.
    pub fn product(&self, a: &[Block], b: &[Block], scales: &mut [[f32; LANES]]) -> Partial {
        let frequencies = &LG.frequencies;
        let mut product = Vec::with_capacity(a.len());
        dispatch!(self.level, simd => {
            for (at, (a, b)) in a.iter().zip(b).enumerate() {
                let (mut states, b) = (load(simd, a), load(simd, b));
                let mut mean = f32x16::splat(simd, 0.0);
                for state in 0..STATES {
                    states[state] *= b[state];
                    mean += states[state] * frequencies[state];
                }
                let scale = f32x16::splat(simd, 1.0) / mean;
                for state in &mut states {
                    *state *= scale;
                }
                if let Some(sum) = scales.get_mut(at) {
                    *sum = (ln(mean) + f32x16::load_array(simd, *sum)).to_array();
                }
                product.push(store(&states));
            }
        });
        product
    }

    /// The branch between two partials.
    pub fn branch(&self, a: &[Block], b: &[Block]) -> Branch {
        let model = &*LG;
        let (mut at_zero, mut terms) = (Vec::with_capacity(a.len()), Vec::with_capacity(a.len()));
        dispatch!(self.level, simd => {
            for (a, b) in a.iter().zip(b) {
                let (a, b) = (load(simd, a), load(simd, b));
                let mut products = transform(simd, &model.to_eigen, &a);
                let other = transform(simd, &model.to_eigen, &b);
                let mut alike = f32x16::splat(simd, 0.0);
                for state in 0..STATES {
                    alike += a[state] * b[state] * model.frequencies[state];
                    products[state] *= other[state];
                }
                at_zero.push(alike.to_array());
                terms.push(store(&products));
            }
        });
        Branch { at_zero, terms }
    }

    /// The likeliest length of a branch, by Newton's method from a guess, and its log-likelihood.
    pub fn best_length(&self, branch: &Branch, guess: f32) -> (f32, f64) {
        let (mut length, mut low, mut high) = (guess.clamp(SHORTEST, LONGEST), 0.0, f32::INFINITY);
        let mut best = (length, f64::NEG_INFINITY);
        for _ in 0..20 {
            let [value, slope, curve] = self.log_likelihood(branch, length);
            if value > best.1 {
                best = (length, value);
            }
            *(if slope > 0.0 { &mut low } else { &mut high }) = length;
            // Fit k·ln t − c·t, which is exact for a short branch with k changes, and go to its top.
            let (t, rising) = (f64::from(length), slope > 0.0);
            let (k, c) = (-curve * t * t, -curve * t - slope);
            let step = match (k > 0.0 && c > 0.0, rising) {
                (true, _) => (k / c) as f32,
                (false, true) => 4.0 * length,
                (false, false) => length / 16.0,
            };
            let mut next = step.clamp(SHORTEST, LONGEST).min(4.0 * length + 0.01);
            if next != length && !(low < next && next < high) {
                next = (low.max(SHORTEST) * high.min(LONGEST)).sqrt();
            }
            if (next - length).abs() <= 0.01 * length {
                break;
            }
            length = next;
        }
        best
    }

    /// The log-likelihood at one length, and its first two derivatives.
    pub fn log_likelihood(&self, branch: &Branch, length: f32) -> [f64; 3] {
        dispatch!(self.level, simd => self.sums(simd, branch, length))
    }

    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, branch: &Branch, length: f32) -> [f64; 3] {
        let (eigenvalues, decays) = (&LG.eigenvalues, self.decays(simd, length));
        let mut sums = [0.0; 3];
        for (at, (terms, at_zero)) in branch.terms.iter().zip(&branch.at_zero).enumerate() {
            let (class, weights) =
                (at / self.class_blocks, f32x16::load_array(simd, self.weights[at]));
            let [mut change, mut slope, mut curve] = [f32x16::splat(simd, 0.0); 3];
            for ((term, &decay), &eigenvalue) in
                terms.0.iter().zip(decays[class].as_flattened()).zip(eigenvalues)
            {
                let term = f32x16::load_array(simd, *term);
                let decayed = term * decay;
                let sloped = (decayed + term) * eigenvalue;
                (change, slope, curve) =
                    (change + decayed, slope + sloped, curve + sloped * eigenvalue);
            }
            let value = (change + f32x16::load_array(simd, *at_zero)).max(1e-15);
            let (rate, scale) = (self.rates[class], f32x16::splat(simd, 1.0) / value);
            let (slope, curve) = (slope * scale * rate, curve * scale * (rate * rate));
            for (sum, terms) in sums.iter_mut().zip([ln(value), slope, curve - slope * slope]) {
                *sum += f64::from((terms * weights).reduce_sum());
            }
        }
        sums
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> Vectors<S> {
    let mut vectors = [f32x16::splat(simd, 0.0); STATES];
    for (vector, values) in vectors.iter_mut().zip(&block.0) {
        *vector = f32x16::load_array_ref(simd, values);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: &Vectors<S>) -> Block {
    Block(from_fn(|state| vectors[state].to_array()))
}

/// A matrix times the vector of each site. Ten sums at a time keep the adders busy.
#[inline(always)]
fn transform<S: Simd>(simd: S, matrix: &[[f32; STATES]; STATES], from: &Vectors<S>) -> Vectors<S> {
    let mut to = *from;
    for (rows, to) in matrix.as_chunks::<10>().0.iter().zip(to.as_chunks_mut::<10>().0) {
        let mut sums = [f32x16::splat(simd, 0.0); 10];
        for (column, &value) in from.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum += value * row[column];
            }
        }
        *to = sums;
    }
    to
}

/// eˣ − 1 for x ≤ 0: a series at x / 64, doubled six times.
#[inline(always)]
fn exp_m1<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let x = x.max(-20.0) * (1.0 / 64.0);
    let mut value = x * (x * (x * (x * (x * (1.0 / 120.0) + 1.0 / 24.0) + 1.0 / 6.0) + 0.5) + 1.0);
    for _ in 0..6 {
        value *= value + 2.0;
    }
    value
}

/// ln x for a normal x, from its exponent and the series of 2·artanh on the rest.
#[inline(always)]
fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits = x.to_bits().cast_signed();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let rest = f32x16::from_bits((bits - (exponent << 23)).cast_unsigned());
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    let series = ratio * (square * (square * (square * (2.0 / 7.0) + 0.4) + 2.0 / 3.0) + 2.0);
    series + exponent.to_float::<f32x16<S>>() * std::f32::consts::LN_2
}
