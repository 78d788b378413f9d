use std::{iter, ops::Range};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_phylo::Tree;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

pub fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A tree of leaves `t0`, `t1`, …, with whole lengths and up to `widest` children a node.
pub fn random_tree(leaves: Range<usize>, widest: usize) -> impl Strategy<Value = Tree> {
    (leaves, any::<u64>()).prop_map(move |(leaves, seed)| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut parts: Vec<_> = (0..leaves).map(|leaf| format!("t{leaf}")).collect();
        while parts.len() > 1 {
            parts.shuffle(&mut random);
            let children =
                parts.split_off(parts.len().saturating_sub(random.random_range(2..=widest)));
            let branches =
                children.iter().map(|child| format!("{child}:{}", random.random_range(1..9)));
            parts.push(format!("({})", branches.collect::<Vec<_>>().join(",")));
        }
        format!("{};", parts[0]).parse().unwrap()
    })
}

/// The leaves' names in sorted order, and the length of the path between each two.
pub fn paths(tree: &Tree) -> (Vec<&str>, Vec<Vec<f64>>) {
    let mut leaves: Vec<_> = tree.leaves().collect();
    leaves.sort_by_key(|&(_, name)| name);
    let lineage = |leaf: usize| iter::successors(Some(leaf), |&node| tree.nodes()[node].parent);
    let arm = |a: usize, b: usize| -> f64 {
        let own = lineage(a).filter(|&node| lineage(b).all(|other| other != node));
        own.map(|node| tree.nodes()[node].length.unwrap()).sum()
    };
    let row = |a| leaves.iter().map(|&(b, _)| arm(a, b) + arm(b, a)).collect();
    leaves.iter().map(|&(leaf, name)| (name, row(leaf))).unzip()
}
