//! Vectors of table cells, and the step that a recurrence takes on them.

use fearless_simd::prelude::*;

use super::recurrence::Width;

/// An integer type that cells are kept in. Its arithmetic wraps.
pub(super) trait Cell: SimdIntElement + Into<i64> {
    const MIN: i64;
    const MAX: i64;
    const WIDTH: Width;

    fn wrap(value: i64) -> Self;
}

macro_rules! cells {
    ($($cell:ty: $width:ident),*) => {$(
        impl Cell for $cell {
            const MIN: i64 = <$cell>::MIN as i64;
            const MAX: i64 = <$cell>::MAX as i64;
            const WIDTH: Width = Width::$width;

            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}

cells!(i8: I8, i16: I16, i32: I32, i64: I64);

pub(super) type Vector<S, T> = <T as SimdIntElement>::Native<S>;

#[inline(always)]
pub(super) fn splat<S: Simd, T: Cell>(simd: S, value: i64) -> Vector<S, T> {
    Vector::<S, T>::splat(simd, T::wrap(value))
}

/// A recurrence on a vector of cells that do not depend on each other.
pub(super) trait Step<S: Simd> {
    type Vector: SimdBase<S>;
    type Value;
    /// Whether the result is gathered from all cells, or is the last one.
    const LOCAL: bool;

    /// The value of the empty alignment, of a cell on the border, and of a gap that leaves one.
    fn start(&self) -> [Self::Vector; 3];

    /// Gives `put` each letter's scores against `codes`, which has a code for each lane.
    fn scores(&self, simd: S, codes: &[u8], put: impl FnMut(usize, Self::Vector));

    /// The value of a cell, from the cell diagonally before it and its pair's score. It moves the
    /// gaps across and down on to the next cells, and updates the gathered result.
    fn step(
        &self,
        diagonal: Self::Vector,
        score: Self::Vector,
        state: [&mut Self::Vector; 3],
    ) -> Self::Vector;

    /// Makes room between two passes, if the cells need it, and adds up what each lane lost.
    #[inline(always)]
    fn lower(
        &self,
        _best: &mut Self::Vector,
        _edge: &mut [(Self::Vector, Self::Vector)],
        _lowered: &mut [i64; 64],
    ) {
    }

    /// The value that a stored cell stands for, in a lane that has been lowered by so much.
    fn value(&self, cell: <Self::Vector as SimdBase<S>>::Element, lowered: i64) -> Self::Value;
}
