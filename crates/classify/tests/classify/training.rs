use protmetric_alphabet::Sequence;
use protmetric_classify::{Classifier, Error, Example, Training, Window};
use protmetric_pairwise::{self as pairwise, Compare, Run};
use protmetric_svm as svm;

use crate::{MOTIF, examples, proteins, trained, training};

fn with(mut training: Training, change: impl FnOnce(&mut Training)) -> Training {
    change(&mut training);
    training
}

fn share_called(classifier: &Classifier, sequences: &[Sequence]) -> f64 {
    let found = classifier.predict_all(sequences).unwrap();
    found.iter().flatten().filter(|found| found.is_member).count() as f64 / found.len() as f64
}

#[test]
fn the_decision_is_the_kernel_expansion_of_the_best_window() {
    for (kernel, window) in [
        ("mismatch.5.1", Window::LikeMembers),
        ("mismatch.4.2.murphy10+2*gappy.1.2", Window::Width(25)),
        ("spectrum.3", Window::Whole),
    ] {
        let classifier = trained(&with(training(kernel), |x| x.window = window), 40);
        let (class, x) = (&classifier.classes()[0], &proteins(1, 300, MOTIF, 3)[0]);
        let found = class.predict(x).unwrap().unwrap();
        assert_eq!(found.window.len(), class.window().unwrap_or(300));
        assert!(
            found.window.contains(&105) && found.score <= found.decision,
            "{kernel}: {found:?}"
        );
        let best = x.region(found.window).unwrap();
        let terms =
            class.support().map(|(y, c)| c * classifier.kernel().between(y, &best).unwrap());
        assert!((terms.sum::<f64>() + class.bias() - found.decision).abs() < 1e-12);
    }
}

#[test]
fn the_stated_share_of_unrelated_sequences_is_called_at_any_length() {
    let training = with(training("mismatch.5.1"), |x| x.false_positive_rate = 0.05);
    let (positives, negatives) = (proteins(15, 60, MOTIF, 1), proteins(500, 60, "", 2));
    let (examples, background) = (examples(&positives, &negatives), proteins(500, 60, "", 6));
    let classifier = training.fit_with_background(Run::new(), &examples, &background).unwrap();
    for length in [60, 200, 1000] {
        let rate = share_called(&classifier, &proteins(500, length, "", 4));
        assert!((0.015..0.1).contains(&rate), "{length}: {rate}");
        assert!(share_called(&classifier, &proteins(40, length, MOTIF, 5)) > 0.9);
    }
}

#[test]
fn the_rate_and_the_p_values_are_for_all_classes_together() {
    let classes = [("a", MOTIF), ("b", "DEAHRYYNQF"), ("c", "CPECGKVFIH"), ("d", "MYWRNDLIAE")];
    let members = [0, 1, 2, 3].map(|i| proteins(12, 60, classes[i].1, i as u64));
    let examples: Vec<_> =
        (0..4).flat_map(|i| members[i].iter().map(move |x| Example::of(classes[i].0, x))).collect();
    let training = with(training("mismatch.5.1"), |x| x.false_positive_rate = 0.05);
    let background = proteins(2000, 60, "", 6);
    let classifier = training.fit_with_background(Run::new(), &examples, &background).unwrap();

    let unrelated = proteins(2000, 60, "", 7);
    let found: Vec<_> = classifier.predict_all(&unrelated).unwrap().into_iter().flatten().collect();
    let (called, expected) =
        (2000.0 * share_called(&classifier, &unrelated), classifier.expected_false_calls(2000));
    assert!(expected <= 100.0 && (called - expected).abs() < 4.0 * expected.sqrt(), "{called}");
    assert!(found.iter().all(|found| !found.is_member || found.p_value <= 0.05));
    for (level, counts) in [(0.01, 5..35), (0.1, 150..250), (0.5, 850..1100)] {
        let count = found.iter().filter(|found| found.p_value <= level).count();
        assert!(counts.contains(&count), "{level}: {count}");
    }
}

#[test]
fn a_class_that_is_no_better_than_chance_calls_nothing() {
    let training = training("spectrum.3");
    let (noise, negatives) = (proteins(10, 60, "", 1), proteins(30, 60, "", 2));
    let refusal = training.fit(Run::new(), &examples(&noise, &negatives));
    assert!(matches!(refusal, Err(Error::NotLearned { .. })), "{refusal:?}");

    let members = proteins(15, 60, MOTIF, 3);
    let mut examples = examples(&members, &negatives);
    examples.extend(noise.iter().map(|x| Example::of("noise", x)));
    let mut file = Vec::new();
    training.fit(Run::new(), &examples).unwrap().write(&mut file).unwrap();
    let classifier = Classifier::read(&file[..]).unwrap();
    let [family, unlearned] = classifier.classes() else { panic!() };
    assert!(family.is_learned() && !unlearned.is_learned());
    for x in &noise {
        assert!(!unlearned.predict(x).unwrap().unwrap().is_member);
        assert_eq!(classifier.predict(x).unwrap().unwrap().class, "family");
    }
}

#[test]
fn every_kernel_parses_and_a_handful_of_examples_will_do() {
    let parse = |texts: [&str; 4]| texts.map(|text| Sequence::new(text).unwrap());
    let members = parse(["MKGPSGSGKSTLL", "EIGPSGSGKTTFA", "VVGPNGSGKSTMI", "ALGESGSGKSSLW"]);
    let others = parse(["DEEHWRNCYQAPL", "MNRYFHDCAIWEQ", "QWCHAYDRMPENV", "FYHIDMWACRQEN"]);
    let classifier = training("fold").fit(Run::new(), &examples(&members, &others)).unwrap();
    assert_eq!([&members, &others].map(|all| share_called(&classifier, all)), [1.0, 0.0]);
    for name in ["soft", "remote", "2*outline+spectrum.2"] {
        assert_eq!(training(name).kernel.to_string(), name);
    }
}

#[test]
fn few_negatives_still_give_a_strict_threshold() {
    let classifier = trained(&training("mismatch.5.1"), 12);
    assert!(share_called(&classifier, &proteins(500, 60, "", 4)) < 0.05);
    assert!(share_called(&classifier, &proteins(40, 60, MOTIF, 5)) > 0.9);
}

#[test]
fn a_background_sets_the_threshold() {
    let (positives, negatives) = (proteins(15, 60, MOTIF, 1), proteins(30, 60, "", 2));
    let background = proteins(199, 150, "GPSGK", 6);
    let training = with(training("spectrum.3"), |x| x.false_positive_rate = 0.1);
    let fit =
        |all| training.fit_with_background(Run::new(), &examples(&positives, &negatives), all);
    // The threshold lies at rank 20 − √20, or 15.5.
    assert_eq!(share_called(&fit(&background[..]).unwrap(), &background), 15.0 / 199.0);
    assert!(matches!(fit(&background[..1]), Err(Error::Background)));
}

#[test]
fn a_planted_motif_is_recovered() {
    let classifier = trained(&training("mismatch.5.1"), 100);
    let motifs = classifier.classes()[0].motifs().unwrap();
    let words = motifs.words(6).unwrap();
    assert!(words.len() == 6 && words.iter().all(|word| MOTIF.contains(word.0)), "{words:?}");

    let profile = motifs.profile(&proteins(1, 300, MOTIF, 3)[0]).unwrap();
    let regions = motifs.regions(&profile);
    let best = &regions.iter().max_by(|a, b| a.peak.total_cmp(&b.peak)).unwrap().residues;
    assert!(best.start.abs_diff(100) <= 3 && best.end.abs_diff(110) <= 3, "{regions:?}");
    assert!(regions.len() <= 2, "{regions:?}");
}

#[test]
fn several_classes_are_told_apart_and_from_strangers() {
    let classes = [("a", MOTIF), ("b", "DEAHRYYNQF"), ("c", "CPECGKVFIH")];
    let members = [0, 1, 2].map(|i| proteins(12, 50 + 10 * i, classes[i].1, i as u64));
    let labelled =
        (0..3).flat_map(|i| members[i].iter().map(move |x| Example::of(classes[i].0, x)));
    let examples: Vec<_> = labelled.collect();
    let classifier = training("mismatch.5.1").fit(Run::new(), &examples).unwrap();
    for (class, motif) in classes {
        for found in classifier.predict_all(&proteins(5, 80, motif, 9)).unwrap().iter().flatten() {
            assert!(found.called() == Some(class) && found.probability > 0.5, "{found:?}");
        }
    }
    assert!(share_called(&classifier, &proteins(200, 80, "", 10)) < 0.1);
}

#[test]
fn a_search_prefers_the_kernel_that_sees_the_motif() {
    let (positives, negatives) = (proteins(15, 60, MOTIF, 1), proteins(40, 60, "", 2));
    let kernels = ["spectrum.1.hp", "spectrum.4"].map(|name| name.parse().unwrap());
    let examples = examples(&positives, &negatives);
    let trials = Training::default().search(Run::new(), &examples, &kernels, &[0.1, 1.0]).unwrap();
    assert_eq!((trials.len(), &*trials[0].training.kernel.to_string()), (4, "spectrum.4"));
    assert!(trials[0].auc > 0.99 && trials[3].auc < 0.8);
}

#[test]
fn threads_and_memory_change_no_bit() {
    let [one, three] = [(1, usize::MAX), (3, 0)].map(|(threads, matrix_bytes)| {
        let (pool, mut file) = (rayon::ThreadPoolBuilder::new().num_threads(threads), Vec::new());
        let training = with(training("mismatch.5.1"), |x| x.matrix_bytes = matrix_bytes);
        pool.build().unwrap().install(|| trained(&training, 60)).write(&mut file).unwrap();
        file
    });
    assert_eq!(one, three);
}

#[test]
fn bad_training_sets_get_a_clear_answer() {
    let (all, good) = (proteins(8, 30, "", 1), training("mismatch.5.1"));
    let refusal = |positives: &[_], negatives: &[_]| {
        good.fit(Run::new(), &examples(positives, negatives)).unwrap_err()
    };
    assert!(matches!(refusal(&[], &all), Error::NoClass));
    assert!(matches!(refusal(&all, &[]), Error::TooFew { members: 8, others: 0, .. }));
    assert!(matches!(refusal(&all[..1], &all[1..]), Error::TooFew { members: 1, .. }));
    assert!(matches!(refusal(&all[..4], &all[3..]), Error::TwoClasses { first: 3, second: 4 }));
    assert!(matches!(refusal(&[all[0].clone(), all[0].clone()], &all[1..]), Error::OneGroup(_)));
    let short = refusal(&[all[0].clone(), "MKV".parse().unwrap()], &all[1..]);
    assert!(
        matches!(short, Error::Pairwise(pairwise::Error::Unusable { positions }) if positions == [1])
    );

    let fit = |training: Training| training.fit(Run::new(), &examples(&all[..4], &all[4..]));
    for false_positive_rate in [0.0, 1.0, f64::NAN] {
        assert!(matches!(
            fit(with(good.clone(), |x| x.false_positive_rate = false_positive_rate)),
            Err(Error::Rate(_))
        ));
    }
    let hurried = fit(with(good.clone(), |x| x.svm.max_steps = 1));
    assert!(matches!(hurried, Err(Error::Svm(svm::Error::NotConverged { .. }))));
}

#[test]
fn odd_queries_get_a_finite_score_or_none() {
    let classifier = trained(&training("mismatch.5.1"), 20);
    let score = |text: &str| classifier.predict(&text.parse().unwrap()).unwrap().map(|p| p.score);
    assert_eq!([score(""), score("MKVL"), score(&"X".repeat(500))], [None; 3]);
    assert!(score(&"A".repeat(100_000)).unwrap().is_finite());
    assert!(score(&format!("{0}MKVLA{0}", "X".repeat(500))).unwrap().is_finite());
}
