//! The `cluster` example.

use std::{collections::BTreeSet, fs};

use crate::common::{Folder, refusal, run};

const FAMILIES: &str = "examples/data/families.fasta";

fn family(id: &str) -> &str {
    id.split('_').next().unwrap()
}

#[test]
fn no_cluster_mixes_families_and_the_representatives_are_written() {
    let folder = Folder::new();
    let printed = run(
        "cluster",
        &[FAMILIES, "--identity", "0.4", "--representatives", &folder.path("kept.fa")],
    );
    let rows = printed.rows();
    assert_eq!((&rows[0][..2], rows.len()), (&["id", "representative"][..], 97));
    assert!(rows[1..].iter().all(|row| family(row[0]) == family(row[1])));

    let kept = fs::read_to_string(folder.path("kept.fa")).unwrap();
    let kept: BTreeSet<_> =
        kept.lines().filter_map(|line| line.strip_prefix('>')?.split(' ').next()).collect();
    assert_eq!(kept, rows[1..].iter().map(|row| row[1]).collect());
    assert!((13..96).contains(&kept.len()));
}

#[test]
fn a_split_keeps_clusters_whole_and_tells_of_a_giant_group() {
    let printed = run("cluster", &[FAMILIES, "--identity", "0.4", "--split", "0.5,0.25,0.25"]);
    let rows = printed.rows();
    let set_of = |id| rows.iter().find(|row| row[0] == id).unwrap()[4];
    assert!(rows[1..].iter().all(|row| row[4] == set_of(row[1])));
    let sets: BTreeSet<_> = rows.iter().map(|row| row[4]).collect();
    assert_eq!(sets, ["set", "train", "validation", "test"].into());
    assert!(printed.notes.contains("found no pair") && !printed.notes.contains("impossible"));

    let folder = Folder::new();
    let copies = folder.file("copies.fa", ">a\nMKV\n>b\nMKV\n>c\nMKV\n>d\nWWW\n");
    let notes = run("cluster", &[&copies, "--identity", "0.4", "--split", "0.5,0.5"]).notes;
    assert!(notes.contains("impossible") && notes.contains("3 of the 4"), "{notes}");
}

#[test]
fn percentages_and_repeated_ids_are_refused() {
    assert!(refusal("cluster", &[FAMILIES, "--identity", "90"]).contains("from 0 to 1"));
    let folder = Folder::new();
    let repeated = folder.file("x.fa", ">twin\nMKV\n>twin\nWWW\n");
    assert!(refusal("cluster", &[&repeated, "--identity", "0.9"]).contains("twin"));
}
