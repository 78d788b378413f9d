//! E-values against what chance gives.

use protmetric_align::Significance;
use protmetric_alphabet::{Sequence, StandardMatrix};
use protmetric_pairwise::Run;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// About the composition of ordinary proteins.
const ORDINARY: &str = "AAAAAAAACCDDDDDEEEEEEFFFFGGGGGGGHHIIIIIKKKKKKLLLLLLLLLMMNNNNNPPPPPQQQQRRRRRSSSSSSSTTTTTTVVVVVVVWYYY";

fn shuffled(letters: &str, random: &mut ChaCha8Rng) -> Sequence {
    let mut letters = letters.as_bytes().to_vec();
    letters.shuffle(random);
    Sequence::new(letters).unwrap()
}

/// How many of so many pairs of shuffles have an E-value of at most 0.05.
fn false_matches(letters: &str, pairs: usize) -> usize {
    let (significance, mut random) =
        (Significance::new(letters.len()), ChaCha8Rng::seed_from_u64(1));
    let passes = |_: &usize| {
        let (a, b) = (shuffled(letters, &mut random), shuffled(letters, &mut random));
        significance.test(&a, &b).unwrap().unwrap().1 <= 0.05
    };
    (0..pairs).filter(passes).count()
}

#[test]
fn shuffled_proteins_match_no_more_often_than_promised_and_not_far_less() {
    let found = false_matches(&ORDINARY.repeat(4), 2000);
    assert!((20..=100).contains(&found), "{found}");
}

#[test]
fn a_shared_bias_is_no_match() {
    let biases =
        ["Q", "C", "GP", "EK", "ST"].map(|rich| [20, 60, 200].map(|count| rich.repeat(count)));
    let found: Vec<_> = biases
        .as_flattened()
        .iter()
        .map(|rich| false_matches(&(ORDINARY.repeat(2) + rich), 60))
        .collect();
    // 3 are promised for each bias, and chance would give over 7 once in a hundred.
    assert!(
        found.iter().sum::<usize>() <= 3 * found.len() && found.iter().all(|&count| count <= 7),
        "{found:?}"
    );
}

#[test]
fn a_biased_protein_still_matches_itself() {
    let protein =
        shuffled(&(ORDINARY.to_owned() + &"C".repeat(50)), &mut ChaCha8Rng::seed_from_u64(1));
    let (region, evalue) = Significance::new(10_000_000).test(&protein, &protein).unwrap().unwrap();
    assert_eq!(region.query, 0..protein.len());
    assert!(evalue < 1e-5, "{evalue}");
}

#[test]
fn each_matrix_keeps_its_promise_on_random_proteins() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let proteins: Vec<_> = (0..61).map(|_| shuffled(&ORDINARY.repeat(3), &mut random)).collect();
    for matrix in StandardMatrix::ALL {
        let significance = Significance::with_matrix(matrix, proteins[0].len());
        let least = significance.least_score(proteins[0].len(), 0.1);
        let promised = 1830.0 * significance.least_evalue(proteins[0].len(), least);
        let scores = Run::new()
            .within(&significance.aligner().all_pairs(&proteins).unwrap(), least)
            .unwrap();
        let found = scores.iter().filter(|(_, (i, j))| i < j).count() as f64;
        assert!((0.6..1.5).contains(&(found / promised)), "{matrix}: {found} for {promised}");
    }
}
