use std::fmt::Debug;

use bytemuck::Pod;

/// What rows hold: counts (`u32`) or reals (`f64`).
pub trait Value: Number + Debug + PartialOrd + Send + Sync {
    /// The bound on largest value × total below which sums of products keep their precision.
    #[doc(hidden)]
    const LIMIT: f64;
}

impl Value for u32 {
    const LIMIT: f64 = (1_u64 << 53) as f64;
}

impl Value for f64 {
    const LIMIT: f64 = f64::MAX;
}

/// A number in a row, a panel or an accumulator.
pub trait Number: Pod + Default {
    fn real(self) -> f64;
    fn count(self) -> u32;
    /// Keeps the low bits.
    fn of_count(count: u32) -> Self;
}

/// An accumulator that wraps. A sum that is known to fit is right, whatever happened on the way.
pub(crate) trait Whole: Number + Ord {
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            #[inline(always)]
            fn real(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self as u32
            }
            #[inline(always)]
            fn of_count(count: u32) -> Self {
                count as Self
            }
        }
    )*};
}

macro_rules! wholes {
    ($($whole:ty),*) => {$(
        impl Whole for $whole {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f64);
wholes!(u16, u32, u64);
