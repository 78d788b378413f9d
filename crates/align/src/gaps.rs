use crate::Error;

/// Affine gap costs: `open + (n − 1)·extend` for n positions. The default is 12 and 1.
///
/// BLAST and others charge `extend` for the first position too, so their 11 and 1 is 12 and 1 here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaps {
    open: f64,
    extend: f64,
}

impl Gaps {
    /// A gap's first position costs `open`, and each further one `extend`.
    ///
    /// # Errors
    ///
    /// Unless both are finite and `open ≥ extend ≥ 0`.
    pub fn affine(open: f64, extend: f64) -> Result<Self, Error> {
        let valid = open.is_finite() && open >= extend && extend >= 0.0;
        if valid { Ok(Self { open, extend }) } else { Err(Error::Gaps { open, extend }) }
    }

    /// Every position of a gap costs the same.
    ///
    /// # Errors
    ///
    /// If the cost is negative or not finite.
    pub fn linear(cost: f64) -> Result<Self, Error> {
        Self::affine(cost, cost)
    }

    /// The cost of a gap's first position.
    pub fn open(self) -> f64 {
        self.open
    }

    /// The cost of each further position.
    pub fn extend(self) -> f64 {
        self.extend
    }
}

impl Default for Gaps {
    fn default() -> Self {
        Self { open: 12.0, extend: 1.0 }
    }
}
