//! E-values against what chance gives.

use protmetric_align::Significance;
use protmetric_alphabet::Sequence;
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
