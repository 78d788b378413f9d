use proptest::prelude::*;
use protmetric_eval::{
    Binned, Error, Exponential, Logistic, Profiles, mutual_information, pearson, spearman,
};

use crate::{assert_near, seeded};

fn sample(curve: impl Fn(f64) -> f64, scale: f64) -> Vec<(f64, f64)> {
    (1..=20).map(|i| f64::from(i) / 20.0 * scale).map(|x| (x, curve(x))).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn information_follows_its_definition(pairs in prop::collection::vec(any::<(bool, bool)>(), 1..200)) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        let share = |test: &dyn Fn(&&(bool, bool)) -> bool| {
            pairs.iter().filter(test).count() as f64 / pairs.len() as f64
        };
        let mut expected = 0.0;
        for cell in [(false, false), (false, true), (true, false), (true, true)] {
            let joint = share(&|pair| **pair == cell);
            if joint > 0.0 {
                expected += joint * (joint / share(&|p| p.0 == cell.0) / share(&|p| p.1 == cell.1)).log2();
            }
        }
        assert_near(mutual_information(&a, &b).unwrap(), expected, 1e-12);
        prop_assert_eq!(mutual_information(&a, &b), mutual_information(&b, &a));
        prop_assert_eq!(mutual_information(&a, &vec![true; a.len()]), Ok(0.0));
    }

    #[test]
    fn an_exponential_is_recovered(
        decay in prop_oneof![0.03..3.0, -3.0..-0.1],
        amplitude in prop_oneof![0.1..9.0, -9.0..-0.1],
        scale in prop::sample::select(vec![1e-3, 1.0, 500.0]),
    ) {
        let curve = Exponential { offset: 0.3, amplitude, decay: decay * scale, r_squared: 1.0 };
        let found = Exponential::fit(&sample(|x| curve.at(x), scale)).unwrap();
        assert_near(found.decay / scale, decay, 1e-6);
        assert_near(found.amplitude, amplitude, 1e-6);
        assert_near(found.offset, 0.3, 1e-6);
        assert_near(found.r_squared, 1.0, 1e-9);
    }

    #[test]
    fn a_logistic_is_recovered(centre in 0.1..0.9, width in 0.02..0.4, left in prop_oneof![1.0..5.0, -5.0..0.0]) {
        let curve = Logistic { left, right: 0.5, centre: centre * 40.0, width: width * 40.0, r_squared: 1.0 };
        let found = Logistic::fit(&sample(|x| curve.at(x), 40.0)).unwrap();
        assert_near(found.centre, curve.centre, 1e-6);
        assert_near(found.left, left, 1e-6);
        assert_near(found.slope(), (0.5 - left) / (160.0 * width), 1e-6);
    }

    #[test]
    fn a_fit_to_noise_reports_its_own_r_squared(y in prop::collection::vec(0.0..1.0_f64, 5..20)) {
        let points: Vec<_> = (0..).map(f64::from).zip(y.iter().copied()).collect();
        let squares = |curve: &dyn Fn(f64) -> f64| points.iter().map(|p| (p.1 - curve(p.0)).powi(2)).sum::<f64>();
        let total = squares(&|_| y.iter().sum::<f64>() / y.len() as f64);
        if let Ok(curve) = Exponential::fit(&points) {
            assert_near(curve.r_squared, 1.0 - squares(&|x| curve.at(x)) / total, 1e-6);
        }
        if let Ok(curve) = Logistic::fit(&points) {
            assert_near(curve.r_squared, 1.0 - squares(&|x| curve.at(x)) / total, 1e-6);
        }
    }
}

#[test]
fn correlations_keep_their_digits() {
    let (x, y) = ([1.0, 2.0, 2.0, 4.0, 6.0], [2.0, 1.0, 3.0, 3.0, 6.0]);
    let expected = 13.0 / 224f64.sqrt();
    for x in [x, x.map(|x| 2.0 + x * 2f64.powi(-45)), x.map(|x| x * 1e200), x.map(|x| x * 1e-200)] {
        assert_near(pearson(&x, &y).unwrap(), expected, 1e-14);
        assert_near(spearman(&x, &y).unwrap(), 7.25 / 9.5, 1e-14);
    }
}

#[test]
fn bins_have_counts_and_deviations() {
    let binned = Binned::new(&[7.0; 3], &[1.0, 3.0, 5.0], 10, 0).unwrap();
    let [bin] = binned.bins[..] else { panic!("{binned:?}") };
    assert_eq!((bin.x, bin.y, bin.deviation, bin.count), (7.0, 3.0, 2.0, 3));
}

#[test]
fn undefined_results_are_errors() {
    assert_eq!(pearson(&[0.1; 3], &[1.0, 2.0, 3.0]), Err(Error::Constant("x")));
    assert!(matches!(
        pearson(&[1.0, f64::INFINITY], &[1.0, 2.0]),
        Err(Error::Value { position: 1, .. })
    ));
    assert!(matches!(
        spearman(&[1.0, 2.0], &[f64::NAN, 2.0]),
        Err(Error::Value { position: 0, .. })
    ));
    assert!(matches!(Binned::new(&[1.0], &[1.0], 0, 1), Err(Error::Setting { .. })));
    assert_eq!(Exponential::fit(&sample(|_| 1.0, 1.0)), Err(Error::Constant("y")));
    assert!(matches!(
        Logistic::fit(&sample(|x| x, 1.0)[..4]),
        Err(Error::TooFew { needed: 5, .. })
    ));
    let ragged = Profiles::new([&[true, false][..], &[true]]);
    assert_eq!(ragged, Err(Error::Ragged { profile: 1, expected: 2, found: 1 }));
}
