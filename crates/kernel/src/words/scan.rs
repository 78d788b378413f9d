//! The direct route: compare windows with windows, 512 pairs at a time, as bits.
//!
//! It is quadratic, and still the quickest for one pair of ordinary proteins. Within a band it is
//! linear, and gives K(w, w) for all the overlapping windows w of a long sequence in one pass.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u64x8};
use protmetric_kword::Words;

use super::{neighbours::shared_neighbours, subset::runs};

const LANES: usize = 8;
const BITS: usize = u64::BITS as usize;

/// One pattern of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scan {
    places: Vec<usize>,
    span: usize,
    letters: usize,
    /// What two windows add to the kernel, by their number of mismatches.
    shared: Vec<u64>,
}

/// Sets of a sequence's windows, with a bit for each start and room to read a vector past the last.
struct Sets {
    /// Those with no unknown letter; then, for each place and letter, those that have it there.
    bits: Vec<u64>,
    stride: usize,
}

impl Scan {
    pub(super) fn new(words: &Words, m: usize) -> Self {
        let pattern = words.pattern();
        let shared = shared_neighbours(words.alphabet().size(), pattern.k(), m);
        let shared = shared.into_iter().map(|count| count as u64).collect();
        Self {
            places: pattern.offsets().collect(),
            span: pattern.span(),
            letters: words.alphabet().size(),
            shared,
        }
    }

    /// The most that two windows add.
    pub(super) fn largest(&self) -> u128 {
        self.shared[0].into()
    }

    /// The starts of the windows with no unknown letter.
    fn starts(&self, x: &[u8]) -> impl Iterator<Item = usize> {
        runs(x, self.span).flat_map(|run| run.start..run.end + 1 - self.span)
    }

    fn sets(&self, x: &[u8]) -> Sets {
        let stride = x.len() / BITS + LANES;
        let mut bits = vec![0; (1 + self.places.len() * self.letters) * stride];
        for start in self.starts(x) {
            let (bits, bit) = (&mut bits[start / BITS..], 1 << (start % BITS));
            bits[0] |= bit;
            for (set, place) in (1..).step_by(self.letters).zip(&self.places) {
                bits[(set + usize::from(x[start + place])) * stride] |= bit;
            }
        }
        Sets { bits, stride }
    }

    /// K(x, y).
    pub(super) fn between(&self, x: &[u8], y: &[u8]) -> u64 {
        let mut sum = 0;
        self.close_pairs(
            x,
            y,
            |_| 0..y.len(),
            |_, _, set, shared| {
                sum += u64::from(set.count_ones()) * shared;
            },
        );
        sum
    }

    /// Adds K(w, w) for each window w of `width` letters at `starts`.
    pub(super) fn add_own(&self, x: &[u8], width: usize, starts: &[usize], own: &mut [u64]) {
        let Some(reach) = width.checked_sub(self.span) else { return };
        // What each word shares with itself and with the later, or the earlier, words in reach.
        let mut later = vec![0; x.len()];
        self.starts(x).for_each(|start| later[start] = self.shared[0]);
        let mut earlier = later.clone();
        let in_reach = |i| i + 1..x.len().min(i + reach + 1);
        self.close_pairs(x, x, in_reach, |i, first, set, shared| {
            later[i] += 2 * u64::from(set.count_ones()) * shared;
            members(set).for_each(|j| earlier[first + j] += 2 * shared);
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

    /// Calls `visit(i, first, set, shared)` for window i of x, and a set of windows of y from `first`
    /// on, within `partners(i)`. What it shows for a pair sums to what the pair adds to the kernel.
    fn close_pairs(
        &self,
        x: &[u8],
        y: &[u8],
        partners: impl Fn(usize) -> Range<usize>,
        mut visit: impl FnMut(usize, usize, u64, u64),
    ) {
        let y = self.sets(y);
        dispatch!(Level::new(), simd => {
            let none = u64x8::splat(simd, 0);
            let mut many = vec![none; self.shared.len()];
            for run in runs(x, self.span) {
                for i in run.start..run.end + 1 - self.span {
                    let (word, visit) = ((i, &x[i..], partners(i)), &mut visit);
                    // Arrays of a known length stay in registers.
                    match many.len() {
                        1 => self.close_to(simd, word, &y, &mut [none; 1], visit),
                        3 => self.close_to(simd, word, &y, &mut [none; 3], visit),
                        _ => self.close_to(simd, word, &y, &mut many, visit),
                    }
                }
            }
        });
    }

    /// One window's part of that. `within[d]` is room for the partners within d mismatches of it.
    #[inline(always)]
    fn close_to<S: Simd>(
        &self,
        simd: S,
        (i, word, partners): (usize, &[u8], Range<usize>),
        y: &Sets,
        within: &mut [u64x8<S>],
        visit: &mut impl FnMut(usize, usize, u64, u64),
    ) {
        let mut first = partners.start / BITS * BITS;
        while first < partners.end {
            let bits = &y.bits[first / BITS..];
            let wanted = below(simd, partners.end - first)
                ^ below(simd, partners.start.saturating_sub(first));
            within.fill(wanted & u64x8::from_slice(simd, &bits[..LANES]));
            for (at, place) in self.places.iter().enumerate() {
                let set = 1 + at * self.letters + usize::from(word[*place]);
                let same = u64x8::from_slice(simd, &bits[set * y.stride..][..LANES]);
                for d in (1..within.len()).rev() {
                    within[d] = within[d] & same | within[d - 1];
                }
                within[0] &= same;
            }
            for d in (0..within.len()).rev() {
                let lanes = within[d].simd_gt(0).to_bitmask();
                if lanes == 0 {
                    break;
                }
                let shared = self.shared[d] - self.shared.get(d + 1).unwrap_or(&0);
                let sets: [u64; LANES] = within[d].into();
                members(lanes).for_each(|lane| visit(i, first + lane * BITS, sets[lane], shared));
            }
            first += LANES * BITS;
        }
    }
}

/// The lowest `count` bits of a vector.
#[inline(always)]
fn below<S: Simd>(simd: S, count: usize) -> u64x8<S> {
    let (lanes, last) = (u64x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]), (count / BITS) as u64);
    let part = u64x8::splat(simd, (1 << (count % BITS)) - 1);
    let whole = lanes.simd_lt(last).select(u64x8::splat(simd, u64::MAX), u64x8::splat(simd, 0));
    lanes.simd_eq(last).select(part, whole)
}

/// The positions of the set bits.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
