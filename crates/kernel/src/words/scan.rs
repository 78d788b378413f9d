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
        self.shares(x, &self.sets(y), |_| 0..y.len()).iter().sum()
    }

    /// Adds K(w, w) for each window w of `width` letters at `starts`.
    pub(super) fn add_own(&self, x: &[u8], width: usize, starts: &[usize], own: &mut [u64]) {
        let (Some(reach), Some(&last)) = (width.checked_sub(self.span), starts.last()) else {
            return;
        };
        // What each word shares with itself and with the earlier, or the later, words in reach.
        let sets = self.sets(x);
        let mut earlier = self.shares(x, &sets, |i| i.saturating_sub(reach)..i);
        let mut later =
            self.shares(&x[..last + self.span], &sets, |i| i + 1..x.len().min(i + reach + 1));
        for start in self.starts(x) {
            for share in [earlier.get_mut(start), later.get_mut(start)].into_iter().flatten() {
                *share = 2 * *share + self.shared[0];
            }
        }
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

    /// What each window i of x adds to the kernel with the windows of y in `partners(i)`.
    fn shares(&self, x: &[u8], y: &Sets, partners: impl Fn(usize) -> Range<usize>) -> Vec<u64> {
        let mut shares = vec![0; x.len()];
        dispatch!(Level::new(), simd => {
            let none = u64x8::splat(simd, 0);
            let mut many = vec![none; self.shared.len()];
            for run in runs(x, self.span) {
                for i in run.start..run.end + 1 - self.span {
                    let (word, partners) = (&x[i..], partners(i));
                    // Arrays of a known length stay in registers.
                    shares[i] = match many.len() {
                        1 => self.share(simd, word, y, partners, &mut [none; 1]),
                        3 => self.share(simd, word, y, partners, &mut [none; 3]),
                        5 => self.share(simd, word, y, partners, &mut [none; 5]),
                        _ => self.share(simd, word, y, partners, &mut many),
                    };
                }
            }
        });
        shares
    }

    /// One window's share. `within[d]` is room for the partners within d mismatches of it.
    #[inline(always)]
    fn share<S: Simd>(
        &self,
        simd: S,
        word: &[u8],
        y: &Sets,
        partners: Range<usize>,
        within: &mut [u64x8<S>],
    ) -> u64 {
        let (mut sums, shared) = (u64x8::splat(simd, 0), &self.shared[..within.len()]);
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
            for d in 0..within.len() {
                let exactly = if d == 0 { within[0] } else { within[d] ^ within[d - 1] };
                sums += exactly.count_ones() * shared[d];
            }
            first += LANES * BITS;
        }
        sums.reduce_sum()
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
