//! The longest lists of ones again, as a bit for each reference.
//!
//! Bitmaps are added as binary numbers are in hardware, with one plane of bits for each digit of
//! the counts, so that an instruction serves hundreds of references.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use protmetric_pairwise::Pages;
use rayon::prelude::*;

use super::Lists;
use crate::{Error, Value};

/// A cache line. Its reference `r` is bit `r / 64` of byte `r % 64`, which makes the planes'
/// transpose come out in order.
pub(crate) type Line = [u64; 8];

pub(crate) const PER_LINE: usize = 512;

/// A list becomes a bitmap if it holds one reference in so many.
pub(crate) const SPARSEST: usize = 96;

/// So many bitmaps are added at a time.
pub(crate) const GROUP: usize = 16;

/// The most bitmaps, in whole groups, whose sum fits a byte.
pub(crate) const MOST_ADDED: usize = u8::MAX as usize / GROUP * GROUP;

/// The binary digits of a count, which so fits a byte.
pub(crate) type Planes = [Line; 8];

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
                let group = std::array::from_fn(|i| bitmap(numbers.get(i).map_or(0, |&n| n)));
                dispatch!(level, _ => add_group(planes, group));
            }
            dispatch!(level, _ => for (line, planes) in lines.clone().zip(planes.iter_mut()) {
                transpose(planes);
                let first = line * PER_LINE;
                let wanted = first.max(references.start)..references.end.min(first + PER_LINE);
                let bytes: &[u8] = &bytemuck::bytes_of(planes)[wanted.start - first..wanted.end - first];
                for (count, &byte) in counts[wanted.start - references.start..].iter_mut().zip(bytes) {
                    *count += u32::from(byte);
                }
            });
        }
    }
}

/// A reference's byte in its line, and its bit there.
#[inline(always)]
pub(crate) fn bit(reference: usize) -> (usize, u8) {
    (reference % 64, 1 << (reference / 64 % 8))
}

/// Harley and Seal's tree of carry-save adders.
#[inline(always)]
pub(crate) fn add_group(planes: &mut [Planes], group: [&[Line]; GROUP]) {
    for (line, planes) in planes.iter_mut().enumerate() {
        let [ones, twos, fours, eights, higher @ ..] = planes;
        let mut eighths = [Line::default(); 2];
        for (carry, bitmaps) in eighths.iter_mut().zip(group.as_chunks::<8>().0) {
            let [a, b, c, d, e, f, g, h] = bitmaps;
            let first = [add(ones, &a[line], &b[line]), add(ones, &c[line], &d[line])];
            let first = add(twos, &first[0], &first[1]);
            let second = [add(ones, &e[line], &f[line]), add(ones, &g[line], &h[line])];
            let second = add(twos, &second[0], &second[1]);
            *carry = add(fours, &first, &second);
        }
        let mut carry = add(eights, &eighths[0], &eighths[1]);
        for plane in higher {
            carry = add(plane, &carry, &Line::default());
        }
    }
}

/// Adds two bits to each digit of a plane, and gives the carries.
#[inline(always)]
fn add(plane: &mut Line, a: &Line, b: &Line) -> Line {
    let (digits, a, b, mut carry) = (*plane, *a, *b, Line::default());
    for i in 0..8 {
        let odd = a[i] ^ b[i];
        carry[i] = (a[i] & b[i]) | (odd & digits[i]);
        plane[i] = digits[i] ^ odd;
    }
    carry
}

/// Exchanges bit `b` of each byte of plane `p` with bit `p` of that byte of plane `b`.
#[inline(always)]
pub(crate) fn transpose(planes: &mut Planes) {
    #[inline(always)]
    fn exchange(planes: &mut Planes, step: usize, mask: u64) {
        for pair in 0..4 {
            let low = pair / step * 2 * step + pair % step;
            let (mut a, mut b) = (planes[low], planes[low + step]);
            for i in 0..8 {
                let differing = ((a[i] >> step) ^ b[i]) & mask;
                a[i] ^= differing << step;
                b[i] ^= differing;
            }
            (planes[low], planes[low + step]) = (a, b);
        }
    }
    exchange(planes, 1, 0x5555_5555_5555_5555);
    exchange(planes, 2, 0x3333_3333_3333_3333);
    exchange(planes, 4, 0x0f0f_0f0f_0f0f_0f0f);
}
