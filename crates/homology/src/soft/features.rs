//! The vector of a sequence: sums of outer products of its residues' points.
//!
//! Products are first summed for each letter in their first place, and that letter's point is
//! multiplied in once at the end. Every sum has a fixed order, so bits do not depend on the processor.
//!
//! A saved model holds only its kernel's name, so the constants here are frozen. Other values make
//! a kernel of another name.

use std::{array::from_fn, f64::consts::FRAC_PI_2, sync::LazyLock};

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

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

pub(super) const PAIRS: usize = BINS.len() - 1;
/// How far the second and third letters of a triple lie beyond its first.
pub(super) const SPACINGS: [[usize; 2]; REACH * (REACH - 1) / 2] = {
    let (mut all, mut at) = ([[1, 2]; _], 1);
    while at < all.len() {
        let [second, third] = all[at - 1];
        all[at] = if third < REACH { [second, third + 1] } else { [second + 1, second + 2] };
        at += 1;
    }
    all
};
/// The values that share a scale: the letters', the layout's, two bins', or one spacing of a triple's.
pub(super) const CHUNK: usize = FEW * FEW * FEW;
pub(super) const FIRST_PAIR: usize = 2;
pub(super) const FIRST_TRIPLE: usize = FIRST_PAIR + PAIRS / 2;
pub(super) const CHUNKS: usize = FIRST_TRIPLE + SPACINGS.len();

/// A vector in bytes, which take a quarter of the memory and have exact inner products.
#[derive(Debug)]
pub(super) struct Features {
    pub values: Box<[[i8; CHUNK]; CHUNKS]>,
    pub scales: [f32; CHUNKS],
    /// Its inner product with itself.
    pub square: f64,
}

/// One vector of 16 lanes, within one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([f32; 16]);

/// A code's point, in the forms that make outer products of whole vectors.
struct Forms {
    all: Line,
    /// The axes of triples, twice over.
    twice: Line,
    /// Each of those axes, repeated for each axis.
    repeated: [Line; FEW / 2],
}

/// One for every byte, so that no index is checked.
static FORMS: LazyLock<Box<[Forms; 256]>> = LazyLock::new(|| {
    Box::new(from_fn(|code| {
        let point = POINTS[code.min(UNKNOWN.into())];
        let repeated = from_fn(|line| Line(from_fn(|lane| point[2 * line + lane / FEW])));
        Forms { all: Line(point), twice: Line(from_fn(|lane| point[lane % FEW])), repeated }
    }))
});

/// The residues of one letter.
struct Letter {
    point: &'static [f32; AXES],
    /// The codes from each of them on.
    ahead: Vec<[u8; BINS[PAIRS]]>,
    waves: [f32; WAVES],
}

impl Features {
    pub fn new(residues: &[u8]) -> Self {
        let codes = residues::masked(residues);
        let features = dispatch!(Level::new(), simd => Self::of_letters(simd, &letters(codes)));
        Self { square: product(&features, &features), ..features }
    }

    #[inline(always)]
    fn of_letters<S: Simd>(simd: S, letters: &[Letter]) -> Self {
        let (forms, mut values) = (&**FORMS, Box::new([[0; CHUNK]; CHUNKS]));
        let (mut scales, mut squares) = ([0.0; CHUNKS], [0.0; CHUNKS]);
        for (chunk, values) in values.iter_mut().enumerate() {
            let mut sums = [0.0; CHUNK];
            match chunk {
                0 => {
                    for letter in letters {
                        let terms = letter.point.map(|x| x * letter.ahead.len() as f32);
                        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                    }
                }
                1 => {
                    for letter in letters {
                        for (sums, by) in sums.chunks_exact_mut(WAVES).zip(letter.point) {
                            sums.iter_mut().zip(letter.waves).for_each(|(sum, x)| *sum += x * by);
                        }
                    }
                }
                FIRST_PAIR..FIRST_TRIPLE => {
                    let mut outer = Outer::<S, AXES, 2>::new(simd);
                    let bins = [0, 1].map(|bin| 2 * (chunk - FIRST_PAIR) + bin);
                    for letter in letters {
                        let [near, far] = bins;
                        let pairs =
                            [letter.pairs(simd, forms, near), letter.pairs(simd, forms, far)];
                        outer.add(letter.point, pairs);
                    }
                    outer.store(&mut sums);
                }
                _ => {
                    let mut outer = Outer::<S, FEW, { FEW / 2 }>::new(simd);
                    let spacing = SPACINGS[chunk - FIRST_TRIPLE];
                    for letter in letters {
                        outer.add(letter.point, letter.triples(simd, forms, spacing));
                    }
                    outer.store(&mut sums);
                }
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

/// The letters that a sequence has, in the order of their codes.
#[inline(always)]
fn letters(mut codes: Vec<u8>) -> Vec<Letter> {
    let (mut waves, room) = (Waves::new(codes.len()), codes.len() / 8);
    let letter = |point| Letter { point, ahead: Vec::with_capacity(room), waves: [0.0; WAVES] };
    let mut letters = Vec::from_iter(POINTS[..LETTERS.len()].iter().map(letter));
    codes.extend([UNKNOWN; BINS[PAIRS] - 1]);
    for ahead in codes.array_windows() {
        let heights = waves.step();
        let Some(letter) = letters.get_mut(usize::from(ahead[0])) else { continue };
        letter.ahead.push(*ahead);
        letter.waves = from_fn(|wave| letter.waves[wave] + heights[wave]);
    }
    letters.retain(|letter| !letter.ahead.is_empty());
    letters
}

impl Letter {
    /// The sum of the points that follow at the distances of a bin.
    #[inline(always)]
    fn pairs<S: Simd>(&self, simd: S, forms: &[Forms; 256], bin: usize) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for ahead in &self.ahead {
            for &code in &ahead[BINS[bin]..BINS[bin + 1]] {
                sum += f32x16::load_array_ref(simd, &forms[usize::from(code)].all.0);
            }
        }
        sum * (1.0 / bin_spread(bin))
    }

    /// The sum of the outer products of the two points that follow at a spacing.
    #[inline(always)]
    fn triples<S: Simd>(
        &self,
        simd: S,
        forms: &[Forms; 256],
        [second, third]: [usize; 2],
    ) -> [f32x16<S>; FEW / 2] {
        let mut sums = [f32x16::splat(simd, 0.0); FEW / 2];
        for ahead in &self.ahead {
            let third = f32x16::load_array_ref(simd, &forms[usize::from(ahead[third])].twice.0);
            for (sum, by) in sums.iter_mut().zip(&forms[usize::from(ahead[second])].repeated) {
                *sum += third * f32x16::load_array_ref(simd, &by.0);
            }
        }
        sums
    }
}

/// A sum of outer products, of a point's first `A` axes with `N` vectors.
struct Outer<S: Simd, const A: usize, const N: usize>([[f32x16<S>; N]; A]);

impl<S: Simd, const A: usize, const N: usize> Outer<S, A, N> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self([[f32x16::splat(simd, 0.0); N]; A])
    }

    #[inline(always)]
    fn add(&mut self, point: &[f32; AXES], terms: [f32x16<S>; N]) {
        for (sums, &by) in self.0.iter_mut().zip(point) {
            for (sum, &term) in sums.iter_mut().zip(&terms) {
                *sum += term * by;
            }
        }
    }

    #[inline(always)]
    fn store(&self, out: &mut [f32; CHUNK]) {
        for (sum, out) in self.0.as_flattened().iter().zip(out.as_chunks_mut().0) {
            sum.store_array(out);
        }
    }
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
pub(super) fn bin_spread(bin: usize) -> f32 {
    (((BINS[bin + 1] - BINS[bin]) * BINS[bin]) as f32).sqrt()
}

/// Rounds to bytes that use their whole range, and returns what 1 stands for.
#[inline(always)]
pub(super) fn round(sums: &[f32], bytes: &mut [i8]) -> f32 {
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
