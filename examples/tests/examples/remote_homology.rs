//! `remote_homology`, on a small benchmark and on SCOP 1.53.

use std::fs;

use crate::common::{Folder, data, refusal, root, run};
use protmetric::fasta::{self, Record};

/// Five families of eight. Two are tested: one on its own members, one after training on another family.
fn benchmark(folder: &Folder) -> (Vec<Record>, [String; 2]) {
    let all = fasta::read_file(root().join("examples/data/families.fasta")).unwrap();
    let (mut text, mut splits) = (Vec::new(), String::from("id fair blind\n"));
    fasta::write(&mut text, &all[..40]).unwrap();
    for (i, record) in all[..40].iter().enumerate() {
        let negative = 2 + 2 * (i / 8 % 2);
        let fair = if i < 8 { 1 + 2 * (i % 2) } else { negative };
        let blind = [[1, 3, 3, 3, 0, 0, 0, 0][i % 8], negative][usize::from(i >= 8)];
        let blind = [(0, 0), (39, 1)].iter().find(|role| role.0 == i).map_or(blind, |role| role.1);
        splits += &format!("{} {fair} {blind}\n", record.id);
    }
    (all, [folder.file("fasta", text), folder.file("splits", splits)])
}

#[test]
fn each_family_and_the_mean_are_reported_and_drawn() {
    let folder = Folder::new();
    let ((_, [fasta, splits]), plot) = (benchmark(&folder), folder.path("plot"));
    let flags = ["--kernel", "mismatch.5.1", "--baselines", "--plot", &plot];
    let printed = run("remote_homology", &[&[&*fasta, &splits], &flags[..]].concat());
    let rows = printed.rows();
    assert_eq!(rows[0], ["method", "family", "roc", "roc50", "median_rfp"]);
    assert_eq!(rows.len(), 16);
    for (rows, method) in rows[1..].chunks(3).zip([
        "mismatch.5.1",
        "pairwise:sw.b62",
        "nearest:sw.b62",
        "profile",
        "fisher",
    ]) {
        assert_eq!(rows[0], [method, "fair", "1.0000", "1.0000", "0.0000"]);
        let [blind, mean] = [1, 2].map(|row| rows[row][2].parse::<f64>().unwrap());
        assert!(rows[2][1] == "mean" && (mean - (1.0 + blind) / 2.0).abs() < 1e-4);
        assert!(fs::read_to_string(&plot).unwrap().contains(method));
    }

    let curve = run("remote_homology", &[&fasta, &splits, "--learning-curve", "--plot", &plot]);
    let counts: Vec<_> = curve.rows().iter().map(|row| row[1]).collect();
    assert_eq!(counts, ["positives", "1", "2", "4", "8", "16", "32", "64"]);
    assert!(
        refusal("remote_homology", &[&fasta, &splits, "--kernel", "cos.3"])
            .contains("nearest:cos.3")
    );
}

#[test]
fn homologues_help_and_copies_of_test_sequences_are_refused() {
    let folder = Folder::new();
    let (all, [fasta, splits]) = benchmark(&folder);
    let extra = |i: usize, label: &str| format!(">extra{i} {label}\n{}\n", all[i].sequence);
    let extras =
        folder.file("extras", extra(1, "blind") + &extra(5, "blind") + &extra(6, &all[39].id));
    let arguments = [&*fasta, &splits, "--kernel", "spectrum.3", "--homologues", &extras];
    let [without, with] = [4, 6].map(|count| run("remote_homology", &arguments[..count]));
    assert!(without.rows()[2][2] < "0.9" && with.rows()[2][2] == "1.0000", "{without:?} {with:?}");
    assert!(with.notes.contains("1 are not used") && with.notes.contains("extra1"));
}

#[test]
fn homologues_are_found_in_a_database() {
    let folder = Folder::new();
    let (all, [fasta, splits]) = benchmark(&folder);
    let mut database = Vec::new();
    fasta::write(&mut database, &all[40..]).unwrap();
    // Only the blind family's training positive, the 40th sequence, has relatives there.
    let relative = all[39].sequence.as_str().replace('L', "I");
    database.extend(format!(">relative\n{relative}\n").bytes());
    let database = folder.file("database", database);
    let printed = run(
        "remote_homology",
        &[&fasta, &splits, "--kernel", "spectrum.3", "--database", &database],
    );
    assert!(
        printed.notes.contains(" 1 homologues join") && printed.rows().len() == 4,
        "{printed:?}"
    );
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_profile_keeps_its_accuracy_on_scop() {
    let [fasta, splits] =
        ["scop153.fasta", "splits.txt"].map(|name| data(&format!("scop153/{name}")));
    let printed = run("remote_homology", &[&fasta, &splits, "--kernel", "profile"]);
    let mean = &printed.rows()[55];
    let [roc, roc50] = [2, 3].map(|column| mean[column].parse::<f64>().unwrap());
    assert!((roc - 0.891).abs() <= 0.002 && (roc50 - 0.571).abs() <= 0.004, "{mean:?}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn fold_keeps_its_accuracy_on_scop() {
    let printed =
        run("remote_homology", &[&data("scop153/scop153.fasta"), &data("scop153/splits.txt")]);
    let mean = &printed.rows()[55];
    let [roc, roc50] = [2, 3].map(|column| mean[column].parse::<f64>().unwrap());
    assert_eq!(mean[..2], ["fold", "mean"]);
    assert!((roc - 0.935).abs() <= 0.001 && (roc50 - 0.612).abs() <= 0.002, "{mean:?}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_means_on_scop_match_libsvm() {
    let [fasta, splits] =
        ["scop153.fasta", "splits.txt"].map(|name| data(&format!("scop153/{name}")));
    for (kernel, roc, roc50) in [
        ("spectrum.3", 0.772, 0.268),
        ("mismatch.5.1", 0.870, 0.401),
        ("mismatch.5.2", 0.885, 0.468),
        ("mismatch.6.2", 0.896, 0.471),
    ] {
        let printed = run("remote_homology", &[&fasta, &splits, "--kernel", kernel]);
        let mean = &printed.rows()[55];
        let found = [2, 3].map(|column| mean[column].parse::<f64>().unwrap());
        assert!((found[0] - roc).abs() <= 0.005 && (found[1] - roc50).abs() <= 0.015, "{mean:?}");
    }
}
