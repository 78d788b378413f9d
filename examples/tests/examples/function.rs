//! The `function` example, as users run it.

use crate::common::{Folder, Printed, data, refusal, run};

const SAMPLE: [&str; 4] =
    ["--ontology", "examples/data/go-function.obo", "--annotations", "examples/data/human.gaf"];

fn on_sample(arguments: &[&str]) -> Printed {
    run("function", &[&SAMPLE, arguments].concat())
}

/// Two namespaces. `a` and `b` have terms in both, `c` and `d` in one each, and `e` in none.
fn small(folder: &Folder) -> [String; 4] {
    let stanza = |(term, space, up): (u8, &str, u8)| match up {
        0 => format!("[Term]\nid: X:{term}\nnamespace: {space}\n"),
        _ => format!("[Term]\nid: X:{term}\nname: t{term}\nnamespace: {space}\nis_a: X:{up}\n"),
    };
    let terms =
        [(1, "m", 0), (2, "m", 1), (3, "m", 1), (4, "m", 2), (5, "n", 0), (6, "n", 5), (7, "n", 5)];
    let table = "a\tX:2\tIDA\na\tX:6\tIDA\nb\tX:3\tIEA\nb\tX:6\tIDA\nc\tX:2\tIDA\nd\tX:7\tIDA\ne\tX:1\tIDA\n";
    let [obo, table] =
        [folder.file("x.obo", terms.map(stanza).concat()), folder.file("x.tsv", table)];
    ["--ontology".into(), obo, "--annotations".into(), table]
}

fn on_small(folder: &Folder, arguments: &[&str]) -> Printed {
    let files = small(folder);
    let files = files.each_ref().map(String::as_str);
    run("function", &[&files[..], &["--measure", "geodesic.direct"], arguments].concat())
}

#[test]
fn a_matrix_pairs_and_nearest_agree_under_any_name() {
    let folder = Folder::new();
    let ids = folder.file("ids", "gene\nMAPK1\nsp|P24941|CDK2_HUMAN\nCA2\nCA2\nnobody\n");
    let matrix = on_sample(&["--ids", &ids]);
    let rows = matrix.rows();
    assert_eq!(rows[0], ["id", "MAPK1", "sp|P24941|CDK2_HUMAN", "CA2"]);
    assert!(matrix.notes.contains("nobody"));

    let pairs = folder.file("pairs.csv", "x,y\nP28482,P24941\nP28482,nobody\n");
    assert_eq!(on_sample(&["--pairs", &pairs]).rows()[1..], [["P28482", "P24941", rows[1][2]]]);
    let nearest = on_sample(&["--ids", &ids, "--top", "1", "--threads", "1"]);
    assert_eq!(nearest.rows()[1], ["MAPK1", rows[0][2], rows[1][2]]);

    let paper = on_sample(&["--pairs", &pairs, "--measure", "diffusion.1"]);
    assert!(paper.rows()[1][2].starts_with("0.2192581"));
    let phylip = on_sample(&["--ids", &ids, "--format", "phylip"]);
    assert!(phylip.out.trim_start().starts_with("3\n") && phylip.notes.contains("distances"));
}

#[test]
fn every_annotated_pair_has_a_value_and_the_others_are_named() {
    let folder = Folder::new();
    // The farthest pairs are 3 apart in each namespace, which is what a missing namespace costs.
    let matrix = on_small(&folder, &[]);
    assert_eq!(matrix.rows()[1], ["a", "0", "1.5", "1.5", "3"]);
    assert_eq!(matrix.rows()[3], ["c", "1.5", "3", "0", "3"]);
    assert!(matrix.notes.contains("no usable term: e"), "{}", matrix.notes);

    assert_eq!(on_small(&folder, &["--top", "9"]).rows().len(), 1 + 4 * 3);
    let pairs = folder.file("pairs", "c d\na e\n");
    assert_eq!(on_small(&folder, &["--pairs", &pairs]).rows()[1..], [["c", "d", "3"]]);
    assert!(on_small(&folder, &["--pairs", &pairs, "--explain"]).out.contains("\nc\td\t3\t"));
}

#[test]
fn wang_compares_terms_without_annotations() {
    let folder = Folder::new();
    let (files, pairs) = (small(&folder), folder.file("pairs", "X:4 X:4\nX:4 X:1\nX:4 X:6\n"));
    let terms = [&files[0], &files[1], "--terms", "--pairs", &pairs, "--measure"];
    let alone = run("function", &[&terms[..], &["wang"]].concat());
    assert_eq!(alone.rows().len(), 3);
    assert!(alone.rows()[1][2] == "1" && alone.rows()[2][2].starts_with("0.4767"));
    assert!(alone.notes.contains("1 pairs of terms that share no namespace"));
    let annotated = run("function", &[&terms[..], &["wang", &files[2], &files[3]]].concat());
    assert_eq!(annotated.out, alone.out);
    assert!(refusal("function", &[&terms[..], &["lin"]].concat()).contains("--annotations"));
}

#[test]
fn filters_groups_terms_and_queries() {
    let folder = Folder::new();
    let curated = on_small(&folder, &["--aspect", "m", "--exclude-evidence", "IEA"]);
    assert_eq!(curated.rows()[0], ["id", "a", "c"]);
    let groups = folder.file("groups", "protein\tfamily\na\t=F\nb\tG\nc\tG\n");
    let pooled = on_small(&folder, &["--aspect", "m", "--pool", &groups, "--within", "9"]);
    assert_eq!(pooled.rows()[1], ["'=F", "G", "0.75"]);
    let terms = on_small(&folder, &["--aspect", "m", "--terms"]);
    assert_eq!(terms.rows()[2], ["X:2", "2", "0", "3"]);
    let queries = on_small(&folder, &["--queries", &folder.file("new", "q X:4\n"), "--top", "9"]);
    assert_eq!(
        queries.rows()[1..],
        [["q", "a", "1.5"], ["q", "c", "1.5"], ["q", "b", "3"], ["q", "d", "3"]]
    );
    let why = on_small(&folder, &["--pairs", &folder.file("pairs", "b c\n"), "--explain"]);
    assert_eq!(why.rows()[1], ["b", "c", "3", "m", "b", "X:3", "t3", "X:2", "t2", "3"]);
}

#[test]
fn the_coordinates_of_terms_give_their_distances() {
    let folder = Folder::new();
    let files = small(&folder);
    let files = files.each_ref().map(String::as_str);
    let flags = [&files[..], &["--aspect", "m", "--measure", "lazy.2"]].concat();
    let (embedded, distances) =
        (run("coordinates", &flags), run("function", &[&flags[..], &["--terms"]].concat()));
    let (points, distances) = (embedded.rows(), distances.rows());
    assert_eq!(points[0], ["term", "name", "namespace", "x1", "x2", "x3"]);
    let number = |cell: &str| cell.parse::<f64>().unwrap();
    let square: f64 =
        (3..6).map(|axis| (number(points[1][axis]) - number(points[2][axis])).powi(2)).sum();
    assert_eq!([points[1][0], points[2][0]], distances[0][1..3]);
    assert!((square.sqrt() - number(distances[1][2])).abs() < 1e-9);
}

#[test]
fn refusals_name_their_cause() {
    let refused = |arguments: &[&str]| refusal("function", &[&SAMPLE, arguments].concat());
    assert!(refused(&["--measure", "diffusion"]).contains("diffusion.7"));
    assert!(refused(&["--aspect", "P"]).contains("molecular_function"));
    assert!(refused(&["--families", "Pfam"]).contains("--domains"));
    assert!(refused(&["--ids", "examples/data/smc.fasta"]).contains("unknown id"));
    let swapped = [SAMPLE[0], SAMPLE[3], SAMPLE[2], SAMPLE[1]];
    assert!(refusal("function", &swapped).contains("not an ontology"));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_nearest_in_the_human_proteome() {
    let [obo, gaf] = ["go/go-basic.2026-03-25.obo.gz", "go/goa_human.gaf.gz"].map(data);
    let arguments =
        ["--ontology", &obo, "--annotations", &gaf, "--by-symbol", "--aspect", "F", "--top", "3"];
    let printed = run("function", &arguments);
    let rows = printed.rows();
    assert!(rows.len() > 3 * 16_000);
    assert!(rows.iter().any(|row| row[..2] == ["MAPK1", "MAPK3"]));
}
