use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// The parent of each node, by the textbook's search of every pair at every step.
fn plain_parents(mut d: Vec<Vec<f64>>) -> Vec<Option<usize>> {
    let mut parents = vec![None; d.len()];
    let mut nodes: Vec<_> = (0..d.len()).collect();
    let mut sums: Vec<f64> = d.iter().map(|row| row.iter().sum()).collect();
    while d.len() > 3 {
        let q = |(a, b): (usize, usize)| (d.len() - 2) as f64 * d[a][b] - sums[a] - sums[b];
        let pairs = (0..d.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let (a, b) =
            pairs.reduce(|best, pair| if q(pair) < q(best) { pair } else { best }).unwrap();
        let between = d[a][b];
        for other in (0..d.len()).filter(|&other| other != a && other != b) {
            let both = d[other][a] + d[other][b];
            d[a][other] = (both - between) / 2.0;
            d[other][a] = d[a][other];
            sums[other] -= both - d[a][other];
        }
        d.remove(b);
        d.iter_mut().for_each(|row| _ = row.remove(b));
        sums.remove(b);
        sums[a] = d[a].iter().sum();
        parents[nodes.remove(b)] = Some(parents.len());
        parents[nodes[a]] = Some(parents.len());
        nodes[a] = parents.len();
        parents.push(None);
    }
    nodes.into_iter().for_each(|node| parents[node] = Some(parents.len()));
    parents.push(None);
    parents
}

/// Kinds of distance that strain the floors: full of ties, crowded, negative, or of any size.
const KINDS: [fn(&mut ChaCha8Rng) -> f64; 7] = [
    |random| random.random(),
    |random| random.random_range(0..4).into(),
    |random| f64::from(random.random_range(1..4)) / 10.0,
    |random| 2.0 + 1e-13 * random.random::<f64>(),
    |random| random.random_range(-1.0..1.0),
    |random| 10_f64.powi(random.random_range(-9..9)),
    |_| std::f64::consts::LN_2,
];

fn assert_plain(items: usize, kind: usize, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let cells = (0..items).flat_map(|row| (0..=row).map(move |column| row != column));
    let triangle: Vec<_> =
        cells.map(|off| if off { KINDS[kind](&mut random) } else { 0.0 }).collect();
    let at = |a: usize, b: usize| triangle[a.max(b) * (a.max(b) + 1) / 2 + a.min(b)];
    let expected =
        plain_parents((0..items).map(|a| (0..items).map(|b| at(a, b)).collect()).collect());
    for level in protmetric_pairwise::simd_levels() {
        let nodes = join_all(level, &mut triangle.clone(), &vec!["leaf"; items]);
        let parents: Vec<_> = nodes.iter().map(|node| node.parent).collect();
        assert_eq!(parents, expected, "{level:?}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_level_joins_what_the_full_search_joins(items in 2..70_usize, kind in 0..KINDS.len(), seed: u64) {
        assert_plain(items, kind, seed);
    }
}

#[test]
fn steps_shared_among_threads_change_nothing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| assert_plain(900, 1, 1));
}
