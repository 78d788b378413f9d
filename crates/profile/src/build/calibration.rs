//! How random sequences score against a profile (Eddy 2008).

use std::{f64::consts::LN_2, sync::LazyLock};

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    Alignment, Profile,
    model::{Statistics, Tail},
    residues::{BACKGROUND, LETTERS},
    scan::{Filters, Scanner},
};

const LENGTH: usize = 200;
const SAMPLES: usize = 400;
/// So many are enough for the filters.
const FILTER_SAMPLES: usize = 100;
/// The best Forward scores, which are taken to follow the exponential tail.
const TAIL: usize = SAMPLES / 25;
/// Real proteins are patchier than random ones. Reversed, they score as if they had so many more bits.
const PATCHINESS: f64 = 2.0;
/// So many rows of an alignment are tried backwards, and chance explains this p-value among them.
const DECOYS: (usize, f64) = (32, 1e-3);
/// The best decoys of a database pass the reversed members by about this factor.
const EXTRAPOLATION: f64 = 1.5;

static RANDOM: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let copies = |(&letter, share): (&u8, f32)| vec![letter; (share * 1e4).round() as usize];
    let urn: Vec<_> = LETTERS.iter().zip(BACKGROUND).flat_map(copies).collect();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    (0..SAMPLES * LENGTH).filter_map(|_| urn.choose(&mut random).copied()).collect()
});

impl Profile {
    pub(crate) fn calibrate(&self) -> Statistics {
        let (scanner, sequences) = (Scanner::new(self), || RANDOM.chunks(LENGTH));
        // In theory the slope is ln 2. Short and weak profiles have a steeper one.
        let lambda = LN_2 + 1.44 / f64::from(self.information()).max(1.0);
        let gumbel = |bits: &dyn Fn(&[u8]) -> f64| {
            let terms = sequences().take(FILTER_SAMPLES).map(|x| (-lambda * bits(x)).exp());
            Tail { location: -(terms.sum::<f64>() / FILTER_SAMPLES as f64).ln() / lambda, lambda }
        };
        let mut scores: Vec<_> = sequences().map(|x| scanner.forward_bits(x)).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        // The mean of an exponential tail lies 1 / λ above its start.
        let start = scores[..TAIL].iter().sum::<f64>() / TAIL as f64 - 1.0 / lambda;
        Statistics {
            ungapped: gumbel(&|x| scanner.ungapped_bits(x)),
            viterbi: gumbel(&|x| scanner.viterbi_bits(x)),
            forward: Tail {
                location: start + (TAIL as f64 / SAMPLES as f64).ln() / lambda,
                lambda,
            },
        }
    }

    /// The bits by which unrelated proteins outscore random sequences.
    ///
    /// A family of coiled coils or other repeats also matches its own members backwards, which
    /// shows what its pattern alone is worth. At least half of a typical member's score is spared.
    pub(super) fn caution(&self, alignment: &Alignment) -> f64 {
        let (scanner, chance) = (Scanner::new(self), self.statistics.forward.bits(DECOYS.1));
        let rows = alignment.rows.iter().step_by(alignment.rows.len().div_ceil(DECOYS.0));
        let (mut own, mut best) = (Vec::new(), chance);
        for mut letters in rows.map(|row| row.residues()) {
            own.push(scanner.forward_bits(&letters));
            letters.reverse();
            if let Ok(Some(decoy)) =
                scanner.scan(&letters, Filters { forward: best, ..Filters::NONE })
            {
                best = best.max(decoy.bits);
            }
        }
        own.sort_by(f64::total_cmp);
        PATCHINESS + (EXTRAPOLATION * (best - chance)).min(own[own.len() / 2] / 2.0).max(0.0)
    }
}
