use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ndarray::array;
use proptest::prelude::*;
use protmetric_pairwise::{Error as PairError, Run, Scorer, Sense, Shape, adapt, from_fn};
use protmetric_svm::{ClassWeights, Error, Gram, KernelMatrix, Svm};

use crate::{cloud, config, on_demand, scorer};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn solutions_are_optimal(
        (size, seed, kind) in (2..150_usize, any::<u64>(), 0..3_u8),
        c in prop::sample::select(vec![1e-3, 1.0, 30.0]),
        (positive, shrinking) in (0.2..4.0, any::<bool>()),
    ) {
        let (points, examples) = cloud(size, 0.1, seed);
        let scorer = scorer(&points, kind);
        let kernel = on_demand(&scorer);
        let weights = ClassWeights::Given { positive, negative: 1.0 };
        let svm = Svm { c, weights, shrinking, tolerance: 1e-6, ..Svm::default() };
        let model = svm.fit(&kernel, &examples).unwrap();

        let mut beta = vec![0.0; size];
        model.support().iter().zip(model.coefficients()).for_each(|(&i, &value)| beta[i] = value);
        prop_assert!(beta.iter().sum::<f64>().abs() < 1e-9);
        let values = model.decision_values(&kernel, &Vec::from_iter(0..size)).unwrap();
        let mut objective = 0.0;
        for (i, label) in examples {
            let (y, cost) = if label { (1.0, c * positive) } else { (-1.0, c) };
            let sum: f64 = (0..size).map(|j| beta[j] * kernel.score(i, j)).sum();
            let (alpha, margin) = (y * beta[i], y * (sum + model.bias()));
            prop_assert!((values[i] - y * margin).abs() < 1e-9);
            prop_assert!((0.0..=cost).contains(&alpha));
            prop_assert!(alpha == cost || margin > 1.0 - 1e-6);
            prop_assert!(alpha == 0.0 || margin < 1.0 + 1e-6);
            objective += beta[i] * sum / 2.0 - alpha;
        }
        prop_assert!((model.objective() - objective).abs() < 1e-9 * objective.abs());
    }

    #[test]
    fn storage_cache_and_order_change_no_bit(size in 6..120_usize, seed: u64, cache_bytes in 0..20_000_usize, every in 1..6_usize) {
        let (points, mut examples) = cloud(size, 0.05, seed);
        examples.retain(|example| example.0 < 2 || example.0 % every == 0);
        let scorer = scorer(&points, 0);
        let (kernel, svm) = (on_demand(&scorer), Svm { c: 100.0, ..Svm::default() });
        let expected = svm.fit(&kernel, &examples).unwrap();

        examples.reverse();
        let matrix = Run::new().matrix::<f64>(&kernel).unwrap();
        let array = matrix.to_array();
        let stored = [KernelMatrix::from_matrix(&matrix), KernelMatrix::from_array(array.view()), KernelMatrix::from_array(array.t())];
        let grams = [0, 8 * size * size, usize::MAX].map(|bytes| Gram::new(Run::new(), Box::new(&scorer), bytes).unwrap());
        for kernel in stored.map(Result::unwrap).iter().chain(&grams.each_ref().map(Gram::kernel)) {
            let values = |kernel| expected.decision_values(kernel, &[5, 2]).unwrap();
            prop_assert_eq!(values(kernel as &dyn Scorer), values(&scorer));
            prop_assert_eq!(&Svm { cache_bytes, ..svm }.fit(kernel, &examples).unwrap(), &expected);
        }
    }
}

#[test]
fn a_large_kernel_is_computed_in_part_and_alike_on_any_threads() {
    let (points, examples) = cloud(9000, 0.0, 1);
    let (inner, calls) = (scorer(&points, 0), AtomicUsize::new(0));
    let counted = from_fn(inner.shape(), Sense::Similarity, |i, j| {
        calls.fetch_add(usize::from(j == 0), Relaxed);
        inner.score(i, j)
    });
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Svm { c: 10.0, ..Svm::default() }.fit(&on_demand(&counted), &examples).unwrap()
        })
    });
    assert_eq!(one, three);
    assert!(calls.load(Relaxed) / 2 < 900);
}

#[test]
fn balanced_weights_follow_the_class_sizes() {
    let (points, _) = cloud(10, 0.0, 1);
    let examples: Vec<_> = (0..10).map(|i| (i, i < 2)).collect();
    let fit = |weights| {
        Svm { weights, ..Svm::default() }.fit(&on_demand(&scorer(&points, 0)), &examples).unwrap()
    };
    assert_eq!(
        fit(ClassWeights::Balanced),
        fit(ClassWeights::Given { positive: 2.5, negative: 0.625 })
    );
    assert_ne!(fit(ClassWeights::Balanced), fit(ClassWeights::Equal));
}

#[test]
fn new_queries_are_scored_against_the_training_items() {
    let (points, examples) = cloud(40, 0.0, 1);
    let scorer = scorer(&points, 0);
    let kernel = on_demand(&scorer);
    let model = Svm::default().fit(&kernel, &examples[..30]).unwrap();
    let queries = adapt::cross_section(&kernel, vec![35, 31], (0..30).collect()).unwrap();
    assert_eq!(
        model.decision_values(&queries, &[0, 1]).unwrap(),
        model.decision_values(&kernel, &[35, 31]).unwrap()
    );
    assert_eq!(model.decision_values(&queries, &[]), Ok(vec![]));
    assert!(matches!(model.decision_values(&queries, &[2]), Err(Error::Pairwise(_))));
}

#[test]
fn failing_to_converge_is_an_error() {
    let (points, examples) = cloud(100, 0.2, 1);
    let result =
        Svm { max_steps: 5, ..Svm::default() }.fit(&on_demand(&scorer(&points, 0)), &examples);
    assert!(matches!(result, Err(Error::NotConverged { steps: 5, gap, .. }) if gap > 1e-3));
}

#[test]
fn extreme_scales_give_a_finite_model_or_an_error() {
    let (points, examples) = cloud(30, 0.2, 1);
    let scales = [0.0, 1e-300, 1.0, 1e150, 2e307];
    for (kind, scale, c) in
        (0..3).flat_map(|kind| scales.map(|s| scales.map(|c| (kind, s, c)))).flatten()
    {
        let inner = scorer(&points, kind);
        let scaled = from_fn(inner.shape(), Sense::Similarity, |i, j| scale * inner.score(i, j));
        if let Ok(model) =
            (Svm { c, max_steps: 2000, ..Svm::default() }).fit(&on_demand(&scaled), &examples)
        {
            assert!(
                model.coefficients().iter().chain([&model.bias()]).all(|value| value.is_finite())
            );
        }
    }
}

#[test]
fn bad_requests_are_named() {
    let (points, examples) = cloud(6, 0.0, 1);
    let (good, svm) = (scorer(&points, 0), Svm::default());
    let refusal = |examples: &[_]| svm.fit(&on_demand(&good), examples).unwrap_err();
    assert_eq!(refusal(&[]), Error::OneClass { positives: 0, negatives: 0 });
    assert_eq!(refusal(&[(0, true), (1, true)]), Error::OneClass { positives: 2, negatives: 0 });
    assert_eq!(refusal(&[(4, true), (1, true), (4, false)]), Error::TwoClasses(4));
    assert_eq!(refusal(&[(4, true), (1, false), (4, true)]), Error::Repeated(4));
    assert!(matches!(
        refusal(&[(0, true), (6, false)]),
        Error::Pairwise(PairError::OutOfRange { .. })
    ));
    for c in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            Svm { c, ..svm }.fit(&on_demand(&good), &examples),
            Err(Error::Setting { what: "C", .. })
        ));
    }

    let fit = |shape, sense| {
        let kernel = from_fn(shape, sense, |i, j| if i == j { 1.0 } else { f64::NAN });
        KernelMatrix::on_demand(&kernel)
            .and_then(|kernel| svm.fit(&kernel, &[(2, true), (5, false)]))
            .unwrap_err()
    };
    let nan = fit(Shape::Symmetric(6), Sense::Similarity);
    assert_eq!(nan.to_string(), "the kernel of row 2 and column 5 is NaN");
    assert_eq!(fit(Shape::Symmetric(6), Sense::Distance), PairError::NotSimilarity.into());
    assert_eq!(fit(Shape::Directed(6), Sense::Similarity), Error::NotSymmetric(Shape::Directed(6)));

    let asymmetric = PairError::Asymmetric { row: 0, column: 1, forward: 0.5, backward: 0.4 };
    assert_eq!(
        KernelMatrix::from_array(array![[1.0, 0.5], [0.4, 1.0]].view()).unwrap_err(),
        asymmetric.into()
    );
    assert!(matches!(
        KernelMatrix::from_array(array![[f64::INFINITY]].view()),
        Err(Error::Kernel { .. })
    ));
    assert!(matches!(
        KernelMatrix::from_array(array![[1.0, 0.5]].view()),
        Err(Error::NotSymmetric(_))
    ));
}
