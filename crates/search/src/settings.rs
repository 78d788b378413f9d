use protmetric_alphabet::StandardMatrix;

use crate::{Error, Match, Sensitivity};

/// What a search looks for. Start from the default, and set its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How hard it looks for remote relatives.
    pub sensitivity: Sensitivity,
    /// The most references listed for a query; 25 by default. They are the best that pass the limits below.
    pub top: usize,
    /// The largest E-value of a match; 0.001 by default. An identical sequence matches at any.
    pub evalue: f64,
    /// The least share of an alignment's columns that are identities; 0 by default.
    pub identity: f64,
    /// The least share of the query that an alignment covers; 0 by default.
    pub coverage: f64,
    /// The substitution matrix; BLOSUM62 by default. Each has its own gap costs and statistics.
    pub matrix: StandardMatrix,
    /// The number of residues that E-values are for; by default, that of the references.
    pub database_size: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sensitivity: Sensitivity::default(),
            top: 25,
            evalue: 1e-3,
            identity: 0.0,
            coverage: 0.0,
            matrix: StandardMatrix::Blosum62,
            database_size: None,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let refuse = |what, allowed, value| Err(Error::Setting { what, allowed, value });
        if self.top == 0 {
            return refuse("the number of references to list", "at least 1", 0.0);
        } else if self.database_size == Some(0) {
            return refuse("the database size", "at least 1", 0.0);
        } else if self.evalue.is_nan() || self.evalue <= 0.0 {
            return refuse("the E-value", "above 0", self.evalue);
        }
        check_share("the identity", self.identity)?;
        check_share("the coverage", self.coverage)
    }

    /// Whether a match has the identity and the coverage.
    pub(crate) fn admits(&self, found: &Match) -> bool {
        found.query_coverage >= self.coverage
            && (self.identity == 0.0 || found.alignment.identity() >= self.identity)
    }
}

pub(crate) fn check_share(what: &'static str, value: f64) -> Result<(), Error> {
    match (0.0..=1.0).contains(&value) {
        true => Ok(()),
        false => Err(Error::Setting { what, allowed: "a share from 0 to 1", value }),
    }
}
