//! The `search` example, as users run it.

use crate::common::{Folder, refusal, root, run};
use protmetric::fasta;

const FAMILIES: &str = "examples/data/families.fasta";

/// A fragment, a fusion of two families, and two peptides.
fn queries(folder: &Folder) -> String {
    let known = fasta::read_file(root().join(FAMILIES)).unwrap();
    let [a, b] = [0, 8].map(|at| known[at].sequence.as_str());
    let (part, short, long) = (&a[10..70], &a[20..27], &a[20..38]);
    folder.file(
        "queries",
        format!(">part\n{part}\n>fusion\n{a}{b}\n>short\n{short}\n>long\n{long}\n"),
    )
}

#[test]
fn it_prints_blasts_table_and_says_why_a_peptide_has_no_row() {
    let (folder, known) = (Folder::new(), fasta::read_file(root().join(FAMILIES)).unwrap());
    let queries = queries(&folder);
    let printed = run("search", &[&queries, "--against", FAMILIES]);
    let rows = printed.rows();
    assert!(rows.iter().all(|row| row.len() == 12));
    assert_eq!(
        rows[0][..10],
        ["part", &known[0].id, "100.000", "60", "0", "0", "1", "60", "11", "70"]
    );
    let has = |query: &str, at: usize| rows.iter().any(|row| row[..2] == [query, &known[at].id]);
    assert!(has("fusion", 0) && has("fusion", 8) && has("long", 0) && !has("short", 0));
    assert!(printed.notes.contains("too short") && printed.notes.contains(": short"));

    let chosen = [&queries, "--against", FAMILIES, "--top", "1", "--columns", "qlen,cigar,qseq"];
    assert_eq!(
        run("search", &chosen).rows()[0],
        ["60", "60M", &known[0].sequence.as_str()[10..70]]
    );
    assert!(
        refusal("search", &[&queries, "--against", FAMILIES, "--columns", "id"]).contains("qseqid")
    );
    assert!(
        refusal("search", &[&queries, "--against", FAMILIES, "--identity", "90"])
            .contains("0 to 1")
    );
}

#[test]
fn shards_of_queries_and_references_give_the_whole() {
    let folder = Folder::new();
    let queries = queries(&folder);
    for format in [&["--columns", "std score"][..], &["--alignments"]] {
        let search = |more: &[&str]| {
            run(
                "search",
                &[&[&queries, "--against", FAMILIES, "--top", "3"], format, more].concat(),
            )
        };
        let shard = |shard: &str| {
            let parts = [1, 2, 3].map(|part| {
                let path = folder.path(&format!("part{part}"));
                search(&["--shard", shard, "--reference-shard", &format!("{part}/3"), "-o", &path]);
                path
            });
            search(&["--merge", &parts[0], &parts[1], &parts[2]])
        };
        let (whole, shards) = (search(&[]), ["1/2", "2/2"].map(shard));
        assert_eq!(whole.rows(), [shards[0].rows(), shards[1].rows()].concat());
        assert!(whole.rows().len() > 6);
    }
}
