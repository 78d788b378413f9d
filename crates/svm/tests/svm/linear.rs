use proptest::prelude::*;
use protmetric_pairwise::{Sense, Shape, from_fn};
use protmetric_svm::{ClassWeights, Error, Features, Svm};

use crate::{cloud, config, on_demand};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn features_give_the_model_of_their_inner_products(
        size in 2..150_usize, noise in 0.0..0.3, seed in any::<u64>(), power in -5..2,
        shift in prop::sample::select(&[0.0, 300.0]), (is_balanced, shrinking) in any::<(bool, bool)>(),
    ) {
        // The sum of a kernel on floats far from the origin, and one on bytes.
        let (points, examples) = cloud(size, noise, seed);
        let floats = |i: usize| [points[i][0] + shift, points[i][0].powi(2) + points[i][1].powi(2)];
        let byte = |i: usize| (points[i][1] * 10.0).round() as i8;
        let bytes = Features::of_bytes(size, |i| (Box::new([[0; 64], [byte(i); 64]]), [1.0, 0.0125]));
        let features = Features::sum(vec![(0.5, Features::new(size, floats)?), (2.0, bytes)])?;
        let gram = from_fn(Shape::Symmetric(size), Sense::Similarity, |i, j| {
            let ([a, b], [c, d]) = (floats(i), floats(j));
            0.5 * (a * c + b * d) + 2.0 * points[i][1] * points[j][1]
        });

        let weights = if is_balanced { ClassWeights::Balanced } else { ClassWeights::Equal };
        let svm = Svm { c: 10_f64.powi(power), weights, shrinking, ..Svm::default() };
        let exact = Svm { tolerance: 1e-8, ..svm }.fit(&on_demand(&gram), &examples)?;
        let model = svm.fit_linear(&features, &examples)?;
        prop_assert!((model.objective() / exact.objective() - 1.0).abs() < 2e-3);
        prop_assert!(model.coefficients().iter().sum::<f64>().abs() < 1e-9);

        let all = Vec::from_iter(0..size);
        let values = model.decision_values(&gram, &all)?;
        for (&(item, label), linear) in examples.iter().zip(model.linear_values(&features, &all)?) {
            prop_assert!((values[item] - linear).abs() < 1e-3);
            // The conditions of optimality, which alone hold the bias.
            let margin = if label { values[item] } else { -values[item] };
            let is_support = model.support().contains(&item);
            let violation = if is_support { margin - 1.0 } else { 1.0 - margin };
            prop_assert!(violation < 0.005);
        }
    }
}

#[test]
fn bad_features_get_a_clear_answer() {
    let features = |rows: &[&[f64]]| Features::new(rows.len(), |i| rows[i]);
    assert!(matches!(features(&[]), Err(Error::TooFew { .. })));
    assert!(matches!(features(&[&[1.0], &[1.0, 2.0]]), Err(Error::Length { .. })));
    for value in [0.0, 1e-30, 1e60, f64::NAN] {
        assert!(matches!(features(&[&[0.0], &[value]]), Err(Error::Spread(_))), "{value}");
    }
    let (two, svm) = (features(&[&[0.0], &[1.0]]).unwrap(), Svm::default());
    assert!(matches!(svm.fit_linear(&two, &[(0, true), (2, false)]), Err(Error::TooFew { .. })));
    let hurried = Svm { max_steps: 1, ..svm }.fit_linear(&two, &[(0, true), (1, false)]);
    assert!(matches!(hurried, Err(Error::NotConverged { .. })));
}
