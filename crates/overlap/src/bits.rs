//! Counts the bits of 512 references at once.
//!
//! Lines of bits are added as binary numbers are in hardware, with one plane of bits for each digit
//! of the counts.

use fearless_simd::{prelude::*, u64x8};

use protmetric_pairwise::prefetch;

/// A cache line. Its reference `r` is bit `r / 64` of byte `r % 64`, which makes the planes'
/// transpose come out in order.
pub(crate) type Line = [u64; 8];

pub(crate) const PER_LINE: usize = 512;

/// So many lines are added at a time.
pub(crate) const GROUP: usize = 16;

/// The most lines, in whole groups, whose sum fits a byte.
pub(crate) const MOST_ADDED: usize = u8::MAX as usize / GROUP * GROUP;

/// The binary digits of a count, which so fits a byte.
pub(crate) type Planes = [Line; 8];

/// A reference's byte in its line, and its bit there.
#[inline(always)]
pub(crate) fn bit(reference: usize) -> (usize, u8) {
    (reference % 64, 1 << (reference / 64 % 8))
}

/// Planes in vector registers.
pub(crate) struct Counter<S: Simd>([u64x8<S>; 8]);

impl<S: Simd> Counter<S> {
    #[inline(always)]
    pub(crate) fn of(simd: S, planes: &Planes) -> Self {
        let mut vectors = [u64x8::splat(simd, 0); 8];
        for digit in 0..8 {
            vectors[digit] = u64x8::simd_from(simd, planes[digit]);
        }
        Self(vectors)
    }

    #[inline(always)]
    pub(crate) fn planes(&self) -> Planes {
        let mut planes = Planes::default();
        for digit in 0..8 {
            planes[digit] = self.0[digit].into();
        }
        planes
    }

    /// Adds a [`GROUP`] of lines, by Harley and Seal's tree of carry-save adders.
    #[inline(always)]
    pub(crate) fn add<'a>(&mut self, line: impl Fn(usize) -> &'a Line) {
        let halves = [self.add_eight(0, &line), self.add_eight(8, &line)];
        let mut carry = self.add_at(3, halves);
        for plane in &mut self.0[4..] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    #[inline(always)]
    fn add_eight<'a>(&mut self, first: usize, line: &impl Fn(usize) -> &'a Line) -> u64x8<S> {
        let (simd, mut carries) = (self.0[0].simd, [self.0[0]; 2]);
        for half in 0..2 {
            let mut twos = carries;
            for pair in 0..2 {
                let at = first + 4 * half + 2 * pair;
                let lines =
                    [u64x8::simd_from(simd, *line(at)), u64x8::simd_from(simd, *line(at + 1))];
                twos[pair] = self.add_at(0, lines);
            }
            carries[half] = self.add_at(1, twos);
        }
        self.add_at(2, carries)
    }

    /// Adds two bits to each digit of a plane, and gives the carries.
    #[inline(always)]
    fn add_at(&mut self, digit: usize, [a, b]: [u64x8<S>; 2]) -> u64x8<S> {
        let (odd, plane) = (a ^ b, self.0[digit]);
        self.0[digit] = plane ^ odd;
        a ^ (odd & (a ^ plane))
    }

    /// Each reference's count. It exchanges bit `b` of each byte of plane `p` with bit `p` of that
    /// byte of plane `b`.
    #[inline(always)]
    pub(crate) fn bytes(mut self) -> [u8; PER_LINE] {
        self.exchange(1, 0x5555_5555_5555_5555);
        self.exchange(2, 0x3333_3333_3333_3333);
        self.exchange(4, 0x0f0f_0f0f_0f0f_0f0f);
        bytemuck::cast(self.planes())
    }

    #[inline(always)]
    fn exchange(&mut self, step: usize, mask: u64) {
        for pair in 0..4 {
            let low = pair / step * 2 * step + pair % step;
            let differing = ((self.0[low] >> step as u32) ^ self.0[low + step]) & mask;
            self.0[low] ^= differing << step as u32;
            self.0[low + step] ^= differing;
        }
    }
}

/// Adds to each lane `weight` for each of the first `length` columns in whose line it has a bit.
/// It starts to fetch the lines of the columns that follow.
#[inline(always)]
pub(crate) fn count(
    simd: impl Simd,
    lines: &[Line],
    (length, columns): (usize, &[u32]),
    weight: u32,
    counts: &mut [u32; PER_LINE],
) {
    for first in (0..length).step_by(MOST_ADDED) {
        let (columns, mut counter) = (&columns[first..], Counter::of(simd, &Planes::default()));
        let (groups, rest) = columns[..MOST_ADDED.min(length - first)].as_chunks::<GROUP>();
        for (number, group) in groups.iter().enumerate() {
            let ahead = columns.get((number + 2) * GROUP..).and_then(<[_]>::first_chunk::<GROUP>);
            let ahead = ahead.unwrap_or(group);
            counter.add(
                #[inline(always)]
                |i| {
                    prefetch(lines, ahead[i] as usize);
                    &lines[group[i] as usize]
                },
            );
        }
        counter.add(
            #[inline(always)]
            |i| rest.get(i).map_or(&[0; 8], |&column| &lines[column as usize]),
        );
        for (count, byte) in counts.iter_mut().zip(&counter.bytes()) {
            *count = count.wrapping_add(weight.wrapping_mul((*byte).into()));
        }
    }
}
