//! Each measure against its formula, and on the sequences that strain it.

use std::collections::HashSet;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protmetric_align::Aligner;
use protmetric_alphabet::Sequence;
use protmetric_homology::{Divergence, Outline, Remote, Segment, Soft, fold};
use protmetric_kernel::{Kernel, KernelSum};
use protmetric_pairwise::{Compare, Error, References, Run, Scorer};

fn sequence(text: &str) -> Sequence {
    text.parse().unwrap()
}

/// Letters about as common as in proteins.
fn random(length: usize, seed: u64) -> String {
    const POOL: &[u8] = b"AAAARRRNNDDDCQQEEEGGGGHIIILLLLLKKKMFFPPPSSSSTTTWYYVVV";
    let mut state = seed;
    let draw = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        char::from(POOL[(state >> 33) as usize % POOL.len()])
    };
    (0..length).map(draw).collect()
}

fn normalised(aligner: &str, x: &Sequence, y: &Sequence) -> f64 {
    let aligner: Aligner = aligner.parse().unwrap();
    let score = |x, y| aligner.score(x, y).unwrap();
    score(x, y) / (score(x, x) * score(y, y)).sqrt()
}

fn plain_divergence(x: &Sequence, y: &Sequence) -> f64 {
    let words = |sequence: &Sequence| -> HashSet<_> {
        let word = |start: usize, gaps: usize| {
            let place =
                |letter: u32| start + (letter + (gaps % (1 << letter)).count_ones()) as usize;
            let letters = (0..4).map(|letter| sequence.as_bytes().get(place(letter)).copied());
            Some((gaps, letters.collect::<Option<Vec<_>>>()?))
        };
        (0..8 * sequence.len()).filter_map(|i| word(i / 8, i % 8)).collect()
    };
    let (a, b) = (words(x), words(y));
    let (m, n) = (a.len().min(b.len()) as f64, a.len().max(b.len()) as f64);
    let (share, chance) = (a.intersection(&b).count() as f64 / m, n / (n + 7e5));
    let words = ((share - chance) / (1.0 - chance)).max(0.0);

    let score = |x, y| "sw.b62".parse::<Aligner>().unwrap().score(x, y).unwrap();
    let (less, more) = (score(x, x).min(score(y, y)), score(x, x).max(score(y, y)));
    let chance = ((0.041 * less * more / 27.04).ln() / 0.267).clamp(0.0, less / 2.0);
    let allowance = chance * (1.0 - less / more);
    let aligned = (score(x, y) - allowance) / (less - allowance);
    -(0.6 * aligned + 0.4 * words).max(0.005).ln() / 1.7
}

#[test]
fn a_fragment_is_no_divergence_and_no_likeness() {
    let (whole, other) = (random(600, 1), sequence(&random(600, 2)));
    for range in [0..300, 100..130, 500..600] {
        let between = |x: &Sequence| {
            Divergence::default().between(&sequence(&whole[range.clone()]), x).unwrap()
        };
        assert!(between(&sequence(&whole)) < 1e-12 && between(&other) > 1.4);
    }
}

/// Overlapping pieces of one random protein.
fn relatives() -> impl Strategy<Value = Vec<Sequence>> {
    (any::<u64>(), vec((0..80_usize, 4..120_usize), 2..6)).prop_map(|(seed, cuts)| {
        let text = random(200, seed);
        cuts.into_iter().map(|(start, length)| sequence(&text[start..start + length])).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
    })]

    #[test]
    fn divergence_and_remote_are_their_formulas(all in relatives()) {
        let (x, y) = (&all[0], &all[1]);
        prop_assert!((Divergence::default().between(x, y)? - plain_divergence(x, y)).abs() < 1e-12);

        let sum = 0.6 * normalised("la.b62.11.1", x, y) + 0.4 * KernelSum::new(Soft).between(x, y)?;
        let remote = sum * (1.0 + Outline.between(x, y)?) / 2.0;
        prop_assert!((Remote::default().between(x, y)? - remote).abs() < 1e-12);
    }

    #[test]
    fn a_value_depends_on_its_pair_alone(all in relatives()) {
        type Pair<'a> = &'a dyn Fn(&Sequence, &Sequence) -> f64;
        let check = |among: &dyn Scorer, against: &dyn Scorer, between: Pair<'_>| {
            let [among, against] = [among, against].map(|s| Run::new().matrix::<f64>(s).unwrap());
            for (column, y) in all.iter().enumerate() {
                let value = between(&all[1], y);
                assert_eq!((among.get(1, column), against.get(0, column)), (Some(value), Some(value)));
                assert_eq!(between(y, &all[1]), value);
            }
        };
        let kernels = [fold(), KernelSum::new(Soft), KernelSum::new(Remote::default())];
        let others: [&dyn Compare<Sequence>; 2] = [&Segment, &Divergence::default()];
        for measure in kernels.iter().map(|kernel| kernel as _).chain(others) {
            let ready = References::new(measure, &all)?;
            check(&ready.all_pairs()?, &ready.against(&all[1..])?, &|x, y| measure.between(x, y).unwrap());
            let [among, from] = [ready.distances()?, ready.distances_from(&all[1..])?];
            prop_assert_eq!(among.score(1, 0), from.score(0, 0));
        }
    }
}

#[test]
fn segment_is_the_best_ungapped_score_in_bits() {
    // AWGHE against itself scores 34; the gap that would add HEA is not taken.
    let bits = Segment.between(&sequence("HEAGAWGHEE"), &sequence("PAWGHEP")).unwrap();
    assert!((bits - (0.3176 * 34.0 - (0.134_f64 * 70.0).ln()) / 2_f64.ln()).abs() < 1e-12);
}

#[test]
fn outline_is_its_formula() {
    // One letter over and over has no rhythm, which leaves the counts.
    let value = Outline.between(&sequence(&"A".repeat(30)), &sequence(&"V".repeat(10))).unwrap();
    assert!((value - (-3_f64.ln().powi(2) - 4.0 * 0.75 * 0.75).exp()).abs() < 1e-12);

    // The same letters, in the rhythms of a helix and of a strand.
    let [helix, other, strand] =
        ["FDDFFDDFDDFFDF", "DFFDDFFDFFDDFD", "FDFDFDFDFDFDFD"].map(sequence);
    assert!(Outline.between(&helix, &other).unwrap() > 0.9);
    assert!(Outline.between(&helix, &strand).unwrap() < 0.1);
}

#[test]
fn a_shared_tract_does_not_outweigh_a_relative() {
    let (domain, tract) = (random(120, 1), "QQQPQQQQ".repeat(15));
    let others = random(120, 2);
    let changed = domain.chars().zip(others.chars()).enumerate();
    let relative: String =
        changed.map(|(i, (old, new))| if i % 3 == 0 { new } else { old }).collect();
    let all = [domain + &tract, relative, random(120, 3) + &tract].map(|text| sequence(&text));

    let soft = KernelSum::new(Soft).prepare(&all).unwrap().all_pairs().unwrap();
    for scorer in [&References::new(&Segment, &all).unwrap().all_pairs().unwrap(), &soft] {
        assert!(scorer.score(0, 1) > scorer.score(0, 2));
    }
}

#[test]
fn unrelated_sequences_stay_apart_at_any_length() {
    for length in [100, 1000, 12_000] {
        let (x, y) = (sequence(&random(length, 4)), sequence(&random(length, 1 << 40)));
        assert!(Segment.between(&x, &y).unwrap().abs() < 6.0);
        assert!(KernelSum::new(Soft).between(&x, &y).unwrap() < 0.2);
        assert!(Divergence::default().between(&x, &y).unwrap() > 1.5, "{length}");
    }
}

#[test]
fn extreme_sequences_are_nearest_to_themselves() {
    let texts = ["W", "ACDE", "XXMKVLXX", &"Q".repeat(2000), &"GP".repeat(300), &random(3000, 5)];
    let all = texts.map(sequence);
    let distances = References::new(&Segment, &all).unwrap().distances().unwrap();
    let bits = References::new(&Segment, &all).unwrap().all_pairs().unwrap();
    assert!(
        (0..all.len())
            .all(|i| (0..all.len()).all(|j| bits.score(i, i) >= bits.score(i, j).max(1.0)))
    );
    let soft = KernelSum::new(Soft).prepare(&all).unwrap().distances().unwrap();
    let divergence =
        References::new(&Divergence::default(), &all[1..]).unwrap().all_pairs().unwrap();
    for scorer in [&distances as &dyn Scorer, &soft, &divergence] {
        let size = scorer.shape().rows();
        for (i, j) in (0..size * size).map(|pair| (pair / size, pair % size)) {
            assert!(scorer.score(i, j).is_finite() && (scorer.score(i, j) == 0.0) == (i == j));
        }
    }
}

#[test]
fn sequences_with_nothing_to_compare_are_refused() {
    let all = ["MKVLA", "XXXXX", ""].map(sequence);
    for refused in [References::new(&Segment, &all), References::new(&Divergence::default(), &all)]
    {
        assert_eq!(refused.unwrap_err(), Error::Unusable { positions: vec![1, 2] });
    }
    assert!(!Divergence::default().is_usable(&sequence("MKV")));
    assert_eq!(fold().usable(&all).left_out(), [1, 2]);
    let function = KernelSum::new(Soft).expansion(&all[..1], &[1.0]).unwrap();
    assert_eq!(function.windows(&all[1], 5, &[0]).unwrap(), [None]);
    assert!(function.windows(&all[0], 5, &[1]).is_err());
}

#[test]
fn the_features_of_fold_give_its_values() {
    let all = [20, 60, 61, 300, 2000].map(|length| sequence(&random(length, length as u64)));
    let features = fold().features(&all.each_ref()).unwrap();
    let examples = [(0, true), (1, false), (3, true)];
    let model = protmetric_svm::Svm::default().fit_linear(&features, &examples).unwrap();
    let (gram, items) = (fold().prepare(&all).unwrap().all_pairs().unwrap(), [0, 1, 2, 3, 4]);
    let linear = model.linear_values(&features, &items).unwrap();
    for (linear, plain) in linear.iter().zip(model.decision_values(&gram, &items).unwrap()) {
        assert!((linear - plain).abs() < 1e-4, "{linear} {plain}");
    }
}
