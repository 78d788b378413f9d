//! Looks up a different code's score in each lane, by byte shuffles.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Vector, splat},
    recurrence::{LETTERS, Recurrence},
};

/// The table in a cell's type, with rows long enough to be cut into 16-byte blocks.
pub(super) struct Scores<T>([[T; 32]; LETTERS]);

impl<T: Cell> Scores<T> {
    #[inline(always)]
    pub fn new(recurrence: &Recurrence) -> Self {
        let mut rows = [[T::default(); 32]; LETTERS];
        for (row, scores) in rows.iter_mut().zip(recurrence.table()) {
            row.iter_mut().zip(scores).for_each(|(cell, &score)| *cell = T::wrap(score));
        }
        Self(rows)
    }

    /// Gives `put` each letter's scores against `codes`, which has a code for each lane.
    #[inline(always)]
    pub fn against<S: Simd>(
        &self,
        simd: S,
        codes: &[u8],
        mut put: impl FnMut(usize, Vector<S, T>),
    ) {
        let mut vector = splat::<S, T>(simd, 0);
        let lanes = vector.as_mut_slice().iter_mut().zip(&codes[..Vector::<S, T>::LEN]);
        lanes.for_each(|(lane, &code)| *lane = T::wrap(code.into()));

        // A shuffle reaches within one block. Code c of it is the bytes c·size, c·size + 1, ….
        let (size, per_block) = (size_of::<T>(), 16 / size_of::<T>());
        let stride = T::wrap(0x0101_0101_0101_0101 * size as i64);
        let within = vector & T::wrap(per_block as i64 - 1);
        let bytes = (within * stride + T::wrap(0x0706_0504_0302_0100)).to_bytes();

        for (letter, row) in self.0.iter().enumerate() {
            let mut scores = splat::<S, T>(simd, 0);
            for first in (0..LETTERS.div_ceil(per_block)).map(|block| block * per_block) {
                let block = SimdBase::from_slice(simd, &row[first..first + per_block]);
                let found = Vector::<S, T>::block_splat(block).swizzle_dyn_within_blocks(bytes);
                scores = vector.simd_ge(T::wrap(first as i64)).select(found, scores);
            }
            put(letter, scores);
        }
    }
}
