//! Logarithms of plain arithmetic, which the compiler turns into vector code, and which give the
//! same bits on every processor. They are right to about 1e-15, for positive normal numbers only.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// The natural logarithm.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let (exponent, mantissa) = split(x);
    exponent * LN_2 + ln_near_one(mantissa)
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
    (e + exponent) + ln_near_one(mantissa) * LOG2_E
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

/// The series 2 (s + s³/3 + s⁵/5 + …) in s = (m − 1)/(m + 1), grouped to keep its chains short.
#[inline(always)]
fn ln_near_one(m: f64) -> f64 {
    let s = (m - 1.0) / (m + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    let two_terms = |odd: f64| 2.0 / odd + s2 * (2.0 / (odd + 2.0));
    let tail = two_terms(9.0) + s4 * (two_terms(13.0) + s4 * (2.0 / 17.0));
    s * (two_terms(1.0) + s4 * two_terms(5.0) + s4 * s4 * tail)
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
