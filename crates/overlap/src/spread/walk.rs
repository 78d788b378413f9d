//! Spreads the words of 32 rows, one small block of words at a time.

use fearless_simd::{Level, dispatch};

use super::LANES;
use crate::{Row, number::Whole};

/// How much each letter adds to each other.
#[derive(Clone, Debug)]
pub(super) struct LetterMap {
    /// For each letter, the letters that it adds to, and how much.
    pub(super) targets: Vec<Vec<(usize, u32)>>,
    /// For each letter, the letters that add to it, and how much.
    pub(super) sources: Vec<Vec<(usize, u32)>>,
}

/// A word of one lane. Its letters are packed, from the first that is still to be spread.
#[derive(Clone, Copy)]
struct Window<A> {
    letters: u64,
    lane: u8,
    weight: A,
}

struct Walk<'a, A, F> {
    map: &'a LetterMap,
    /// The bits of a packed letter.
    bits: u32,
    level: Level,
    /// Counts by the last two letters, and by the last once the one before has been spread.
    block: Vec<[A; LANES]>,
    line: Vec<[A; LANES]>,
    visit: F,
}

impl LetterMap {
    pub(super) fn new(size: usize, weight: impl Fn(usize, usize) -> usize) -> Self {
        let lists = |weight: &dyn Fn(usize, usize) -> usize| {
            let list =
                |a| (0..size).map(|b| (b, weight(a, b) as u32)).filter(|b| b.1 > 0).collect();
            (0..size).map(list).collect()
        };
        Self { targets: lists(&weight), sources: lists(&|a, b| weight(b, a)) }
    }

    pub(super) fn size(&self) -> usize {
        self.targets.len()
    }

    /// Shows `visit` the counts of the words that differ only in their last letter, and the first
    /// of those words. Every letter but the last has been spread; [`gather`] spreads that.
    pub(super) fn walk<A: Whole>(
        &self,
        (rows, k): (&[Row], u32),
        level: Level,
        visit: impl FnMut(usize, &[[A; LANES]]),
    ) {
        let (size, bits) = (self.size(), self.size().next_power_of_two().ilog2());
        let mut windows = Vec::with_capacity(rows.iter().map(|row| row.columns.len()).sum());
        for (lane, row) in (0..).zip(rows) {
            windows.extend(row.entries().map(|(word, count)| {
                let digit = |(word, letters): (u32, u64), _| {
                    (word / size as u32, letters << bits | u64::from(word % size as u32))
                };
                let letters = (0..k).fold((word as u32, 0), digit).1;
                Window { letters, lane, weight: A::of_count(count) }
            }));
        }
        let zeros = |count| vec![[A::default(); LANES]; count];
        let mut walk =
            Walk { map: self, bits, level, block: zeros(size * size), line: zeros(size), visit };
        walk.descend(0, &windows, &mut vec![Vec::new(); size * (k as usize - 2)]);
    }
}

impl<A: Whole, F: FnMut(usize, &[[A; LANES]])> Walk<'_, A, F> {
    /// Spreads the letters of `windows`, which add to the words that start with `prefix`.
    fn descend(&mut self, prefix: usize, windows: &[Window<A>], buckets: &mut [Vec<Window<A>>]) {
        let (size, mask) = (self.map.size(), (1 << self.bits) - 1);
        let Some((own, buckets)) = buckets.split_at_mut_checked(size) else {
            return self.finish(prefix, windows);
        };
        // The windows are sorted by their next letter. Each target then takes whole buckets.
        own.iter_mut().for_each(Vec::clear);
        for &window in windows {
            let rest = Window { letters: window.letters >> self.bits, ..window };
            own[(window.letters & mask) as usize].push(rest);
        }
        let mut spread = Vec::new();
        for (letter, sources) in self.map.sources.iter().enumerate() {
            spread.clear();
            for &(source, by) in sources {
                let scaled = |window: &Window<A>| Window {
                    weight: window.weight.times(A::of_count(by)),
                    ..*window
                };
                spread.extend(own[source].iter().map(scaled));
            }
            if !spread.is_empty() {
                self.descend(prefix * size + letter, &spread, buckets);
            }
        }
    }

    /// Two letters are left, and so few words that a table of them is faster than a list.
    fn finish(&mut self, prefix: usize, windows: &[Window<A>]) {
        let (size, mask) = (self.map.size(), (1 << self.bits) - 1);
        self.block.fill([A::default(); LANES]);
        for &Window { letters, lane, weight } in windows {
            let word = (letters >> self.bits) as usize * size + (letters & mask) as usize;
            let cell = &mut self.block[word][usize::from(lane) % LANES];
            *cell = cell.plus(weight);
        }
        for (letter, sources) in self.map.sources.iter().enumerate() {
            let (line, block) = (&mut self.line, &self.block);
            dispatch!(self.level, _ => for (counts, words) in line.iter_mut().zip(block.chunks_exact(size)) {
                *counts = gather(words, sources);
            });
            (self.visit)((prefix * size + letter) * size, line);
        }
    }
}

/// Spreads one letter, for the one word that `sources` add to.
#[inline(always)]
pub(super) fn gather<A: Whole>(words: &[[A; LANES]], sources: &[(usize, u32)]) -> [A; LANES] {
    let mut counts = [A::default(); LANES];
    for &(letter, weight) in sources {
        add_times(&mut counts, &words[letter], weight);
    }
    counts
}

#[inline(always)]
pub(super) fn add_times<A: Whole>(sums: &mut [A; LANES], counts: &[A; LANES], factor: u32) {
    let (mut total, counts) = (*sums, *counts);
    for lane in 0..LANES {
        total[lane] = total[lane].plus(counts[lane].times(A::of_count(factor)));
    }
    *sums = total;
}
