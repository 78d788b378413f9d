use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::aligned::model::{LETTERS, LG, STATES};

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
const TRUTH: &str = "(a:0.2,b:0.00001,((c:0.1,d:0.5):0.2,(e:0.3,(f:0.02,g:1.1):0.3):0.15):0.1);";

/// The chance of each change, by steps too short to hold two.
fn transitions(length: f64) -> [[f64; STATES]; STATES] {
    let rate = |a: usize, b: usize| {
        let term =
            |k: usize| f64::from(LG.from_eigen[a][k] * LG.eigenvalues[k] * LG.to_eigen[k][b]);
        (0..STATES).map(term).sum::<f64>()
    };
    let step = from_fn(|a| from_fn(|b| f64::from(a == b) + rate(a, b) * length / 2_f64.powi(24)));
    let twice = |p: [[f64; STATES]; STATES], _| {
        from_fn(|a| from_fn(|b| (0..STATES).map(|c| p[a][c] * p[c][b]).sum()))
    };
    (0..24).fold(step, twice)
}

/// Rows that evolved along a tree, with a tenth of their letters missing.
fn evolved(tree: &Tree, width: usize) -> Vec<Vec<u8>> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut states: Vec<Vec<usize>> = Vec::new();
    for node in tree.nodes() {
        let chances = transitions(node.length.unwrap_or(20.0));
        let draw = |site| {
            let (from, mut left) =
                (node.parent.map_or(0, |up| states[up][site]), random.random::<f64>());
            chances[from]
                .iter()
                .position(|chance| {
                    left -= chance;
                    left < 0.0
                })
                .unwrap_or(from)
        };
        states.push((0..width).map(draw).collect());
    }
    let mut letter = |&state: &usize| if random.random_bool(0.1) { b'-' } else { LETTERS[state] };
    tree.leaves().map(|(leaf, _)| states[leaf].iter().map(&mut letter).collect()).collect()
}

/// Felsenstein's pruning, as the textbook has it.
fn plain_log_likelihood(tree: &Tree, rows: &[Vec<u8>], rate: f64) -> f64 {
    let nodes = tree.nodes();
    let chances: Vec<_> =
        nodes.iter().map(|node| transitions(rate * node.length.unwrap_or(0.0))).collect();
    let of_site = |site: usize| {
        let mut below = vec![[1.0; STATES]; nodes.len()];
        for ((leaf, _), row) in tree.leaves().zip(rows) {
            below[leaf] = LETTERS.map(|letter| f64::from(row[site] == letter || row[site] == b'-'));
        }
        for (child, node) in nodes.iter().enumerate().skip(1).rev() {
            for a in 0..STATES {
                let sum: f64 = (0..STATES).map(|b| chances[child][a][b] * below[child][b]).sum();
                below[node.parent.unwrap()][a] *= sum;
            }
        }
        below[0].iter().zip(LG.frequencies).map(|(p, share)| p * f64::from(share)).sum::<f64>().ln()
    };
    (0..rows[0].len()).map(of_site).sum()
}

fn patterns(rows: &[Vec<u8>]) -> Patterns {
    Patterns::new(columns(rows).unwrap(), rows.len(), 1)
}

#[test]
fn the_model_has_lgs_rates_and_one_change_per_unit_of_time() {
    let chances = transitions(1e-4);
    let kept: f64 = (0..STATES).map(|a| f64::from(LG.frequencies[a]) * chances[a][a]).sum();
    assert!((1.0 - kept - 1e-4).abs() < 1e-8);
    // From A to R and to N: exchangeability times frequency.
    let expected = (0.425093 * 0.055941) / (0.276818 * 0.041977);
    assert!((chances[0][1] / chances[0][2] / expected - 1.0).abs() < 1e-3);
}

#[test]
fn every_level_gives_the_textbooks_likelihood() {
    let tree: Tree = TRUTH.parse().unwrap();
    let rows = evolved(&tree, 150);
    let (patterns, mut topology) = (patterns(&rows), Topology::new(&tree, &NAMES));
    topology.lengths[1] = 0.00001;
    for (level, rate) in protmetric_pairwise::simd_levels()
        .into_iter()
        .flat_map(|level| [(level, 0.0625), (level, 4.0)])
    {
        let logs = rates::log_likelihoods(level, &patterns, &topology, rate);
        let sum: f64 = logs.iter().zip(&patterns.weights).map(|(l, w)| f64::from(l * w)).sum();
        assert!((sum - plain_log_likelihood(&tree, &rows, rate.into())).abs() < 0.01, "{level:?}");
    }
}

#[test]
fn every_level_finds_the_true_tree_from_a_wrong_one() {
    let truth: Tree = TRUTH.parse().unwrap();
    let (rows, start) = (evolved(&truth, 600), "(a,c,((b,e),(d,(f,g))));".parse().unwrap());
    let found = |level| refine(level, patterns(&rows), &start, &NAMES, Run::new()).unwrap();
    let tree = found(Level::new());
    assert_eq!(tree.robinson_foulds(&truth).unwrap().distance(), 0);
    let total = |tree: &Tree| tree.nodes().iter().filter_map(|node| node.length).sum::<f64>();
    assert!((total(&tree) / total(&truth) - 1.0).abs() < 0.2, "{tree}");
    assert!(protmetric_pairwise::simd_levels().into_iter().all(|level| found(level) == tree));
}

#[test]
fn rows_without_evidence_have_a_tree_and_ragged_ones_are_refused() {
    let build = |rows: &[&str]| MaximumLikelihood::new().build(rows, &NAMES[..rows.len()]);
    for rows in [["", "", "", ""], ["A---", "-A--", "--A-", "XXXX"], ["MKV", "mkv", "MKV", "MKV"]] {
        let tree = build(&rows).unwrap();
        assert!(tree.nodes()[1..].iter().all(|node| (0.0..=6.0).contains(&node.length.unwrap())));
    }
    assert!(matches!(build(&["MKV", "MK"]), Err(Error::Unaligned { row: 1, length: 2, width: 3 })));
    assert!(matches!(build(&[]), Err(Error::NoLeaves)));
}
