use super::*;
use crate::{residues::slot, testing};

/// The textbook recurrence, in bits. `doubled` is a residue and a state whose emission counts twice.
fn plain(profile: &Profile, letters: &[u8], doubled: Option<(usize, usize)>) -> f64 {
    let (states, occupancy) = (profile.states(), profile.occupancy());
    let segments: f32 = (0..states).map(|k| occupancy[k] * (states - k) as f32).sum();
    let odds: Vec<_> = profile.nodes.iter().map(|x| log_odds(&x.emissions).map(f32::exp)).collect();
    let leave = 3.0 / (letters.len() as f64 + 3.0);
    let (mut before, mut after, mut cells) = (1.0, 0.0, vec![[0.0; 3]; states]);
    for (residue, &letter) in letters.iter().enumerate() {
        let above = cells.clone();
        for k in 0..states {
            let mut entering = (before + after) * leave * f64::from(occupancy[k] / segments);
            let mut deleted = 0.0;
            if k > 0 {
                let (step, [m, i, d]) = (profile.nodes[k - 1].next, above[k - 1]);
                entering += m * f64::from(step.matched[0])
                    + i * f64::from(step.inserted[0])
                    + d * f64::from(step.deleted[0]);
                let [m, _, d] = cells[k - 1];
                deleted = m * f64::from(step.matched[2]) + d * f64::from(step.deleted[1]);
            }
            let (step, [m, i, _]) = (profile.nodes[k].next, above[k]);
            let inserted = m * f64::from(step.matched[1]) + i * f64::from(step.inserted[1]);
            let times = if doubled == Some((residue, k)) { 2.0 } else { 1.0 };
            cells[k] = [times * entering * f64::from(odds[k][slot(letter)]), inserted, deleted];
        }
        after = after * (1.0 - leave) + cells.iter().map(|[m, _, d]| m + d).sum::<f64>() / 2.0;
        before *= 1.0 - leave;
    }
    (after * leave).log2()
}

/// The consensus, with a deletion and an insertion, between flanks.
fn relative(profile: &Profile, seed: u64) -> Vec<u8> {
    let (text, n) = (profile.consensus().to_uppercase().into_bytes(), profile.states());
    let noise = |length| testing::letters(length, seed);
    [&noise(9), &text[..n / 4], &text[n / 2..3 * n / 4], &noise(4), &text[3 * n / 4..], &noise(7)]
        .concat()
}

#[test]
fn both_directions_give_the_plain_score_with_the_same_bits_at_every_level() {
    for (seed, states) in (0..).zip([1, 2, 15, 16, 17, 40, 150]) {
        let profile = testing::profile(states, seed);
        let scanner = Scanner::new(&profile);
        for letters in [testing::letters(60, seed), relative(&profile, seed).repeat(2)] {
            let (flanks, expected) =
                (Flanks::any_domains(letters.len()), plain(&profile, &letters, None));
            let at = |level| scanner.forward.forward(level, &letters, flanks, &mut ()).bits(flanks);
            let backward =
                scanner.backward().forward(scanner.level, letters.iter().rev(), flanks, &mut ());
            let found = at(scanner.level);
            assert!((found - expected).abs() < 1e-3, "{states}: {found} for {expected}");
            assert!((backward.bits(flanks) - expected).abs() < 1e-3, "{states}");
            assert!(protmetric_pairwise::simd_levels().into_iter().all(|level| at(level) == found));
            assert!(scanner.viterbi_bits(&letters) < scanner.forward_bits(&letters));
        }
    }
}

#[test]
fn expected_emissions_are_the_gradient_of_the_score() {
    let profile = testing::profile(37, 3);
    let (scanner, letters) = (Scanner::new(&profile), relative(&profile, 4));
    let emissions =
        scanner.posterior(&letters, Flanks::any_domains(letters.len())).unwrap().emissions();
    let whole = plain(&profile, &letters, None);
    for state in [0, 8, 20, 36] {
        let mut expected = [0.0; SLOTS];
        for (residue, &letter) in letters.iter().enumerate() {
            expected[slot(letter)] +=
                (plain(&profile, &letters, Some((residue, state))) - whole).exp2() - 1.0;
        }
        assert!(
            expected.iter().zip(emissions[state]).all(|(a, b)| (a - f64::from(b)).abs() < 1e-3)
        );
    }
}

#[test]
fn tandem_copies_are_a_domain_each() {
    let profile = testing::profile(120, 5);
    let copy = profile.consensus().to_uppercase().into_bytes();
    let letters = [testing::letters(30, 1), copy.repeat(5), testing::letters(30, 2)].concat();
    let domains = Scanner::new(&profile).scan(&letters, Filters::NONE).unwrap().unwrap().domains;
    assert_eq!(domains.len(), 5);
    for (start, domain) in (30..).step_by(120).zip(domains) {
        assert!(domain.residues.start.abs_diff(start) <= 2 && domain.states.len() >= 116);
        assert!(domain.pairs.iter().all(|&[residue, state]| residue == start + state));
    }
}
