//! The vector of a sequence: sums of outer products of its residues' points.
//!
//! Products are first summed for each letter in their first place, and that letter's point is
//! multiplied in once at the end. Every sum has a fixed order, so bits do not depend on the processor.
//!
//! A saved model holds only its kernel's name, so the constants here are frozen. Other values make
//! a kernel of another name.

use std::{array::from_fn, f64::consts::FRAC_PI_2};

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::{
    embedding::{AXES, POINTS},
    gram::product,
};
use crate::residues::{self, LETTERS, UNKNOWN};

/// The distances of pairs are pooled from each of these up to the next. Insertions blur the long
/// ones, and they count for less.
pub(super) const BINS: [usize; 15] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 31, 40];
/// The most that the last letter of a triple lies beyond its first.
pub(super) const REACH: usize = 8;
/// The axes that triples keep.
pub(super) const FEW: usize = 8;
/// The cosines, of 1 to so many half turns from end to end, that describe where letters lie.
pub(super) const WAVES: usize = 8;
/// The shares of single letters, their layout, pairs and triples in the kernel.
pub(super) const SHARES: [f32; 4] = [0.04, 0.05, 0.455, 0.455];

/// A part with a smaller square is only rounding, as is the layout of `AAAA`.
pub(super) const NOISE: f32 = 1e-8;

const PAIRS: usize = BINS.len() - 1;
const TRIPLES: usize = REACH * (REACH - 1) / 2;
/// The values that share a scale: the letters', the layout's, two bins', or one spacing of a triple's.
pub(super) const CHUNK: usize = FEW * FEW * FEW;
const FIRST_PAIR: usize = 2;
const FIRST_TRIPLE: usize = FIRST_PAIR + PAIRS / 2;
pub(super) const CHUNKS: usize = FIRST_TRIPLE + TRIPLES;

/// A vector in bytes, which take a quarter of the memory and have exact inner products.
#[derive(Debug)]
pub(super) struct Features {
    pub values: Box<[[i8; CHUNK]]>,
    pub scales: [f32; CHUNKS],
    /// Its inner product with itself.
    pub square: f64,
}

/// What follows the residues of one letter. It is laid out so that no vector spans two cache lines.
#[derive(Clone)]
#[repr(C, align(32))]
struct Context {
    waves: [f32; WAVES],
    pairs: [[f32; AXES]; PAIRS],
    triples: [[[f32; FEW]; FEW]; TRIPLES],
    count: u32,
}

impl Features {
    pub fn new(residues: &[u8]) -> Self {
        let codes = residues::masked(residues);
        let features =
            dispatch!(Level::new(), simd => Self::of_contexts(simd, &contexts(simd, codes)));
        Self { square: product(&features, &features), ..features }
    }

    #[inline(always)]
    fn of_contexts<S: Simd>(simd: S, contexts: &[Context]) -> Self {
        let present: Vec<_> = contexts.iter().zip(&POINTS).filter(|(c, _)| c.count > 0).collect();
        let mut values = vec![[0; CHUNK]; CHUNKS].into_boxed_slice();
        let (mut scales, mut squares) = ([0.0; CHUNKS], [0.0; CHUNKS]);
        for (chunk, values) in values.iter_mut().enumerate() {
            let mut sums = [0.0; CHUNK];
            match chunk {
                0 => {
                    for (context, point) in &present {
                        add(simd, &mut sums.as_chunks_mut().0[0], context.count as f32, point);
                    }
                }
                1 => spread::<_, WAVES>(simd, &present, &mut sums[..AXES * WAVES], 0, |c| &c.waves),
                FIRST_PAIR..FIRST_TRIPLE => {
                    let bins = chunk - FIRST_PAIR;
                    spread::<_, { 2 * AXES }>(simd, &present, &mut sums, bins, |c| {
                        c.pairs.as_flattened()
                    });
                }
                _ => spread::<_, { FEW * FEW }>(
                    simd,
                    &present,
                    &mut sums,
                    chunk - FIRST_TRIPLE,
                    |c| c.triples.as_flattened().as_flattened(),
                ),
            }
            scales[chunk] = round(&sums, values);
            squares[chunk] = scales[chunk] * scales[chunk] * dot(values, values) as f32;
        }
        let parts = [0..1, 1..FIRST_PAIR, FIRST_PAIR..FIRST_TRIPLE, FIRST_TRIPLE..CHUNKS];
        for (share, part) in SHARES.into_iter().zip(parts) {
            let square: f32 = squares[part.clone()].iter().sum();
            let factor = if square > NOISE { (share / square).sqrt() } else { 0.0 };
            scales[part].iter_mut().for_each(|scale| *scale *= factor);
        }
        Self { values, scales, square: 0.0 }
    }
}

#[inline(always)]
fn contexts<S: Simd>(simd: S, codes: Vec<u8>) -> Vec<Context> {
    const BEYOND: usize = BINS[PAIRS];
    let table = &POINTS;
    let padded = codes.iter().chain(&[UNKNOWN; BEYOND]);
    let points: Vec<_> = padded.map(|&code| table[usize::from(code)]).collect();
    let empty = Context {
        count: 0,
        waves: [0.0; WAVES],
        pairs: [[0.0; AXES]; PAIRS],
        triples: [[[0.0; FEW]; FEW]; TRIPLES],
    };
    let mut contexts = vec![empty; LETTERS.len()];

    let mut waves = Waves::new(codes.len());
    for (&code, ahead) in codes.iter().zip(points.array_windows::<BEYOND>()) {
        let heights = waves.step();
        let Some(context) = contexts.get_mut(usize::from(code)) else { continue };
        context.count += 1;
        add(simd, &mut context.waves, 1.0, &heights);
        for (sums, &[near, far]) in context.pairs.iter_mut().zip(BINS.array_windows()) {
            let mut bin = *sums;
            for point in &ahead[near..far] {
                add(simd, &mut bin, 1.0, point);
            }
            *sums = bin;
        }
        let mut spacings = context.triples.iter_mut();
        for second in 1..REACH {
            for (third, sums) in ahead[second + 1..=REACH].iter().zip(&mut spacings) {
                let third: [f32; FEW] = from_fn(|axis| third[axis]);
                for (sums, by) in sums.iter_mut().zip(ahead[second]) {
                    add(simd, sums, by, &third);
                }
            }
        }
    }

    let weights: [f32; PAIRS] = from_fn(|bin| 1.0 / bin_spread(bin));
    for context in &mut contexts {
        for (sums, weight) in context.pairs.iter_mut().zip(weights) {
            sums.iter_mut().for_each(|sum| *sum *= weight);
        }
    }
    contexts
}

/// cos(πk(i + ½)/n) for each wave k, at one position i after another, by Chebyshev's recurrence.
struct Waves {
    steps: [f64; WAVES],
    before: [f64; WAVES],
    now: [f64; WAVES],
}

impl Waves {
    fn new(length: usize) -> Self {
        // n residues have n − 1 waves. A further one would repeat another, or be rounding alone.
        let angle = |k: usize| FRAC_PI_2 * k as f64 / length as f64;
        let now = from_fn(|k| if k + 1 < length { angle(k + 1).cos() } else { 0.0 });
        Self { steps: now.map(|half| 4.0 * half * half - 2.0), before: now, now }
    }

    #[inline(always)]
    fn step(&mut self) -> [f32; WAVES] {
        let next = from_fn(|k| self.steps[k] * self.now[k] - self.before[k]);
        self.before = std::mem::replace(&mut self.now, next);
        from_fn(|k| self.before[k] as f32)
    }
}

/// What a bin's sum is divided by: the roots of its width and of its nearest distance.
#[inline(always)]
fn bin_spread(bin: usize) -> f32 {
    (((BINS[bin + 1] - BINS[bin]) * BINS[bin]) as f32).sqrt()
}

/// For each axis that `out` has room for, one stretch of each letter's sums times the letter's
/// coordinate, summed.
#[inline(always)]
fn spread<S: Simd, const N: usize>(
    simd: S,
    letters: &[(&Context, &[f32; AXES])],
    out: &mut [f32],
    stretch: usize,
    sums: impl Fn(&Context) -> &[f32],
) {
    for (axis, out) in out.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut total = [0.0; N];
        for (context, point) in letters {
            add(simd, &mut total, point[axis], &sums(context).as_chunks().0[stretch]);
        }
        *out = total;
    }
}

/// In explicit vectors: left to itself, the compiler lays an outer product across the wrong axis.
#[inline(always)]
fn add<S: Simd, const N: usize>(simd: S, sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    const { assert!(N.is_multiple_of(8)) };
    for (sums, terms) in sums.as_chunks_mut::<8>().0.iter_mut().zip(terms.as_chunks::<8>().0) {
        let sum = f32x8::from_slice(simd, sums) + f32x8::from_slice(simd, terms) * factor;
        sums.copy_from_slice(sum.as_slice());
    }
}

/// Rounds to bytes that use their whole range, and returns what 1 stands for.
#[inline(always)]
fn round(sums: &[f32; CHUNK], bytes: &mut [i8; CHUNK]) -> f32 {
    /// Adding it leaves the nearest integer in the low bits, which vectorises as a cast does not.
    const SHIFT: f32 = (3 << 22) as f32;
    let largest = f32::from_bits(sums.iter().fold(0, |most, sum| sum.abs().to_bits().max(most)));
    let factor = if largest > 0.0 { 127.0 / largest } else { 0.0 };
    bytes
        .iter_mut()
        .zip(sums)
        .for_each(|(byte, sum)| *byte = (sum * factor + SHIFT).to_bits() as i8);
    largest / 127.0
}

#[inline(always)]
pub(super) fn dot(x: &[i8; CHUNK], y: &[i8; CHUNK]) -> i32 {
    x.iter().zip(y).fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a).wrapping_mul(b.into())))
}
