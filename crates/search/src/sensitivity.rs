use std::{fmt, str::FromStr};

use protmetric_alphabet::Sequence;

use crate::{
    Error,
    residues::{self, LAMBDA, SCORES},
    seed::Shape,
};

/// How hard a search looks for remote relatives. Each step takes several times as long as the
/// one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Sensitivity {
    /// For a query's best hits, and most of its other relatives.
    Fast,
    /// For nearly everything that has a significant E-value.
    #[default]
    Sensitive,
    /// Also for matches at the edge of significance.
    Ultra,
    /// No seeds: every residue meets every other in an ungapped scan, which picks the pairs to align.
    Exhaustive,
}

const NAMES: [(Sensitivity, &str); 4] = [
    (Sensitivity::Fast, "fast"),
    (Sensitivity::Sensitive, "sensitive"),
    (Sensitivity::Ultra, "ultra"),
    (Sensitivity::Exhaustive, "exhaustive"),
];

/// They were picked one by one, each for what it added to the others on the tuning domains.
const SHAPES: [Shape; 6] =
    [[0, 2, 5, 6], [0, 1, 5, 8], [0, 1, 2, 7], [0, 3, 5, 6], [0, 1, 2, 4], [0, 3, 4, 8]];

/// The thresholds of the filters, in BLOSUM62's scores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filters {
    pub shapes: &'static [Shape],
    /// What two words must score to be neighbours.
    pub word: f32,
    /// What a seed's window and its band must score, for a query of 175 residues.
    window: f64,
    band: f64,
    /// How far a band reaches beyond its seeds.
    pub reach: usize,
}

impl Sensitivity {
    /// `None` if there are no seeds.
    pub(crate) fn filters(self) -> Option<Filters> {
        let (shapes, word, window, band, reach) = match self {
            Self::Fast => (1, 20.5, 48.0, 70.0, 48),
            Self::Sensitive => (3, 18.5, 41.0, 58.0, 64),
            Self::Ultra => (6, 17.0, 37.0, 53.0, 96),
            Self::Exhaustive => return None,
        };
        Some(Filters { shapes: &SHAPES[..shapes], word, window, band, reach })
    }
}

impl Filters {
    /// What a seed's window must score for this query.
    pub fn window(&self, query: &Sequence) -> u8 {
        threshold(self.window, query) as u8
    }

    /// What a band must score for this query.
    pub fn band(&self, query: &Sequence) -> i32 {
        threshold(self.band, query) as i32
    }
}

/// Chance scores grow with the logarithm of the query's length, and so do significant ones. A
/// peptide's threshold is within its reach, unless nothing that it could score would matter.
fn threshold(usual: f64, query: &Sequence) -> f64 {
    let own = |&letter: &u8| usize::from(residues::code(letter));
    let codes = query.as_bytes().iter().take(32).map(own);
    let reachable = 0.8 * codes.map(|code| f64::from(SCORES[code][code].max(0))).sum::<f64>();
    let grown = usual + (query.len() as f64 / 175.0).ln() / LAMBDA;
    (if query.len() < 32 { grown.min(reachable) } else { grown }).max(28.0).round()
}

impl FromStr for Sensitivity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = NAMES.iter().find(|named| named.1.eq_ignore_ascii_case(name));
        named.map(|named| named.0).ok_or_else(|| Error::UnknownSensitivity(name.into()))
    }
}

impl fmt::Display for Sensitivity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}
