use std::cmp::Reverse;

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// A set for each group. The largest go first, each to a random set that has room for it, so that
/// the smallest can even the shares out.
pub(super) fn deal(sizes: &[usize], shares: &[f64], seed: u64) -> Vec<usize> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.shuffle(&mut random);
    order.sort_by_key(|&group| Reverse(sizes[group]));

    let total = sizes.iter().sum::<usize>() as f64;
    let mut rooms: Vec<_> = shares.iter().map(|share| share * total).collect();
    let mut sets = vec![0; sizes.len()];
    for group in order {
        let size = sizes[group] as f64;
        let fitting = |set: usize| if rooms[set] >= size { rooms[set] } else { 0.0 };
        let mut draw = random.random::<f64>() * (0..rooms.len()).map(fitting).sum::<f64>();
        let drawn = (0..rooms.len()).find(|&set| {
            draw -= fitting(set);
            draw < 0.0
        });
        let roomiest = || (0..rooms.len()).rev().max_by(|&a, &b| rooms[a].total_cmp(&rooms[b]));
        sets[group] = drawn.or_else(roomiest).unwrap_or(0);
        rooms[sets[group]] -= size;
    }
    sets
}
