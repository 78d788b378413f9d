//! Logarithms that the compiler can vectorise, and that give the same bits on every processor. They
//! are accurate to about 1e-15, for positive normal numbers only.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// The natural logarithm.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let (exponent, mantissa) = split(x);
    exponent * LN_2 + ln_of_close_ratio(mantissa, 1.0)
}

/// The logarithm to base 2, exact at powers of 2.
#[inline(always)]
pub fn log2(x: f64) -> f64 {
    log2_scaled(0.0, x)
}

/// log₂(2ᵉ·x), with the same bits however the powers of 2 are shared between `e` and `x`.
#[inline(always)]
pub(crate) fn log2_scaled(e: f64, x: f64) -> f64 {
    let (exponent, mantissa) = split(x);
    (e + exponent) + ln_of_close_ratio(mantissa, 1.0) * LOG2_E
}

/// The whole e and the m in [√½, √2) for which x = 2ᵉ·m.
#[inline(always)]
pub(crate) fn split(x: f64) -> (f64, f64) {
    const FRACTION: u64 = (1 << 52) - 1;
    /// A small integer written into this number's low bits is thereby converted to a float.
    const CARRIER: f64 = (1_u64 << 52) as f64;
    let bits = x.to_bits().wrapping_add(1_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(CARRIER.to_bits() | bits >> 52) - (CARRIER + 1023.0);
    (exponent, f64::from_bits((bits & FRACTION) + FRAC_1_SQRT_2.to_bits()))
}

/// ln(a/b), for a ratio between √½ and √2, at half the cost of [`ln`].
#[inline(always)]
pub fn ln_of_close_ratio(a: f64, b: f64) -> f64 {
    /// The series 2/3 + 2z/5 + 2z²/7 + …, economised by Chebyshev polynomials over this range.
    const C: [f64; 6] = [
        0.666_666_666_666_620_6,
        0.400_000_000_112_582_63,
        0.285_714_241_242_363_4,
        0.222_228_636_216_416_34,
        0.181_401_416_751_144_3,
        0.166_225_259_501_230_74,
    ];
    let s = (a - b) / (a + b);
    let z = s * s;
    let z2 = z * z;
    // Grouped to keep the chains short.
    s * ((2.0 + z * C[0]) + z2 * (C[1] + z * C[2]) + z2 * z2 * (C[3] + z * C[4] + z2 * C[5]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_match_the_standard_library() {
        let near_one = (1..4000).map(|i| f64::from(i) / 1999.0);
        for x in near_one.chain((-300..300).map(|power| 9.7_f64.powi(power))) {
            assert!((ln(x) - x.ln()).abs() <= 2e-15 * x.ln().abs(), "{x}");
            assert!((log2(x) - x.log2()).abs() <= 2e-15 * x.log2().abs(), "{x}");
        }
        assert_eq!([log2(0.25), log2(1.0), log2(1024.0)], [-2.0, 0.0, 10.0]);
    }
}
