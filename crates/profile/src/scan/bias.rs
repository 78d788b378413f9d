//! What a protein scores by its composition alone, in HMMER's two ways.

use std::array::from_fn;

use super::{Scanner, forward::LANES, posterior::Posterior};
use crate::residues::{LETTERS, SLOTS, slot};

/// The prior odds that a domain is only a stretch of biased composition.
const PRIOR: f64 = 1.0 / 256.0;

impl Scanner<'_> {
    /// The log-odds of a model that switches between the background and the profile's composition.
    pub(super) fn patchiness(&self, letters: &[u8]) -> f64 {
        let leave = |mean_length: f64| 1.0 / (mean_length + 1.0);
        let (start, stop) =
            (leave(letters.len() as f64), leave(self.profile.states() as f64 / 8.0));
        let (mut plain, mut biased, mut bits) = (0.999, 0.001, 0.0);
        for letters in letters.chunks(64) {
            for &letter in letters {
                let emitted = biased * self.composition[slot(letter)];
                plain = plain * (1.0 - start) + emitted * stop;
                biased = plain * start + emitted * (1.0 - stop);
            }
            let sum: f64 = plain + biased;
            (plain, biased, bits) = (plain / sum, biased / sum, bits + sum.log2());
        }
        bits
    }

    /// Each residue's log-odds under the mean of the states that emit its domain.
    ///
    /// In a crowded region HMMER samples paths for this. They leave out the flanks, and take an
    /// inserted residue for one more of the state before it. This is about what they come to.
    pub(super) fn biases(
        &self,
        letters: &[u8],
        posterior: &Posterior<'_>,
        pairs: &[[usize; 2]],
        crowding: Option<&[f64]>,
    ) -> Vec<f64> {
        let (mut usage, mut length) = (posterior.usage(), letters.len() as f32);
        if crowding.is_some() {
            let vectors = usage.len();
            for [[before, state], [after, _]] in pairs.array_windows() {
                usage[state % vectors].0[state / vectors] += (after - before - 1) as f32;
            }
            length = usage.iter().flat_map(|lanes| lanes.0).sum::<f32>().max(1.0);
        }
        let mut excess = [0.0; SLOTS];
        for &letter in LETTERS {
            let mut sums = [0.0; LANES];
            for (usage, odds) in usage.iter().zip(self.forward.odds(letter)) {
                sums = from_fn(|lane| sums[lane] + usage.0[lane] * (odds.0[lane] - 1.0));
            }
            excess[slot(letter)] = f64::from(sums.iter().sum::<f32>() / length).max(-0.999);
        }
        excess[slot(b'X')] = excess.iter().sum::<f64>() / LETTERS.len() as f64;
        let whole = excess.map(|excess| (1.0 + excess).log2());
        let bits = |(at, &letter): (usize, &u8)| match crowding {
            Some(covered) => (1.0 + covered[at] * excess[slot(letter)]).log2(),
            None => whole[slot(letter)],
        };
        letters.iter().enumerate().map(bits).collect()
    }
}

/// The bits that a score loses to a [bias](Scanner::biases).
pub(super) fn penalty(bias: f64) -> f64 {
    let odds = bias + PRIOR.log2();
    odds.max(0.0) + (1.0 + (-odds.abs()).exp2()).log2()
}
