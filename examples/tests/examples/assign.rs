//! The `assign` example, as users run it.

use crate::common::{Folder, data, refusal, root, run};
use protmetric::fasta;

const FAMILIES: &str = "examples/data/families.fasta";
const HUMAN: &str = "examples/data/human.fasta";

#[test]
fn every_query_gets_a_row_in_order() {
    let (folder, known) = (Folder::new(), fasta::read_file(root().join(FAMILIES)).unwrap());
    let (id, label, text) = (&*known[0].id, known[0].label().unwrap(), known[0].sequence.as_str());
    let reversed: String = text.chars().rev().collect();
    let queries = folder
        .file("queries", format!(">=part\n{}\n>empty\n>reversed\n{reversed}\n", &text[10..70]));

    let printed = run("assign", &[&queries, "--against", FAMILIES]);
    let rows = printed.rows();
    assert!(rows.len() == 4 && rows.iter().all(|row| row.len() == 13));
    assert_eq!(rows[0][..2], ["id", "label"]);
    assert_eq!(
        (&rows[1][..3], &rows[1][5..10]),
        (&["'=part", label, id][..], &["1", "60", "11", "70", "1.000"][..])
    );
    assert_eq!(
        [&rows[2][..2], &rows[3][..2]],
        [["empty", "unassigned"], ["reversed", "unassigned"]]
    );

    assert!(printed.notes.contains("may need a larger --evalue: empty"));

    let labels = folder.file("labels", format!("{id},my family\n"));
    let relabelled = run("assign", &[&queries, "--against", FAMILIES, "--labels", &labels]);
    assert_eq!(relabelled.rows()[1][1], "my family");
    assert!(relabelled.notes.contains("95 of 96 have no label"));
    let strict = run("assign", &[&queries, "--against", FAMILIES, "--evalue", "1e-99"]);
    assert!(strict.notes.contains("assigned 0 of 3"));
    assert!(
        refusal("assign", &[&queries, "--against", FAMILIES, "--evalue", "0"]).contains("above 0")
    );
}

#[test]
fn terms_pass_to_a_copy_of_an_annotated_protein() {
    let (folder, known) = (Folder::new(), fasta::read_file(root().join(HUMAN)).unwrap());
    let queries = folder.file("queries", format!(">copy\n{}\n>scrap\nMKV\n", known[0].sequence));
    let terms = folder
        .file("terms", format!("{}\tGO:0005524\n{}\tGO:0003677\n", known[0].id, known[200].id));
    let ontology = ["--ontology", "examples/data/go-function.obo", "--annotations", &terms];

    let printed = run("assign", &[&[&queries, "--against", HUMAN], &ontology[..]].concat());
    let rows = printed.rows();
    assert_eq!(
        (rows.len(), &rows[1][..2], rows[1][4]),
        (3, &["copy", "GO:0005524"][..], "ATP binding")
    );
    assert!(rows[1][2].parse::<f64>().unwrap() > 0.9);
    assert_eq!(rows[2][..2], ["scrap", "unassigned"]);
    let unjoined = refusal("assign", &[&[&queries, "--against", FAMILIES], &ontology[..]].concat());
    assert!(unjoined.contains("none of the references"));
}

#[test]
fn terms_are_written_for_other_tools_and_a_bare_hit_is_told_from_none() {
    let (folder, known) = (Folder::new(), fasta::read_file(root().join(HUMAN)).unwrap());
    let (first, other) = (&known[0], &known[100].sequence);
    let queries = format!(">copy OX=9606\n{}\n>bare\n{other}\n>scrap\nMKV\n", first.sequence);
    let terms = folder.file("terms", format!("{}\tGO:0005524\n", first.id));
    let queries = folder.file("queries", queries);
    let assign = |options: &[&str]| {
        let ontology = ["--ontology", "examples/data/go-function.obo", "--annotations", &terms];
        run("assign", &[&[&queries, "--against", HUMAN], &ontology[..], options].concat())
    };
    let table = assign(&["--min-confidence", "1"]);
    let outcomes = Vec::from_iter(table.rows()[1..].iter().map(|row| [row[1], row[5]]));
    assert_eq!(
        outcomes,
        [["uncertain", &*first.id], ["unannotated", &known[100].id], ["unassigned", "NA"]]
    );

    assert_eq!(assign(&["--format", "terms"]).out, "copy\tGO:0005524\n");
    assert!(assign(&["--format", "cafa"]).out.contains("copy\tGO:0000166\t0.990\n"));
    assign(&["-o", &folder.path("new.gaf")]);
    let gaf = std::fs::read_to_string(folder.path("new.gaf")).unwrap();
    assert!(gaf.starts_with("!gaf-version: 2.2\n") && gaf.lines().count() == 4);
    assert!(gaf.contains("\tcopy\tenables\tGO:0005524\t") && gaf.contains("\ttaxon:9606\t"));

    // Any model, or its stored vectors, gives the same terms to proteins that have no match.
    protmetric::embed::tiny::write(folder.path("model").as_ref(), 0).unwrap();
    let (model, stored) = (format!("esm:{}", folder.path("model")), folder.path("known.npy"));
    let embedded = assign(&["--measure", &model]);
    assert!(
        embedded.rows().iter().any(|row| row[..2] == ["scrap", "GO:0005524"] && row[5] == "NA")
    );
    run(
        "vectorise",
        &[
            &folder.file("first", format!(">{}\n{}\n", first.id, first.sequence)),
            "--model",
            &model,
            "-o",
            &stored,
        ],
    );
    assert_eq!(assign(&["--measure", &model, "--against-vectors", &stored]).out, embedded.out);
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn e_coli_has_eleven_members_and_one_paralogue() {
    let path = data("go/E_coli_K12.faa.gz");
    let proteome = fasta::read_file(&path).unwrap();
    for options in [&[][..], &["--measure", "cos.4", "--candidates", "16"]] {
        let printed = run("assign", &[&[&path, "--against", FAMILIES], options].concat());
        let rows = printed.rows();
        let assigned = rows[1..].iter().zip(&proteome).filter(|(row, _)| row[1] != "unassigned");
        let (members, others): (Vec<_>, Vec<_>) = assigned
            .partition(|(row, record)| record.label() == Some(&format!("{}_ECOLI", row[1])));
        assert_eq!((rows.len(), members.len()), (1 + proteome.len(), 11));
        assert!(others.iter().map(|other| other.1.label()).eq([Some("EFPL_ECOLI")]), "{others:?}");
    }
}
