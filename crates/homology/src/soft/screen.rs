//! Estimates of every window's score under many decision functions, from one pass.
//!
//! A function's weights become a table of bytes for each spacing, with the functions side by side
//! in vector lanes. A window's sum is then a difference of prefix sums, and its norm is taken to be
//! that of a shuffle of its letters. The layout of letters, a twentieth of the kernel, is left out.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use protmetric_kernel::{Projection, Windows};
use protmetric_pairwise::Pages;
use rayon::prelude::*;

use super::{
    embedding::{AXES, POINTS},
    features::{self, BINS, FEW, FIRST_PAIR, FIRST_TRIPLE, PAIRS, REACH, SHARES, SPACINGS},
    weights::Sums,
};
use crate::residues::UNKNOWN;

const CODES: usize = POINTS.len();
/// The entries of one table of pairs, and of one of triples.
const PAIR: usize = CODES * CODES;
const TRIPLE: usize = PAIR * CODES;
/// The residues that a word reaches on either side of its middle.
const MARGIN: usize = BINS[PAIRS] / 2;
/// The words that have their middle at one residue: a pair for each distance, then the triples.
const WORDS: usize = BINS[PAIRS] - 1 + SPACINGS.len();
/// The residues whose words are numbered together.
const STRIP: usize = 32;

pub(super) struct Screen {
    functions: Vec<Function>,
    /// The tables of pairs and then of triples. Each entry has a byte for each of so many `lanes`.
    tables: Pages<i8>,
    lanes: usize,
}

struct Function {
    letters: [f32; AXES],
    /// What 1 stands for in its tables of pairs, and in those of triples.
    scales: [f32; 2],
}

impl Screen {
    /// The most functions: as many as have a byte in one cache line.
    pub const MOST: usize = 64;

    /// `None` if there is no function, too many, or no memory.
    pub fn new(all: &[Sums]) -> Option<Self> {
        let lanes = [1, 16, Self::MOST].into_iter().find(|&lanes| all.len() <= lanes)?;
        let (functions, own): (_, Vec<_>) =
            all.par_iter().map(|sums| dispatch!(Level::new(), _ => tabulate(sums))).unzip();
        let mut tables = Pages::zeros((own.first()?.len() * lanes) as u128).ok()?;
        tables.par_chunks_mut(PAIR * lanes).enumerate().for_each(|(block, entries)| {
            for (lane, own) in own.iter().enumerate() {
                let entries = entries.chunks_exact_mut(lanes).zip(&own[block * PAIR..]);
                entries.for_each(|(entry, &byte)| entry[lane] = byte);
            }
        });
        Some(Self { functions, tables, lanes })
    }

    pub fn estimates(&self, codes: &[u8], wanted: &[Windows]) -> Vec<Projection> {
        dispatch!(Level::new(), _ => match self.lanes {
            1 => self.in_lanes::<1, 1>(codes, wanted),
            16 => self.in_lanes::<16, 2>(codes, wanted),
            _ => self.in_lanes::<{ Self::MOST }, 4>(codes, wanted),
        })
    }

    /// With `N` functions to a vector, and a prefix sum every `STEP` residues.
    #[inline(always)]
    fn in_lanes<const N: usize, const STEP: usize>(
        &self,
        codes: &[u8],
        wanted: &[Windows],
    ) -> Vec<Projection> {
        let (words, moments) = (self.word_sums::<N, STEP>(codes), Moments::running(codes));
        let mut estimates = Vec::with_capacity(wanted.iter().map(|x| x.starts.len()).sum());
        let shares = SHARES.map(f32::sqrt);
        for &Windows { function, width, ref starts } in wanted {
            let (Function { letters, scales }, counts) =
                (&self.functions[function], Counts::new(width));
            for &start in starts {
                let window = moments[start + width].less(&moments[start]);
                let [from, to] = [start, start + width].map(|end| &words[end.div_ceil(STEP)]);
                let words = |part: usize| {
                    scales[part] * to[part][function].wrapping_sub(from[part][function]) as f32
                };
                let sums =
                    [sum(from_fn(|i| letters[i] * window.points[i])), 0.0, words(0), words(1)];
                let squares = counts.squares(&window);
                let parts: [f32; 4] =
                    from_fn(|i| shares[i] * sums[i] / squares[i].max(1e-6).sqrt());
                let sum = parts.iter().sum::<f32>().into();
                estimates.push(Projection { sum, own: f64::from(window.squares[0] > 0.0) });
            }
        }
        estimates
    }

    /// Before each step, the sums of the pairs and of the triples whose middles lie before it.
    #[inline(always)]
    fn word_sums<const N: usize, const STEP: usize>(&self, codes: &[u8]) -> Vec<[[i32; N]; 2]> {
        let tables = self.tables.as_chunks::<N>().0;
        let padded = [&[UNKNOWN; MARGIN][..], codes, &[UNKNOWN; MARGIN + STRIP]].concat();
        let mut all = Vec::with_capacity(codes.len().div_ceil(STEP) + 1);
        let (mut entries, mut totals) = ([[0; STRIP]; WORDS], [[0; N]; 2]);
        all.push(totals);
        for first in (0..codes.len()).step_by(STRIP) {
            number_words(&padded[first..], &mut entries);
            let (pairs, triples) = entries.split_at(WORDS - SPACINGS.len());
            for start in (0..STRIP.min(codes.len() - first)).step_by(STEP) {
                add::<N, STEP>(&mut totals[0], tables, pairs, start);
                add::<N, STEP>(&mut totals[1], tables, triples, start);
                all.push(totals);
            }
        }
        all
    }
}

/// Where each word of a strip lies in the tables.
#[inline(always)]
fn number_words(padded: &[u8], entries: &mut [[u32; STRIP]; WORDS]) {
    let (mut entries, base) = (entries.iter_mut(), CODES as u32);
    let padded: [u32; STRIP + 2 * MARGIN] = from_fn(|at| padded[at].into());
    for (bin, &[near, far]) in BINS.array_windows().enumerate() {
        for (distance, entries) in (near..far).zip(&mut entries) {
            let first = &padded[MARGIN - distance / 2..];
            let (a, b) = (&first[..STRIP], &first[distance..][..STRIP]);
            for at in 0..STRIP {
                entries[at] = (bin * PAIR) as u32 + a[at] * base + b[at];
            }
        }
    }
    for ((spacing, &[second, third]), entries) in SPACINGS.iter().enumerate().zip(entries) {
        let (first, table) = (&padded[MARGIN - second..], (PAIRS * PAIR + spacing * TRIPLE) as u32);
        let (a, b, c) = (&first[..STRIP], &first[second..][..STRIP], &first[third..][..STRIP]);
        for at in 0..STRIP {
            entries[at] = table + (a[at] * base + b[at]) * base + c[at];
        }
    }
}

/// Adds some words of one step's residues.
#[inline(always)]
fn add<const N: usize, const STEP: usize>(
    totals: &mut [i32; N],
    tables: &[[i8; N]],
    words: &[[u32; STRIP]],
    start: usize,
) {
    let mut sums = [0_i16; N];
    for entries in words {
        for &entry in &entries[start..start + STEP] {
            let entry = &tables[entry as usize];
            for lane in 0..N {
                sums[lane] += i16::from(entry[lane]);
            }
        }
    }
    for lane in 0..N {
        totals[lane] = totals[lane].wrapping_add(sums[lane].into());
    }
}

/// By halves, which vectorises.
#[inline(always)]
fn sum(mut values: [f32; AXES]) -> f32 {
    for half in [8, 4, 2, 1] {
        (0..half).for_each(|i| values[i] += values[half + i]);
    }
    values[0]
}

/// One function's tables, end to end.
#[inline(always)]
fn tabulate(sums: &Sums) -> (Function, Vec<i8>) {
    let mut table = Vec::with_capacity(PAIRS * PAIR + SPACINGS.len() * TRIPLE);
    for bin in 0..PAIRS {
        let (chunk, factor) = (&sums[FIRST_PAIR + bin / 2], 1.0 / features::bin_spread(bin));
        let rows = chunk.as_chunks::<AXES>().0.iter().skip(bin % 2).step_by(2);
        let weights = Vec::from_iter(rows.flatten().map(|&weight| factor * weight as f32));
        table.extend(by_letter::<AXES>(&by_letter::<AXES>(&weights)));
    }
    for chunk in &sums[FIRST_TRIPLE..] {
        let weights = chunk.map(|weight| weight as f32);
        table.extend(by_letter::<FEW>(&by_letter::<FEW>(&by_letter::<FEW>(&weights))));
    }
    let mut bytes = vec![0; table.len()];
    let (pairs, triples) = bytes.split_at_mut(PAIRS * PAIR);
    let scales = [
        features::round(&table[..PAIRS * PAIR], pairs),
        features::round(&table[PAIRS * PAIR..], triples),
    ];
    (Function { letters: from_fn(|axis| sums[0][axis] as f32), scales }, bytes)
}

/// Turns the first index of an array from one of `N` axes into a letter, and makes it the last.
#[inline(always)]
fn by_letter<const N: usize>(weights: &[f32]) -> Vec<f32> {
    let axes: [[f32; 32]; N] = from_fn(|axis| from_fn(|code| POINTS[code.min(CODES - 1)][axis]));
    let (rest, mut table) = (weights.len() / N, Vec::with_capacity(weights.len() / N * CODES));
    for at in 0..rest {
        let mut row = [0.0; 32];
        for (axis, points) in axes.iter().enumerate() {
            let weight = weights[axis * rest + at];
            row.iter_mut().zip(points).for_each(|(sum, point)| *sum += weight * point);
        }
        table.extend_from_slice(&row[..CODES]);
    }
    table
}

/// The sum of some residues' points, and of their squares on all axes and on those of triples.
#[derive(Clone, Copy, Default)]
struct Moments {
    points: [f32; AXES],
    squares: [f64; 2],
}

impl Moments {
    #[inline(always)]
    fn running(codes: &[u8]) -> Vec<Self> {
        let squares = POINTS.map(|point| squares(&point));
        let (mut all, mut total) = (Vec::with_capacity(codes.len() + 1), Self::default());
        all.push(total);
        for code in codes.iter().map(|&code| usize::from(code)) {
            total.points = from_fn(|axis| total.points[axis] + POINTS[code][axis]);
            total.squares = from_fn(|i| total.squares[i] + f64::from(squares[code][i]));
            all.push(total);
        }
        all
    }

    #[inline(always)]
    fn less(&self, other: &Self) -> Self {
        let points = from_fn(|axis| self.points[axis] - other.points[axis]);
        Self { points, squares: from_fn(|i| self.squares[i] - other.squares[i]) }
    }
}

#[inline(always)]
fn squares(point: &[f32; AXES]) -> [f32; 2] {
    [AXES, FEW].map(|axes| sum(from_fn(|i| if i < axes { point[i] * point[i] } else { 0.0 })))
}

/// Σ n and Σ n² over the spacings, where a window holds n words of each, weighted as in the kernel.
struct Counts {
    per_residue: f32,
    pairs: [f32; 2],
    triples: [f32; 2],
}

impl Counts {
    #[inline(always)]
    fn new(width: usize) -> Self {
        let (width, mut pairs, mut triples) = (width.max(1) as f32, [0.0; 2], [0.0; 2]);
        for &[near, far] in BINS.array_windows() {
            let (n, weight) = ((width - (near + far - 1) as f32 / 2.0).max(0.0), 1.0 / near as f32);
            pairs = [pairs[0] + weight * n, pairs[1] + weight * n * n * (far - near) as f32];
        }
        for last in 2..=REACH {
            let (n, spacings) = ((width - last as f32).max(0.0), (last - 1) as f32);
            triples = [triples[0] + spacings * n, triples[1] + spacings * n * n];
        }
        Self { per_residue: 1.0 / width, pairs, triples }
    }

    /// The mean square of each part of the features, over the shuffles of a window. The mean point,
    /// of square m, adds up over words, and the scatter about it, of variance v, does not.
    #[inline(always)]
    fn squares(&self, window: &Moments) -> [f32; 4] {
        let sums = squares(&window.points);
        let m = sums.map(|square| square * self.per_residue * self.per_residue);
        let v: [f32; 2] = from_fn(|i| window.squares[i] as f32 * self.per_residue - m[i]);
        let pairs = self.pairs[0] * v[0] * v[0] + self.pairs[1] * m[0] * m[0];
        let scatter = v[1] * v[1] * (v[1] + 3.0 * m[1]);
        [sums[0], 1.0, pairs, self.triples[0] * scatter + self.triples[1] * m[1] * m[1] * m[1]]
    }
}
