//! How random sequences score against a profile (Eddy 2008).

use std::{f64::consts::LN_2, sync::LazyLock};

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    Profile,
    model::{Statistics, Tail},
    residues::{BACKGROUND, LETTERS},
    scan::Scanner,
};

const LENGTH: usize = 200;
const SAMPLES: usize = 400;
/// So many are enough for the filters.
const FILTER_SAMPLES: usize = 100;
/// The best Forward scores, which are taken to follow the exponential tail.
const TAIL: usize = SAMPLES / 25;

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
}
