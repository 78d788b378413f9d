//! Clusters and splits of simulated families, against all exact alignments.

use protmetric_align::{Aligner, BACKGROUND};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;
use protmetric_search::{Error, cluster::Thresholds};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

fn random(length: usize, rng: &mut ChaCha8Rng) -> Vec<u8> {
    (0..length).map(|_| BACKGROUND[rng.random_range(0..20)].0).collect()
}

/// A copy with about this share of substitutions, and a gap for every twenty of those.
fn mutated(parent: &[u8], rate: f64, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut site = |&letter: &u8| match rng.random::<f64>() / rate {
        ..0.05 => random(rng.random_range(0..4), rng),
        ..1.0 => random(1, rng),
        _ => vec![letter],
    };
    parent.iter().flat_map(&mut site).collect()
}

fn sequences(letters: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<Sequence> {
    letters.into_iter().map(|letters| Sequence::new(letters).unwrap()).collect()
}

/// Families that grow by descent, with copies, fragments and every degree of identity.
fn families(count: usize, seed: u64) -> Vec<Sequence> {
    let (mut rng, mut all) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    for _ in 0..count {
        let mut family = vec![random(rng.random_range(120..260), &mut rng)];
        for _ in 0..rng.random_range(0..9) {
            let (parent, rate) = (rng.random_range(0..family.len()), rng.random_range(0.01..0.35));
            family.push(mutated(&family[parent], rate, &mut rng));
        }
        all.extend([family[0].clone(), family[0][15..100].to_vec()]);
        all.extend(family);
    }
    sequences(all)
}

/// Whether the exact alignment has the identity, and covers 80% of the first.
fn meets(aligner: &Aligner, x: &Sequence, y: &Sequence, identity: f64) -> bool {
    let alignment = aligner.align(x, y).unwrap();
    alignment.identity() >= identity && alignment.query().len() * 5 >= x.len() * 4
}

fn representatives(identity: f64, all: &[Sequence]) -> Vec<usize> {
    let clustering = Thresholds::new(identity, 0.8).unwrap().cluster(Run::new(), all).unwrap();
    clustering.members().iter().map(|member| member.representative).collect()
}

#[test]
fn every_member_is_true_and_no_representative_is_redundant() {
    let (all, aligner) = (families(25, 1), "sw.b62".parse().unwrap());
    for identity in [0.4, 0.5, 0.7, 0.9, 1.0] {
        let found = representatives(identity, &all);
        let kept: Vec<_> = (0..all.len()).filter(|&own| found[own] == own).collect();
        for (x, &representative) in all.iter().zip(&found) {
            assert!(
                kept.contains(&representative)
                    && meets(&aligner, x, &all[representative], identity)
            );
        }
        for (&x, &y) in kept.iter().flat_map(|x| kept.iter().map(move |y| (x, y))) {
            assert!(
                x == y || !meets(&aligner, &all[x], &all[y], identity),
                "{x}, {y} at {identity}"
            );
        }
    }
}

#[test]
fn neither_threads_nor_order_change_the_result() {
    let mut all = families(150, 2);
    let outcome = |all: &[Sequence], threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let thresholds = Thresholds::new(0.6, 0.8).unwrap();
        let split = pool.install(|| thresholds.split(Run::new(), all, &[0.5, 0.5], 7)).unwrap();
        let members = split.clustering.members().iter().map(|m| all[m.representative].clone());
        let mut rows: Vec<_> = all.iter().cloned().zip(members).zip(split.sets).collect();
        rows.sort();
        rows
    };
    let expected = outcome(&all, 1);
    all.shuffle(&mut ChaCha8Rng::seed_from_u64(3));
    assert_eq!(outcome(&all, 3), expected);
}

#[test]
fn no_pair_across_the_sets_meets_the_thresholds() {
    let (all, aligner) = (families(40, 4), "sw.b62".parse().unwrap());
    let split = |seed| {
        Thresholds::new(0.75, 0.8).unwrap().split(Run::new(), &all, &[0.6, 0.2, 0.2], seed).unwrap()
    };
    let sets = split(0).sets;
    for (x, y) in (0..all.len()).flat_map(|x| (0..all.len()).map(move |y| (x, y))) {
        // Relatives are listed together.
        assert!(
            sets[x] == sets[y] || x.abs_diff(y) > 12 || !meets(&aligner, &all[x], &all[y], 0.75)
        );
    }
    let first = sets.iter().filter(|&&set| set == 0).count() as f64 / all.len() as f64;
    assert!((first - 0.6).abs() < 0.05, "{first}");
    assert_ne!(split(1).sets, sets);
}

#[test]
fn a_split_parts_neither_remote_relatives_nor_near_copies_of_a_peptide() {
    let (mut rng, aligner) = (ChaCha8Rng::seed_from_u64(8), "sw.b62".parse().unwrap());
    let mut all = Vec::new();
    for _ in 0..60 {
        let (protein, peptide) = (random(200, &mut rng), random(14, &mut rng));
        let variant = [&peptide[..7], b"A", &peptide[8..]].concat();
        all.extend([mutated(&protein, 0.55, &mut rng), protein, peptide, variant]);
    }
    let all = sequences(all);
    let split = Thresholds::new(0.3, 0.8).unwrap().split(Run::new(), &all, &[0.5, 0.5], 0).unwrap();
    for (pair, sets) in all.chunks(2).zip(split.sets.chunks(2)) {
        assert!(sets[0] == sets[1] || !meets(&aligner, &pair[0], &pair[1], 0.3), "{pair:?}");
    }
}

#[test]
fn a_fusion_chains_no_families_but_fragments_join_their_whole() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let [a, b] = [180, 150].map(|length| random(length, &mut rng));
    let fusion = [&a[..], &b].concat();
    let relatives = [&a, &a, &a, &b, &b].map(|parent| mutated(parent, 0.25, &mut rng));
    let found = representatives(0.45, &sequences([&fusion].into_iter().chain(&relatives)));
    assert!(found[..4] == [0; 4] && found[4] != 0 && found[5] == found[4], "{found:?}");
    assert_eq!(representatives(0.45, &sequences([fusion, a, b])), [0; 3]);
}

#[test]
fn gaps_count_and_unknown_letters_match_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let [a, b, inserted] = [100, 100, 80].map(|length| random(length, &mut rng));
    let with_insertion = sequences([[&a[..], &b].concat(), [&a[..], &inserted, &b].concat()]);
    assert_eq!([0.7, 0.9].map(|at| representatives(at, &with_insertion)), [[1, 1], [0, 1]]);

    let masked = [&a[..], &[b'X'; 60], &b].concat();
    let masked = sequences([&masked[..], &masked[1..]]);
    assert_eq!([0.7, 0.9].map(|at| representatives(at, &masked)), [[0, 0], [0, 1]]);
}

#[test]
fn copies_always_join_and_chance_matches_never() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let long = random(3000, &mut rng);
    let odd = ["", "PDLGAAQ", "XXXX", &"Q".repeat(300), &"GVPGV".repeat(50)].map(Vec::from);
    let others = [long[40..46].to_vec(), b"Q".repeat(100), long];
    let found = representatives(0.5, &sequences(odd.iter().chain(&odd).chain(&others)));
    assert_eq!(found, [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 10, 11, 12]);
    assert!(representatives(0.5, &[]).is_empty());
}

#[test]
fn settings_that_are_no_shares_are_refused() {
    for (identity, coverage) in [(90.0, 0.8), (f64::NAN, 0.8), (0.5, -0.1)] {
        assert!(matches!(Thresholds::new(identity, coverage), Err(Error::Setting { .. })));
    }
    for shares in [&[1.0][..], &[80.0, 20.0], &[1.5, -0.5], &[f64::NAN, 1.0]] {
        let split =
            Thresholds::new(0.5, 0.8).unwrap().split(Run::new(), &families(1, 0), shares, 0);
        assert!(matches!(split, Err(Error::Setting { .. })));
    }
}
