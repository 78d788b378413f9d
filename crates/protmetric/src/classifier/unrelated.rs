//! What stands in for the unrelated proteins that a classifier will meet.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::Sequence;

/// The same letters, without their words.
pub(super) fn reversed(residues: &[u8]) -> Sequence {
    Sequence::new(Vec::from_iter(residues.iter().rev().copied())).unwrap_or_default()
}

/// Negatives joined end to end, until all but the last fill a window of `width`, and reversed.
///
/// They are as long as a window and new to the machine, however short and alike the negatives are.
pub(super) fn decoys<'a>(
    negatives: impl Iterator<Item = &'a Sequence>,
    width: usize,
) -> Vec<Sequence> {
    let mut joined: Vec<Vec<u8>> = Vec::new();
    for negative in negatives.map(Sequence::as_bytes) {
        match joined.last_mut() {
            Some(last) if last.len() < width => last.extend(negative),
            _ => joined.push(negative.into()),
        }
    }
    joined.iter().map(|residues| reversed(residues)).collect()
}

/// Random proteins of 50 to 650 residues. They stand for the rest of a proteome where all the
/// training sequences are of one kind.
pub(super) fn random_proteins(seed: u64) -> Vec<Sequence> {
    /// A hundred or so residues in the usual proportions.
    const USUAL: &[u8] = b"AAAAAAAACCDDDDDEEEEEEEFFFFGGGGGGGHHIIIIIIKKKKKKLLLLLLLLLLMMNNNNPPPPP\
                           QQQQRRRRRRSSSSSSSTTTTTVVVVVVVWYYY";
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let protein = |length| {
        Sequence::new(Vec::from_iter(
            (0..length).filter_map(|_| USUAL.choose(&mut random).copied()),
        ))
    };
    (50..650).step_by(2).flat_map(protein).collect()
}
