//! A measure that has only `between`, in every collector and adapter.

use std::num::ParseFloatError;

use protmetric_pairwise::{
    BoxedError, Compare, DISTANCE_CAP, Error, Properties, References, Run, Scorer, Shape, adapt,
};

/// A function of two numbers that are given as text.
#[derive(Clone)]
struct OfNumbers(Properties, fn(f64, f64) -> f64);

impl Compare<str> for OfNumbers {
    fn between(&self, x: &str, y: &str) -> Result<f64, BoxedError> {
        Ok(self.1(x.parse()?, y.parse()?))
    }

    fn properties(&self) -> Properties {
        self.0.clone()
    }

    fn is_usable(&self, item: &str) -> bool {
        !item.is_empty()
    }
}

#[test]
fn distances_follow_from_the_properties() {
    let ratio = |x: f64, y: f64| x.min(y) / x.max(y);
    for (measure, expected) in [
        (OfNumbers(Properties::distance().directed(), |x, y| (x - y).max(0.0)), 1.5),
        (OfNumbers(Properties::kernel(), |x, y| x * y), 3.0),
        (OfNumbers(Properties::similarity().within(0.0..=1.0), ratio), 0.75),
        (OfNumbers(Properties::similarity(), f64::min), 2_f64.ln()),
        (OfNumbers(Properties::similarity(), |x, y| if x == y { 1.0 } else { -1.0 }), DISTANCE_CAP),
    ] {
        let distances = References::new(&measure, &["1", "4"]).unwrap().distances().unwrap();
        let matrix = Run::new().matrix::<f64>(&distances).unwrap();
        assert_eq!(
            (matrix.shape(), matrix.as_slice()),
            (Shape::Symmetric(2), &[0.0, expected, 0.0][..])
        );
    }
}

#[test]
fn queries_have_self_scores_and_must_be_usable() {
    let measure = OfNumbers(Properties::kernel(), |x, y| x * y);
    let references = References::new(&measure, &["1", "4"]).unwrap();
    assert_eq!(measure.name(), "OfNumbers");
    assert_eq!(references.self_scores().unwrap(), [1.0, 16.0]);
    assert_eq!(references.distances_from(&["6"]).unwrap().score(0, 1), 2.0);
    assert_eq!(references.against(&["6", ""]).err(), Some(Error::Unusable { positions: vec![1] }));
}

#[test]
fn a_measures_error_comes_through_every_collector_and_adapter() {
    let measure = OfNumbers(Properties::similarity().directed(), f64::min);
    let references = References::new(&measure, &["1", "four", "9"]).unwrap();
    let plain = || references.all_pairs().unwrap();
    let ones = adapt::SelfScores::constant(plain().shape(), 1.0);
    let scorers: [Box<dyn Scorer>; 5] = [
        plain(),
        Box::new(adapt::symmetrise(plain()).unwrap()),
        Box::new(adapt::normalise(plain(), ones).unwrap()),
        Box::new(adapt::subset(plain(), vec![1, 0]).unwrap()),
        Box::new(adapt::weighted_sum(vec![(2.0, plain())]).unwrap()),
    ];
    let mut errors = vec![references.distances().err()];
    for scorer in scorers {
        let run = Run::new();
        errors.extend([run.matrix::<f32>(&scorer).err(), run.nearest(&scorer, 1).err()]);
        errors.extend([run.within(&scorer, 0.0).err(), run.pairs(&scorer, &[(0, 1)]).err()]);
    }
    for error in errors {
        assert!(error.unwrap().downcast_ref::<ParseFloatError>().is_some());
    }
}
