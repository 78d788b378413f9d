use std::fmt::Debug;

use bytemuck::Pod;

/// The type of a vector's values: counts (`u32`) or reals (`f64`).
pub trait Value: Number + Debug + PartialOrd + Send + Sync {
    /// The bound on largest value × total below which sums of products keep their precision.
    #[doc(hidden)]
    const LIMIT: f64;

    /// Whether values are counts, which bytes can often hold, and of which most are 1.
    #[doc(hidden)]
    const IS_COUNT: bool;

    /// Whether it is a count of 1.
    #[doc(hidden)]
    #[inline(always)]
    fn is_one(self) -> bool {
        Self::IS_COUNT && self.count() == 1
    }
}

impl Value for u32 {
    const LIMIT: f64 = (1_u64 << 53) as f64;
    const IS_COUNT: bool = true;
}

impl Value for f64 {
    const LIMIT: f64 = f64::MAX;
    const IS_COUNT: bool = false;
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
