//! Decision functions as weighted sums of their support's features.

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Projection, Terms, WindowScorer, Windows};
use rayon::prelude::*;

use super::{
    features::{CHUNK, CHUNKS, Features, REACH},
    screen::Screen,
};
use crate::residues;

/// One function's weight for each feature.
pub(super) type Sums = Vec<[f64; CHUNK]>;

pub(super) struct Weights {
    functions: Vec<Sums>,
    screen: OnceLock<Option<Screen>>,
}

impl Weights {
    pub fn new(support: &[&Sequence], functions: &[Terms]) -> Self {
        /// The features of so many sequences stay in the cache while every function adds them.
        const AT_ONCE: usize = 128;
        let mut all = vec![vec![[0.0; CHUNK]; CHUNKS]; functions.len()];
        for (first, support) in (0..).step_by(AT_ONCE).zip(support.chunks(AT_ONCE)) {
            let support: Vec<_> = support.par_iter().map(|x| super::features(x)).collect();
            all.par_iter_mut().zip(functions).for_each(|(sums, terms)| {
                let here =
                    |term: &(usize, f64)| Some((support.get(term.0.checked_sub(first)?)?, term.1));
                let terms = Vec::from_iter(terms.iter().filter_map(here));
                dispatch!(Level::new(), _ => add(sums, &terms));
            });
        }
        Self { functions: all, screen: OnceLock::new() }
    }
}

#[inline(always)]
fn add(sums: &mut Sums, terms: &[(&Features, f64)]) {
    for (chunk, sums) in sums.iter_mut().enumerate() {
        for (x, weight) in terms {
            let factor = weight * f64::from(x.scales[chunk]);
            for (sum, &byte) in sums.iter_mut().zip(&x.values[chunk]) {
                *sum += factor * f64::from(byte);
            }
        }
    }
}

#[inline(always)]
fn project(sums: &Sums, x: &Features) -> Projection {
    const LANES: usize = 16;
    let mut sum = 0.0;
    for ((weights, values), &scale) in sums.iter().zip(x.values.iter()).zip(&x.scales) {
        let mut lanes = [0.0; LANES];
        let values = values.as_chunks::<LANES>().0;
        for (weights, values) in weights.as_chunks::<LANES>().0.iter().zip(values) {
            for ((lane, weight), &value) in lanes.iter_mut().zip(weights).zip(values) {
                *lane += weight * f64::from(value);
            }
        }
        sum += f64::from(scale) * lanes.iter().sum::<f64>();
    }
    Projection { sum, own: x.square }
}

impl WindowScorer for Weights {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error> {
        // Functions of one width, or wider than the sequence, share their windows' features.
        let mut windows = Vec::from_iter(Windows::each(wanted).enumerate());
        windows.sort_by_key(|(_, (_, residues))| (residues.start, residues.end));
        let mut scores = vec![Projection::default(); windows.len()];
        for same in windows.chunk_by(|(_, a), (_, b)| a.1 == b.1) {
            let features = Features::new(&x.as_bytes()[same[0].1.1.clone()]);
            for &(at, (function, _)) in same {
                scores[at] =
                    dispatch!(Level::new(), _ => project(&self.functions[function], &features));
            }
        }
        Ok(scores)
    }

    fn estimates(&self, x: &Sequence, wanted: &[Windows]) -> Option<Vec<Projection>> {
        let screen = self.screen.get_or_init(|| Screen::new(&self.functions)).as_ref()?;
        Some(screen.estimates(&residues::masked(x.as_bytes()), wanted))
    }

    fn word_length(&self) -> usize {
        REACH + 1
    }
}
