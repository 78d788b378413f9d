//! The direct route: compare windows with windows, 64 pairs at a time.
//!
//! It is quadratic, and still the quickest for one pair of ordinary proteins. Within a band it is
//! linear, and gives K(w, w) for all the overlapping windows w of a long sequence in one pass.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use protmetric_kword::Words;

use super::{neighbours::shared_neighbours, subset::runs};

const LANES: usize = 64;

/// One pattern of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scan {
    places: Vec<usize>,
    span: usize,
    /// What two windows add to the kernel, by their number of mismatches.
    shared: Vec<u64>,
}

/// Letters with room to read past their end, and whether a window of known ones starts at each.
struct Padded {
    letters: Vec<u8>,
    is_window: Vec<u8>,
    windows: usize,
}

impl Scan {
    pub(super) fn new(words: &Words, m: usize) -> Self {
        let pattern = words.pattern();
        let shared = shared_neighbours(words.alphabet().size(), pattern.k(), m);
        let shared = shared.into_iter().map(|count| count as u64).collect();
        Self { places: pattern.offsets().collect(), span: pattern.span(), shared }
    }

    /// The most that two windows add.
    pub(super) fn largest(&self) -> u128 {
        self.shared[0].into()
    }

    fn pad(&self, letters: &[u8]) -> Padded {
        let mut is_window = vec![0; letters.len() + LANES];
        for run in runs(letters, self.span) {
            is_window[run.start..run.end + 1 - self.span].fill(1);
        }
        let windows = (letters.len() + 1).saturating_sub(self.span);
        Padded { letters: [letters, &[0; LANES]].concat(), is_window, windows }
    }

    /// K(x, y).
    pub(super) fn between(&self, x: &[u8], y: &[u8]) -> u64 {
        let (x, y, mut sum) = (self.pad(x), self.pad(y), 0);
        self.close_pairs(&x, &y, |_| 0..y.windows, |_, _, shared| sum += shared);
        sum
    }

    /// Adds K(w, w) for each window w of `width` letters at `starts`.
    pub(super) fn add_own(&self, x: &[u8], width: usize, starts: &[usize], own: &mut [u64]) {
        let Some(reach) = width.checked_sub(self.span) else { return };
        let x = self.pad(x);
        // What each word shares with itself and with the later, or the earlier, words in reach.
        let alone = |&is_window: &u8| u64::from(is_window) * self.shared[0];
        let mut later: Vec<_> = x.is_window.iter().map(alone).collect();
        let mut earlier = later.clone();
        let in_reach = |i| i + 1..x.windows.min(i + reach + 1);
        self.close_pairs(&x, &x, in_reach, |i, j, shared| {
            later[i] += 2 * shared;
            earlier[j] += 2 * shared;
        });
        let (mut sum, mut left, mut right) = (0, 0, 0);
        for (&start, own) in starts.iter().zip(own) {
            while right <= start + reach {
                if right > reach {
                    (sum, left) = (sum - later[left], left + 1);
                }
                (sum, right) = (sum + earlier[right], right + 1);
            }
            *own += sum;
        }
    }

    /// Shows `visit` each window i of x and j of y in `partners(i)` that share any neighbour.
    fn close_pairs(
        &self,
        x: &Padded,
        y: &Padded,
        partners: impl Fn(usize) -> Range<usize>,
        mut visit: impl FnMut(usize, usize, u64),
    ) {
        let (k, too_far) = (self.places.len() as u8, self.shared.len() as u8);
        dispatch!(Level::new(), simd => {
            let (zero, one) = (u8x64::splat(simd, 0), u8x64::splat(simd, 1));
            for i in (0..x.windows).filter(|&i| x.is_window[i] == 1) {
                let (Range { start, end }, word) = (partners(i), &x.letters[i..]);
                for first in (start..end).step_by(LANES) {
                    let mut mismatches = u8x64::splat(simd, k);
                    for &place in &self.places {
                        let letters = u8x64::from_slice(simd, &y.letters[first + place..][..LANES]);
                        mismatches -= letters.simd_eq(word[place]).select(one, zero);
                    }
                    let in_range = u64::MAX >> LANES.saturating_sub(end - first);
                    let mut close = mismatches.simd_lt(too_far).to_bitmask() & in_range;
                    let mismatches = mismatches.as_slice();
                    while close != 0 {
                        let lane = close.trailing_zeros() as usize;
                        close &= close - 1;
                        let shared = self.shared[usize::from(mismatches[lane])];
                        visit(i, first + lane, shared * u64::from(y.is_window[first + lane]));
                    }
                }
            }
        });
    }
}
