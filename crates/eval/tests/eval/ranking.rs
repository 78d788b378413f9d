use proptest::prelude::*;
use protmetric_eval::{Error, Roc, auc, threshold};
use protmetric_pairwise::Sense;

use crate::{assert_near, on_threads, seeded};

fn score() -> impl Strategy<Value = f64> {
    let special = vec![f64::NEG_INFINITY, -1e300, -0.0, 0.0, 5e-324, 1.0, f64::INFINITY];
    prop_oneof![prop::sample::select(special), (-3..3).prop_map(f64::from), -3.0..3.0]
}

/// How many of `others` outrank a score, with ties counted as `tie`.
fn ahead(others: &[f64], score: f64, tie: f64) -> f64 {
    others.iter().map(|&other| f64::from(other > score) + tie * f64::from(other == score)).sum()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn summaries_follow_their_definitions(
        positives in prop::collection::vec(score(), 1..90),
        mut negatives in prop::collection::vec(score(), 1..150),
        n in 1..60usize,
    ) {
        let scores = [&negatives[..], &positives].concat();
        let labels: Vec<_> = (0..scores.len()).map(|i| i >= negatives.len()).collect();
        let roc = Roc::new(&labels, &scores, Sense::Similarity).unwrap();
        let distances: Vec<_> = scores.iter().map(|score| -score).collect();
        prop_assert_eq!(&roc, &Roc::new(&labels, &distances, Sense::Distance).unwrap());
        let (p, q) = (positives.len() as f64, negatives.len() as f64);

        let mut rates: Vec<_> = positives.iter().map(|&s| ahead(&negatives, s, 0.5) / q).collect();
        assert_near(roc.auc(), 1.0 - rates.iter().sum::<f64>() / p, 1e-12);
        let trapezium = |[a, b]: &[(f64, f64); 2]| (b.0 - a.0) * (a.1 + b.1) / 2.0;
        assert_near(roc.curve().array_windows().map(trapezium).sum(), roc.auc(), 1e-12);

        rates.sort_by(f64::total_cmp);
        let median = (rates[(rates.len() - 1) / 2] + rates[rates.len() / 2]) / 2.0;
        assert_near(roc.median_rfp(), median, 1e-12);

        let precision = |&s: &f64| ahead(&positives, s, 1.0) / ahead(&scores, s, 1.0);
        assert_near(roc.average_precision(), positives.iter().map(precision).sum::<f64>() / p, 1e-12);

        // Each of the best n negatives adds the curve's height at its middle.
        negatives.sort_by(|a, b| b.total_cmp(a));
        let height = |(rank, &s): (usize, &f64)| {
            let before = ahead(&negatives, s, 0.0);
            ahead(&positives, s, (rank as f64 + 0.5 - before) / (ahead(&negatives, s, 1.0) - before))
        };
        let area: f64 = negatives.iter().enumerate().take(n).map(height).sum();
        assert_near(roc.roc_n(n as u64).unwrap(), area / p / q.min(n as f64), 1e-12);
    }

    #[test]
    fn a_threshold_keeps_its_rate(scores in prop::collection::vec(score(), 1..90), rate in 0.0..1.0) {
        let (found, allowed) = (threshold(&scores, rate).unwrap(), rate * scores.len() as f64);
        prop_assert!(ahead(&scores, found, 0.0) <= allowed && ahead(&scores, found, 1.0) > allowed);
    }
}

#[test]
fn ties_count_half_in_any_order() {
    assert_eq!(auc(&[false, true, true], &[0.5, 0.9, 0.5]), Ok(0.75));
    assert_eq!(auc(&[true, true, false], &[0.5, 0.9, 0.5]), Ok(0.75));
    assert_eq!(auc(&[true, false], &[0.0, -0.0]), Ok(0.5));
}

#[test]
fn one_class_or_nan_is_an_error() {
    assert_eq!(
        auc(&[true, true], &[0.1, 0.2]),
        Err(Error::OneClass { positives: 2, negatives: 0 })
    );
    assert_eq!(auc(&[false], &[0.1]), Err(Error::OneClass { positives: 0, negatives: 1 }));
    assert_eq!(auc(&[], &[]), Err(Error::OneClass { positives: 0, negatives: 0 }));
    let nan = auc(&[true, false], &[0.1, f64::NAN]).unwrap_err();
    assert_eq!(nan.to_string(), "the value at position 1 is NaN");
    assert!(matches!(auc(&[true], &[0.1, 0.2]), Err(Error::Length { expected: 2, found: 1, .. })));
    assert!(matches!(threshold(&[0.1], f64::NAN), Err(Error::Setting { .. })));
}

#[test]
fn long_lists_are_exact_on_any_number_of_threads() {
    // Every tenth of the scores 0..n is a positive, which outranks 9, 18, 27 … negatives.
    let n = 300_000_u32;
    let shuffled = (0..n).map(|i| i * 7919 % n);
    let (labels, scores): (Vec<_>, Vec<_>) = shuffled.map(|i| (i % 10 == 9, f64::from(i))).unzip();
    for threads in [1, 3] {
        assert_eq!(on_threads(threads, || auc(&labels, &scores)), Ok(30_001.0 / 60_000.0));
    }
}
