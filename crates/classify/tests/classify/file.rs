use std::{fs, path::Path};

use protmetric_classify::{Classifier, Error, Training};
use protmetric_io::fasta;

use crate::{MOTIF, proteins, trained, training};

/// Every later release must read this file, and give these scores.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn a_version_1_file_keeps_its_meaning() {
    let classifier = Classifier::read(VERSION_1.as_bytes()).unwrap();
    let queries = fasta::read(&include_bytes!("version-1.fasta")[..]).unwrap();
    assert_eq!(queries.len(), 3);
    for query in queries {
        let [class, score] = query.description.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let found = classifier.predict(&query.sequence).unwrap().unwrap();
        assert_eq!(found.called().unwrap_or("negative"), class);
        assert!((found.score - score.parse::<f64>().unwrap()).abs() < 1e-12, "{found:?}");
    }
}

/// Release 0.1.0 made the models and their tables. A model holds only its kernel's name, so this
/// fails if a constant of the kernel changes.
#[test]
fn released_models_of_the_tuned_kernels_keep_their_predictions() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/classify/version-1");
    let queries = fasta::read_file(folder.join("queries.fasta")).unwrap();
    for kernel in ["fold", "soft", "remote"] {
        let classifier = Classifier::load(folder.join(format!("{kernel}.json"))).unwrap();
        let table = fs::read_to_string(folder.join(format!("{kernel}.tsv"))).unwrap();
        assert_eq!(table.lines().count(), 1 + queries.len());
        for (query, row) in queries.iter().zip(table.lines().skip(1)) {
            let found = classifier.predict(&query.sequence).unwrap().unwrap();
            let cells: Vec<_> = row.split('\t').collect();
            let called = found.called().unwrap_or("unassigned");
            let (start, end) = (found.window.start + 1, found.window.end);
            let expected = format!("{called} {:.4} {start} {end}", found.probability);
            assert_eq!((cells[2..6].join(" "), cells[7]), (expected, found.class), "{kernel}");
            for (column, value) in [(1, found.score), (6, found.decision)] {
                let error = value - cells[column].parse::<f64>().unwrap();
                assert!(error.abs() < 1e-12, "{kernel}, {}: {error}", query.id);
            }
        }
    }
}

#[test]
fn a_loaded_model_gives_identical_scores() {
    let (folder, queries) = (tempfile::tempdir().unwrap(), proteins(9, 200, MOTIF, 3));
    let raw =
        "spectrum.4.KR,DE,ILV,G,P,S,T,W,C,H".parse::<protmetric_kernel::KernelSum>().unwrap().raw();
    let raw = Training::with_measure(raw);
    for training in [training("0.3*mismatch.5.1+gappy.1.2.dayhoff"), raw, Default::default()] {
        let (saved, path) = (trained(&training, 20), folder.path().join("model"));
        saved.save(&path).unwrap();
        let loaded = Classifier::load(&path).unwrap();
        assert_eq!(loaded.predict_all(&queries).unwrap(), saved.predict_all(&queries).unwrap());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn layout_does_not_matter_and_damage_is_named() {
    let read = |text: &str| Classifier::read(text.as_bytes());
    assert!(read(&VERSION_1.replace('\n', "\r\n\t")).is_ok());
    for end in (1..VERSION_1.trim_end().len()).step_by(37) {
        assert!(matches!(read(&VERSION_1[..end]), Err(Error::CutOff)), "{end}");
    }
    for (old, new) in
        [("GPSG", "GPSA"), ("0.01", "0.02"), ("5.1", "5.2"), ("bias", "base"), (",", "")]
    {
        assert!(matches!(read(&VERSION_1.replacen(old, new, 1)), Err(Error::Damaged(_))), "{old}");
    }
    let newer = VERSION_1.replace("\"version\": 1", "\"version\": 3, \"novelty\": 0");
    assert!(matches!(read(&newer), Err(Error::Newer { found: 3, .. })));
    for other in ["", ">a\nMKV\n", "{\"version\": 1}", "[1, 2]"] {
        assert!(matches!(read(other), Err(Error::NotModel)), "{other}");
    }
}
