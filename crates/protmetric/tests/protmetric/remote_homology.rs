//! The remote homology benchmark, with measures by name.
#![cfg(feature = "classifier")]

use protmetric::{
    Method, Run, Sequence,
    alphabet::StandardMatrix,
    classifier::benchmark::{Approach, Error, Family, Learner, Splits},
    svm::ClassWeights,
};
use rand::{SeedableRng, seq::IndexedRandom};

fn proteins(count: usize, motif: &str, seed: u64) -> Vec<Sequence> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut flank = || Vec::from_iter(b"ACDEFGHIKLMNPQRSTVWY".sample(&mut random, 10).copied());
    (0..count).flat_map(|_| Sequence::new([flank(), motif.into(), flank()].concat())).collect()
}

#[test]
fn every_learner_finds_a_planted_family() {
    let all = [proteins(16, "WCHGPSGKTM", 1), proteins(60, "", 2)].concat();
    let (train, test) = (0..all.len()).map(|i| (i, i < 16)).partition(|e| e.0 % 2 == 0);
    let family = Family { name: "planted".into(), train, test };
    for name in
        ["mismatch.5.1", "sw.b62", "s1.3", "pairwise:sw.b62", "nearest:sw.b62", "nearest:cos.3"]
    {
        let approach: Approach = name.parse().unwrap();
        assert_eq!(approach.to_string(), name);
        let ranker = approach.prepare(Run::new(), &all).unwrap();
        let found = ranker.evaluate(std::slice::from_ref(&family)).unwrap()[0];
        assert_eq!((found.roc, found.roc50, found.median_rfp), (1.0, 1.0, 0.0), "{name}");
    }
    let distance = "cos.3".parse::<Approach>().unwrap().prepare(Run::new(), &all);
    assert!(matches!(distance, Err(Error::Distance(_))));

    let [two, five] = [2, 5].map(|count| family.with_positives(count, 0));
    assert_eq!((two.train.len(), five.train.len()), (32, 35));
    assert!(two.train.iter().all(|example| five.train.contains(example)));
}

#[test]
fn scores_are_reused_only_for_a_measure_that_gives_the_same() {
    let (all, method) = (proteins(4, "", 1), |name: &str| name.parse::<Method>().unwrap());
    let reuses = |first, second| {
        let ranker = Approach::new(first, Learner::Pairwise).prepare(Run::new(), &all).unwrap();
        ranker.reuse(&Approach::new(second, Learner::Nearest)).is_some()
    };
    assert!(reuses(method("sw.b62"), method("SW.B62")));
    assert!(!reuses(method("spectrum.2"), method("spectrum.2").raw().unwrap()));
    let [blosum, pam] = [StandardMatrix::Blosum45, StandardMatrix::Pam250]
        .map(|matrix| method("sw.b62").with_matrix(matrix.matrix()).unwrap());
    assert!(reuses(blosum.clone(), blosum.clone()) && !reuses(blosum, pam));
}

#[test]
fn class_weights_follow_the_kernel_and_not_its_name() {
    let weights = |method| Approach::new(method, Learner::Svm).svm.weights;
    let method = |name: &str| name.parse::<Method>().unwrap();
    for name in ["spectrum.3", "2*spectrum.3+gappy.1.2"] {
        assert_eq!(weights(method(name)), ClassWeights::Equal, "{name}");
    }
    for name in ["soft+spectrum.3", "spectrum.3+soft", "sw.b62"] {
        assert_eq!(weights(method(name)), ClassWeights::Balanced, "{name}");
    }
    assert_eq!(weights(Method::new("mine", method("spectrum.3"))), ClassWeights::Equal);
    assert_eq!(weights(Method::new("spectrum.3", method("soft"))), ClassWeights::Balanced);
}

#[test]
fn splits_are_read_or_their_fault_is_named() {
    let read = |text: &str| Splits::read(text.as_bytes(), &["a", "b", "c", "d", "e"]);
    let clean = "id f g\na 1 3\nb 2 4\nc 3 1\nd 4 2\nz 0 1\n";
    let splits = read(clean).unwrap();
    assert_eq!(splits.families[1].train, [(2, true), (3, false)]);
    assert_eq!((&splits.unknown[..], &splits.unlisted[..]), (&["z".to_string()][..], &[4][..]));
    for twin in [
        format!("Splits\n{clean}"),
        clean.replace("id ", ""),
        clean.replace("id", "").replace(' ', ","),
    ] {
        assert_eq!(read(&twin).unwrap(), splits);
    }
    for (old, new, cause) in [
        ("id f g\n", "", "line 1: the first row must name the families"),
        ("b 2 4", "b 2", "line 3: there are 1 roles for 2 families"),
        ("b 2 4", "b 2 5", "line 3: \"5\" is not a role"),
        ("a 1 3", "name x y\na 1 3", "line 2: \"x\" is not a role"),
        ("z 0", "a 0", "line 6: a has a row already"),
        ("c 3", "c 0", "family f has no positive to test"),
    ] {
        let message = read(&clean.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
