mod grid;

use std::{ops::Range, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Features, Kernel, Terms, WindowScorer};
use protmetric_pairwise::{BoxedError, Prepared, Properties, pair_by_pair};
use rayon::prelude::*;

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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place([f64; 2]);

/// Prefix sums that give the place of any window of a sequence.
struct Places {
    /// Before each residue.
    sums: Vec<Sums>,
    variance: f64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    known: usize,
    /// Helical letters less extended ones.
    excess: f64,
    hydrophobicity: f64,
    /// For each period, the products of hydrophobicities so far apart that start here.
    products: [f64; PERIODS.len()],
}

impl Places {
    fn new(letters: &[u8]) -> Self {
        let scale = POINTS.map(|point| f64::from(point[0]));
        let mut excess = [0.0; POINTS.len()];
        residues::encode(HELICAL).for_each(|code| excess[usize::from(code)] = 1.0);
        residues::encode(EXTENDED).for_each(|code| excess[usize::from(code)] = -1.0);
        let codes = Vec::from_iter(residues::encode(letters).map(usize::from));
        let hydrophobicity = Vec::from_iter(codes.iter().map(|&code| scale[code]));

        let (mut sums, mut total) = (Vec::with_capacity(codes.len() + 1), Sums::default());
        sums.push(total);
        for (at, &code) in codes.iter().enumerate() {
            total.known += usize::from(code < residues::LETTERS.len());
            total.excess += excess[code];
            total.hydrophobicity += scale[code];
            for (sum, (lag, _)) in total.products.iter_mut().zip(PERIODS) {
                *sum += scale[code] * hydrophobicity.get(at + lag).unwrap_or(&0.0);
            }
            sums.push(total);
        }
        let variance = scale.iter().map(|h| h * h).sum::<f64>() / residues::LETTERS.len() as f64;
        Self { sums, variance }
    }

    /// Twice the leaning of a window, if it has a known letter.
    fn leaning(&self, Range { start, end }: Range<usize>) -> Option<f64> {
        let (from, to, length) = (&self.sums[start], &self.sums[end], (end - start) as f64);
        let mean = (to.hydrophobicity - from.hydrophobicity) / length;
        let mut rhythm = 0.0;
        for (period, (lag, weight)) in PERIODS.into_iter().enumerate() {
            if lag < end - start {
                let (second, last) = (&self.sums[start + lag], &self.sums[end - lag]);
                let firsts = last.hydrophobicity - from.hydrophobicity;
                let both = firsts + to.hydrophobicity - second.hydrophobicity;
                let products = last.products[period] - from.products[period];
                rhythm += weight * (products - mean * (both - mean * (length - lag as f64)));
            }
        }
        let leaning = (to.excess - from.excess + rhythm / self.variance) / (length + PRIOR);
        (to.known > from.known).then_some(2.0 * leaning)
    }
}

impl Place {
    pub fn new(sequence: &Sequence) -> Self {
        let leaning = Places::new(sequence.as_bytes()).leaning(0..sequence.len());
        Self([(sequence.len().max(1) as f64).ln(), leaning.unwrap_or(0.0)])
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

    fn own(&self, _: &Sequence) -> Result<f64, Error> {
        Ok(1.0)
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

    fn features(&self, sequences: &[&Sequence]) -> Option<Features> {
        grid::features(&places(sequences))
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        Ok(Box::new(grid::Functions::new(&places(support), functions)))
    }
}

fn places(sequences: &[&Sequence]) -> Vec<Place> {
    sequences.par_iter().map(|x| Place::new(x)).collect()
}
