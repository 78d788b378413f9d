//! The local alignment kernel against its definition.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_align::{Aligner, Error, Name};
use protmetric_alphabet::StandardMatrix::Blosum62;

fn score(name: &str, a: &str, b: &str) -> f64 {
    name.parse::<Aligner>().unwrap().score(&a.parse().unwrap(), &b.parse().unwrap()).unwrap()
}

/// ln Σ exp(term).
fn ln_sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    let terms: Vec<_> = terms.into_iter().collect();
    let top = terms.iter().copied().fold(0.0, f64::max);
    top + terms.iter().map(|term| (term - top).exp()).sum::<f64>().ln()
}

/// An alignment is any chain of pairs. This sums those that end in each pair, over every pair that
/// could come before it.
fn plain(beta: f64, (open, extend): (u8, u8), a: &[u8], b: &[u8]) -> f64 {
    let gap =
        |n: usize| if n == 0 { 0.0 } else { f64::from(open) + (n - 1) as f64 * f64::from(extend) };
    let mut ending: Vec<(usize, usize, f64)> = Vec::new();
    for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
        let before = ending.iter().filter(|pair| pair.0 < i && pair.1 < j);
        let chains = before.map(|&(k, l, sum)| sum - beta * (gap(i - k - 1) + gap(j - l - 1)));
        let own = beta * Blosum62.matrix().score(a[i], b[j]).unwrap();
        ending.push((i, j, own + ln_sum(chains.chain([0.0]))));
    }
    ln_sum(ending.iter().map(|pair| pair.2).chain([0.0])) / beta
}

proptest! {
    #![proptest_config(Config { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_score_sums_every_alignment_once(
        pair in prop_oneof![["[ACDEKLWX]{0,30}", "[ACDEKLWX]{0,30}"], ["W{20}[AW]{0,15}", "[CW]{0,15}W{20}"]],
        beta in prop::sample::select(&[0.05, 0.5, 2.0, 9.0][..]),
        (extend, more) in (0..3_u8, 0..12_u8),
    ) {
        let ([a, b], open) = (pair, extend + more);
        let name = format!("la-{beta}.b62.{open}.{extend}");
        let expected = plain(beta, (open, extend), a.as_bytes(), b.as_bytes());
        prop_assert!((score(&name, &a, &b) - expected).abs() < 0.501e-6);
        prop_assert_eq!(score(&name, &a, &b), score(&name, &b, &a));
    }
}

#[test]
fn a_late_alignment_outgrows_an_early_one_far_past_overflow() {
    // The two runs cross, so no alignment holds both.
    let (early, late) = ("C".repeat(700), "W".repeat(900));
    let (a, b) = (format!("{early}{late}"), format!("{late}{early}"));
    let excess = score("la.b62", &a, &b) - score("sw.b62", &a, &b);
    assert!((0.0..5.0).contains(&excess), "{excess}");
}

#[test]
fn names_hold_beta_and_gaps() {
    for name in ["la.b62", "la.b62.11.1", "la-0.25.p250", "la-2.b45.8.8"] {
        assert_eq!(name.to_uppercase().parse::<Name>().unwrap().to_string(), name);
    }
    assert_eq!("la-0.5.b62".parse::<Name>().unwrap().to_string(), "la.b62");
    for name in ["la-0.b62", "la--1.b62", "la-nan.b62", "la-50.b62", "la.b62.900.1"] {
        assert!(matches!(name.parse::<Name>(), Err(Error::Beta(_))), "{name}");
    }
}
