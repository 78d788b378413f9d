use protmetric_alphabet::StandardMatrix::{self, *};

/// A matrix's gap costs, and how its local alignments of random proteins behave under them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Parameters {
    pub open: f64,
    pub extend: f64,
    /// Karlin and Altschul's λ and K.
    pub lambda: f64,
    pub k: f64,
    /// A chance alignment of score S is about slope·S + intercept residues long.
    pub slope: f64,
    pub intercept: f64,
}

impl Parameters {
    /// BLOSUM62's are BLAST's. The others come from the benchmark `karlin`.
    pub fn of(matrix: StandardMatrix) -> Self {
        let (open, extend, lambda, k, slope, intercept) = match matrix {
            Blosum40 => (22.0, 2.0, 0.138, 0.020, 1.63, -30.0),
            Blosum45 => (17.0, 2.0, 0.201, 0.038, 1.48, -25.0),
            Blosum62 => (12.0, 1.0, 0.267, 0.041, 1.9, -30.0),
            Blosum80 => (16.0, 2.0, 0.200, 0.078, 0.58, -6.0),
            Blosum100 => (16.0, 2.0, 0.201, 0.090, 0.40, -5.0),
            Pam40 => (10.0, 1.0, 0.289, 0.103, 0.50, -5.0),
            Pam80 => (11.0, 1.0, 0.300, 0.100, 0.67, -7.0),
            Pam120 => (13.0, 1.0, 0.322, 0.123, 0.73, -4.0),
            Pam200 => (17.0, 2.0, 0.192, 0.044, 1.18, -16.0),
            Pam250 => (16.0, 2.0, 0.189, 0.030, 1.61, -16.0),
        };
        Self { open, extend, lambda, k, slope, intercept }
    }
}
