//! The vector of a sequence: sums of outer products of its residues' points.
//!
//! Products are first summed for each letter in their first place, and that letter's point is
//! multiplied in once at the end. Every sum has a fixed order, so bits do not depend on the machine.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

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
/// The shares of single letters, pairs and triples in the kernel.
pub(super) const SHARES: [f32; 3] = [0.04, 0.48, 0.48];

const PAIRS: usize = BINS.len() - 1;
const TRIPLES: usize = REACH * (REACH - 1) / 2;
/// The values that share a scale: the letters', two bins', or one spacing of a triple's.
pub(super) const CHUNK: usize = FEW * FEW * FEW;
pub(super) const CHUNKS: usize = 1 + PAIRS / 2 + TRIPLES;

/// A vector in bytes, which take a quarter of the memory and have exact inner products.
#[derive(Debug)]
pub(super) struct Features {
    pub values: Box<[[i8; CHUNK]]>,
    pub scales: [f32; CHUNKS],
    /// Its inner product with itself.
    pub square: f64,
}

/// What follows the residues of one letter.
#[derive(Clone)]
struct Context {
    count: u32,
    pairs: [[f32; AXES]; PAIRS],
    triples: [[[f32; FEW]; FEW]; TRIPLES],
}

impl Features {
    pub fn new(residues: &[u8]) -> Self {
        let codes = residues::masked(residues);
        let features = dispatch!(Level::new(), _ => Self::of_contexts(&contexts(codes)));
        Self { square: product(&features, &features), ..features }
    }

    #[inline(always)]
    fn of_contexts(contexts: &[Context]) -> Self {
        let present: Vec<_> = contexts.iter().zip(&*POINTS).filter(|(c, _)| c.count > 0).collect();
        let mut values = vec![[0; CHUNK]; CHUNKS].into_boxed_slice();
        let (mut scales, mut squares) = ([0.0; CHUNKS], [0.0; CHUNKS]);
        for (chunk, values) in values.iter_mut().enumerate() {
            let mut sums = [0.0; CHUNK];
            if chunk == 0 {
                for (context, point) in &present {
                    add(&mut sums.as_chunks_mut().0[0], context.count as f32, point);
                }
            } else if chunk <= PAIRS / 2 {
                for (axis, sums) in sums.as_chunks_mut::<{ 2 * AXES }>().0.iter_mut().enumerate() {
                    *sums = along(&present, axis, chunk - 1, |c| c.pairs.as_flattened());
                }
            } else {
                for (axis, sums) in sums.as_chunks_mut::<{ FEW * FEW }>().0.iter_mut().enumerate() {
                    let spacing = chunk - 1 - PAIRS / 2;
                    *sums =
                        along(&present, axis, spacing, |c| c.triples.as_flattened().as_flattened());
                }
            }
            scales[chunk] = round(&sums, values);
            squares[chunk] = scales[chunk] * scales[chunk] * dot(values, values) as f32;
        }
        for (share, part) in SHARES.into_iter().zip([0..1, 1..1 + PAIRS / 2, 1 + PAIRS / 2..CHUNKS])
        {
            let square: f32 = squares[part.clone()].iter().sum();
            if square > 0.0 {
                scales[part].iter_mut().for_each(|scale| *scale *= (share / square).sqrt());
            }
        }
        Self { values, scales, square: 0.0 }
    }
}

#[inline(always)]
fn contexts(codes: Vec<u8>) -> Vec<Context> {
    const BEYOND: usize = BINS[PAIRS];
    let table = &*POINTS;
    let padded = codes.iter().chain(&[UNKNOWN; BEYOND]);
    let points: Vec<_> = padded.map(|&code| table[usize::from(code)]).collect();
    let empty =
        Context { count: 0, pairs: [[0.0; AXES]; PAIRS], triples: [[[0.0; FEW]; FEW]; TRIPLES] };
    let mut contexts = vec![empty; LETTERS.len()];

    for (&code, ahead) in codes.iter().zip(points.array_windows::<BEYOND>()) {
        let Some(context) = contexts.get_mut(usize::from(code)) else { continue };
        context.count += 1;
        for (sums, &[near, far]) in context.pairs.iter_mut().zip(BINS.array_windows()) {
            let mut bin = *sums;
            ahead[near..far].iter().for_each(|point| add(&mut bin, 1.0, point));
            *sums = bin;
        }
        let mut spacings = context.triples.iter_mut();
        for second in 1..REACH {
            for (third, sums) in ahead[second + 1..=REACH].iter().zip(&mut spacings) {
                let third: [f32; FEW] = from_fn(|axis| third[axis]);
                sums.iter_mut().zip(ahead[second]).for_each(|(sums, by)| add(sums, by, &third));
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

/// What a bin's sum is divided by: the roots of its width and of its nearest distance.
#[inline(always)]
fn bin_spread(bin: usize) -> f32 {
    (((BINS[bin + 1] - BINS[bin]) * BINS[bin]) as f32).sqrt()
}

/// One stretch of each letter's sums, times the letter's coordinate on an axis, summed.
#[inline(always)]
fn along<const N: usize>(
    letters: &[(&Context, &[f32; AXES])],
    axis: usize,
    stretch: usize,
    sums: impl Fn(&Context) -> &[f32],
) -> [f32; N] {
    let mut total = [0.0; N];
    for (context, point) in letters {
        add(&mut total, point[axis], &sums(context).as_chunks().0[stretch]);
    }
    total
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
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
