//! The routes that many classes and many examples take, against the plain ones.

use protmetric_alphabet::Sequence;
use protmetric_classify::{Class, Example, Training};
use protmetric_dense::{Measure, Vector};
use protmetric_pairwise::{References, Run};
use protmetric_svm::KernelMatrix;

use crate::{measures::cloud, proteins, training};

/// The best of every window that a class of `fold` tries.
fn exhaustive(class: &Class, x: &Sequence) -> f64 {
    let (support, weights): (Vec<_>, Vec<_>) = class.support().unzip();
    let function = protmetric_homology::fold().expansion(&support, &weights).unwrap();
    let width = class.window().unwrap();
    let last = x.len() - width;
    let starts = Vec::from_iter((0..last).step_by(width / 4).chain([last]));
    function.windows(x, width, &starts).unwrap().into_iter().flatten().fold(f64::MIN, f64::max)
        + class.bias()
}

#[test]
fn the_screen_finds_the_class_and_window_that_scoring_all_would() {
    // One function to a vector, then 16, then 64 and a rest.
    for count in [1, 5, 66] {
        let (motifs, others) = (proteins(count, 30, "", 1), proteins(12, 48, "", 2));
        let members = |class: usize, count, length| {
            proteins(count, length, motifs[class].as_str(), (class * length) as u64 + 3)
        };
        let classes = Vec::from_iter((0..count).map(|i| (format!("{i:02}"), members(i, 4, 48))));
        let examples = classes.iter().flat_map(|x| x.1.iter().map(|y| Example::of(&x.0, y)));
        let examples = Vec::from_iter(examples.chain(others.iter().map(Example::negative)));
        let (mut training, background) = (training("fold"), proteins(100, 100, "", 0));
        training.folds = 2;
        let classifier = training.fit_with_background(Run::new(), &examples, &background).unwrap();

        for (at, class) in classifier.classes().iter().enumerate().step_by(13) {
            let x = &members(at, 1, 400)[0];
            let found = classifier.predict(x).unwrap().unwrap();
            assert_eq!(found.called(), Some(class.name()), "{count}: {found:?}");
            assert!((found.decision - exhaustive(class, x)).abs() < 1e-12, "{count}: {found:?}");
            assert_eq!(class.predict(x).unwrap().unwrap().decision, found.decision);
        }
    }
}

#[test]
fn many_examples_are_fitted_in_their_features_to_the_same_model() {
    let shifted = |x: &Vector| Vector::new(x.iter().map(|value| value / 4.0 + 3.0)).unwrap();
    let all = Vec::from_iter(cloud(30, 0, 1).iter().chain(&cloud(1000, 1, 2)).map(shifted));
    let labels = Vec::from_iter((0..all.len()).map(|at| (at, at < 40)));
    let example = |&(at, label): &(usize, bool)| match label {
        true => Example::of("a", &all[at]),
        false => Example::negative(&all[at]),
    };
    for measure in [Measure::Cosine, Measure::Dot] {
        let training = Training::with_measure(measure);
        let classifier =
            training.fit(Run::new(), &Vec::from_iter(labels.iter().map(example))).unwrap();
        let gram = References::new(&measure, &all).unwrap().all_pairs().unwrap();
        let plain = training.svm.fit(&KernelMatrix::on_demand(&gram).unwrap(), &labels).unwrap();
        let values = plain.decision_values(&gram, &Vec::from_iter(0..all.len())).unwrap();
        for (found, value) in classifier.predict_all(&all).unwrap().into_iter().zip(values) {
            assert!((found.unwrap().decision - value).abs() < 0.02, "{measure}");
        }
    }
}
