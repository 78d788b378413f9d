//! Seeded inputs for the tests.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Profile,
    model::{Node, Transitions},
    residues::normalised,
};

/// A profile with many gaps.
pub(crate) fn profile(states: usize, seed: u64) -> Profile {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut node = || {
        let mut draw = || random.random_range(0.1_f32..1.0);
        let next = Transitions {
            matched: normalised([5.0, draw(), draw()]),
            inserted: normalised([draw(), draw()]),
            deleted: normalised([draw(), 3.0 * draw()]),
        };
        Node { emissions: normalised(from_fn(|_| draw().powi(5))), next }
    };
    let (start, nodes) = (node().next, (0..states).map(|_| node()).collect());
    Profile { about: Default::default(), start, nodes, statistics: Default::default() }
}

/// Capitals, with the ambiguous ones.
pub(crate) fn letters(length: usize, seed: u64) -> Vec<u8> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..length).map(|_| random.random_range(b'A'..=b'Z')).collect()
}
