mod grid;

use std::sync::Arc;

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Kernel, WindowScorer};
use protmetric_pairwise::{BoxedError, Prepared, Properties, pair_by_pair};

use crate::{residues, soft::POINTS};

// Frozen: saved models hold only the kernel's name.

/// Letters that favour helices, and those that favour strands and turns.
const HELICAL: &[u8] = b"ALEQMK";
const EXTENDED: &[u8] = b"GVTSP";
/// A helix turns the same face outwards every 3, 4 and 7 residues, and a strand every 2.
const PERIODS: [(usize, f64); 4] = [(3, 0.4), (4, 0.4), (7, 0.4), (2, -0.8)];
/// Residues of no leaning that are added, as a short sequence is weak evidence.
const PRIOR: f64 = 30.0;

/// `outline`: a kernel on two coarse traits, a sequence's length and its propensity for helix over
/// strand.
///
/// The value is exp(−(ln m/n)² − 4(h(x) − h(y))²), for lengths m and n. The leaning h is the
/// excess of ALEQMK over GVTSP, plus 0.4·(c₃ + c₄ + c₇ − 2c₂), over the length plus 30. Each cᵢ
/// sums the products of standardised hydrophobicities i residues apart.
///
/// It says nothing of ancestry, and is meant as a part of [`fold`](crate::fold) and
/// [`Remote`](crate::Remote). It suits whole domains, and misleads on fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outline;

/// A sequence's place: the logarithm of its length, and twice its leaning.
#[derive(Debug)]
pub(crate) struct Place([f64; 2]);

impl Place {
    pub fn new(sequence: &Sequence) -> Self {
        let (letters, length) = (sequence.as_bytes(), sequence.len().max(1) as f64);
        let count =
            |set: &[u8]| letters.iter().filter(|letter| set.contains(letter)).count() as f64;

        let scale = POINTS.map(|point| f64::from(point[0]));
        let hydrophobicity: Vec<_> =
            residues::encode(letters).map(|code| scale[usize::from(code)]).collect();
        let mean = hydrophobicity.iter().sum::<f64>() / length;
        let covariance = |lag: usize| {
            let pairs = hydrophobicity.iter().zip(hydrophobicity.iter().skip(lag));
            pairs.map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>()
        };
        let variance = scale.iter().map(|h| h * h).sum::<f64>() / residues::LETTERS.len() as f64;
        let rhythm: f64 = PERIODS.iter().map(|&(lag, weight)| weight * covariance(lag)).sum();

        let leaning = (count(HELICAL) - count(EXTENDED) + rhythm / variance) / (length + PRIOR);
        Self([length.ln(), 2.0 * leaning])
    }

    pub fn nearness(&self, other: &Self) -> f64 {
        (-self.0.iter().zip(other.0).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()).exp()
    }
}

impl Kernel for Outline {
    fn name(&self) -> String {
        "outline".into()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(Place::new(x).nearness(&Place::new(y)))
    }

    fn has_features(&self, x: &Sequence) -> bool {
        residues::has_known(x)
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let nearness = |x: &Place, y: &Place| Ok(x.nearness(y));
        pair_by_pair(references, Properties::kernel(), |x| Ok(Place::new(x)), nearness)
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        weights: &[f64],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        let places: Vec<_> = support.iter().map(|x| Place::new(x)).collect();
        Ok(Box::new(grid::Grid::new(&places, weights)))
    }
}
