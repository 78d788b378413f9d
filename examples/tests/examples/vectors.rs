//! `vectorise`, and `--vectors` in the other examples.

use std::fs;

use crate::common::{Folder, refusal, run};

const FASTA: &str = ">sp|P1|A x\nMKMK\n>b x\nMKA\n>c y\nWWW\n>d y\nWWA\n>e y\nW\n";

/// An npy file of bytes with two columns, and its ids.
fn vectors(folder: &Folder, name: &str, rows: &[(&str, [u8; 2])]) -> String {
    let header =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, 2)}}", rows.len());
    let mut bytes = [&b"\x93NUMPY\x01\0\x76\0"[..], format!("{header:117}\n").as_bytes()].concat();
    bytes.extend(rows.iter().flat_map(|row| row.1));
    folder
        .file(&format!("{name}.ids"), String::from_iter(rows.iter().flat_map(|row| [row.0, "\n"])));
    folder.file(name, bytes)
}

fn five(folder: &Folder) -> String {
    let rows = [("d", [0, 5]), ("P1", [4, 3]), ("b", [4, 0]), ("c", [0, 9]), ("zero", [0, 0])];
    vectors(folder, "v.npy", &rows)
}

#[test]
fn counts_are_written_with_their_ids_words_and_classes() {
    let folder = Folder::new();
    let (fasta, output) = (folder.file("x.fa", FASTA), folder.path("x.libsvm"));
    let printed = run("vectorise", &[&fasta, "--words", "2", "-o", &output]);
    assert!(printed.notes.contains("empty rows: e"), "{}", printed.notes);
    let read = |ending| fs::read_to_string(format!("{output}{ending}")).unwrap();
    assert_eq!(read(""), "1 2:1 3:2\n1 1:1 3:1\n2 5:2\n2 4:1 5:1\n2\n");
    assert_eq!([read(".words"), read(".classes")], ["KA\nKM\nMK\nWA\nWW\n", "x\ny\n"]);
    assert_eq!(read(".ids"), "sp|P1|A\nb\nc\nd\ne\n");

    let printed = run("vectorise", &[&fasta, "--words", "1.b62", "--all-words", "--format", "mtx"]);
    assert!(printed.out.lines().nth(1).unwrap().starts_with("5 20 "), "{}", printed.out);
    assert!(refusal("vectorise", &[&fasta, "--words", "2"]).contains("--format"));
}

#[test]
fn compare_takes_vectors_alone_or_beside_sequences() {
    let folder = Folder::new();
    let (npy, fasta) = (five(&folder), folder.file("x.fa", FASTA));
    let printed = run("compare", &["--vectors", &npy, "--top", "1"]);
    assert_eq!(printed.out, "x\ty\tvalue\nd\tc\t1\nP1\tb\t0.8\nb\tP1\t0.8\nc\td\t1\n");
    assert!(printed.notes.contains("no cosine: zero"), "{}", printed.notes);

    let printed = run("compare", &[&fasta, "--vectors", &npy, "--measure", "euclidean"]);
    assert_eq!(printed.rows()[1][..3], ["sp|P1|A", "0", "3"]);
    assert!(printed.notes.contains("no vector: e"), "{}", printed.notes);
    let flags = [&fasta, "--vectors", &npy, "--top", "1", "--rescore", "hamming.2"];
    assert_eq!(run("compare", &flags).rows()[3], ["c", "d", "1"]);

    // The same id may have another vector in another file.
    let queries = vectors(&folder, "q.npy", &[("d", [9, 0])]);
    let printed = run("compare", &["--vectors", &queries, "--against", &npy, "--top", "1"]);
    assert_eq!(printed.rows()[1..], [["d", "b", "1"]]);

    for (flags, cause) in [
        (&["--vectors", &npy, "--measure", "cos.3"][..], "compares sequences"),
        (&[&fasta, "--vectors", &npy, "--measure", "cos.3"], "no measure uses"),
        (&[&fasta, "--measure", "cosine"], "give --vectors"),
        (&[&npy], "behind --vectors"),
        (&["--vectors", &npy, "-o", &format!("{npy}.ids")], "the same file"),
    ] {
        let message = refusal("compare", flags);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn evaluate_judges_vectors() {
    let folder = Folder::new();
    let (npy, fasta) = (five(&folder), folder.file("x.fa", FASTA));
    let labels = folder.file("labels.tsv", "P1\tx\nb\tx\nc\ty\nd\ty\n");
    for (flags, control) in [(&[&*fasta][..], "length"), (&["--labels", &labels], "chance")] {
        let printed = run("evaluate", &[flags, &["--vectors", &npy, "--bootstrap", "0"]].concat());
        let rows = printed.rows();
        assert_eq!((rows[1][0], &rows[2][..3]), (control, &["cosine", "1", "1.0000"][..]));
    }
}

#[test]
fn tree_joins_vectors() {
    let folder = Folder::new();
    let printed = run("tree", &["--vectors", &five(&folder), "--bootstrap", "9"]).out;
    let [tree, expected]: [protmetric::phylo::Tree; 2] =
        [&*printed, "((c,d),(b,zero),P1);"].map(|text| text.parse().unwrap());
    assert_eq!(tree.robinson_foulds(&expected).unwrap().distance(), 0);
}
