use std::fmt;

use crate::Error;

/// How strongly the local alignment kernel favours good alignments over poor ones; 0.5 by default.
///
/// As it grows, the kernel's score falls to the Smith-Waterman score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Beta {
    /// Those of positive numbers compare as the numbers do.
    bits: u64,
}

impl Beta {
    /// Checks a value of β.
    ///
    /// # Errors
    ///
    /// If it is under 10⁻⁶, or not finite.
    pub fn new(beta: f64) -> Result<Self, Error> {
        let valid = beta.is_finite() && beta >= 1e-6;
        if valid { Ok(Self { bits: beta.to_bits() }) } else { Err(Error::Beta(beta)) }
    }

    /// The value of β.
    pub fn get(self) -> f64 {
        f64::from_bits(self.bits)
    }
}

impl Default for Beta {
    fn default() -> Self {
        Self { bits: 0.5_f64.to_bits() }
    }
}

impl fmt::Debug for Beta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Beta").field(&self.get()).finish()
    }
}
