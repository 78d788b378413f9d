//! An estimate of the best gapped local score within a band of 32 diagonals.
//!
//! Each lane holds a diagonal, and each step takes one residue of the reference. A gap moves to the
//! next diagonal on either side in one step, so no lane waits for another. That is exact for gaps
//! in the query; a gap in the reference also skips as many pairs as it is long.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i8x32, prelude::*};

/// The diagonals of a band.
pub const WIDTH: usize = 32;
/// The steps between checks that the cells still fit in a byte.
const BLOCK: usize = 16;
/// The bands that advance together. Their chains of operations overlap in time.
const GROUP: usize = 4;
/// The columns of the profile before and after the query.
const MARGIN: usize = 2 * WIDTH;
/// After a block, cells are lowered until the best is at most this far above the floor.
const HEADROOM: i32 = 100;

/// A query's scores against each letter, by the letter's five low bits.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    scores: Vec<i8>,
    stride: usize,
}

/// Some residues of a reference, as letters, and where the middle diagonal has the first of them.
#[derive(Clone, Copy, Debug)]
pub struct Band<'a> {
    /// The letters.
    pub reference: &'a [u8],
    /// The position in the query. The middle diagonal may run up to 16 beyond either end.
    pub start: isize,
}

impl<'a> Band<'a> {
    /// The band around a diagonal (position in the query less that in the reference), over the part
    /// of `span` in which it meets both sequences.
    pub fn around(diagonal: isize, span: Range<isize>, query: &[u8], reference: &'a [u8]) -> Self {
        let half = WIDTH as isize / 2;
        let first = span.start.max(-half - diagonal).max(0);
        let end =
            span.end.min(query.len() as isize + half - diagonal).min(reference.len() as isize);
        Self { reference: &reference[first as usize..end as usize], start: first + diagonal }
    }
}

impl Profile {
    /// Lays a query out. `table` is symmetric, and its row 0, which pads, is negative.
    pub fn set(&mut self, level: Level, table: &[[i8; 32]; 32], query: &[u8]) {
        self.stride = (query.len() + 2 * MARGIN).next_multiple_of(WIDTH);
        let mut codes = vec![0; self.stride];
        codes[MARGIN..].iter_mut().zip(query).for_each(|(code, letter)| *code = letter % 32);
        self.scores.resize(32 * self.stride, 0);
        dispatch!(level, simd => {
            for (row, scores) in table.iter().zip(self.scores.chunks_exact_mut(self.stride)) {
                let row = i8x32::from_slice(simd, row);
                for (codes, scores) in codes.as_chunks::<WIDTH>().0.iter().zip(scores.chunks_exact_mut(WIDTH)) {
                    row.swizzle_dyn(*codes).store_slice(scores);
                }
            }
        });
    }

    /// The score of each band, where a gap of n costs `open` + n − 1.
    pub fn scores(&self, level: Level, open: i8, bands: &[Band<'_>]) -> Vec<i32> {
        let mut order: Vec<_> = (0..bands.len()).collect();
        order.sort_unstable_by_key(|&band| bands[band].reference.len().div_ceil(BLOCK));

        // Copying first lets the processor fetch many references at once.
        let (mut letters, mut blocks) = (Vec::new(), Vec::with_capacity(bands.len()));
        for &band in &order {
            let first = letters.len() / BLOCK;
            letters.extend_from_slice(bands[band].reference);
            letters.resize(letters.len().next_multiple_of(BLOCK), 0);
            let column = (MARGIN - WIDTH / 2).strict_add_signed(bands[band].start);
            blocks.push((first..letters.len() / BLOCK, column));
        }

        let mut scores = vec![0; bands.len()];
        dispatch!(level, simd => {
            for (blocks, order) in blocks.chunks(GROUP).zip(order.chunks(GROUP)) {
                let group = std::array::from_fn(|k| {
                    let (own, column) = blocks.get(k).cloned().unwrap_or_default();
                    (&letters.as_chunks().0[own], column)
                });
                for (&band, score) in order.iter().zip(self.run(simd, open, group)) {
                    scores[band] = score;
                }
            }
        });
        scores
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        open: i8,
        group: [(&[[u8; BLOCK]], usize); GROUP],
    ) -> [i32; GROUP] {
        let zero = i8x32::splat(simd, i8::MIN);
        let (mut cells, mut gaps) = ([zero; GROUP], [zero; GROUP]);
        let (mut lowered, mut bests) = ([0; GROUP], [0; GROUP]);
        for block in 0..group.iter().map(|band| band.0.len()).max().unwrap_or(0) {
            let now = group.map(|(blocks, column)| match blocks.get(block) {
                Some(letters) => (letters, column + block * BLOCK),
                None => (&[0; BLOCK], 0),
            });
            let mut tops = [zero; GROUP];
            for step in 0..BLOCK {
                for k in 0..GROUP {
                    let at = usize::from(now[k].0[step] % 32) * self.stride + now[k].1 + step;
                    let scores = i8x32::from_slice(simd, &self.scores[at..at + WIDTH]);
                    let moved = gaps[k].slide::<1>(zero).max(zero.slide::<31>(gaps[k]));
                    cells[k] = cells[k].saturating_add(scores).max(moved);
                    gaps[k] = cells[k].saturating_sub(open).max(moved.saturating_sub(1));
                    tops[k] = tops[k].max(cells[k]);
                }
            }
            for k in 0..GROUP {
                let top = i32::from(tops[k].reduce_max()) - i32::from(i8::MIN);
                bests[k] = bests[k].max(lowered[k] + top);
                if top > HEADROOM {
                    let now = i32::from(cells[k].reduce_max()) - i32::from(i8::MIN);
                    let excess = (now - HEADROOM).clamp(0, 127) as i8;
                    cells[k] = cells[k].saturating_sub(excess);
                    gaps[k] = gaps[k].saturating_sub(excess);
                    lowered[k] += i32::from(excess);
                }
            }
        }
        bests
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_follow_gaps_and_count_past_a_byte() {
        let table =
            std::array::from_fn(|a| std::array::from_fn(|b| if a == b && a > 0 { 5 } else { -3 }));
        let query: Vec<u8> = (0..400_u32).map(|i| 1 + (i.pow(3) % 401 % 25) as u8).collect();
        let longer = [&query[..100], &[26; 4], &query[100..200]].concat();
        let shorter = [&query[..100], &query[104..200]].concat();
        let bands = [(&query[..], 0), (&longer, 0), (&shorter, 0), (&query[50..60], 40), (&[], 0)];
        let bands = bands.map(|(reference, start)| Band { reference, start });
        for level in protmetric_pairwise::simd_levels() {
            let mut profile = Profile::default();
            profile.set(level, &table, &query);
            let scores = profile.scores(level, 12, &bands);
            assert_eq!(scores, [2000, 1000 - 15, 980 - 15 - 4 * 5, 50, 0]);
        }
    }
}
