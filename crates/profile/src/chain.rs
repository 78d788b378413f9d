//! The alignment that is expected to have the most right pairs.

use std::cmp::Reverse;

/// A position on each side, and the weight of aligning the two.
pub(crate) type Link = ([u32; 2], f32);

/// The heaviest chain of pairs that rises on both sides. The weights of equal pairs add up.
pub(crate) fn heaviest(mut links: Vec<Link>) -> Vec<[usize; 2]> {
    // In this order no two pairs of one first position can follow each other.
    links.sort_by_key(|&([a, b], _)| (a, Reverse(b)));
    // Each pair that ends a good chain, with the one before it.
    let mut ends: Vec<([u32; 2], Option<usize>)> = Vec::new();
    // The chains that none beats with an earlier second position: that, the weight and the end.
    let mut stairs: Vec<(u32, f32, usize)> = Vec::new();
    for equal in links.chunk_by(|a, b| a.0 == b.0) {
        let pair = equal[0].0;
        let place = stairs.partition_point(|stair| stair.0 < pair[1]);
        let before = stairs[..place].last();
        let weight =
            equal.iter().fold(before.map_or(0.0, |stair| stair.1), |sum, link| sum + link.1);
        if stairs.get(place).is_none_or(|stair| stair.0 > pair[1] || stair.1 < weight) {
            ends.push((pair, before.map(|stair| stair.2)));
            let beaten = stairs[place..].partition_point(|stair| stair.1 <= weight);
            stairs.splice(place..place + beaten, [(pair[1], weight, ends.len() - 1)]);
        }
    }
    let backwards = std::iter::successors(stairs.last().map(|stair| stair.2), |&at| ends[at].1);
    let mut chain: Vec<_> = backwards.map(|at| ends[at].0.map(|x| x as usize)).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_light_pairs_beat_a_heavy_one_that_crosses_them() {
        let links = vec![
            ([0, 5], 0.9),
            ([1, 1], 0.3),
            ([2, 2], 0.5),
            ([2, 1], 0.7),
            ([1, 1], 0.3),
            ([3, 2], 0.1),
        ];
        assert_eq!(super::heaviest(links), [[1, 1], [2, 2]]);
    }
}
