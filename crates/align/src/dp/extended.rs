//! Numbers from 0 up with an exponent of their own, for sums past the range of `f64`.
//!
//! One scale for a whole row would not do: an alignment that has just begun would underflow beside
//! a long one, and may yet outgrow it.

use std::ops::{Add, Mul};

const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// `value`·2^(512·`scale`). Multiplying brings `value` back to within 2^±256.
#[derive(Clone, Copy)]
pub(super) struct Extended {
    value: f64,
    scale: i64,
}

impl Extended {
    pub const ZERO: Self = Self { value: 0.0, scale: i64::MIN / 2 };
    pub const ONE: Self = Self { value: 1.0, scale: 0 };

    pub fn ln(self) -> f64 {
        self.value.ln() + self.scale as f64 * two_to(512).ln()
    }
}

impl Add for Extended {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        match self.scale - other.scale {
            0 => Self { value: self.value + other.value, ..self },
            1 => Self { value: self.value + other.value * two_to(-512), ..self },
            -1 => Self { value: other.value + self.value * two_to(-512), ..other },
            2.. => self,
            _ => other,
        }
    }
}

impl Mul<f64> for Extended {
    type Output = Self;

    #[inline(always)]
    fn mul(self, weight: f64) -> Self {
        match self.value * weight {
            value if value > two_to(256) => {
                Self { value: value * two_to(-512), scale: self.scale + 1 }
            }
            value if value < two_to(-256) => {
                Self { value: value * two_to(512), scale: self.scale - 1 }
            }
            value => Self { value, ..self },
        }
    }
}
