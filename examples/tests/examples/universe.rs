//! The `universe` example, as users run it.

use std::fs::read_to_string;

use crate::common::{Folder, Printed, data, refusal, run};

const SAMPLE: [&str; 4] =
    ["--ontology", "examples/data/go-function.obo", "--annotations", "examples/data/human.gaf"];

fn on_sample(arguments: &[&str]) -> Printed {
    run("universe", &[&SAMPLE, arguments].concat())
}

#[test]
fn a_quantile_and_its_score_give_the_same_links_and_every_file() {
    let folder = Folder::new();
    let labels = folder.file("labels", "P28482\t<kinase & co>\n");
    let printed =
        on_sample(&["--quantile", "0.1", "--labels", &labels, "--out-dir", &folder.path("u")]);
    let links = &printed.rows()[1..];
    assert!((3188..3300).contains(&links.len()), "{}", links.len());
    let bound = links.iter().map(|link| link[2].parse().unwrap()).fold(0.0, f64::max);
    assert_eq!(on_sample(&["--within", &bound.to_string()]).out, printed.out);

    let file = |name: &str| read_to_string(folder.path(&format!("u/{name}"))).unwrap();
    assert_eq!(file("edges.tsv"), printed.out);
    assert_eq!(file("clusters.tsv").lines().count(), 1 + 253);
    assert!(file("bridges.tsv").lines().count() > 1);
    assert_eq!(file("universe.graphml").matches("<edge ").count(), links.len());
    assert!(file("universe.svg").contains("&lt;kinase &amp; co"));
}

#[test]
fn every_kind_of_score_table_finds_the_same_unrelated_pairs() {
    let folder = Folder::new();
    let blast = |x, y, bits| format!("{x}\t{y}\t30.0\t99\t60\t2\t1\t99\t1\t99\t1e-3\t{bits}\n");
    let structure = "AF-P24941-F1-model_v4.cif";
    let tables = [
        [blast("P28482", structure, 20), blast("P28482", structure, 200), blast("P00918", "P28482", 30)].concat(),
        "# Query: P28482\n# No:  Chain   Z    rmsd\n   1:  P24941 30.1  1.2\n   2:  P00918  1.5  4.0\n\n\
         # Structural equivalences\n   1: P28482 P24941   1 -  36 <=>    1 -  36\n"
            .into(),
        "My scores\nx;y;score\nMAPK1;CDK2;0,9\nCA2;MAPK1;0,1\n".into(),
        "id\tP28482\tP24941\tP00918\nP28482\t1\t0.9\t0.1\nP24941\t0.9\t1\t0\nP00918\t0.1\t0\t1\n".into(),
    ];
    for table in tables {
        let scores = folder.file("scores", &table);
        on_sample(&["--quantile", "1", "--scores", &scores, "--out-dir", &folder.path("u")]);
        let found = read_to_string(folder.path("u/convergent.tsv")).unwrap();
        let rows: Vec<_> = found.lines().skip(1).collect();
        assert!(
            rows.len() == 2 && rows.iter().all(|row| row.contains("P00918")),
            "{table}: {found}"
        );
    }
    on_sample(&["--out-dir", &folder.path("u")]);
    assert!(!std::fs::exists(folder.path("u/convergent.tsv")).unwrap());
}

#[test]
fn refusals_name_their_cause() {
    let folder = Folder::new();
    let refused = |arguments: &[&str]| refusal("universe", &[&SAMPLE, arguments].concat());
    assert!(refused(&["--quantile", "40"]).contains("at most 1"));
    let scores = |table| refused(&["--scores", &folder.file("scores", table)]);
    assert!(scores("a b 1\n").contains("no row can be used"));
    assert!(scores("CA2 CDK2 1\nCA2 MAPK1 x\n").contains("line 2"));
    assert!(scores("CA2 CDK2 1e-80 300\n").contains("--score-column"));
    assert!(scores("CA2 CDK2 MAPK1 300\n").contains("--pair-columns"));
    assert!(scores("CA2 CDK2 1\nCA2 CA2 0\n").contains("--scores-are-distances"));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_synthetases_of_e_coli_are_linked() {
    let [obo, scan] =
        ["go/go-basic.2019-10-07.obo.gz", "go/E_coli_K12.interproscan.tsv.gz"].map(data);
    let printed = run(
        "universe",
        &["--ontology", &obo, "--annotations", &scan, "--families", "Pfam", "--within", "0.005"],
    );
    assert!(printed.rows().iter().any(|row| row.contains(&"PF09334") && row.contains(&"PF01409")));
}

#[test]
fn a_gene_list_becomes_a_named_map() {
    let folder = Folder::new();
    on_sample(&["--ids", "examples/data/genes.txt", "--out-dir", &folder.path("u")]);
    let file = |name: &str| read_to_string(folder.path(&format!("u/{name}"))).unwrap();
    let clusters = file("clusters.tsv");
    let numbers = clusters.lines().skip(1).map(|row| row.split('\t').nth(1).unwrap());
    assert!(numbers.eq([["1"; 10], ["2"; 10], ["3"; 10]].concat()), "{clusters}");
    assert!(file("terms.tsv").contains("2\t10\tGO:0004089\tcarbonate dehydratase activity\t10"));
    assert!(file("coordinates.tsv").starts_with("id\tx\ty\nCDK1\t"));
    assert!([">RAB27A<", ">2. carbonate"].iter().all(|text| file("universe.svg").contains(text)));
}

#[test]
fn genes_have_coordinates_whose_distances_follow_their_function() {
    let arguments = [&SAMPLE[..], &["--ids", "examples/data/genes.txt", "--dimensions", "2"]];
    let printed = run("coordinates", &arguments.concat());
    let points = Vec::from_iter(
        printed.rows()[1..].iter().map(|row| [3, 4].map(|at| row[at].parse::<f64>().unwrap())),
    );
    let apart =
        |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
    assert!(points.len() == 30 && apart(0, 1) < apart(0, 10).min(apart(0, 20)));
}
