//! `compare`, as users run it.

use std::{fs, io::Read, process::Stdio};

use crate::common::{Folder, data, example, refusal, root, run};

const FAMILIES: &str = "examples/data/families.fasta";

fn compare(arguments: &[&str]) -> crate::common::Printed {
    run("compare", arguments)
}

#[test]
fn a_matrix_is_square_and_its_numbers_round_trip() {
    let printed = compare(&[FAMILIES, "--measure", "gsm.3.b40"]);
    let (rows, records) =
        (printed.rows(), protmetric::fasta::read_file(root().join(FAMILIES)).unwrap());
    assert_eq!((rows.len(), rows[0].len(), rows[0][0], rows[5][5]), (97, 97, "id", "0"));
    assert!(rows[1..].iter().map(|row| row[0]).eq(rows[0][1..].iter().copied()));
    let scorer = "gsm.3.b40".parse::<protmetric::Method>().unwrap().all_pairs(&records).unwrap();
    assert_eq!(rows[3][9].parse::<f64>().unwrap(), scorer.score(2, 8));
}

/// For each family of scorer, hits are the matrix's sorted rows and shards join to the whole.
#[test]
fn hits_and_shards_agree_with_the_matrix() {
    for measure in ["ed.6", "gre.3", "spectrum.5", "sw.b62"] {
        let with = |more: &[&str]| compare(&[&[FAMILIES, "--measure", measure], more].concat());
        let (matrix, top) = (with(&[]), with(&["--top", "3"]));
        let (matrix, is_similarity) = (matrix.rows(), measure.starts_with('s'));
        for (i, hits) in (1..).zip(top.rows()[1..].chunks(3)) {
            let value = |j: usize| {
                matrix[i][j].parse::<f64>().unwrap() * if is_similarity { -1.0 } else { 1.0 }
            };
            let mut columns: Vec<_> = (1..matrix.len()).filter(|&j| j != i).collect();
            columns.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
            let expected =
                columns[..3].iter().map(|&j| vec![matrix[i][0], matrix[0][j], matrix[i][j]]);
            assert_eq!(hits, expected.collect::<Vec<_>>(), "{measure}");
        }
    }
    for options in [
        &["--measure", "gre.2"][..],
        &["--measure", "cos.5", "--within", "0.6"],
        &["--top", "2", "--against", FAMILIES, "--rescore", "sw.b62", "--candidates", "5"],
    ] {
        let shard = |shard| compare(&[&[FAMILIES, "--shard", shard], options].concat()).out;
        assert_eq!(["1/3", "2/3", "3/3"].map(shard).concat(), shard("1/1"), "{options:?}");
    }
}

#[test]
fn short_sequences_and_dna_are_named() {
    let folder = Folder::new();
    let fasta = folder
        .file("a.fa", format!(">tiny\nMK\n>=a\nMKVLA\n>empty\n>gene\n{}\n", "ACGT".repeat(20)));
    let printed = compare(&[&fasta, "--measure", "spectrum.3", "--raw"]);
    assert_eq!(printed.rows()[1][1..], ["3", "0"]);
    assert!(!printed.rows()[1][0].starts_with('='));
    assert!(
        printed.notes.contains("tiny, empty") && printed.notes.contains("DNA"),
        "{}",
        printed.notes
    );
}

#[test]
fn clusters_and_listed_pairs() {
    let folder = Folder::new();
    let fasta = folder.file("a.fa", ">sp|P1|A\nMKVLAAG\n>b\nWWWWCCC\n>c\nMKVLAAW\n");
    let clusters = compare(&[&fasta, "--measure", "jaccard.3", "--within", "0.5", "--clusters"]);
    assert_eq!(clusters.out, "id\tcluster\nsp|P1|A\t1\nb\t2\nc\t1\n");
    assert!(compare(&[&fasta, "--within", "0.5"]).notes.contains("in bits"));
    let pairs = folder.file("pairs.csv", "x,y\nUniProtKB:P1,c\nb,nobody\n");
    let printed = compare(&[&fasta, "--measure", "hamming.3", "--pairs", &pairs]);
    assert_eq!(printed.out, "x\ty\tvalue\nsp|P1|A\tc\t2\n");
    assert!(printed.notes.contains("nobody"), "{}", printed.notes);
}

#[test]
fn a_failure_leaves_the_old_output() {
    let folder = Folder::new();
    let (fasta, old) =
        (folder.file("a.fa", ">a\nMKVLA\n>a\nMKVLG\n"), folder.file("old.tsv", "old"));
    assert!(
        refusal("compare", &[&fasta, "--measure", "cos.2", "--output", &old]).contains("\"a\"")
    );
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    assert!(refusal("compare", &[&fasta, "--measure", "cos.0"]).contains("k cannot be 0"));
}

#[test]
fn npy_has_its_ids_beside_it() {
    let folder = Folder::new();
    let to_file = [FAMILIES, "--measure", "cos.2", "--output", &folder.path("m.npy")];
    compare(&[&to_file[..], &["--format", "npy", "--against", FAMILIES]].concat());
    assert!(fs::exists(folder.path("m.npy.column-ids")).unwrap());
    compare(&to_file);
    assert!(!fs::exists(folder.path("m.npy.column-ids")).unwrap());
    assert_eq!(fs::metadata(folder.path("m.npy")).unwrap().len(), 128 + 96 * 96 * 8);
    assert_eq!(fs::read_to_string(folder.path("m.npy.ids")).unwrap().lines().count(), 96);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = example("compare", &["examples/data/human.fasta", "--measure", "cos.2"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn twenty_thousand_proteins_find_their_nearest() {
    let printed =
        compare(&[&data("sequences/uniprot-20k.fasta.gz"), "--measure", "cos.5", "--top", "1"]);
    let rows = printed.rows();
    assert_eq!(rows.len(), 20_001, "{}", printed.notes);
    let records = protmetric::fasta::read_file(data("sequences/uniprot-20k.fasta.gz")).unwrap();
    let sequence = |id| &records.iter().find(|record| record.id == id).unwrap().sequence;
    let cos = "cos.5".parse::<protmetric::Method>().unwrap();
    for row in rows.iter().skip(1).step_by(499) {
        assert_eq!(
            row[2].parse::<f64>().unwrap(),
            cos.between(sequence(row[0]), sequence(row[1])).unwrap()
        );
    }
}

#[test]
fn the_best_rescored_hit_does_not_depend_on_how_many_are_listed() {
    let best = |top: usize| {
        let flags = ["--measure", "cos.3", "--rescore", "sw.b62", "--top", &top.to_string()];
        let printed = compare(&[&["examples/data/human.fasta"], &flags[..]].concat());
        printed.out.lines().skip(1).step_by(top).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(best(1), best(10));
}

#[test]
fn a_threshold_or_an_alphabet_that_cannot_be_meant_is_refused() {
    let flags = [FAMILIES, "--measure", "cos.5", "--within", "0.9", "--clusters"];
    assert!(refusal("compare", &flags).contains("from 0 to 0.693"));
    for measure in ["cos.2.dna", "cos.12.dna", "spectrum.3.dna", "spectrum.3+mismatch.4.1.dna"] {
        assert!(refusal("compare", &[FAMILIES, "--measure", measure]).contains("is not DNA"));
    }
    let folder = Folder::new();
    let genes = folder.file("genes.fa", ">a\nATGGCGTANCGTTAGC\n>b\nATGGCGTRYCGTTAGG\n");
    assert_eq!(compare(&[&genes, "--measure", "spectrum.3.dna+spectrum.2.dna"]).notes, "");
}

#[test]
fn a_matrix_replaces_that_of_either_measure() {
    let with = |first, second, more: &[&str]| {
        let flags = [FAMILIES, "--top", "1", "--candidates", "2", "--measure", first];
        compare(&[&flags, &["--rescore", second][..], more].concat()).out
    };
    let matrix = ["--matrix", "crates/alphabet/matrices/PAM40"];
    assert_eq!(with("cos.3", "nw.b62.11.1", &matrix), with("cos.3", "nw.p40.11.1", &[]));
    assert_eq!(with("cos.2.b62", "sw.b62.11.1", &matrix), with("cos.2.p40", "sw.p40.11.1", &[]));
    assert!(refusal("compare", &[&[FAMILIES][..], &matrix].concat()).contains("no matrix"));
}
