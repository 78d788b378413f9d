//! A language model as the kernel. A tiny random one stands in for it.

use protmetric_classify::{Classifier, Error, NamedKernel, Training};
use protmetric_embed::{Esm, tiny};
use protmetric_pairwise::{Compare, Run};
use tempfile::TempDir;

use crate::{examples, proteins};

/// Random weights blur each residue with its context, so it must be plain.
const DOMAIN: &str = "WWWWWWCWWWWWWCWWWWWWCWWWWWWC";

fn model(seed: u8) -> (TempDir, Esm) {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), seed).unwrap();
    let esm = Esm::open(&folder).unwrap();
    (folder, esm)
}

fn trained(training: Training) -> (Classifier, String) {
    let (members, others) = (proteins(12, 42, DOMAIN, 1), proteins(20, 42, "", 2));
    let (examples, background) = (examples(&members, &others), proteins(60, 100, "", 3));
    let classifier = training.fit_with_background(Run::new(), &examples, &background).unwrap();
    let mut file = Vec::new();
    classifier.write(&mut file).unwrap();
    let file = String::from_utf8(file).unwrap();
    assert_eq!(
        members.iter().any(|x| file.contains(x.as_str())),
        classifier.classes()[0].support().len() > 0
    );
    (classifier, file)
}

#[test]
fn a_domain_and_its_residues_are_found_in_a_long_protein() {
    let ((_folder, esm), x) = (model(1), &proteins(1, 150, DOMAIN, 4)[0]);
    let summed = format!("2*{}+spectrum.1", esm.name()).parse().unwrap();
    for (training, has_support) in
        [(Training::with_measure(esm), false), (Training::new(summed), true)]
    {
        let (saved, file) = trained(training);
        let loaded = Classifier::read(file.as_bytes()).unwrap();
        let (class, found) = (&loaded.classes()[0], loaded.predict(x).unwrap().unwrap());
        assert_eq!(class.support().len() > 0, has_support);
        assert!(found.is_member && found.window.contains(&64), "{found:?}");
        assert_eq!(saved.predict(x).unwrap(), Some(found));
        assert_eq!(loaded.predict(&"XXXXXX".parse().unwrap()).unwrap(), None);
        assert!(loaded.predict(&"M".parse().unwrap()).unwrap().is_some());

        let motifs = class.motifs().unwrap();
        let profile = motifs.profile(x).unwrap();
        let peak = (0..x.len()).max_by(|&a, &b| profile[a].total_cmp(&profile[b])).unwrap();
        assert!((50..78).contains(&peak) && profile[peak] > motifs.threshold, "{profile:?}");
        assert_eq!(matches!(motifs.words(3), Err(Error::NoSupport)), !has_support);
    }
}

#[test]
fn the_decision_is_the_expansion_in_the_models_own_cosines() {
    let ((_folder, esm), x) = (model(1), &proteins(1, 42, DOMAIN, 4)[0]);
    let (classifier, _) =
        trained(Training::new(format!("{}+spectrum.1", esm.name()).parse().unwrap()));
    let (class, counts) = (&classifier.classes()[0], "spectrum.1".parse::<NamedKernel>().unwrap());
    let kernel = |y| (esm.between(x, y).unwrap() + counts.between(x, y).unwrap()) / 2.0;
    let plain = class.support().map(|(y, c)| c * kernel(y)).sum::<f64>() + class.bias();
    assert!((class.predict(x).unwrap().unwrap().decision - plain).abs() < 0.003);
}

#[test]
fn other_weights_are_refused_with_both_checksums() {
    let [(_a, esm), (_b, moved), (_c, other)] = [1, 1, 2].map(model);
    let (_, file) = trained(Training::with_measure(esm.clone()));
    let read =
        |esm: &Esm| Classifier::read_with(file.as_bytes(), |_| Ok(NamedKernel::new(esm.clone())));
    assert!(read(&moved).is_ok());
    let message = read(&other).unwrap_err().to_string();
    assert!(message.contains(esm.checksum()) && message.contains(other.checksum()), "{message}");
}
