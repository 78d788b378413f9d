//! The first filter: the best ungapped segment of a profile and a protein, in bytes.
//!
//! A cell is the one diagonally before it plus its score, and at least 0. Cells count up from the
//! bottom of their type, so one saturating addition does both. The states lie in a ring, closed by a
//! wall, and each lane follows one diagonal round it. So the scores move past the cells, which stay
//! in their registers.

use std::{array::from_fn, f32::consts::LOG2_E};

use fearless_simd::{Level, dispatch, i8x64, prelude::*, u8x64};

use super::null_bits;
use crate::residues::{SLOTS, slot};

const LANES: usize = 64;
/// The steps in a bit, as in HMMER, whose statistics then apply.
const STEPS: f32 = 3.0;
/// About so many places of a short ring are kept, which fit the first cache.
const PLACES: usize = 16;

/// Each letter's scores at one place of the ring, and at every n-th after it, for a ring of n vectors.
#[derive(Clone)]
#[repr(align(64))]
struct Place([[i8; LANES]; SLOTS]);

pub(crate) struct Ungapped {
    vectors: usize,
    /// After so many residues the cells turn by some lanes, and start on the same places again.
    period: usize,
    places: Vec<Place>,
    /// The bits that it costs to choose a segment of the profile.
    entry: f64,
}

impl Ungapped {
    pub fn new(log_odds: &[[f32; SLOTS]]) -> Self {
        let (states, vectors) = (log_odds.len() as f32, log_odds.len() / LANES + 1);
        let steps = |score: f32| (score * LOG2_E * STEPS).round() as i8;
        let mut ring: Vec<_> = log_odds.iter().map(|scores| scores.map(steps)).collect();
        ring.resize(vectors * LANES, [i8::MIN; SLOTS]);
        let place = |first: usize| {
            let states: [_; LANES] = from_fn(|lane| &ring[(first + lane * vectors) % ring.len()]);
            Place(from_fn(|slot| states.map(|scores| scores[slot])))
        };
        let period = vectors * (PLACES / vectors).max(1);
        let entry = ((states * (states + 1.0) / 2.0).log2() * STEPS).round() / STEPS;
        Self {
            vectors,
            period,
            places: (0..period + vectors).map(place).collect(),
            entry: entry.into(),
        }
    }

    /// The bit score of the best segment. One of over 42 bits may cross the wall, and so gain.
    pub fn bits(&self, level: Level, letters: &[u8]) -> f64 {
        let length = letters.len() as f64;
        // The flanks cost 3 nats in all, and one domain is chosen over several.
        let flanks = 2.0 * (3.0 / (length + 3.0)).log2() - 3.0 * f64::from(LOG2_E) - 1.0;
        f64::from(self.best(level, letters)) / f64::from(STEPS) - self.entry + flanks
            - null_bits(length)
    }

    fn best(&self, level: Level, letters: &[u8]) -> u8 {
        dispatch!(level, simd => self.bands(simd, letters)).abs_diff(i8::MIN)
    }

    #[inline(always)]
    fn bands<S: Simd>(&self, simd: S, letters: &[u8]) -> i8 {
        let (mut best, mut first) = (i8x64::splat(simd, i8::MIN), 0);
        while first < self.vectors {
            // A lone vector would wait on its own additions.
            let (width, found) = match self.vectors - first {
                1 => (1, self.band::<S, 1>(simd, first, letters)),
                2 => (2, self.band::<S, 2>(simd, first, letters)),
                3 | 6 => (3, self.band::<S, 3>(simd, first, letters)),
                5 => (5, self.band::<S, 5>(simd, first, letters)),
                _ => (4, self.band::<S, 4>(simd, first, letters)),
            };
            (best, first) = (best.max(found), first + width);
        }
        best.reduce_max()
    }

    /// The best cells of the diagonals that start at `N` places.
    #[inline(always)]
    fn band<S: Simd, const N: usize>(&self, simd: S, first: usize, letters: &[u8]) -> i8x64<S> {
        let lanes = (self.period / self.vectors) as u8;
        let turn = (u8x64::from_fn(simd, |lane| lane as u8) - lanes) & (LANES as u8 - 1);
        let zero = i8x64::splat(simd, i8::MIN);
        let (mut cells, mut bests) = ([zero; N], [zero; N]);
        for letters in letters.chunks(self.period) {
            for (places, &letter) in self.places[first..].array_windows::<N>().zip(letters) {
                for at in 0..N {
                    let scores = i8x64::load_array_ref(simd, &places[at].0[slot(letter)]);
                    cells[at] = cells[at].saturating_add(scores);
                    bests[at] = bests[at].max(cells[at]);
                }
            }
            for cell in &mut cells {
                *cell = cell.swizzle_dyn(turn);
            }
        }
        for at in 1..N {
            bests[0] = bests[0].max(bests[at]);
        }
        bests[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{residues::log_odds, testing};

    #[test]
    fn every_level_gives_the_plain_score() {
        for (seed, states) in (0..).zip([1, 20, 63, 64, 130, 200, 300, 460, 1100]) {
            let nodes = testing::profile(states, seed).nodes;
            let scores: Vec<_> = nodes.iter().map(|node| log_odds(&node.emissions)).collect();
            for length in [0, 1, 64, 65, 333] {
                let letters = testing::letters(length, seed + 100);
                let (mut row, mut best) = (vec![0; states + 1], 0);
                for &letter in &letters {
                    for k in (0..states).rev() {
                        let score = (scores[k][slot(letter)] * LOG2_E * STEPS).round() as i32;
                        row[k + 1] = (row[k] + score).max(0);
                        best = best.max(row[k + 1]);
                    }
                }
                for level in protmetric_pairwise::simd_levels() {
                    assert_eq!(i32::from(Ungapped::new(&scores).best(level, &letters)), best);
                }
            }
        }
    }
}
