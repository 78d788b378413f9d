//! The classifier, on random proteins with planted motifs.

#[cfg(feature = "embed")]
mod esm;
mod file;
mod measures;
mod scale;
mod training;

use protmetric_alphabet::Sequence;
use protmetric_classify::{Classifier, Example, Training};
use protmetric_pairwise::Run;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MOTIF: &str = "WCHGPSGKTM";

/// Random proteins that hold `motif` a third of the way along, with one letter changed at random.
fn proteins(count: usize, length: usize, motif: &str, seed: u64) -> Vec<Sequence> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let protein = |_| {
        let mut letters: Vec<_> =
            (0..length).map(|_| b"ACDEFGHIKLMNPQRSTVWY"[random.random_range(0..20)]).collect();
        let changed = random.random_range(0..motif.len().max(1));
        for (place, letter) in motif.bytes().enumerate().filter(|pair| pair.0 != changed) {
            letters[length / 3 + place] = letter;
        }
        Sequence::new(letters).unwrap()
    };
    (0..count).map(protein).collect()
}

fn examples<'a>(positives: &'a [Sequence], negatives: &'a [Sequence]) -> Vec<Example<'a>> {
    let positives = positives.iter().map(|x| Example::of("family", x));
    positives.chain(negatives.iter().map(Example::negative)).collect()
}

fn training(kernel: &str) -> Training {
    Training::new(kernel.parse().unwrap())
}

fn trained(training: &Training, negatives: usize) -> Classifier {
    let (positives, negatives) = (proteins(15, 60, MOTIF, 1), proteins(negatives, 60, "", 2));
    training.fit(Run::new(), &examples(&positives, &negatives)).unwrap()
}
