use proptest::prelude::*;
use protmetric_svm::{Error, Folds, OneAgainstRest, Sigmoid, Svm};

use crate::{cloud, config, on_demand, scorer};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn stratified_folds_are_even(sizes in prop::collection::vec(2..30_usize, 2..5), count in 2..9_usize, seed: u64) {
        let labels = sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]);
        let examples: Vec<_> = labels.enumerate().collect();
        let folds = Folds::stratified(&examples, count, seed).unwrap();
        for fold in 0..folds.count() {
            let members = || examples.iter().filter(|example| folds.assignments()[example.0] == fold);
            prop_assert!(members().count() > 0);
            for (class, size) in sizes.iter().enumerate() {
                let held = members().filter(|example| example.1 == class).count();
                prop_assert!((size / folds.count()..=size.div_ceil(folds.count())).contains(&held));
            }
        }
    }

    #[test]
    fn groups_stay_whole(groups in prop::collection::vec(0..12, 60), seed: u64) {
        let examples: Vec<_> = groups.iter().map(|&group| group < 5).enumerate().collect();
        let folds = Folds::grouped(&examples, &groups, 3, seed).unwrap();
        for (group, fold) in groups.iter().zip(folds.assignments()) {
            let first = groups.iter().position(|other| other == group).unwrap();
            prop_assert_eq!(*fold, folds.assignments()[first]);
        }
    }

    #[test]
    fn a_sigmoid_is_the_most_likely_one_at_any_scale(
        mut points in prop::collection::vec((any::<bool>(), -1.0..1.0), 2..200),
        apart in 0.0..5.0,
        scale in prop::sample::select(vec![0.0, 1e-6, 1.0, 1e9]),
    ) {
        (points[0].0, points[1].0) = (true, false);
        let labels: Vec<_> = points.iter().map(|point| point.0).collect();
        let plain: Vec<f64> = points.iter().map(|&(label, x)| x + apart * f64::from(label)).collect();
        let values: Vec<_> = plain.iter().map(|x| x * scale - 1.0).collect();
        let sigmoid = Sigmoid::fit(&labels, &values).unwrap();

        let miss = |i: usize| {
            let doubt = 1.0 / (labels.iter().filter(|&&label| label == labels[i]).count() + 2) as f64;
            sigmoid.probability(values[i]) - if labels[i] { 1.0 - doubt } else { doubt }
        };
        prop_assert!((0..labels.len()).map(miss).sum::<f64>().abs() < 1e-6);
        // The likelihood is level, or would rise only if the slope went below 0.
        let gradient: f64 = (0..labels.len()).map(|i| miss(i) * plain[i]).sum();
        prop_assert!(sigmoid.slope >= 0.0);
        prop_assert!(scale == 0.0 || gradient.abs() < 1e-6 || (sigmoid.slope == 0.0 && gradient > 0.0));
    }
}

#[test]
fn a_probability_never_falls_as_the_value_rises() {
    let sigmoid = Sigmoid::fit(&[true, true, false, false], &[-2.0, -1.0, 1.0, 2.0]).unwrap();
    assert_eq!([-2.0, 2.0].map(|value| sigmoid.probability(value)), [0.5, 0.5]);
}

#[test]
fn held_out_values_come_from_the_other_folds() {
    let (points, mut examples) = cloud(60, 0.1, 1);
    examples.reverse();
    let scorer = scorer(&points, 0);
    let (kernel, svm) = (on_demand(&scorer), Svm::default());
    let folds = Folds::stratified(&examples, 4, 7).unwrap();
    assert_ne!(folds, Folds::stratified(&examples, 4, 8).unwrap());
    let held_out = svm.cross_validate(&kernel, &examples, &folds).unwrap();
    for (i, fold) in folds.assignments().iter().enumerate() {
        let others = examples.iter().zip(folds.assignments()).filter(|pair| pair.1 != fold);
        let model = svm.fit(&kernel, &others.map(|pair| *pair.0).collect::<Vec<_>>()).unwrap();
        assert_eq!(model.decision_values(&kernel, &[examples[i].0]), Ok(vec![held_out[i]]));
    }
    assert!(matches!(
        svm.cross_validate(&kernel, &examples[1..], &folds),
        Err(Error::Length { .. })
    ));
}

#[test]
fn a_search_finds_the_kernel_that_suits() {
    let (points, examples) = cloud(120, 0.0, 1);
    let (linear, gaussian) = (scorer(&points, 1), scorer(&points, 0));
    let folds = Folds::stratified(&examples, 3, 0).unwrap();
    let right = |labels: &[bool], values: &[f64]| {
        labels.iter().zip(values).filter(|(label, value)| **label == (**value > 0.0)).count() as f64
    };
    let svm = Svm::default();
    let trials = svm
        .search(
            &[on_demand(&linear), on_demand(&gaussian)],
            &[1e-3, 10.0],
            &examples,
            &folds,
            right,
        )
        .unwrap();
    assert_eq!((trials.len(), trials[0].kernel, trials[0].svm.c), (4, 1, 10.0));
    assert_eq!(
        trials[0].held_out,
        trials[0].svm.cross_validate(&on_demand(&gaussian), &examples, &folds).unwrap()
    );
    let nan = svm.search(&[on_demand(&linear)], &[1.0], &examples, &folds, |_, _| f64::NAN);
    assert!(matches!(nan, Err(Error::Value { position: 0, .. })));
}

#[test]
fn several_classes_are_told_apart() {
    let (points, _) = cloud(300, 0.0, 1);
    let quadrant = |i: usize| points[i].map(|x| x > 0.0);
    let examples: Vec<_> = (0..200).map(|i| (i, quadrant(i))).collect();
    let rows: Vec<_> = (200..300).filter(|&i| points[i].iter().all(|x| x.abs() > 0.35)).collect();
    let scorer = scorer(&points, 0);
    let (kernel, svm) = (on_demand(&scorer), Svm::default());
    let folds = Folds::stratified(&examples, 5, 0).unwrap();

    let plain = OneAgainstRest::fit(&svm, &kernel, &examples).unwrap();
    let last = plain.models()[3].decision_values(&kernel, &rows).unwrap();
    for ((&row, found), last) in rows.iter().zip(plain.predict(&kernel, &rows).unwrap()).zip(last) {
        assert_eq!(
            (found.class, found.decision_values[3], found.probabilities),
            (quadrant(row), last, None)
        );
    }
    let calibrated = OneAgainstRest::calibrated(&svm, &kernel, &examples, &folds).unwrap();
    for (&row, found) in rows.iter().zip(calibrated.predict(&kernel, &rows).unwrap()) {
        let probabilities = found.probabilities.unwrap();
        assert!(probabilities[calibrated.classes().binary_search(&quadrant(row)).unwrap()] > 0.7);
        assert!(
            found.class == quadrant(row) && (probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-12
        );
    }
    let one_class = OneAgainstRest::fit(&svm, &kernel, &[(0, 'a'), (1, 'a')]);
    assert_eq!(one_class, Err(Error::TooFew { what: "classes", needed: 2, found: 1 }));
}

#[test]
fn a_class_that_cannot_be_held_out_is_named() {
    let examples = [(0, false), (1, false), (2, true), (3, true)];
    assert_eq!(Folds::stratified(&examples[..3], 2, 0), Err(Error::ClassInOneFold { example: 2 }));
    assert_eq!(
        Folds::grouped(&examples, &[1, 2, 3, 3], 2, 0),
        Err(Error::ClassInOneFold { example: 2 })
    );
    assert!(matches!(Folds::stratified(&examples, 1, 0), Err(Error::TooFew { what: "folds", .. })));
    assert_eq!(Folds::stratified(&examples, usize::MAX, 0).unwrap().count(), 4);
}
