//! The longest lists of ones again, as a bit for each reference.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use protmetric_pairwise::{Pages, cut};
use rayon::prelude::*;

use super::Lists;
use crate::{
    Error, Value,
    bits::{Counter, GROUP, Line, MOST_ADDED, PER_LINE, Planes, bit},
};

/// A list becomes a bitmap if it holds one reference in so many.
pub(crate) const SPARSEST: usize = 96;

#[derive(Debug, Default)]
pub(super) struct Bitmaps {
    /// For each column, the number of its bitmap. Bitmap 0 is empty, and stands for none.
    numbers: Vec<u32>,
    lines: Option<Pages<Line>>,
    stride: usize,
    /// The length from which a list has a bitmap.
    shortest: usize,
}

impl Bitmaps {
    pub(super) fn new<V: Value>(lists: Lists<'_, V>, references: usize) -> Result<Self, Error> {
        let (stride, width) = (references.div_ceil(PER_LINE), lists.starts.len() - 1);
        let shortest = (stride * PER_LINE / SPARSEST).max(1);
        let sizes = lists.starts.windows(2).map(|starts| (starts[1][0] - starts[0][0]) as usize);
        let long: Vec<_> =
            (0..).zip(sizes).filter(|list| list.1 >= shortest).map(|list| list.0).collect();
        if long.len() < GROUP {
            return Ok(Self::default());
        }
        let mut numbers = vec![0; width];
        (1..).zip(&long).for_each(|(number, &column)| numbers[column] = number);
        let mut lines = Pages::<Line>::zeros((long.len() as u128 + 1) * stride as u128)?;
        lines[stride..].par_chunks_mut(stride).zip(long).for_each(|(lines, column)| {
            let bytes: &mut [[u8; 64]] = bytemuck::cast_slice_mut(lines);
            for reference in lists.ones(column).iter().map(|&reference| reference as usize) {
                let (byte, mask) = bit(reference);
                bytes[reference / PER_LINE][byte] |= mask;
            }
        });
        Ok(Self { numbers, lines: Some(lines), stride, shortest })
    }

    /// The number of the bitmap of a column whose list has this length, if it has one.
    #[inline(always)]
    pub(super) fn number(&self, column: usize, length: usize) -> Option<u32> {
        if length >= self.shortest { self.numbers.get(column).copied() } else { None }
    }

    /// Adds to the count of each of `references` its bits in some bitmaps.
    pub(super) fn count(
        &self,
        numbers: &[u32],
        references: &Range<usize>,
        (level, planes): (Level, &mut Vec<Planes>),
        counts: &mut [u32],
    ) {
        let all = self.lines.as_deref().unwrap_or_default();
        let lines = references.start / PER_LINE..references.end.div_ceil(PER_LINE);
        let bitmap = |number: u32| &all[number as usize * self.stride..][lines.clone()];
        for numbers in numbers.chunks(MOST_ADDED) {
            planes.clear();
            planes.resize(lines.len(), Planes::default());
            for numbers in numbers.chunks(GROUP) {
                let group: [_; GROUP] =
                    std::array::from_fn(|i| bitmap(numbers.get(i).map_or(0, |&n| n)));
                dispatch!(level, simd => for (line, planes) in planes.iter_mut().enumerate() {
                    let mut counter = Counter::of(simd, planes);
                    counter.add(#[inline(always)] |i| &group[i][line]);
                    *planes = counter.planes();
                });
            }
            dispatch!(level, simd => for ((_, lanes, at), planes) in cut(references, PER_LINE).zip(&*planes) {
                let bytes = Counter::of(simd, planes).bytes();
                for (count, &byte) in counts[at..].iter_mut().zip(&bytes[lanes]) {
                    *count += u32::from(byte);
                }
            });
        }
    }
}
