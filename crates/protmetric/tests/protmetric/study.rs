//! Studies and the sweep, through the facade.
#![cfg(all(feature = "study", feature = "io"))]

use std::slice;

use protmetric::{
    Run, Sequence,
    eval::{Bootstrap, Hierarchy},
    fasta,
    study::{Error, Study, Sweep},
};

/// The starts of three proteins from each of three families.
fn proteins() -> Vec<Sequence> {
    let records = fasta::read_file("../../examples/data/families.fasta").unwrap();
    let chosen = records.chunks(8).take(3).flat_map(|family| &family[..3]);
    chosen.zip(12..).map(|(record, length)| record.sequence.region(0..length).unwrap()).collect()
}

fn labels(text: &str) -> Hierarchy {
    Hierarchy::new(text.split(' '))
}

#[test]
fn the_sweep_agrees_with_each_method_alone() {
    let proteins = proteins();
    let study = Study::new(Run::new(), &proteins, &labels("a b a c b b c a c"), None).unwrap();
    let sweep = study.sweep().unwrap();
    assert_eq!(sweep.verdicts().len(), 20 * 4 * 11 + 2 * 2 * 10 + 1);
    for (method, verdict) in Sweep::methods().iter().zip(sweep.verdicts()).step_by(7) {
        assert_eq!(study.judge(slice::from_ref(method)).unwrap(), slice::from_ref(verdict));
    }

    let auc = |name: &str| study.judge(&[name.parse().unwrap()]).unwrap()[0].levels[0].auc;
    assert_eq!(sweep.dauc("gsm.3.b40", 1), Some(auc("gsm.3.b40") - auc("gsm.3")));
    let best = (1..=4).map(|k| auc(&format!("cos.{k}.p250"))).reduce(f64::max);
    assert_eq!(sweep.mauc("cos.2.p250", 1), best);
    let none = [sweep.dauc("gsm.3", 1), sweep.dauc("gsm.3.b40", 2), sweep.mauc("sw.b62.8.1", 1)];
    assert_eq!(none, [None; 3]);
}

#[test]
fn gains_are_taken_on_the_samples_of_the_control() {
    let (proteins, bootstrap) = (proteins(), Some(Bootstrap::new(200, 1)));
    let study = Study::new(Run::new(), &proteins, &labels("a a a b b b c c c"), bootstrap).unwrap();
    let control = &study.control().levels[0];
    assert_eq!((control.gain, control.intervals.unwrap().gain), (0.0, (0.0, 0.0)));

    let level = &study.judge(&["cos.1".parse().unwrap()]).unwrap()[0].levels[0];
    let intervals = level.intervals.unwrap();
    assert_eq!(level.gain, level.auc - control.auc);
    assert!(intervals.auc.0 < level.auc && level.auc < intervals.auc.1);
    assert!(intervals.gain.0 < level.gain && level.gain < intervals.gain.1);
}

#[test]
fn levels_without_both_kinds_of_pair_are_left_out() {
    let proteins = &proteins()[..4];
    let study = |text| Study::new(Run::new(), proteins, &labels(text), None);
    let middle = study("a.1.1 a.1.2 a.2.1 a.2.2").unwrap();
    assert!(middle.control().levels.iter().map(|level| level.level).eq([2]));
    assert!(matches!(study("a a a a"), Err(Error::NoContrast)));
    assert!(matches!(study("a b c d"), Err(Error::NoContrast)));
    assert!(matches!(study("a a b"), Err(Error::Eval(_))));
}
