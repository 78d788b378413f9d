//! Vectors, and measures from outside the library.

use protmetric_alphabet::Sequence;
use protmetric_classify::{Classifier, Error, Example, NamedKernel, Training};
use protmetric_dense::{Measure, Vector};
use protmetric_pairwise::{BoxedError, Compare, Properties, Run};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{MOTIF, examples, proteins, trained, training};

/// Points of 12 dimensions, scattered about one of the axes.
pub fn cloud(count: usize, axis: usize, seed: u64) -> Vec<Vector> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut value = |i| random.random_range(-1.0..1.0) + 4.0 * f64::from(i == axis);
    (0..count).map(|_| Vector::new((0..12).map(&mut value)).unwrap()).collect()
}

#[test]
fn vectors_train_save_and_reload_under_every_measure() {
    let (folder, names) = (tempfile::tempdir().unwrap(), ["a", "b", "c"]);
    let (path, clouds) = (folder.path().join("model"), [0, 1, 2].map(|i| cloud(40, i, i as u64)));
    let examples: Vec<_> =
        (0..3).flat_map(|i| clouds[i].iter().map(move |x| Example::of(names[i], x))).collect();
    for measure in
        [Measure::Cosine, Measure::Dot, Measure::Euclidean, Measure::radial_for(&examples)]
    {
        let saved = Training::with_measure(measure).fit(Run::new(), &examples).unwrap();
        saved.save(&path).unwrap();
        let (loaded, queries) = (Classifier::load_vectors(&path).unwrap(), cloud(30, 1, 9));
        let found = loaded.predict_all(&queries).unwrap();
        assert_eq!(found, saved.predict_all(&queries).unwrap());
        assert!(found.iter().all(|x| x.as_ref().unwrap().called() == Some("b")), "{measure}");
        assert_eq!(loaded.predict(&queries[7]).unwrap(), found[7]);

        let class = &loaded.classes()[1];
        let terms =
            class.support().map(|(y, c)| c * loaded.kernel().between(y, &queries[0]).unwrap());
        let decision = found[0].as_ref().unwrap().decision;
        assert!((terms.sum::<f64>() + class.bias() - decision).abs() < 1e-9, "{measure}");
        let zero = loaded.predict(&Vector::new([0; 12]).unwrap()).unwrap();
        assert_eq!(zero.is_none(), measure == Measure::Cosine);
        assert!(loaded.predict(&Vector::new([1, 2]).unwrap()).is_err());
    }
    let message = Classifier::load(&path).unwrap_err().to_string();
    assert!(message.contains("trained on vectors, and cannot score sequences"), "{message}");
}

/// The 3-mers of x that y lacks, and the other way round.
#[derive(Clone)]
struct Unshared(Properties);

impl Compare<Sequence> for Unshared {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        if x.as_str().contains('X') || y.as_str().contains('X') {
            return Err("an unknown residue".into());
        }
        let lacking = |x: &Sequence, y: &Sequence| {
            (3..=x.len()).filter(|&end| !y.as_str().contains(&x.as_str()[end - 3..end])).count()
        };
        Ok((lacking(x, y) + lacking(y, x)) as f64)
    }

    fn properties(&self) -> Properties {
        self.0.clone()
    }
}

#[test]
fn a_users_own_distance_trains_a_classifier_and_its_errors_stay_errors() {
    let (positives, negatives) = (proteins(10, 20, MOTIF, 1), proteins(20, 20, "", 2));
    let (examples, background) = (examples(&positives, &negatives), proteins(100, 20, "", 3));
    let fit = |measure| {
        Training::with_measure(measure).fit_with_background(Run::new(), &examples, &background)
    };
    let (measure, mut file) = (Unshared(Properties::distance()), Vec::new());
    let saved = fit(measure.clone()).unwrap();
    saved.write(&mut file).unwrap();
    let loaded = Classifier::read_with(&file[..], |_| Ok(NamedKernel::new(measure))).unwrap();

    let query = format!("{}{MOTIF}{}", negatives[0], background[0]).parse().unwrap();
    let found = loaded.predict(&query).unwrap().unwrap();
    assert!(found.is_member && found.window.contains(&25), "{found:?}");
    assert_eq!(saved.predict(&query).unwrap(), Some(found));
    let message = loaded.predict(&"MKVXLAAGIV".parse().unwrap()).unwrap_err().to_string();
    assert!(message.contains("an unknown residue"), "{message}");
    assert!(matches!(fit(Unshared(Properties::distance().directed())), Err(Error::Asymmetric(_))));
}

#[test]
fn a_similarity_is_normalised() {
    let aligner: protmetric_align::Aligner = "sw.b62".parse().unwrap();
    let (x, y) = ("WWWW".parse().unwrap(), "W".parse().unwrap());
    assert_eq!(NamedKernel::<Sequence>::new(aligner).between(&x, &y).unwrap(), 0.5);
}

#[test]
fn dna_is_calibrated_on_its_own_negatives() {
    let bases = |x: &Sequence| {
        Sequence::new(Vec::from_iter(x.as_bytes().iter().map(|&b| b"ACGT"[usize::from(b) % 4])))
            .unwrap()
    };
    let dna = |count, motif: &str, seed| {
        Vec::from_iter(proteins(count, 60, motif, seed).iter().map(bases))
    };
    let (positives, negatives) = (dna(15, &MOTIF.repeat(2), 1), dna(100, "", 2));
    let classifier = training("spectrum.6.dna").fit(Run::new(), &examples(&positives, &negatives));
    let (classifier, unrelated) = (classifier.unwrap(), dna(300, "", 3));
    assert!(classifier.classes()[0].held_out_recall() > 0.9);
    assert!(
        classifier
            .predict_all(&unrelated)
            .unwrap()
            .iter()
            .flatten()
            .filter(|x| x.is_member)
            .count()
            < 10
    );
}

/// Under `mismatch.5.1`, a table of every 5-mer is made once 400,000 residues have been scored.
#[test]
fn a_long_run_changes_no_score() {
    let (classifier, query) = (trained(&training("mismatch.5.1"), 20), proteins(1, 200, MOTIF, 3));
    let before = classifier.predict_all(&query).unwrap();
    classifier.predict_all(&proteins(50, 10_000, "", 4)).unwrap();
    assert_eq!(classifier.predict_all(&query).unwrap(), before);
}
